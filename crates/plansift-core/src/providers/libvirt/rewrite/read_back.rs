//! Values that libvirt gives back in another form than it was given.

use crate::engine::{Answer, Change, Context, Diagnosis, Rule};
use crate::providers::libvirt::records::bytes;
use crate::providers::libvirt::releases::{REPO, REWRITE};
use crate::report::{Cause, Fix, Source};
use crate::rules::SERVER_VALUE;
use crate::value::Value;

pub(super) static RULE: Rule = Rule {
    id: "libvirt/reads-back-differently",
    title: "libvirt gives back another value than it was given",
    seen: "A NIC's `target.dev`, `os.firmware`, `os.nv_ram`, the machine type or the memory's unit differs.",
    why: "libvirt chooses `vnetN` names and EFI files, expands machine aliases, and converts units.",
    apply: "It restarts the domain, and can fail with an inconsistent result. After a create that fails so, the next plan \
            replaces the tainted domain.",
    fix: "Leave `target.dev` unset. For the others, write the value that libvirt gives back.",
    versions: REWRITE,
    issues: &[(REPO, 1326), (REPO, 1333)],
    check: planned,
};

pub(super) static REFRESHED: Rule = SERVER_VALUE.checked_by(refreshed);

fn planned(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() {
        return None;
    }
    let memory = |side: Value| {
        bytes(
            side.get("memory").int()?,
            side.get("memory_unit").text().unwrap_or("KiB"),
        )
    };
    let is_same_memory = memory(cx.resource.before).is_some_and(|held| Some(held) == memory(cx.resource.after));
    if is_same_memory && ["memory", "memory_unit"].contains(&change.attribute()) {
        let diagnosis = Diagnosis::proven(Cause::Computed, "It is the same amount of memory in another unit.");
        return Some(diagnosis.echo(change.attribute() == "memory_unit"));
    }
    let why = reason(change, change.after, change.before)?;
    Some(
        Diagnosis::likely(Cause::Provider, why)
            .recurs(Answer::Unknown)
            .fix(Fix::advice(RULE.fix)),
    )
}

fn refreshed(change: &Change, _: &Context) -> Option<Diagnosis> {
    if change.source != Source::Refresh {
        return None;
    }
    Some(Diagnosis::likely(Cause::Provider, reason(change, change.before, change.after)?).derived())
}

/// Why a value reads back otherwise than it was written, where that is libvirt's doing.
fn reason(change: &Change, written_value: Value, read_value: Value) -> Option<&'static str> {
    let names: Vec<_> = change.names().collect();
    let (written, read) = (written_value.str(), read_value.str());
    Some(match names[..] {
        ["cpu", "mode"] if (written, read) == ("host-model", "custom") => {
            "libvirt expands `host-model` when the domain starts."
        }
        ["devices", "interfaces", "target", "dev"] if read.starts_with("vnet") || read.starts_with("macvtap") => {
            "libvirt names the host's end of a NIC anew at each start."
        }
        ["os", "firmware"] if written == "efi" && read.is_empty() => {
            "libvirt replaces `efi` with the files that it chose."
        }
        ["os", "nv_ram", ..] if !written_value.is_empty() && read.contains("_VARS") => {
            "libvirt chooses the NVRAM file and its template."
        }
        ["os", "type_machine"] if is_alias(written, read) => "libvirt expands the alias to a full machine type.",
        ["devices", "interfaces", "mac", "address"] if written.eq_ignore_ascii_case(read) => {
            "libvirt writes MAC addresses in lower case."
        }
        _ => return None,
    })
}

fn is_alias(alias: &str, full: &str) -> bool {
    match alias {
        "pc" => full.starts_with("pc-i440fx-"),
        "q35" => full.starts_with("pc-q35-"),
        _ => full
            .strip_prefix(alias)
            .is_some_and(|rest| alias == "virt" && rest.starts_with('-')),
    }
}
