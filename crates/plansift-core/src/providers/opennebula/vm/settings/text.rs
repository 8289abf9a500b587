//! What the provider does to text on its way to the server and back.

use crate::engine::{Change, Context, Diagnosis, Rule};
use crate::providers::opennebula::releases::REPO;
use crate::providers::opennebula::vm::facts::is_in_place;
use crate::report::{Cause, Fix};
use crate::value::Value;

pub(super) static ESCAPED: Rule = Rule {
    id: "opennebula/escaped-text",
    title: "Backslashes and quotes do not survive the round trip",
    seen: "A text differs from the configuration only in its backslashes, on every plan.",
    why: "The provider escapes what it sends, the server stores the escapes, and the read strips them.",
    apply: "Writes the damaged text again.",
    fix: "Avoid backslashes, tabs, and quotes in text of several lines; or store the text as base64.",
    versions: "All; quotes in one line are fixed in 0.5.0, and several lines in 0.5.2",
    issues: &[(REPO, 270), (REPO, 309)],
    check: escaped,
};

/// Whether the server's text is the configuration's. The provider adds backslashes to what it sends.
pub(super) fn same_text(server: &str, configured: &str) -> bool {
    let plain = |text: &str| text.replace("\\t", "\t").replace('\\', "");
    server.trim() == configured.trim() || server.contains('\\') && plain(server).trim() == plain(configured).trim()
}

/// Whether the provider damages this text on its way to the server and back.
pub(super) fn is_mangled(text: &str) -> bool {
    text.contains('\\') || text.contains(if text.contains('\n') { '"' } else { '\t' })
}

/// Whether the server holds `value` at the place of a change; `None` where the record or the plan does not show that.
pub(super) fn server_has(change: &Change, value: Value) -> Option<bool> {
    let held = if change.element.exists() {
        change.element.text()
    } else {
        change.server?.str()
    };
    let text = if value.is_null() { "" } else { value.text()? };
    Some(same_text(held, text))
}

fn escaped(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let (read, configured) = (change.before.text()?, change.after.text()?);
    let bare = |text: &str| text.replace("\\t", "t").replace('\t', "t").replace('\\', "");
    if !is_in_place(change, cx)
        || !is_mangled(configured)
        || bare(read) != bare(configured) && !same_text(read, configured)
    {
        return None;
    }
    let why = "The two differ only in backslashes, which the provider adds when it writes and strips when it reads.";
    let diagnosis = Diagnosis::new(Cause::Provider, server_has(change, change.after) == Some(true), why)
        .if_harmless("Apply writes the text again, and the difference returns.")
        .recurs(change.is_read_back(cx));
    Some(diagnosis.fix(Fix::advice(
        "Store the text as base64, or do without backslashes and tabs.",
    )))
}
