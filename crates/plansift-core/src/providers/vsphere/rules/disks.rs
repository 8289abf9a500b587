//! Disks that come or go. The provider knows a disk only by its label, which exists nowhere but in Terraform.

use crate::engine::{Change, Context, Diagnosis, Rule};
use crate::providers::vsphere::disk::{self, Removal, Swap};
use crate::providers::vsphere::fixes::relabel_in_state;
use crate::providers::vsphere::machine::is_imported;
use crate::providers::vsphere::releases::REPO;
use crate::quote::capitalised;
use crate::report::{Action, Cause, Fix, Source};
use crate::rules::DRIFT;
use crate::value::{Node, Value};

pub(crate) const RULES: &[&Rule] = &[
    &UNSEEN,
    &RESTORED,
    &ORPHANED,
    &IMPORTED_LABEL,
    &RELABELLED,
    &REMOVED,
    &GONE,
];

static IMPORTED_LABEL: Rule = Rule {
    id: "vsphere/disk-label-after-import",
    title: "An imported disk is erased because its label differs",
    seen: "A disk goes from `Hard disk N` to `<deleted>`, and a new one takes its unit.",
    why: "An import labels each disk as vCenter does, and the provider takes another label for another disk.",
    apply: "It deletes the disk with its data, and makes a blank one.",
    fix: "Write the imported label in the block, or change the label in state.",
    versions: "2.7.0 and later",
    issues: &[(REPO, 2199), (REPO, 2704)],
    check: imported_label,
};

static RELABELLED: Rule = Rule {
    id: "vsphere/disk-relabelled",
    title: "A new label makes a new disk",
    seen: "A disk's label becomes `<deleted>` or `<remove, keep disk>`, and a new disk takes its unit.",
    why: "The provider takes another label for another disk.",
    apply: "It deletes or detaches the disk, and makes a blank one.",
    fix: "Put the old label back, or change the label in state too.",
    check: relabelled,
    ..Rule::PLAIN
};

static REMOVED: Rule = Rule {
    id: "vsphere/disk-removed",
    title: "A disk's block is removed",
    seen: "A disk's label becomes `<deleted>` or `<remove, keep disk>`.",
    why: "No block has that label any more.",
    apply: "It deletes the disk's file, unless state has `keep_on_remove` or `attach` for it.",
    fix: "To keep the file, apply `keep_on_remove = true` first, and remove the block in a second apply.",
    check: removed,
    ..Rule::PLAIN
};

static ORPHANED: Rule = Rule {
    id: "vsphere/disk-orphaned",
    title: "A disk that something else attached is detached",
    seen: "A disk goes from `orphaned_disk_N` to `<remove, keep disk>`.",
    why: "The disk was attached outside Terraform, as by a Kubernetes storage driver or a backup proxy.",
    apply: "It detaches the disk from the running guest. The file stays.",
    fix: "Ignore `disk`, or give the disk a label in state and declare it.",
    issues: &[(REPO, 750)],
    check: orphaned,
    ..Rule::PLAIN
};

static RESTORED: Rule = Rule {
    id: "vsphere/disk-restored",
    title: "A restored disk gives way to a blank one",
    seen: "An `orphaned_disk_N` is detached, and a disk with a label that state had takes its unit.",
    why: "A disk that is restored from a backup has a new uuid, so the provider does not know it.",
    apply: "It detaches the restored disk, and makes a blank one.",
    fix: "Refresh, and give the restored disk its old label in state.",
    check: restored,
    ..Rule::PLAIN
};

static UNSEEN: Rule = Rule {
    id: "vsphere/disk-unseen",
    title: "The VM has a disk that Terraform does not see",
    seen: "The record has a disk that state lacks.",
    why: "A refresh reads only as many controllers as `scsi_controller_count` and its kin say.",
    apply: "An update leaves the disk alone. Destroying or replacing the VM deletes it.",
    fix: "Detach the disk before the VM is destroyed or replaced.",
    check: unseen_disk,
    ..Rule::PLAIN
};

static GONE: Rule = DRIFT.checked_by(gone);

const KEEP_DOES_NOT_SAVE: &str =
    "Do not just add `keep_on_remove`: the provider takes it from state, so this apply still erases the disk.";
const REFRESH_FIRST: &str = "Run `terraform apply -refresh-only`";

/// A change for each disk that only the record has. A VM that is destroyed tells of them in its step.
pub(crate) fn unseen<'a>(cx: &Context<'a>) -> Vec<Change<'a>> {
    if !cx.keeps_object() {
        return Vec::new();
    }

    let change = |node: Node<'a>| cx.unseen_change(path!["disk"], Value::Null, Value::Null).about(node);
    disk::unseen(cx).into_iter().map(change).collect()
}

fn unseen_disk(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.source != Source::Server {
        return None;
    }
    let why = "It was attached outside Terraform, to a controller that a refresh does not read.";
    let label = cx.show_text(change.element.str("label"));
    let diagnosis = Diagnosis::proven(Cause::Drift, why)
        .title(format!("The VM has a disk that Terraform does not see: {label}"))
        .without_values()
        .surplus()
        .fix(Fix::advice(
            "Detach it before the VM is ever destroyed or replaced, or it is deleted too.",
        ));
    Some(diagnosis.avoid("Do not raise the count of controllers: the plan after that detaches the disk."))
}

/// The swap that a planned removal or a new block belongs to.
fn swap<'a>(change: &Change<'a>, cx: &Context<'a>) -> Option<Swap<'a>> {
    let is_half = disk::removal_by(change).is_some() || change.is_planned() && change.adds_block();
    if !is_half {
        return None;
    }
    Swap::of(change, cx)
}

/// Words a diagnosis for either half of a swap. The new disk's half only repeats the other.
fn for_half(diagnosis: Diagnosis, swap: Swap, change: &Change, cx: &Context) -> Diagnosis {
    let (old, new) = (disk::name(swap.old, cx), disk::name(swap.new, cx));
    if change.adds_block() {
        let title = format!("{} is new, in place of {old}", capitalised(&new));
        return diagnosis.title(title).without_values().echo(true);
    }
    let title = format!("{} {}, and gives way to a new {new}", capitalised(&old), fate(change));
    let diagnosis = diagnosis
        .title(title)
        .without_values()
        .evidence(disk::quote(swap.old, cx));
    match disk::removal_by(change) {
        Some(Removal::Erased) => diagnosis.avoid(KEEP_DOES_NOT_SAVE),
        _ => diagnosis,
    }
}

/// Words a diagnosis for a disk that goes with no successor.
fn for_removal(diagnosis: Diagnosis, change: &Change, cx: &Context) -> Diagnosis {
    let block = change.blocks.0;
    let title = format!("{} {}", capitalised(&disk::name_and_size(block, cx)), fate(change));
    diagnosis.title(title).without_values().evidence(disk::quote(block, cx))
}

fn fate(change: &Change) -> &'static str {
    match disk::removal_by(change) {
        Some(Removal::Erased) => "is erased",
        _ => "is detached",
    }
}

/// The two ways to make the labels agree.
fn same_label(swap: Swap, cx: &Context) -> Vec<Fix> {
    let new_label = swap.new.get("label");
    let summary = format!("Write the label that state has, in place of `{}`.", cx.show(new_label));
    let path = path!["disk", swap.position, "label"];
    let write = cx
        .literal(swap.old.get("label"))
        .map(|label| Fix::set_argument(summary, &path, label));
    let summary = "Give the disk its new label in state, and plan again.";
    let mut fixes = Vec::from_iter(write);
    // An `import` block has put nothing in state yet.
    if !cx.resource.importing {
        fixes.push(relabel_in_state(summary, swap.old, new_label, cx));
    }
    fixes
}

fn has_imported_label(block: Value) -> bool {
    block.get("label").str().starts_with("Hard disk ")
}

fn imported_label(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let swap = swap(change, cx)?;
    let may_be_imported = is_imported(cx) || cx.before("imported").is_hidden();
    if !may_be_imported || !has_imported_label(swap.old) {
        return None;
    }
    let diagnosis = Diagnosis::new(Cause::Provider, swap.keeps_size(), IMPORTED_LABEL.why);
    Some(for_half(diagnosis.fixes(same_label(swap, cx)), swap, change, cx))
}

fn relabelled(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let swap = swap(change, cx)?;
    let why = "The configuration has another label for this unit, and the provider takes that for another disk.";
    let diagnosis = Diagnosis::proven(Cause::Requested, why)
        .unintended(!swap.new.get("attach").is_true())
        .fixes(same_label(swap, cx));
    Some(for_half(diagnosis, swap, change, cx))
}

fn restored(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let swap = swap(change, cx).filter(|swap| disk::is_orphan(swap.old))?;
    let label = swap.new.get("label");
    let why = if disk::stored_as(label, cx).is_some() {
        "The disk in this unit has another uuid than state had, as after a restore from a backup. The provider takes \
         it for an undeclared disk, and the declared one for lost."
    } else {
        "The disk in this unit was attached or restored outside Terraform. No label in state names it, so the \
         provider does not take the block for this disk."
    };
    let summary = format!("{REFRESH_FIRST}. Then give this disk the block's label in state, and plan again.");
    let diagnosis = Diagnosis::proven(Cause::Drift, why)
        .fix(relabel_in_state(&summary, swap.old, label, cx))
        .avoid("Do not import the VM again: that gives every disk another label, and the next apply erases them all.");
    Some(for_half(diagnosis, swap, change, cx))
}

fn orphaned(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.source == Source::Refresh && change.adds_block() && disk::is_orphan(change.after) {
        let diagnosis = Diagnosis::plain(change, cx).title("The VM has a disk that state lacks");
        return Some(diagnosis.without_values().evidence(disk::quote(change.after, cx)));
    }
    let block = change.blocks.0;
    if disk::removal_by(change).is_none() || !disk::is_orphan(block) {
        return None;
    }
    // Each orphan has a number of its own, so two that are adopted do not get one label.
    let label = block.get("label").str().replacen("orphaned", "adopted", 1);
    let adopt = format!(
        "Adopt the disk. {REFRESH_FIRST}, label it `{}` in state, and add a block with that label.",
        cx.show_text(&label)
    );
    let diagnosis = for_removal(Diagnosis::proven(Cause::Drift, ORPHANED.why), change, cx)
        .fix(Fix::ignore_changes(&["disk"], "every edit of the VM's own disks"))
        .fix(relabel_in_state(&adopt, block, Value::Text(&label), cx))
        .avoid("Do not just add a block of the same size: the disk is detached, and a blank one takes its place.")
        .avoid("Do not just add a block with `attach`: the guest loses the disk before it gets it again.");
    Some(diagnosis)
}

fn removed(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let removal = disk::removal_by(change)?;
    let diagnosis = if is_imported(cx) && has_imported_label(change.blocks.0) {
        let why = "The import gave the disk this label, and no block has it. It may never have been declared.";
        let declare = Fix::advice("To keep the disk, add a block with this label, its size and its `unit_number`.");
        Diagnosis::likely(Cause::Requested, why).perhaps_unasked().fix(declare)
    } else {
        Diagnosis::proven(Cause::Requested, REMOVED.why)
    };
    let diagnosis = for_removal(diagnosis, change, cx);
    if removal == Removal::Detached {
        return Some(diagnosis);
    }
    let keep = "To keep its file, put the block back with `keep_on_remove = true` and apply. Then remove the block.";
    Some(diagnosis.fix(Fix::advice(keep)))
}

/// A disk that was detached or deleted outside Terraform.
fn gone(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.source == Source::Refresh && change.removes_block() {
        let title = format!("{} has gone from the VM", capitalised(&disk::name(change.before, cx)));
        return Some(Diagnosis::plain(change, cx).title(title).without_values());
    }
    if !change.is_planned() || !change.adds_block() || cx.resource.action != Action::Update {
        return None;
    }
    let stored = disk::stored_as(change.after.get("label"), cx)?;
    let why = "The disk was detached or deleted outside Terraform, and the configuration still has its block.";
    let advice = "If its file still exists, attach it to the VM again in vCenter, and plan again.";
    let diagnosis = Diagnosis::proven(Cause::Drift, why)
        .title(format!(
            "{} has gone, and is made again",
            capitalised(&disk::name(stored, cx))
        ))
        .without_values();
    Some(diagnosis.fix(Fix::advice(advice)))
}
