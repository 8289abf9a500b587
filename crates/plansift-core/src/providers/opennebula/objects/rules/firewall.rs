//! Security groups.

use super::prelude::*;
use crate::value::Map;

pub static NOT_SENT: Rule = Rule {
    id: "opennebula/firewall-rules-not-sent",
    title: "A change to the firewall rules is not sent",
    seen: "Only the `rule` blocks of a security group are edited.",
    why: "The provider prepares the new rules, but sends them only if the group's tags or sections change too.",
    apply: "Reports success, and the firewall stays as it was. Every plan shows the change again.",
    fix: "Change a tag in the same apply.",
    versions: "0.5.0 and later, although the notes of 1.2.2 list a fix",
    issues: &[(REPO, 452)],
};

pub static DETAILS: Rule = Rule {
    id: "opennebula/security-group-details",
    title: "A security group does not take the edit as written",
    seen: "`description` is edited; or a rule is listed twice; or an edited rule keeps a range or address that the \
           configuration no longer gives.",
    why: "The provider never sends a new description. The server drops a repeated rule. An argument that a rule \
          leaves out keeps the value of whichever rule stood in its place before.",
    apply: "Ignores the description and the repeated rule, in every run. It writes the value that was left over.",
    fix: "Edit the group with `onesecgroup update`, and list each rule once.",
    versions: "All releases",
    issues: &[],
};

/// The arguments that keep their old value when the configuration leaves them out.
const STICKY: [&str; 5] = ["ip", "size", "range", "icmp_type", "network_id"];

pub fn rule(case: &Case, verdict: &mut Verdict) {
    if !case.is_planned() {
        return;
    }
    let (object, part) = (case.object, case.part);
    let left_over = left_over(case);
    let meant: Vec<_> = part
        .after
        .entries()
        .iter()
        .filter(|(key, _)| !left_over.contains(key))
        .copied()
        .collect();
    let (held, listed) = object.copies_of_rule(Value::Map(Map::new(object.arena.alloc_slice_copy(&meant))));
    // With nothing left over, the rule is one of its own copies.
    let is_repeated = !meant.is_empty() && listed > usize::from(left_over.is_empty());
    if is_repeated && part.before.is_null() && held > 0 && (left_over.is_empty() || !case.sent) {
        verdict.noise(
            case,
            &DETAILS,
            Cause::Computed,
            true,
            "The group already has this rule. The configuration lists it twice, and the server keeps one.",
        );
        verdict.fixes.push(Fix::advice("Remove the second copy of the rule."));
        return;
    }
    verdict.recurs |= is_repeated;
    if !object.after("commit").is_zero() {
        verdict.calls.push(object.call("commit"));
    }
    if case.version < Version(0, 4, 0) && !part.before.is_null() {
        verdict.does(
            &super::outdated::OTHERS,
            Effect::Ignored,
            "This release adds new rules but never removes one, so the old rule stays in force.",
        );
        verdict.recurs = true;
        verdict.fixes.extend(fixes::by_hand(case));
    }
    if left_over.is_empty() {
        return;
    }
    let left_over: Vec<_> = left_over
        .iter()
        .map(|key| format!("`{key}` {}", case.show(part.after.get(key))))
        .collect();
    let warning = format!(
        "keeps {} from the rule that stood in its place, although the configuration gives none",
        quote::list(&left_over)
    );
    if verdict.effect == Effect::Update {
        verdict.does(
            &DETAILS,
            Effect::Ignored,
            format!("Apply writes a rule that you did not ask for: it {warning}."),
        );
    }
    verdict.fixes = fixes::by_hand(case).into_iter().collect();
    verdict
        .avoid
        .push(format!("Do not send this with a tag edit: the rule {warning}."));
}

/// The arguments of the planned rule that the configuration does not give. Dynamic blocks do not show there.
fn left_over(case: &Case) -> Vec<&'static str> {
    let (At::Block(index), object) = (case.part.at, case.object) else {
        return Vec::new();
    };
    let written = object
        .cloud
        .cx
        .plan
        .configuration
        .entry(object.resource)
        .get("expressions")
        .get("rule");
    if case.part.after.is_null() || written.items().len() != object.after("rule").items().len() {
        return Vec::new();
    }
    let is_left_over = |key: &&str| !written.at(index).has(key) && !case.part.after.get(key).str().is_empty();
    STICKY.into_iter().filter(is_left_over).collect()
}
