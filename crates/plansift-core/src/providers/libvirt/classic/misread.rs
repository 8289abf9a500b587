//! Differences where the domain already is what the configuration asks for.

use crate::engine::{Change, Compared, Context, Diagnosis, Rule, Version};
use crate::providers::libvirt::domain::{devices, missing_xml};
use crate::providers::libvirt::releases::{CLASSIC, REPO};
use crate::report::{Cause, Fix};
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
    check: not_in_state,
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
    check: generated,
};

pub(super) static MACHINE_ALIAS: Rule = Rule {
    id: "libvirt/other-name",
    title: "One thing under two names",
    seen: "`machine` goes between an alias and its full name, or a disk goes from `volume_id` to the same path as `file`.",
    why: "A refresh reads back the provider's name for it, not the one in the configuration.",
    apply: "Nothing. The change returns in the next plan.",
    fix: "Use the name that the provider reads back.",
    versions: CLASSIC,
    check: machine_alias,
    ..Rule::PLAIN
};

pub(super) static FILE_IN_POOL: Rule = MACHINE_ALIAS.checked_by(file_in_pool);

/// How the WWNs start that the provider makes up for SCSI disks.
const GENERATED_WWN: &str = "05abcd";

fn machine_alias(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let element = cx.record?.at("os/type");
    if !change.is_planned() || change.after.text()? != element.str("@machine") {
        return None;
    }
    let why = "The domain has this machine type. The provider reads it back as its alias.";
    let ignore = Fix::ignore_changes(
        &["machine"],
        "a later change of machine type, which apply would drop anyway",
    );
    Some(
        Diagnosis::proven(Cause::Provider, why)
            .equivalent()
            .evidence(cx.quote(element, &[]))
            .fix(ignore),
    )
}

fn file_in_pool(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let (old, new) = change.blocks;
    let file = new.get("file");
    if !change.is_planned() || file.is_empty() || old.get("volume_id") != file || !new.get("volume_id").is_empty() {
        return None;
    }
    let why = "The disk already has this file. The provider reads any file in a pool back as `volume_id`.";
    let name_volume = |path| {
        let argument = |name| [&change.path[..2], &path![name]].concat();
        Fix::set_argument("Write this in place of `file`.", &argument("volume_id"), path).in_place_of(&argument("file"))
    };
    let diagnosis = Diagnosis::proven(Cause::Provider, why)
        .equivalent()
        .echo(change.leaf() != "file");
    Some(diagnosis.fixes(cx.literal(file).map(name_volume)))
}

fn generated(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || !change.after.is_empty() {
        return None;
    }
    let upgrade = Fix::upgrade(Version(0, 8, 0));
    if change.leaf() == "wwn" {
        let why = "The provider made this WWN up for the SCSI disk, and takes it for one of yours.";
        let is_proven = change.before.str().starts_with(GENERATED_WWN);
        return Some(
            Diagnosis::new(Cause::Computed, is_proven, why)
                .equivalent()
                .fix(upgrade),
        );
    }
    let file = change.before.get("file").str();
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    if !stem.ends_with(&format!("/nvram/{}_VARS", cx.before("name").str())) || cx.after("firmware").is_empty() {
        return None;
    }
    let why =
        "libvirt made this file for the firmware, and will make it again. The provider takes it for one of yours.";
    let diagnosis = Diagnosis::proven(Cause::Computed, why)
        .title("The generated NVRAM file seems to be removed")
        .evidence(cx.quote_all(cx.elements("os/nvram")))
        .recurs(true)
        .fix(upgrade)
        .fixes(Fix::ignore_attribute("nvram"));
    Some(diagnosis)
}

fn not_in_state(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let name = change.row.name;
    if !change.replaces() || !cx.before(name).is_empty() {
        return None;
    }
    let diagnosis = |is_proven| {
        let title = format!("`{name}` is only missing from state");
        Diagnosis::new(Cause::Provider, is_proven, NOT_IN_STATE.why)
            .title(title)
            .fixes(Fix::ignore_attribute(name))
    };
    match (name, cx.record) {
        // It names the slot of an Ignition file, and means nothing without one.
        ("fw_cfg_name", _) => (change.after.str() == "opt/com.coreos/config").then(|| diagnosis(true)),
        ("type", None) => Some(diagnosis(false).wants(missing_xml(cx), "which type the domain has")),
        ("type", Some(xml)) => {
            let held = xml.str("@type");
            let compared = Compared::planned(change.before, change.after).server(Some(Value::Text(held)));
            let line = format!("<domain type=\"{}\">", cx.show_text(held));
            (held == change.after.str()).then(|| diagnosis(true).values(change, cx, compared).evidence([line]))
        }
        // Adding such a block is a common edit, so only the XML of a domain whose state is new speaks against that.
        _ if cx.resource.importing || cx.before("fw_cfg_name").is_null() => {
            let is_same = |device: &Node| name == "tpm" || device.str("@type") == change.after.get("type").str();
            let device = devices(cx, name).find(is_same)?;
            Some(diagnosis(false).evidence(cx.quote(device, &["listen", "target", "backend"])))
        }
        _ => None,
    }
}
