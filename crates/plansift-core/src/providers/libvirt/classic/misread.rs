//! Differences where the domain already is what the configuration asks for.

use crate::diff::Difference;
use crate::providers::libvirt::domain::{Domain, attribute};
use crate::providers::libvirt::generation::Generation;
use crate::providers::libvirt::{REPO, RULE};
use crate::report::{Cause, Fix};
use crate::sheet::{Draft, Parties, Rule, Sheet};
use crate::value::{Node, Value};

pub(super) static NOT_IN_STATE: Rule = Rule {
    id: "libvirt/not-in-state",
    title: "State lacks a value that the domain already has",
    seen: "`type`, `fw_cfg_name`, `graphics`, `console` or `tpm` goes from nothing to a value, and forces a replacement.",
    why: "A refresh never reads these. State lacks them after an import, or after an upgrade that adds the argument.",
    apply: "It replaces the domain with one that is the same.",
    fix: "Ignore the attribute.",
    versions: "`fw_cfg_name` came in 0.6.0 and `type` in 0.7.5. Up to 0.8.",
    issues: &[(REPO, 657), (REPO, 1062)],
};

pub(super) static GENERATED: Rule = Rule {
    id: "libvirt/generated-value",
    title: "A generated NVRAM file or WWN is planned for removal",
    seen: "An `nvram` block, or a SCSI disk's `wwn`, is removed though the configuration never had it.",
    why: "libvirt makes the NVRAM file and the provider the WWN. A refresh reads them, and takes them for the user's.",
    apply: "For NVRAM, it replaces the domain on every run, and its EFI variables are lost. For a WWN, nothing.",
    fix: "Upgrade the provider, or ignore `nvram`.",
    versions: "Fixed in 0.8.0",
    issues: &[(REPO, 1064)],
};

pub(super) static OTHER_NAME: Rule = Rule {
    id: "libvirt/other-name",
    title: "One thing under two names",
    seen: "`machine` goes between an alias and its full name, or a disk goes from `volume_id` to the same path as `file`.",
    why: "A refresh reads back the provider's name for it, not the one in the configuration.",
    apply: "Nothing. The change returns in the next plan.",
    fix: "Use the name that the provider reads back.",
    versions: super::VERSIONS,
    ..RULE
};

/// The finding for an edit that forces a replacement, if it is an artefact.
pub(in super::super) fn misread(domain: &Domain, edit: &Difference, sheet: &mut Sheet) -> Option<Draft> {
    if domain.host.generation != Generation::Classic {
        return None;
    }
    let name = attribute(edit);
    let draft = match name {
        "nvram" if edit.after.is_null() => nvram(domain, edit, sheet),
        "type" | "fw_cfg_name" | "graphics" | "console" | "tpm" if domain.resource.before.get(name).is_empty() => {
            not_in_state(domain, edit, sheet)
        }
        _ => None,
    }?;
    Some(draft.fix(Fix::ignore_changes(&[name], &format!("every real change to `{name}`"))))
}

/// The finding for a machine type that the XML already has.
pub(super) fn other_name(domain: &Domain, edit: &Difference) -> Option<Draft> {
    let element = domain.record?.at("os/type");
    if attribute(edit) != "machine" || edit.after.text()? != element.str("@machine") {
        return None;
    }
    let draft = domain
        .edit(&OTHER_NAME, edit)
        .proven(Cause::Provider)
        .evidence(domain.cx.quote(element, &[]));
    let draft = draft.why("The domain has this machine type. The provider reads it back as its alias.");
    Some(draft.fix(Fix::ignore_changes(
        &["machine"],
        "a later change of machine type, which apply would drop anyway",
    )))
}

fn nvram(domain: &Domain, edit: &Difference, sheet: &mut Sheet) -> Option<Draft> {
    let (before, after) = (domain.resource.before, domain.resource.after);
    let file = before.get("nvram").at(0).get("file").str();
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let generated = stem.ends_with(&format!("/nvram/{}_VARS", before.get("name").str()));
    if !generated || after.get("firmware").is_empty() {
        return None;
    }
    sheet.outcome.recurs = Some(true);
    let draft = domain
        .edit(&GENERATED, edit)
        .proven(Cause::Computed)
        .title("The generated NVRAM file seems to be removed")
        .why("libvirt made this file for the firmware, and will make it again. The provider takes it for one of yours.")
        .evidence(domain.record.and_then(|xml| domain.cx.quote(xml.at("os/nvram"), &[])));
    Some(draft.fix(Fix::advice("Upgrade the provider to 0.8.0 or later, then plan again.")))
}

fn not_in_state(domain: &Domain, edit: &Difference, sheet: &mut Sheet) -> Option<Draft> {
    let (cx, name) = (domain.cx, attribute(edit));
    let draft = domain
        .edit(&NOT_IN_STATE, edit)
        .title(format!("`{name}` is only missing from state"))
        .why(NOT_IN_STATE.why);
    match (name, domain.record) {
        // It names the slot of an Ignition file, and means nothing without one.
        ("fw_cfg_name", _) => {
            let is_default = edit.after.str() == "opt/com.coreos/config";
            is_default.then(|| draft.proven(Cause::Provider))
        }
        ("type", Some(xml)) => (xml.str("@type") == edit.after.str()).then(|| {
            let parties = Parties::planned(edit.before, edit.after).server(Some(Value::Text(xml.str("@type"))));
            let line = format!("<domain type=\"{}\">", cx.show_text(xml.str("@type")));
            draft.proven(Cause::Provider).values(cx, parties).evidence([line])
        }),
        ("type", None) => Some(domain.ask(draft.likely(Cause::Provider), "which type the domain has", sheet)),
        // Adding such a block is a common edit, so only the XML of a domain whose state is new speaks against that.
        _ => {
            let kind = ["graphics", "console", "tpm"].into_iter().find(|kind| *kind == name)?;
            let state_is_new = domain.resource.importing || domain.resource.before.get("fw_cfg_name").is_null();
            let same = |device: &Node| kind == "tpm" || device.str("@type") == edit.after.get("type").str();
            let device = domain.devices(kind).find(same).filter(|_| state_is_new)?;
            Some(
                draft
                    .likely(Cause::Provider)
                    .evidence(cx.quote(device, &["listen", "target", "backend"])),
            )
        }
    }
}
