//! What a domain's XML has otherwise than the configuration, where no refresh looks.

use super::ignored::by_hand;
use crate::engine::{Change, Context, Diagnosis, Rule};
use crate::providers::libvirt::domain::{devices, is_cloud_init_drive};
use crate::providers::libvirt::releases::CLASSIC;
use crate::report::{Cause, Source};
use crate::value::Value;

pub(super) static RULE: Rule = Rule {
    id: "libvirt/not-read-back",
    title: "The domain differs where the provider does not look",
    seen: "The XML has another boot order or video model than the configuration, or none of its disks or NICs.",
    why: "An earlier edit was stored in state and never sent, or the domain was changed by hand. A refresh reads \
          neither of the first two, and keeps the old list when it finds no device.",
    apply: "Nothing. The domain stays as it is.",
    fix: "Change the domain with `virsh edit`, or replace it.",
    versions: CLASSIC,
    check,
    ..Rule::PLAIN
};

pub(super) fn changes<'a>(cx: &Context<'a>) -> Vec<Change<'a>> {
    let Some(xml) = cx.record else {
        return Vec::new();
    };
    // A replacement puts everything right, and a stylesheet may change anything.
    if !cx.keeps_object() || !cx.after("xml").is_empty() {
        return Vec::new();
    }
    let booted: Vec<_> = xml.child("os").all("boot").map(|boot| boot.str("@dev")).collect();
    let mut compared = vec![
        (
            "boot_device",
            cx.resource.after.texts_at("boot_device.dev").join(", "),
            booted.join(", "),
        ),
        (
            "video",
            cx.after("video").at(0).get("type").str().to_owned(),
            xml.str("devices/video/model/@type").to_owned(),
        ),
    ];
    for (name, element) in [("disk", "disk"), ("network_interface", "interface")] {
        if devices(cx, element).all(|device| is_cloud_init_drive(&device)) {
            compared.push((name, cx.after(name).items().len().to_string(), "0".to_owned()));
        }
    }
    let mut changes = Vec::new();
    for (name, wanted, held) in compared {
        let value = cx.after(name);
        let is_settled = !value.is_empty() && value == cx.before(name) && !value.holds_secret();
        if is_settled && !wanted.is_empty() && wanted != held {
            let [wanted, held] = [wanted, held].map(|text| Value::Text(cx.arena.alloc_str(&text)));
            changes.push(Change::on_server(path![name], cx.spec.otherwise, wanted, held));
        }
    }
    changes
}

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.source != Source::Server {
        return None;
    }
    let what = match change.attribute() {
        "boot_device" => "boot order",
        "video" => "video model",
        "disk" => "number of disks",
        _ => "number of NICs",
    };
    let why = "An earlier edit was never sent, or the domain was changed by hand. No refresh reads this.";
    let title = format!("The domain has another {what} than the configuration");
    Some(Diagnosis::likely(Cause::Drift, why).title(title).fix(by_hand(cx)))
}
