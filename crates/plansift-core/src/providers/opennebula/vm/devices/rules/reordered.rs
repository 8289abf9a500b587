use super::Case;
use crate::report::{Cause, Source};
use crate::sheet::{Draft, Rule};

pub(super) static RULE: Rule = Rule {
    id: "opennebula/reordered-blocks",
    title: "The same devices in another order",
    seen: "Blocks seem to swap their values, and each is still there.",
    why: "State lists devices in the order in which they were attached, and Terraform compares lists by position.",
    apply: "Nothing: the provider ignores order. The difference returns on every plan.",
    fix: "Write the blocks in the server's order.",
    versions: "0.3.0 and later",
    issues: &[],
};

pub(super) fn recognise(case: &Case) -> Option<Draft> {
    let change = case.change;
    (change.old == change.new).then(|| {
        Draft::new(&RULE, Source::Plan, path![change.kind.attribute(), change.index])
            .proven(Cause::Provider)
            .title(format!(
                "The `{}` blocks are only in another order",
                change.kind.attribute()
            ))
            .why("Every device is there as configured. State lists them in the order in which they were attached.")
            .fixes(case.keep_as_read("Write the blocks in the server's order."))
    })
}
