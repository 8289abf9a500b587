//! Disks that the server has and no block declares. No plan shows them, and apply detaches them.

use crate::engine::{Change, Context, Diagnosis, Does, Missing, Rule, Step};
use crate::providers::proxmox::server::drive::Drive;
use crate::providers::proxmox::server::{steps, vm};
use crate::quote;
use crate::report::{Cause, Source};
use crate::value::Value;

pub(crate) static NOT_RULED_OUT: Rule = Rule {
    id: "proxmox/disks-not-shown",
    title: "Apply may detach a disk that the plan does not show",
    seen: "An update sends the VM's disks, and the inputs do not show both the server's disks and the declared ones.",
    why: "Both providers read only the declared slots of `disk` blocks, and detach every other disk during apply.",
    apply: "It detaches any disk that was inherited from a template or attached by hand.",
    fix: "Give the VM's record and the plan as JSON.",
    check: not_ruled_out,
    ..Rule::PLAIN
};

/// The drives of the record that are in none of these slots.
pub(crate) fn drives<'a>(known: &[Drive], cx: &Context<'a>) -> Vec<Drive<'a>> {
    let is_unknown = |held: &Drive| known.iter().all(|drive| drive.slot != held.slot);
    vm::drives(cx).filter(is_unknown).collect()
}

/// A difference that only the record shows, about one of its drives.
pub(crate) fn change<'a>(drive: &Drive<'a>, cx: &Context<'a>) -> Change<'a> {
    let change = cx.unseen_change(path!["disk", drive.slot], Value::Null, Value::Text(drive.options));
    change.about(cx.record_or_empty().child(drive.slot))
}

/// The drive of such a change.
pub(crate) fn drive_of<'a>(change: &Change<'a>) -> Option<Drive<'a>> {
    let key = change.element;
    let is_undeclared = change.source == Source::Server && change.after.is_null() && key.exists();
    is_undeclared.then(|| Drive::parse(key.name(), key.text()))
}

/// Every such change, with its drive.
pub(crate) fn all<'a>(cx: &Context<'a>) -> impl Iterator<Item = (&'a Change<'a>, Drive<'a>)> + use<'a> {
    cx.changes.iter().filter_map(|change| Some((change, drive_of(change)?)))
}

/// Words the diagnosis of such a change.
pub(crate) fn worded(diagnosis: Diagnosis, drive: &Drive, cx: &Context) -> Diagnosis {
    let title = format!("{} has no block", quote::capitalised(&steps::describe(drive, cx)));
    diagnosis.title(title).without_values().surplus()
}

/// The change that stands for disks which the inputs leave open; nothing where they do not.
pub(crate) fn doubt<'a>(planned: &[Drive], cx: &Context<'a>) -> Option<Change<'a>> {
    // Plan text hides the unchanged blocks. A VM's only disk is taken to be the one that some block declares.
    let disk_count = vm::drives(cx).filter(Drive::is_disk).count();
    let has_new_block = planned.len() > cx.before("disk").items().len();
    let is_hidden =
        cx.plan.from_text && drives(planned, cx).iter().any(Drive::is_disk) && (disk_count > 1 || has_new_block);
    if cx.record.is_some() && !is_hidden {
        return None;
    }
    let path = path!["disk"];
    let row = cx.spec.row(&path);
    Some(Change::new(Source::Server, path, row, Value::Hidden, Value::Hidden))
}

fn is_doubt(change: &Change) -> bool {
    change.source == Source::Server && change.after.is_hidden()
}

pub(crate) fn doubt_step(cx: &Context) -> Option<Step> {
    let change = cx.changes.iter().find(|change| is_doubt(change))?;
    let consequence = "Apply detaches every disk that has no block. A detached volume keeps its data, as `unusedN`.";
    Some(Step::unlisted(Does::Unknown, consequence).of([change]))
}

fn not_ruled_out(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let why = "A plan shows only the disks that have a block. One that the VM got from its template, or by hand, is \
               in no plan.";
    is_doubt(change).then(|| {
        let missing = cx.missing_record().unwrap_or_else(Missing::plan_json);
        Diagnosis::likely(Cause::Unexplained, why)
            .title("The loss of an undeclared disk cannot be ruled out")
            .wants(missing, "whether the VM has a disk that no block declares")
    })
}
