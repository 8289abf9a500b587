//! An import leaves out what the provider never reads, and some of that forces a replacement.

use super::prelude::*;

pub(super) static RULE: Rule = Rule {
    id: "opennebula/import-replaces-object",
    title: "An imported object is replaced",
    seen: "After an import, `datastore_id` or `size` of an image, `template_id` of a service or any argument of an \
           ACL rule goes from null to its value, and forces a replacement.",
    why: "The provider never reads these attributes, so the import leaves them empty.",
    apply: "Deletes the object that was just imported, with its data, and makes a new one.",
    fix: "Tell Terraform to ignore the attributes.",
    versions: "All releases",
    check,
    ..Rule::PLAIN
};

/// Required attributes that no refresh reads, so that only an import leaves them null.
const MARKS: [&str; 3] = ["datastore_id", "template_id", "rights"];

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let is_unread = |change: &Change| change.replaces() && change.before.is_null();
    let is_null = |key: &&str| cx.resource.before.has(key) && cx.before(key).is_null();
    let is_imported = cx.resource.importing || MARKS.iter().any(is_null);
    if !is_unread(change) || !change.server_has_planned().unwrap_or(is_imported) {
        return None;
    }
    let mut names: Vec<_> = cx.spec.rows().map(|row| row.name).collect();
    names.retain(|name| cx.edits().any(|edit| edit.attribute() == *name && is_unread(edit)));
    let name = change.attribute();
    let why = format!("The provider never reads `{name}`, so the state lacks it and the plan takes it for new.");
    let ignore = Fix::ignore_changes(&names, "later edits to them, which would replace the object anyway");
    Some(Diagnosis::new(Cause::Provider, change.server.is_some(), why).fix(ignore))
}
