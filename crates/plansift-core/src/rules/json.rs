//! Two strings that hold the same JSON.

use bumpalo::Bump;

use super::{AWS, TERRAFORM};
use crate::engine::{Change, Context, Diagnosis, Rule, json_document};
use crate::report::{Cause, Fix};

pub(super) static RULE: Rule = Rule {
    id: "general/equal-json",
    title: "The same JSON, laid out differently",
    seen: "Two strings parse to the same data, and differ only in white space or in the order of keys.",
    why: "The server stores the document in a layout of its own.",
    apply: "Nothing, where the server parses the document. Where the text itself is stored, hashed or signed, as with \
            file contents and user data, it is a real change, and plansift reports it as one.",
    fix: "Build the document with `jsonencode()`.",
    issues: &[(TERRAFORM, 9786), (AWS, 23288)],
    check,
    ..Rule::PLAIN
};

/// Words in the names of values whose very bytes count.
const VERBATIM: &[&str] = &[
    "content",
    "data",
    "contents",
    "triggers",
    "values",
    "environment",
    "metadata",
    "keepers",
    "input",
    "script",
    "secret",
    "value",
    "source",
    "context",
    "tags",
    "labels",
    "annotations",
    "env",
    "variables",
    "text",
    "plaintext",
    "payload",
    "checksum",
];

/// Endings of the names of documents that servers parse.
const PARSED: &[&str] = &[
    "policy",
    "policy_document",
    "json",
    "definition",
    "definitions",
    "event_pattern",
    "dashboard_body",
    "policy_rule",
];

fn check(change: &Change, _: &Context) -> Option<Diagnosis> {
    let (before, after) = change.texts()?;
    let arena = Bump::new();
    let is_verbatim = |name: &str| name.split('_').any(|word| VERBATIM.contains(&word));
    if change.names().any(is_verbatim) || json_document(before, &arena)? != json_document(after, &arena)? {
        return None;
    }
    let is_parsed = change.is_argument() && PARSED.iter().any(|ending| change.leaf().ends_with(ending));
    let why = "The two strings parse to the same data. Only white space or the order of keys differs.";
    let diagnosis = Diagnosis::new(Cause::Computed, is_parsed, why)
        .predicate("is the same JSON, laid out differently")
        .equivalent()
        .fixes(change.is_planned().then(|| Fix::advice(RULE.fix)));
    Some(diagnosis)
}
