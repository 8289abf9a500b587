//! `terraform_data` and `null_resource`, which have no server and exist only in state.

use super::{lookup, unknown, volatile};
use crate::engine::{Attribute, Change, Context, Diagnosis, Read, ResourceSpec, Rule, Write};
use crate::report::{Cause, Loss};

/// There is nothing more to know of these types, so they count as modelled.
pub(super) static SPEC: ResourceSpec = ResourceSpec {
    fits: |resource| matches!(resource.type_name, "terraform_data" | "null_resource"),
    name_object: |_| None,
    attributes: &[&[Attribute::new("output", Read::Never, Write::ReadOnly).rules(&[&RULE])]],
    otherwise: &Attribute::new("", Read::Never, Write::Local),
    rules: &[&lookup::RULE, &volatile::RULE, &unknown::COMPUTED, &unknown::FOLLOWS],
    cost: (Loss::Settings, "Its settings go with it."),
    ..ResourceSpec::PLAIN
};

static RULE: Rule = Rule {
    id: "general/output-follows-input",
    title: "The `output` of a `terraform_data` follows its `input`",
    seen: "`output` turns unknown when `input` changes.",
    why: "`output` is a copy of `input` that is made during apply.",
    apply: "It stores the copy in state. Whatever refers to it waits until then.",
    check,
    ..Rule::PLAIN
};

fn check(_: &Change, _: &Context) -> Option<Diagnosis> {
    let diagnosis = Diagnosis::proven(Cause::Computed, RULE.why).title("`output` follows `input`");
    Some(diagnosis.if_harmless(RULE.apply).derived().echo(true))
}
