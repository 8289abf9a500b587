//! Tells what a document is from its content.

use super::problem::{Format, Problem, Unreadable};
use super::split::Reader;
use super::{Servers, plan_json};
use crate::plan::without_host;
use crate::report::FORMAT_VERSION;
use crate::syntax::{Fault, json};
use crate::threads::Threads;
use crate::value::{Node, Value};

impl<'a> Reader<'a, '_> {
    /// Files a JSON document under what it is. `text` is its source.
    pub(super) fn recognise(&mut self, root: Value<'a>, text: &'a str) -> Result<(), Fault> {
        let has = |keys: &[&str]| keys.iter().all(|key| root.has(key));
        if let Value::List(documents) = root {
            return self.recognise_list(documents, text);
        }
        if is_plan(root) {
            let plan = plan_json::read(
                self.name,
                root,
                Threads::for_bytes(text.len()),
                self.arenas,
                self.servers.secrets,
            )?;
            self.contents.plans.push(plan);
            let schemas = root.get("provider_schemas");
            if !schemas.is_null() {
                self.contents.schemas.push(schemas);
            }
        } else if has(&["address", "change"]) {
            self.contents.loose_changes.push(root);
        } else if has(&["format_version", "summary", "findings"]) {
            match serde_json::from_str(text) {
                Ok(report) if root.get("format_version").str() == FORMAT_VERSION => self.contents.saved.push(report),
                _ => self.report(Problem::NewerReport),
            }
        } else if has(&["provider_schemas"]) {
            self.contents.schemas.push(root.get("provider_schemas"));
        } else if has(&["provider_selections"]) {
            let selections = root.get("provider_selections").entries().iter();
            self.contents
                .versions
                .extend(selections.map(|(source, version)| (without_host(source), version.str())));
        } else if let Some(problem) = mistaken_for_plan(root) {
            if matches!(problem, Problem::PlanLog) {
                self.contents.stream.note(root);
            }
            self.report(problem);
        } else if !root.entries().is_empty() {
            self.contents.trees.push(json::to_tree("", root, self.arena));
        }
        Ok(())
    }

    /// `jq` gives lists of plans, of changes, or of records. A server may also give one record as a list, so a list of
    /// nothing but trees is kept whole as well, with each as an `entry`.
    fn recognise_list(&mut self, documents: &[Value<'a>], text: &'a str) -> Result<(), Fault> {
        // The entries have no text of their own. An average share of the list's tells how many threads one is worth.
        let share = &text[..text.floor_char_boundary(text.len() / documents.len().max(1))];
        let earlier_trees = self.contents.trees.len();
        for document in documents {
            self.recognise(*document, share)?;
        }
        if !documents.is_empty() && self.contents.trees.len() == earlier_trees + documents.len() {
            let to_entry = |document: &Value<'a>| json::to_tree("entry", *document, self.arena);
            let entries: Vec<_> = documents.iter().map(to_entry).collect();
            self.contents.trees.push(Node::holding("", "", &entries, self.arena));
        }
        Ok(())
    }

    /// Makes one partial plan of the entries that were cut out of `resource_changes`.
    pub(super) fn join_loose_changes(&mut self) {
        let changes = std::mem::take(&mut self.contents.loose_changes);
        if changes.is_empty() {
            return;
        }
        match plan_json::read_loose(self.name, &changes, self.arenas, self.servers.secrets) {
            Ok(plan) => self.contents.plans.push(plan),
            Err(fault) => self.report(Problem::Unreadable(Unreadable::plan(Format::Json, fault))),
        }
    }
}

/// Terraform omits whatever is empty, so no one key is always there.
fn is_plan(root: Value) -> bool {
    let keys = [
        "planned_values",
        "resource_changes",
        "resource_drift",
        "output_changes",
        "plan_format_version",
    ];
    keys.iter().any(|key| root.has(key)) || root.has("format_version") && root.has("errored")
}

fn mistaken_for_plan(root: Value) -> Option<Problem> {
    let has = |keys: &[&str]| keys.iter().all(|key| root.has(key));
    let is_output = |(_, output): &(&str, Value)| output.has("sensitive") && output.has("value");
    Some(match root.entries() {
        _ if has(&["@level", "@message"]) => Problem::PlanLog,
        _ if has(&["encrypted_data"]) => Problem::Encrypted,
        _ if has(&["remote_plan_format"]) => Problem::RemotePlan,
        _ if has(&["version", "serial"]) || has(&["version", "lineage"]) => Problem::RawState,
        _ if has(&["valid", "diagnostics"]) => Problem::Validation,
        _ if has(&["format_version", "values"]) => Problem::State,
        [("format_version", _)] | [("format_version", _), ("terraform_version", _)] => Problem::State,
        outputs @ [_, ..] if outputs.iter().all(is_output) => Problem::Outputs,
        _ => return None,
    })
}

/// Whether JSON that cannot be parsed may have been a plan.
pub(super) fn may_be_plan(text: &str) -> bool {
    let signs = [
        "\"planned_values\"",
        "\"resource_changes\"",
        "\"resource_drift\"",
        "\"actions\"",
        "\"format_version\"",
    ];
    let is_too_short_to_tell = text.len() < 24;
    is_too_short_to_tell || signs.iter().any(|sign| text.contains(sign))
}

/// Whether the text is a `plansift.toml`: comments aside, a format version, a table of accepted findings, or both.
pub(super) fn is_settings(text: &str) -> bool {
    let lines = text.lines().map(str::trim);
    let mut lines = lines
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .peekable();
    let has_version = lines
        .next_if(|line| line.split_once('=').is_some_and(|(key, _)| key.trim() == "version"))
        .is_some();
    let Some(line) = lines.next() else {
        return has_version;
    };
    let starts_accepted = line.trim_start_matches(['[', ' ']).starts_with("accept") && line.contains('[');
    starts_accepted || has_version && line.starts_with("[[")
}

/// Whether some of the text has a NUL after each letter, which is how UTF-16 looks when it is read as UTF-8.
pub(super) fn has_unmarked_utf16(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memchr_iter(0, bytes).any(|at| match bytes[at..] {
        [0, a, 0, b, 0, c, 0, d, 0, ..] => [a, b, c, d].iter().all(u8::is_ascii_alphabetic),
        _ => false,
    })
}

/// Whether the text starts with one of the HTML tags that bots and forums put around a plan.
pub(super) fn is_markup(text: &str) -> bool {
    const TAGS: [&str; 13] = [
        "details",
        "summary",
        "pre",
        "code",
        "blockquote",
        "div",
        "p",
        "br",
        "hr",
        "h",
        "b",
        "sub",
        "a",
    ];
    let tag = text[1..].split(|c: char| !c.is_ascii_lowercase()).next();
    tag.is_some_and(|tag| TAGS.contains(&tag))
}

pub(super) fn is_web_page(text: &str) -> bool {
    ["<!doctype html", "<html"].iter().any(|start| {
        text.get(..start.len())
            .is_some_and(|own| own.eq_ignore_ascii_case(start))
    })
}

/// What a line that no reader wants gives away about its input.
pub(super) fn problem_in_line(line: &str, servers: &Servers) -> Option<Problem> {
    if let Some(unusable) = servers.forms.iter().find_map(|forms| (forms.check_line)(line.trim())) {
        return Some(Problem::Unusable(unusable));
    }
    if line.contains("\"resource_changes\":") {
        return Some(Problem::MissingStart);
    }
    None
}

/// What a run prints on its way to a plan, or as it dies.
pub(crate) const RUN_SIGNS: [&str; 9] = [
    "Acquiring state lock",
    "Refreshing state...",
    ": Reading...",
    "Interrupt received",
    "TERRAFORM CRASH",
    "OPENTOFU CRASH",
    "terraform: command not found",
    "tofu: command not found",
    "Planning failed",
];

/// What is wrong with a text in which no reader found anything.
pub(super) fn problem_of_whole(text: &str) -> Problem {
    match text {
        "" => Problem::Empty,
        "{}" | "null" => Problem::EmptyJson,
        _ if RUN_SIGNS.iter().any(|sign| text.contains(sign)) => Problem::UnfinishedRun,
        _ => Problem::Unknown,
    }
}
