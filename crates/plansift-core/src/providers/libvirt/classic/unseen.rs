//! What a domain's XML has otherwise than the configuration, where no refresh looks.

use super::{VERSIONS, by_hand};
use crate::providers::libvirt::RULE;
use crate::providers::libvirt::domain::Domain;
use crate::report::{Action, Cause, Effect, Source};
use crate::sheet::{Draft, Parties, Rule, Sheet};
use crate::value::Value;

pub(super) static UNSEEN: Rule = Rule {
    id: "libvirt/not-read-back",
    title: "The domain differs where the provider does not look",
    seen: "The XML has another boot order or video model than the configuration, or none of its disks or NICs.",
    why: "An earlier edit was stored in state and never sent, or the domain was changed by hand. A refresh reads \
          neither of the first two, and keeps the old list when it finds no device.",
    apply: "Nothing. The domain stays as it is.",
    fix: "Change the domain with `virsh edit`, or replace it.",
    versions: VERSIONS,
    ..RULE
};

pub(in super::super) fn unseen(domain: &Domain, sheet: &mut Sheet) {
    let (resource, cx) = (domain.resource, domain.cx);
    let Some(xml) = domain.record else { return };
    // A stylesheet may change anything, and a replacement puts everything right.
    if resource.action == Action::Replace
        || resource.after.get("xml") != Value::List(&[]) && !resource.after.get("xml").is_null()
    {
        return;
    }
    let mut compare = |name: &'static str, what: &str, wanted: &dyn Fn(Value) -> String, held: &dyn Fn() -> String| {
        let value = resource.after.get(name);
        if value.is_empty() || value.is_hidden() || value != resource.before.get(name) || value.holds_secret() {
            return;
        }
        let (wanted, held) = (wanted(value), held());
        if wanted.is_empty() || wanted == held {
            return;
        }
        let parties = Parties::planned(Value::Text(&wanted), Value::Text(&wanted)).server(Some(Value::Text(&held)));
        let draft = Draft::new(&UNSEEN, Source::Server, path![name])
            .likely(Cause::Drift)
            .effect(Effect::Remains)
            .title(format!("The domain has another {what} than the configuration"))
            .why("An earlier edit was never sent, or the domain was changed by hand. No refresh reads this.")
            .consequence(UNSEEN.apply);
        sheet.add(draft.values(cx, parties).fix(by_hand(domain)));
    };
    let boot = |blocks: Value| {
        let devices = blocks.items().iter().flat_map(|block| block.get("dev").items());
        devices.map(|device| device.str()).collect::<Vec<_>>().join(", ")
    };
    let booted = || {
        xml.child("os")
            .all("boot")
            .map(|boot| boot.str("@dev"))
            .collect::<Vec<_>>()
            .join(", ")
    };
    compare("boot_device", "boot order", &boot, &booted);
    compare(
        "video",
        "video model",
        &|video| video.at(0).get("type").str().to_owned(),
        &|| xml.str("devices/video/model/@type").to_owned(),
    );
    for (name, kind, what) in [
        ("disk", "disk", "number of disks"),
        ("network_interface", "interface", "number of NICs"),
    ] {
        if !domain.devices(kind).any(|device| device.str("serial") != "cloudinit") {
            compare(name, what, &|blocks| blocks.items().len().to_string(), &|| {
                "0".to_owned()
            });
        }
    }
}
