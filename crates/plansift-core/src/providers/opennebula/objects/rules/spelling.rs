//! The same value, as the server or the provider spells it.

use super::prelude::*;
use crate::providers::opennebula::objects::table::Read;

pub static SPELLING: Rule = Rule {
    id: "opennebula/object-value-respelt",
    title: "The same value in another case or order",
    seen: "A value differs only in its case, as a datastore's `type` of `image` against `IMAGE`, or a list of ids \
           only in its order.",
    why: "The provider reads the value in its own spelling, and the server sorts ids.",
    apply: "Nothing that matters, on every run. But where the attribute forces a replacement, as a datastore's or \
            host's `type` does, apply deletes the object, or fails if it is in use.",
    fix: "Write the value as the state has it.",
    versions: "All releases",
    issues: &[],
};

pub fn case(case: &Case, verdict: &mut Verdict) {
    let (before, after) = (fingerprint(case.part.before), fingerprint(case.part.after));
    if case.source == Source::Server || !before.eq_ignore_ascii_case(&after) {
        return;
    }
    verdict.noise(
        case,
        &SPELLING,
        Cause::Provider,
        true,
        "Only the case differs: the provider reads the value in its own spelling.",
    );
    let literal = case
        .object
        .cloud
        .cx
        .literal(case.part.narrow(case.part.before))
        .filter(|_| case.is_planned());
    let name = case.part.edited.first().copied().unwrap_or(case.name());
    verdict
        .fixes
        .extend(literal.map(|value| Fix::hcl("Write it as the provider reads it.", format!("{name} = {value}"))));
}

/// Applies to every list of ids that the provider reads back.
pub fn order(case: &Case, verdict: &mut Verdict) {
    let part = case.part;
    if part.at == At::Order
        && ids(part.before).next().is_some()
        && matches!(part.field.read(case.version), Read::Always | Read::Loosely)
    {
        verdict.noise(
            case,
            &SPELLING,
            Cause::Computed,
            true,
            "The ids are the same. The server keeps them in its own order.",
        );
        verdict.fixes.extend(
            case.is_planned()
                .then(|| Fix::hcl("List them in that order.", fixes::id_list(case.name(), part.before))),
        );
    }
}
