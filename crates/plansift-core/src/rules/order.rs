//! The same elements in another order.

use super::AWS;
use crate::engine::{Change, ChangeKind, Context, Diagnosis, Rule};
use crate::report::{Cause, Fix};

pub(super) static RULE: Rule = Rule {
    id: "general/reordered",
    title: "The same elements in another order",
    seen: "An array holds the same elements on both sides, in another order.",
    why: "Order means nothing in a set. In a list it can be the point, as with boot devices, DNS servers and rules. \
          Only the provider's schema tells the two apart.",
    apply: "For a set, nothing. For a list, it sends the new order.",
    fix: "If the order does not matter, write the elements in the order that the server returns.",
    issues: &[(AWS, 11801)],
    check,
    ..Rule::PLAIN
};

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.kind != ChangeKind::Order {
        return None;
    }
    let plain = Diagnosis::plain(change, cx);
    let diagnosis = match change.schema.is_set() {
        Some(true) => {
            let why = "The provider's schema says that this is a set, which has no order.";
            return Some(Diagnosis::proven(Cause::Provider, why).equivalent());
        }
        Some(false) => plain.why(
            "The elements are the same, but the provider's schema says that this is a list, where order can matter.",
        ),
        None => plain
            .why("The elements are the same. Terraform ignores the order of a set, so this is probably a list.")
            .settled_by("the provider's schema, from `terraform providers schema -json`"),
    };
    if !change.is_planned() {
        return Some(diagnosis.if_harmless("The refresh stores the server's order in state."));
    }
    Some(
        diagnosis
            .if_harmless("Apply sends the new order.")
            .fix(Fix::advice(RULE.fix)),
    )
}
