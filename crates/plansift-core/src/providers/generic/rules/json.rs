//! Two strings that hold the same JSON.

use bumpalo::Bump;

use super::{AWS, PLAIN, TERRAFORM};
use crate::providers::generic::case::Case;
use crate::providers::generic::long_text::document;
use crate::report::{Cause, Fix, Source};
use crate::sheet::{Draft, Rule};

pub(super) static RULE: Rule = Rule {
    id: "general/equal-json",
    title: "The same JSON, laid out differently",
    seen: "Two strings parse to the same data, and differ only in white space or in the order of keys.",
    why: "The server stores the document in a layout of its own.",
    apply: "Nothing, where the server parses the document. Where the text itself is stored, hashed or signed, as with \
            file contents and user data, it is a real change, and plansift reports it as one.",
    fix: "Build the document with `jsonencode()`.",
    issues: &[(TERRAFORM, 9786), (AWS, 23288)],
    ..PLAIN
};

/// Words in the names of values whose very bytes count, and endings of the names of documents that servers parse.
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

pub(super) fn check(case: &Case) -> Option<Draft> {
    let ((before, after), arena) = (case.texts()?, Bump::new());
    let parsed = PARSED.iter().any(|ending| case.leaf().ends_with(ending));
    let verbatim = |name: &str| name.split('_').any(|word| VERBATIM.contains(&word));
    if case.names().any(verbatim) || document(before, &arena)? != document(after, &arena)? {
        return None;
    }
    let mut draft = case
        .equivalent(&RULE, Cause::Computed, parsed && case.is_argument())
        .title(format!("{} is the same JSON, laid out differently", case.subject()))
        .why("The two strings parse to the same data. Only white space or the order of keys differs.");
    draft.finding.diff.clear();
    Some(if case.source == Source::Plan {
        draft.fix(Fix::advice(RULE.fix))
    } else {
        draft
    })
}
