//! The title of a finding whose rule gives none: what changes, and how.

use super::{Change, ChangeKind, Context, Diagnosis};
use crate::quote;
use crate::report::{Cause, Source};
use crate::value::{PathStep, Value};

/// A longer value is not spelt out in a title.
const LONGEST_VALUE: usize = 40;

impl Change<'_> {
    /// What changes, for a sentence: the row's label for it, or the path in backticks with its block's name.
    pub fn subject(&self, cx: &Context) -> String {
        if let Some(label) = self.row.label_for(self, cx) {
            return label;
        }
        if self.is_only_block(cx) {
            return format!("the `{}` block", cx.show_text(self.attribute()));
        }
        let has_name = !self.block_name.is_null() && self.block_name != self.after;
        let path = cx.show_text(&PathStep::join(&self.path));
        if has_name {
            return format!("`{path}` (`{}`)", cx.show(self.block_name));
        }
        format!("`{path}`")
    }

    /// Whether it is a whole block without a name, and the resource has no other of its kind on either side.
    fn is_only_block(&self, cx: &Context) -> bool {
        let sides = [cx.resource.stored(), cx.resource.before, cx.resource.after];
        let has_no_other = |side: &Value| side.get(self.attribute()).items().len() <= 1;
        self.is_block() && self.path.len() == 2 && self.block_name.is_null() && sides.iter().all(has_no_other)
    }
}

/// Such as "`cores`: from 2 to 4" or "Drive scsi1 is removed".
pub(super) fn of(change: &Change, diagnosis: &Diagnosis, cx: &Context) -> String {
    let subject = diagnosis.subject.clone().unwrap_or_else(|| change.subject(cx));
    let title = match &diagnosis.predicate {
        Some(predicate) => format!("{subject} {predicate}"),
        None if let Some(title) = with_values(&subject, change, diagnosis, cx) => title,
        None => format!("{subject} {}", verb(change, diagnosis)),
    };
    quote::capitalised(&title)
}

/// The title of an edit whose values are short.
fn with_values(subject: &str, change: &Change, diagnosis: &Diagnosis, cx: &Context) -> Option<String> {
    let is_plain_edit = change.is_planned() && change.kind == ChangeKind::Value;
    if !is_plain_edit || change.after.is_empty() {
        return None;
    }
    let after = short(change.after, diagnosis, cx)?;
    let is_set_back = sets_back(change, diagnosis);
    if change.before.is_empty() {
        let verb = if is_set_back { "is set back" } else { "is set" };
        return diagnosis
            .cause
            .is_genuine()
            .then(|| format!("{subject} {verb} to {after}"));
    }
    let before = short(change.before, diagnosis, cx)?;
    if is_set_back {
        return Some(format!("{subject} is set back from {before} to {after}"));
    }
    Some(format!("{subject}: from {before} to {after}"))
}

/// A value as a title spells it. Only one that the finding shows in full beside the others is spelt.
fn short(value: Value, diagnosis: &Diagnosis, cx: &Context) -> Option<String> {
    let values = diagnosis.values.as_ref().filter(|_| !diagnosis.is_secret)?;
    let shown = cx.show(value);
    let is_whole = |single: &Value| cx.literal(*single).is_some();
    let is_on_show = values.columns().any(|(_, text)| text == shown);
    if !is_on_show || shown.len() > LONGEST_VALUE || shown.contains(['`', '\n']) {
        return None;
    }
    match value {
        Value::List(items) => items.iter().all(is_whole).then(|| format!("`{shown}`")),
        Value::Text(_) => is_whole(&value).then(|| format!("`{shown}`")),
        _ => is_whole(&value).then_some(shown),
    }
}

fn sets_back(change: &Change, diagnosis: &Diagnosis) -> bool {
    diagnosis.cause == Cause::Drift && change.restores_stored()
}

fn verb(change: &Change, diagnosis: &Diagnosis) -> &'static str {
    let is_order = change.kind == ChangeKind::Order;
    match change.source {
        Source::Plan if is_order => "changes order",
        Source::Plan => planned_verb(change, diagnosis),
        Source::Server => "differs on the server",
        Source::Refresh if is_order => "reads back in another order",
        Source::Refresh if change.before.is_null() => "has appeared on the server",
        Source::Refresh if change.after.is_null() => "has gone from the server",
        Source::Refresh => "differs from state",
    }
}

fn planned_verb(change: &Change, diagnosis: &Diagnosis) -> &'static str {
    let is_drift = diagnosis.cause == Cause::Drift && change.is_drift();
    let is_set_back = sets_back(change, diagnosis);
    match (change.before.is_empty(), change.after.is_empty()) {
        _ if change.after.is_unknown() => "is not known until apply",
        _ if is_drift && change.adds_block() => "is gone, and is made anew",
        (false, true) if is_set_back => "is new on the server, and is removed",
        _ if is_set_back => "is set back",
        _ if change.after.is_null() => "is removed",
        _ if change.before.is_null() => "is added",
        (true, false) => "is added",
        (false, true) => "is emptied",
        _ => "changes",
    }
}
