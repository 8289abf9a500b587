//! Changes that look like a request or like drift, where the tables know another story that is at least as likely.
//!
//! They are tried after a provider's own rules, and only where no record tells which story is true.

use crate::engine::{Change, ChangeKind, Context, Diagnosis, Missing, Read, Rule, Story, Write};
use crate::report::{Cause, Fix, Source};
use crate::value::Value;

pub(super) static ALL: &[&Rule] = &[&AFTER_IMPORT, &NOT_READ, &EMPTIED, &MIRROR, &FIRST_READ, &TYPE_UNKNOWN];

static AFTER_IMPORT: Rule = Rule {
    id: "general/state-incomplete",
    title: "State lacks what the object was made with",
    seen: "A value that such an object always has goes from unset to set, and so do others beside it.",
    why: "An import, or an older provider, read only a part of the object.",
    apply: "It writes the values that it can, and stores all of them in state.",
    fix: "Compare the values with the server's record before you change anything by hand.",
    check: after_import,
    ..Rule::PLAIN
};

static NOT_READ: Rule = Rule {
    id: "general/not-read-back",
    title: "A value that the provider may not have read",
    seen: "A value goes from unset to set, and the provider does not always read it from the server.",
    why: "Either it was added to the configuration, or the server has it and state does not.",
    apply: "The same as for an edit. The server may already have the value.",
    fix: "Compare the value with the server's record before you change anything by hand.",
    check: not_read,
    ..Rule::PLAIN
};

static EMPTIED: Rule = Rule {
    id: "general/list-emptied",
    title: "A list only empties, and nothing shows who filled it",
    seen: "Plan text removes every member of a list that the provider reads from the server, and adds none.",
    why: "Either the list was taken out of the configuration, or it was never there and the server filled it.",
    apply: "The provider is asked to remove the members.",
    fix: "If you did not remove them, write them in the configuration or ignore the attribute.",
    check: emptied,
    ..Rule::PLAIN
};

static MIRROR: Rule = Rule {
    id: "general/may-mirror",
    title: "A list that another resource can change",
    seen: "The refresh finds other members in a list that is also set from the members' side.",
    why: "Either another resource changed the membership and this list follows, or somebody changed it by hand.",
    apply: "It stores the list in state.",
    check: mirror,
    ..Rule::PLAIN
};

static FIRST_READ: Rule = Rule {
    id: "general/first-read",
    title: "A value that the refresh finds for the first time",
    seen: "Plan text shows an argument going from unset to set outside Terraform, and nothing is planned for it.",
    why: "Either the server or the provider filled it in after the last apply, or somebody set it.",
    apply: "It stores the value in state.",
    check: first_read,
    ..Rule::PLAIN
};

static TYPE_UNKNOWN: Rule = Rule {
    id: "general/type-unknown",
    title: "Something comes or goes in a resource of unknown type",
    seen: "Lines with no header add or remove a value, and several modelled types have their attributes.",
    why: "On some of those types the provider adds or removes such a value though nobody asked.",
    apply: "That depends on the type.",
    fix: "Give the lines with the `resource` line above them.",
    check: type_unknown,
    ..Rule::PLAIN
};

/// The legacy SDK has no null inside a block, so providers write -1 for a number that is not set.
fn is_unset(value: Value) -> bool {
    value.is_empty() || value.int() == Some(-1)
}

fn is_filled_in(change: &Change) -> bool {
    let is_known = !is_unset(change.after) && !change.after.is_unknown();
    change.kind == ChangeKind::Value && is_unset(change.before) && is_known && !change.is_drift()
}

/// The input to ask for: the object's record if the plan tells its id, and otherwise the plan's JSON, which will.
fn evidence(cx: &Context) -> Missing {
    cx.missing_record().unwrap_or_else(Missing::plan_json)
}

fn after_import(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || !is_filled_in(change) || matches!(change.write(cx), Write::Local) {
        return None;
    }
    // The rows are asked first because they are few, and a resource may have very many changes.
    let mut always_set = cx.spec.rows().filter(|row| row.story == Story::AlwaysSet);
    if !always_set.any(|row| is_unset(cx.before(row.name))) {
        return None;
    }
    let is_lacking = |other: &&Change| other.row.story == Story::AlwaysSet && is_filled_in(other);
    let lacking = cx.edits().find(is_lacking)?.attribute();
    let why = format!(
        "State has no `{lacking}`, which a {} hardly ever lacks, so it was probably imported and only partly read. This \
         value may already be on the server.",
        cx.spec.noun
    );
    let diagnosis = Diagnosis::likely(Cause::Provider, why).fix(Fix::advice(AFTER_IMPORT.fix));
    Some(diagnosis.wants(evidence(cx), "whether the server already has the value"))
}

fn not_read(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || !is_filled_in(change) || change.replaces() || !change.row.is_listed() {
        return None;
    }
    // An import leaves an attribute that the provider never reads out of state, and plan text does not show past imports.
    let is_out_of_reach = change.row.read_on(cx) == Read::Never && matches!(change.write(cx), Write::Never);
    let may_be_imported = is_out_of_reach && cx.plan.from_text && is_unset(cx.before(change.attribute()));
    let may_be_misread = change.row.story == Story::MayReadEmpty && !change.is_block() && !is_in_edited_block(change);
    if !may_be_imported && !may_be_misread {
        return None;
    }
    let why =
        "Either it was added to the configuration, or it is already on the server and the provider did not read it.";
    let diagnosis = Diagnosis::likely(Cause::Unexplained, why).fix(Fix::advice(NOT_READ.fix));
    Some(diagnosis.wants(evidence(cx), "whether the server already has the value"))
}

/// Whether some value that the block had is changed or cleared.
fn is_in_edited_block(change: &Change) -> bool {
    let (old, new) = change.blocks;
    let mut had = old.entries().iter().filter(|(_, value)| !value.is_zero());
    had.any(|(key, value)| *value != new.get(key))
}

fn emptied(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let members = change.before.items();
    let is_plain_list = !members.is_empty() && members.iter().all(|member| member.text().is_some());
    let is_read = change.row.is_listed() && matches!(change.row.read_on(cx), Read::Always | Read::Loosely);
    let applies = cx.plan.from_text && change.is_planned() && !change.is_drift() && is_read;
    if !applies || !is_plain_list || !change.after.is_empty() {
        return None;
    }
    let why = "Either you took the list out of the configuration, or the server filled it and the provider takes it for \
               yours. The text does not show which.";
    let diagnosis = Diagnosis::likely(Cause::Unexplained, why).fix(Fix::advice(EMPTIED.fix));
    Some(diagnosis.wants(Missing::plan_json(), "whether the configuration ever set it"))
}

/// Whether the refresh found it, and the plan does not undo it.
fn is_kept(change: &Change, cx: &Context) -> bool {
    let name = change.attribute();
    let is_planned_too = cx.before(name) != cx.after(name);
    change.source == Source::Refresh && change.kind == ChangeKind::Value && !is_planned_too
}

fn mirror(change: &Change, cx: &Context) -> Option<Diagnosis> {
    // Plan JSON has the resources on the other side, so there a provider's own rule can tell.
    if !cx.plan.from_text || change.row.story != Story::Mirror || !is_kept(change, cx) {
        return None;
    }
    let diagnosis = Diagnosis::likely(Cause::Unexplained, MIRROR.why);
    Some(diagnosis.wants(Missing::plan_json(), "whether another resource sets the membership"))
}

fn first_read(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_argument() || change.is_block() || !is_filled_in(change) || !is_kept(change, cx) {
        return None;
    }
    if change.row.story == Story::FilledIn {
        let why = "The provider reads it from what the server assigned. Nothing shows that anybody set it.";
        return Some(Diagnosis::likely(Cause::Computed, why));
    }
    if !cx.plan.from_text {
        return None;
    }
    let diagnosis = Diagnosis::likely(Cause::Unexplained, FIRST_READ.why);
    Some(diagnosis.settled_by("the server's log of changes to the object"))
}

fn type_unknown(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let comes_or_goes = change.before.is_empty() || change.after.is_empty();
    if cx.resource.possible_types.len() < 2 || !change.is_edit() || !comes_or_goes {
        return None;
    }
    let why = "Whether anybody asked for this depends on the resource's type, which the lines do not show.";
    Some(Diagnosis::likely(Cause::Unexplained, why).settled_by("the resource's header"))
}
