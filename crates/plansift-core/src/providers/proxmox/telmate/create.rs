//! A create: the provider clones the template, and at once updates the clone with the whole configuration.

use super::releases::has_old_update;
use super::{blocks, noise};
use crate::engine::{Context, Diagnosis, Harm, Rule, Step, WantedRecord};
use crate::plan::Resource;
use crate::providers::proxmox::common::spec;
use crate::providers::proxmox::common::template::{self, Template};
use crate::providers::proxmox::server::drive::{Drive, Medium};
use crate::providers::proxmox::server::records::{Clue, NAMED, VM};
use crate::providers::proxmox::server::{commands, steps};
use crate::quote;
use crate::report::{Action, Cause, Fix, Loss};
use crate::value::Node;

pub(super) static DROPS_DISK: Rule = Rule {
    id: "proxmox/clone-drops-disk",
    title: "A new clone loses a disk of its template",
    seen: "A VM is cloned, and a disk of the template has no block, or a smaller one.",
    why: "The provider updates the clone at once, which detaches what is not declared.",
    apply: "It reports success. Without its boot disk, the new VM does not boot.",
    fix: "Declare each disk of the template in its slot, at least as large.",
    versions: "Telmate/proxmox",
    check: |_, cx| new_vm(cx, "The new VM loses a disk of its template", DROPS_DISK.why),
    ..Rule::PLAIN
};

pub(super) static TAKES_OVER: Rule = Rule {
    id: "proxmox/takes-over-vm",
    title: "A create takes over a VM that exists",
    seen: "A VM is created with the name of another. From 3.0.2-rc05: with the id of another, and `force_create`.",
    why: "The provider looks for such a VM first, and updates it instead of making a new one.",
    apply: "It stops that VM, overwrites its configuration, and detaches each disk that is not declared at its size.",
    fix: "Choose another name or id, or import the VM.",
    versions: "Telmate/proxmox",
    check: |_, cx| new_vm(cx, "No VM is made: one that exists is taken over", TAKES_OVER.why),
    ..Rule::PLAIN
};

fn new_vm(cx: &Context, title: &str, why: &str) -> Option<Diagnosis> {
    (cx.resource.action == Action::Create).then(|| Diagnosis::proven(Cause::Requested, why).title(title))
}

pub(super) fn related_records(resource: &Resource) -> Vec<WantedRecord> {
    let mut wanted = template::related_records(resource);
    if resource.action == Action::Create && !resource.after.has("startup_shutdown") {
        wanted.extend(NAMED.wanted(resource.after.get("name").str()));
    }
    wanted
}

/// The disks of a record that an update with the planned blocks detaches.
fn dropped<'a>(record: Node<'a>, cx: &Context) -> Vec<Drive<'a>> {
    let planned = blocks::drives(cx.resource.after);
    let keeps = |held: &Drive, block: &Drive| {
        block.slot == held.slot && (block.medium == Medium::Ignored || block.is_disk() && !held.is_larger_than(block))
    };
    let disks = Drive::all(record).filter(Drive::is_disk);
    disks
        .filter(|held| !planned.iter().any(|block| keeps(held, block)))
        .collect()
}

pub(super) fn steps(cx: &Context) -> Vec<Step> {
    let may_take_over =
        cx.resource.action == Action::Create && (has_old_update(cx) || cx.after("force_create").is_true());
    let mut steps = Vec::new();
    if !may_take_over {
        steps.extend(spec::number_in_use(cx.after("vmid"), cx));
    } else if let Some(record) = existing(cx) {
        return take_over(record, cx);
    } else {
        let name = cx.after("name").str();
        let missing = (has_old_update(cx) && (NAMED.is_id)(name)).then(|| NAMED.missing(name));
        let doubt = Step::remark()
            .may_destroy()
            .may_restart()
            .wants(missing, "whether a VM has that name already");
        steps.push(
            doubt.note(
                "If a VM of this name exists, or with `force_create` one of this id, the provider takes it over.",
            ),
        );
    }
    let Some(template) = Template::of(cx.resource.after) else {
        // The provider starts such a VM twice, and the server may refuse the second start.
        steps.push(Step::create("Makes a new VM.").may_fail().recurs(noise::comes_back(cx)));
        return steps;
    };
    steps.push(Step::create("Clones the template.").recurs(noise::comes_back(cx)));
    let is_abridged = cx.plan.from_text && cx.resource.action == Action::Replace;
    let is_planned = !cx.after("disk").is_unknown() && !cx.after("disks").is_unknown();
    let Some(record) = template.record(cx).filter(|_| is_planned && !is_abridged) else {
        let keeps_a_slot = |block: &Drive| block.is_disk() || block.medium == Medium::Ignored;
        if is_planned && !is_abridged && !blocks::drives(cx.resource.after).iter().any(keeps_a_slot) {
            let loss = dropping("every disk of its template").probably();
            steps.push(loss.wants(template.missing(cx), "which disks the template has"));
            return steps;
        }
        let doubt = Step::remark()
            .may_destroy()
            .wants(template.missing(cx), "whether the clone keeps its template's disks");
        steps.push(doubt.note("The clone loses any disk of its template that has no block, or a smaller one."));
        return steps;
    };
    steps.extend(other_drives(record, cx));
    let dropped = dropped(record, cx);
    if !dropped.is_empty() {
        let disks = quote::list(&dropped.iter().map(|disk| steps::describe(disk, cx)).collect::<Vec<_>>());
        steps.push(dropping(&disks));
    }
    steps
}

fn dropping(disks: &str) -> Step {
    let harm = Harm::detach("the template's disk from the clone", Loss::Settings);
    let step = Step::harm(harm, format!("Detaches the clone's copy of {disks}."))
        .consequence(format!(
            "The clone loses its copy of {disks}, which stays as `unusedN`. \
                Without its boot disk, it does not boot."
        ))
        .fixes([Fix::advice(DROPS_DISK.fix)]);
    step.unasked(true).told_by(&DROPS_DISK)
}

/// What may go wrong with the template's drives, short of losing a disk.
fn other_drives(template: Node, cx: &Context) -> Vec<Step> {
    let planned = blocks::drives(cx.resource.after);
    let mut steps = Vec::new();
    let is_cloud_init = |drive: &Drive| drive.medium == Medium::CloudInit;
    if Drive::all(template).any(|drive| is_cloud_init(&drive)) && !planned.iter().any(is_cloud_init) {
        let note = "The clone loses its template's cloud-init drive, which has no block, so \
            no cloud-init value reaches the guest.";
        steps.push(Step::remark().may_destroy().note(note));
    }
    let is_renamed = |block: &Drive| {
        let held = Drive::at(template, block.slot).filter(|held| held.is_disk() && held.storage != block.storage);
        block.is_disk() && held.is_some_and(|held| held.number() != Some(0))
    };
    if planned.iter().any(is_renamed) && !has_old_update(cx) {
        let note =
            "A disk of the clone moves to another storage, where its volume may get another name. Apply then fails.";
        steps.push(Step::remark().may_fail().note(note));
    }
    steps
}

/// The record of the VM that the provider would update instead.
fn existing<'a>(cx: &Context<'a>) -> Option<Node<'a>> {
    if !has_old_update(cx) {
        return cx.record_of(&VM, cx.after("vmid").text()?);
    }
    let namesakes = cx.records_named(&VM, &Clue::Name(cx.after("name").text()?).text());
    namesakes.first().map(|record| record.node)
}

fn take_over(record: Node, cx: &Context) -> Vec<Step> {
    let id = record.text();
    let vm = format!("VM {}", cx.show_text(id));
    let lost: Vec<_> = dropped(record, cx)
        .iter()
        .map(|disk| steps::describe(disk, cx))
        .collect();
    let (loss, disks) = match lost[..] {
        [] => (Loss::Connectivity, String::new()),
        _ => (
            Loss::Data,
            format!(" It detaches {}, whose data stays as `unusedN`.", quote::list(&lost)),
        ),
    };
    // A headline goes on with "of" and the resource's address.
    let harm = Harm::Detach {
        part: format!("the devices of {vm} in the name"),
        loss,
    };
    let overwrite = Step::harm(harm, format!("Overwrites the configuration of {vm}.{disks}"))
        .consequence(format!(
            "Apply stops {vm}, and overwrites its settings and NICs.{disks}"
        ))
        .backups((VM.is_id)(id).then(|| commands::backup_of(id, Drive::all(record))))
        .fixes([Fix::advice(TAKES_OVER.fix)])
        .unasked(has_old_update(cx))
        .told_by(&TAKES_OVER);
    vec![
        Step::harm(Harm::Restart, format!("Stops {vm}, if it runs.")),
        overwrite.recurs(noise::comes_back(cx)),
    ]
}
