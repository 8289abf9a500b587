//! The same elements in another order.

use super::{AWS, PLAIN};
use crate::providers::generic::case::Case;
use crate::report::{Cause, Effect, Fix, Source};
use crate::sheet::{Draft, Rule};

pub(super) static RULE: Rule = Rule {
    id: "general/reordered",
    title: "The same elements in another order",
    seen: "An array holds the same elements on both sides, in another order.",
    why: "Order means nothing in a set. In a list it can be the point, as with boot devices, DNS servers and rules. \
          Only the provider's schema tells the two apart.",
    apply: "For a set, nothing. For a list, it sends the new order.",
    fix: "If the order does not matter, write the elements in the order that the server returns.",
    issues: &[(AWS, 11801)],
    ..PLAIN
};

pub(super) fn check(case: &Case) -> Option<Draft> {
    if !case.difference.reordered {
        return None;
    }
    let is_set = case.difference.schema.is_set();
    if is_set == Some(true) {
        let why = "The provider's schema says that this is a set, which has no order.";
        return Some(case.equivalent(&RULE, Cause::Provider, true).why(why));
    }
    let outside = case.source == Source::Refresh || case.outside_change().is_some();
    let mut draft = case
        .draft(&RULE)
        .likely(if outside { Cause::Drift } else { Cause::Requested })
        .why(match is_set {
            Some(_) => {
                "The elements are the same, but the provider's schema says that this is a list, where order can matter."
            }
            None => "The elements are the same. Terraform ignores the order of a set, so this is probably a list.",
        });
    if is_set.is_none() {
        draft = draft.settled_by("the provider's schema, from `terraform providers schema -json`");
    }
    Some(match case.source {
        Source::Plan => draft
            .consequence("Apply sends the new order.")
            .fix(Fix::advice(RULE.fix)),
        _ => draft
            .effect(Effect::StateOnly)
            .consequence("The refresh stores the server's order in state."),
    })
}
