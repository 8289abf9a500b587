//! Disks that differ from their blocks, or have none, where no refresh looks.

use super::releases::DETACHES;
use super::{blocks, disk_rules};
use crate::engine::{Change, Context, Diagnosis, Rule};
use crate::providers::proxmox::common::template::Template;
use crate::providers::proxmox::common::undeclared;
use crate::providers::proxmox::server::drive::Drive;
use crate::report::{Cause, Effect, Fix, Source};
use crate::value::Value;

pub(super) static UNDECLARED: Rule = Rule {
    id: "proxmox/undeclared-disk",
    title: "The VM has a disk that no block declares",
    seen: "The record has a disk in a slot that the plan does not name. It came with the template, or by hand.",
    why: "A refresh reads only the slots that state has. An update compares the blocks with the server's disks.",
    apply: "Any change to `disk` detaches it. The volume keeps its data, as `unusedN`.",
    fix: "Add a block for it, after the others.",
    versions: "bpg/proxmox. Before 0.83.2 the disk is left alone",
    check: undeclared_disk,
    ..Rule::PLAIN
};

pub(super) static ROUNDED: Rule = Rule {
    id: "proxmox/size-rounded-down",
    title: "A disk is larger than its block says, by less than a GiB",
    seen: "The record's size is above the configured one, and the plan is silent.",
    why: "The provider reads sizes in whole GiB, rounded down.",
    apply: "Nothing. The disk stays as it is.",
    fix: "Write the next whole size, which grows the disk to match.",
    versions: "bpg/proxmox",
    check: rounded,
    ..Rule::PLAIN
};

fn is_inherited(drive: &Drive, cx: &Context) -> Option<bool> {
    let Some(template) = Template::of(cx.resource.before) else {
        return Some(false);
    };
    Some(Drive::at(template.record(cx)?, drive.slot).is_some_and(|own| own.is_disk()))
}

pub(super) fn changes<'a>(cx: &Context<'a>) -> Vec<Change<'a>> {
    if !cx.keeps_object() {
        return Vec::new();
    }
    let (in_state, planned) = (blocks::drives(cx.resource.before), blocks::drives(cx.resource.after));
    let sends_disks = blocks::differ(cx) && cx.release.since(DETACHES);
    let mut changes = Vec::new();
    if sends_disks {
        changes.extend(undeclared::doubt(&planned, cx));
    }
    if cx.plan.from_text {
        return changes;
    }
    // A clone that declares no disk at all is meant to keep its template's.
    let is_at_risk = sends_disks || !planned.is_empty() && cx.release.since(DETACHES);
    for drive in undeclared::drives(&[&in_state[..], &planned[..]].concat(), cx) {
        if drive.is_disk() && (is_at_risk || is_inherited(&drive, cx) == Some(false)) {
            changes.push(undeclared::change(&drive, cx));
        }
    }
    for (position, drive) in planned.iter().enumerate() {
        changes.extend(larger_on_server(position, drive, cx));
    }
    changes
}

fn larger_on_server<'a>(position: usize, planned: &Drive<'a>, cx: &Context<'a>) -> Option<Change<'a>> {
    let held = Drive::at(cx.record?, planned.slot)?;

    let is_written = cx.expressions().get("disk").at(position).has("size");
    if !held.is_larger_than(planned) || held.gibibytes() != planned.gibibytes() || !is_written {
        return None;
    }

    let size = Value::Text(cx.arena.alloc_str(&held.size()?));
    let change = cx.unseen_change(path!["disk", position, "size"], planned.block.get("size"), size);
    Some(change.about(cx.record?.child(planned.slot)))
}

fn undeclared_disk(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let drive = undeclared::drive_of(change)?;
    let diagnosis = match is_inherited(&drive, cx) {
        Some(true) => Diagnosis::proven(
            Cause::Template,
            "The VM got it from its template, and a refresh reads only the declared slots.",
        ),
        Some(false) => Diagnosis::proven(
            Cause::Drift,
            "It was attached on the server, and a refresh reads only the declared slots.",
        ),
        None => Diagnosis::likely(
            Cause::Template,
            "It came with the template, or was attached by hand. A refresh reads only the declared slots.",
        )
        .wants(
            Template::of(cx.resource.before)?.missing(cx),
            "whether the template has that disk",
        ),
    };
    let mut diagnosis = undeclared::worded(diagnosis, &drive, cx);
    if change.applied.effect != Effect::Destructive {
        diagnosis = diagnosis.fix(disk_rules::declare(cx));
    }
    Some(
        diagnosis.avoid(
            "Do not edit any `disk` block before this one has its own. `ignore_changes` does not keep it attached.",
        ),
    )
}

fn rounded(change: &Change, _: &Context) -> Option<Diagnosis> {
    if change.source != Source::Server || change.leaf() != "size" {
        return None;
    }
    let why = "It was grown by less than a GiB, and the provider rounds the size down when it reads it.";
    let title = format!("Disk {} is larger than its block says", change.element.name());
    Some(
        Diagnosis::likely(Cause::Drift, why)
            .title(title)
            .surplus()
            .fix(Fix::advice(ROUNDED.fix)),
    )
}
