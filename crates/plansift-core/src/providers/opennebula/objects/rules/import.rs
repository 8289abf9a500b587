//! An import leaves out what the provider never reads, and some of that forces a replacement.

use super::prelude::*;

pub static UNREAD: Rule = Rule {
    id: "opennebula/import-replaces-object",
    title: "An imported object is replaced",
    seen: "After an import, `datastore_id` or `size` of an image, `template_id` of a service or any argument of an \
           ACL rule goes from null to its value, and forces a replacement.",
    why: "The provider never reads these attributes, so the import leaves them empty.",
    apply: "Deletes the object that was just imported, with its data, and makes a new one.",
    fix: "Tell Terraform to ignore the attributes.",
    versions: "All releases",
    issues: &[],
};

/// Required attributes that no refresh reads, so that only an import leaves them null.
const MARKS: [&str; 3] = ["datastore_id", "template_id", "rights"];

pub fn unread(case: &Case, verdict: &mut Verdict) {
    let resource = case.object.resource;
    let is_imported = resource.importing
        || MARKS
            .iter()
            .any(|key| resource.before.has(key) && resource.before.get(key).is_null());
    let differs = case.server.is_some() && verdict.cause.is_genuine();
    if !case.replaces() || !case.part.before.is_null() || differs || !is_imported && case.server.is_none() {
        return;
    }
    let why = format!(
        "The provider never reads `{}`, so the state lacks it and the plan takes it for new.",
        case.name()
    );
    verdict.because(&UNREAD, Cause::Provider, case.server.is_some(), why);
    let is_unread = |name: &&str| resource.is_forced_by(name) && resource.before.get(name).is_null();
    let names: Vec<_> = case
        .object
        .model
        .fields()
        .map(|field| field.name)
        .filter(is_unread)
        .collect();
    verdict.fixes.push(Fix::ignore_changes(
        &names,
        "later edits to them, which would replace the object anyway",
    ));
}
