//! `terraform_data` and `null_resource`, which have no server and exist only in state.

use super::PLAIN;
use crate::plan::Resource;
use crate::providers::generic::case::Case;
use crate::report::{Cause, Effect, Source};
use crate::sheet::{Draft, Rule, Sheet};

pub(super) static RULE: Rule = Rule {
    id: "general/output-follows-input",
    title: "The `output` of a `terraform_data` follows its `input`",
    seen: "`output` turns unknown when `input` changes.",
    why: "`output` is a copy of `input` that is made during apply.",
    apply: "It stores the copy in state. Whatever refers to it waits until then.",
    ..PLAIN
};

pub(in super::super) fn is_builtin(type_name: &str) -> bool {
    matches!(type_name, "terraform_data" | "null_resource")
}

/// There is nothing more to know of these types, so they count as modelled.
pub(in super::super) fn adopt(resource: &Resource, sheet: &mut Sheet) {
    sheet.modelled |= is_builtin(resource.type_name);
}

pub(super) fn mirror(case: &Case) -> Option<Draft> {
    (case.resource.type_name == "terraform_data" && case.attribute() == "output").then(|| {
        let draft = case
            .draft(&RULE)
            .proven(Cause::Computed)
            .effect(Effect::None)
            .echo(true);
        draft
            .title("`output` follows `input`")
            .why(RULE.why)
            .consequence(RULE.apply)
    })
}

/// With no server to misread, an edit is certainly the user's, and it goes no further than state.
pub(super) fn settle(case: &Case, mut draft: Draft) -> Draft {
    if !is_builtin(case.resource.type_name) || case.source != Source::Plan || draft.finding.effect != Effect::Unknown {
        return draft;
    }
    if draft.finding.cause == Cause::Requested && !case.difference.after.holds_unknown() {
        draft = draft.proven(Cause::Requested);
    }
    draft
        .effect(Effect::StateOnly)
        .consequence("Apply stores the value in state. No server is called.")
}
