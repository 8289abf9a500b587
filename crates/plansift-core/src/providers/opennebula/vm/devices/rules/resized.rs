use super::Case;
use crate::providers::opennebula::vm::model::Field;
use crate::report::Cause;
use crate::sheet::{Draft, Rule};

pub(super) static RULE: Rule = Rule {
    id: "opennebula/disk-size",
    title: "A disk's size is edited",
    seen: "Only `size` differs, and the disk has another.",
    why: "The configuration asks for it, or the disk was grown on the server.",
    apply: "Grows the disk in place. A smaller size is skipped without a word, and the disk then drops out of state, so \
            that the next apply attaches a second one.",
    fix: "None is needed to grow a disk. A disk cannot shrink: keep its size, or move the data to a new one.",
    versions: "0.3.0 and later",
    issues: &[],
};

pub(super) fn recognise(case: &Case) -> Option<Draft> {
    let (block, disk) = (case.change.new?, case.change.device?);
    if case.really_edited() != [Field::Size] {
        return None;
    }
    let (asked, has) = (case.show(Field::Size, &block), case.show(Field::Size, &disk.has));
    let draft = case.about_field(&RULE, Field::Size).title(format!(
        "{}: from {has} to {asked}",
        crate::quote::capitalised(&case.name())
    ));
    if block.size().is_none() || block.size() > disk.has.size() {
        return Some(
            draft
                .cause(Cause::Requested, block.size().is_some())
                .why("The configuration asks for a larger disk."),
        );
    }
    let grown = case
        .devices
        .stored_entry(&disk)
        .is_some_and(|entry| entry.seen.size() < disk.has.size());
    let draft = match grown {
        true => draft.proven(Cause::Drift).why(format!(
            "The disk was grown to {has} on the server, and no disk can be made smaller."
        )),
        false => draft
            .proven(Cause::Requested)
            .why("The configuration asks for a smaller disk, and no disk can be made smaller."),
    };
    Some(draft.fixes(case.keep_as_read("Keep the size that the disk has, and do so before you apply.")))
}
