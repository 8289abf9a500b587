//! Devices on which the server and Terraform differ, though the plan does not show it.

use super::edit::FindingRule;
use super::inventory::Devices;
use super::pairing;
use crate::engine::{Diagnosis, Rule};
use crate::providers::opennebula::releases::REPO;
use crate::providers::opennebula::vm::model::{Device, Field, Kind, NO_ID};
use crate::report::Fix;
use crate::value::Path;

pub(crate) static RULE: FindingRule = Rule {
    id: "opennebula/device-unseen",
    title: "A disk or NIC that the plan does not see",
    seen: "The VM's record has a device that state lacks, or lacks or has grown one that state has.",
    why: "The provider reads only the devices that fit one of its entries, and never looks at the template's again. \
          Before 0.5.2 it also keeps its entry when the last device goes.",
    apply: "Nothing. The plan looks clean although the VM is not what the configuration says.",
    fix: "Undo it on the server, or put the device in both the configuration and the state. A new block alone attaches a second one.",
    versions: "All; the last device is noticed since 0.5.1 (NICs) and 0.5.2 (disks)",
    issues: &[(REPO, 304)],
    check,
};

fn check(devices: &Devices, kind: Kind) -> Vec<(Path, Diagnosis)> {
    let cx = &devices.cx;
    // A router's NICs belong to other resources. Plan text and imports say nothing of what state knows.
    if !devices.has_record()
        || cx.plan.from_text
        || cx.resource.importing
        || devices.conditions.is_router && kind != Kind::Disk
    {
        return Vec::new();
    }
    let mut found = Vec::new();
    let mut planned = None;
    for device in devices.unmanaged(kind) {
        if let Some(entry) = devices.inherited_entry(device) {
            if entry.seen.size() < device.has.size() {
                let why = format!(
                    "It came from the template with {}.",
                    devices.show(Field::Size, entry.seen[Field::Size])
                );
                found.push(devices.drift(device, "was grown outside Terraform", &why).surplus());
            }
            continue;
        }
        let planned = planned.get_or_insert_with(|| pairing::changes(devices, kind));
        let Some(is_proven) = is_foreign(devices, device) else {
            continue;
        };
        if planned.iter().any(|paired| paired.is_about(device)) {
            continue;
        }
        let why = if devices.stored_entry(device).is_some() {
            "It was changed on the server and no longer fits its entry, so the provider has dropped it from state."
        } else {
            "Somebody attached or changed it, or an apply stopped half-way. It fits none of the blocks, so the provider \
             passes over it."
        };
        let summary = "To manage it with Terraform, put it in both the state and the configuration.";
        let mut diagnosis = devices
            .drift(device, "is on the server but not in Terraform", why)
            .surplus()
            .fixes(devices.restore(kind, planned, Some(device), summary))
            .fix(Fix::advice(
                "If it should not be there, find out who attached it before you detach it.",
            ))
            .avoid(format!(
                "Only adding a block for it attaches a second {}, or fails.",
                kind.noun()
            ));
        diagnosis.is_proven = is_proven;
        diagnosis.fixes.sort_by_key(|fix| fix.standing);
        found.push(diagnosis);
    }
    let entries = devices.inherited(kind).iter().chain(&devices.before[kind]);
    for entry in entries.filter(|entry| devices.machine.behind(kind, entry).is_none()) {
        let why = "It was detached, and the provider has not noticed.";
        found.push(devices.drift(&Device::inferred(kind, entry, NO_ID), "is gone from the server", why));
    }
    found
        .into_iter()
        .map(|diagnosis| (path![kind.attribute()], diagnosis))
        .collect()
}

/// For a device that is not the template's, whether that is proven. Nothing for one that may be the template's.
fn is_foreign(devices: &Devices, device: &Device) -> Option<bool> {
    let kind = device.kind;
    // An import reads no device and notes no template, so nothing shows where the VM's devices came from.
    let knows_none = |kind| devices.stored[kind].is_empty() && devices.inherited(kind).is_empty();
    if Kind::ALL.into_iter().all(knows_none) && devices.cx.before("template_tags").is_empty() {
        return None;
    }
    // One real block at creation takes the place of all the template's devices, and none makes state note them.
    let has_real_block = devices.before[kind].iter().any(|entry| entry.set.is_sent(kind));
    let is_accounted = has_real_block || !devices.inherited(kind).is_empty();
    match devices.template.has_device(device) {
        Some(false) => Some(true),
        _ if is_accounted && !devices.forgets_inheritance() => Some(true),
        None if is_accounted => Some(false),
        _ => None,
    }
}
