//! Security groups.

use super::object::{OWNED, object};
use super::plain::{self, perpetual, plain_if};
use super::prelude::*;
use super::removal::{self, vms};
use super::steps::{UPDATE, in_vain, sends_template, sent_again};
use super::tags::TAGS;
use super::{fixes, outdated};
use crate::diff::changed_keys;

pub(super) static SPEC: ResourceSpec = ResourceSpec {
    attributes: &[
        &[
            blocks("rule", "TEMPLATE/RULE", Always, Along(&UPDATE))
                .formerly(&[(Version(0, 5, 0), In(&UPDATE))])
                .paired(Identity::Position)
                .block_label("firewall rule", &["rule_type", "protocol", "range", "ip"])
                .special(send_rule)
                .rules(&[&REPEATED, &NOT_SENT]),
            text("description", "TEMPLATE/DESCRIPTION", Always, Never).rules(&[&DETAILS]),
            local("commit"),
        ],
        TAGS,
        OWNED,
    ],
    stages: &[&UPDATE, &COMMIT],
    delete: |cx| removal::delete(cx, &[vms("UPDATED_VMS/ID"), vms("OUTDATED_VMS/ID")]),
    ..object(
        "opennebula_security_group",
        "security group",
        &records::SECURITY_GROUP,
        "one.secgroup.",
    )
};

static COMMIT: Stage = Stage::by(commit).always();

static NOT_SENT: Rule = Rule {
    id: "opennebula/firewall-rules-not-sent",
    title: "A change to the firewall rules is not sent",
    seen: "Only the `rule` blocks of a security group are edited.",
    why: "The provider prepares the new rules, but sends them only if the group's tags or sections change too.",
    apply: "Reports success, and the firewall stays as it was. Every plan shows the change again.",
    fix: "Change a tag in the same apply.",
    versions: "0.5.0 and later, although the notes of 1.2.2 list a fix",
    issues: &[(REPO, 452)],
    check: |change, cx| keeps_values(change, cx).or_else(|| plain::unwritten(change, cx)),
};

static DETAILS: Rule = Rule {
    id: "opennebula/security-group-details",
    title: "A security group does not take the edit as written",
    seen: "`description` is edited; or a rule is listed twice; or an edited rule keeps a range or address that the \
           configuration no longer gives.",
    why: "The provider never sends a new description. The server drops a repeated rule. An argument that a rule \
          leaves out keeps the value of whichever rule stood in its place before.",
    apply: "Ignores the description and the repeated rule, in every run. It writes the value that was left over.",
    fix: "Edit the group with `onesecgroup update`, and list each rule once.",
    versions: "All releases",
    check: plain::unwritten,
    ..Rule::PLAIN
};

static REPEATED: Rule = DETAILS.checked_by(repeated);
static KEEPS_VALUES: Rule = DETAILS.checked_by(keeps_values);

/// The arguments that keep their old value when the configuration leaves them out.
const STICKY: [&str; 5] = ["ip", "size", "range", "icmp_type", "network_id"];
/// Among more rules than this, the copies of one are not looked for.
const MOST_SEARCHED: usize = 256;

/// The provider commits whenever the rules differ, whether or not it has sent them.
fn commit(turn: &Turn, cx: &Context) -> Vec<Step> {
    if cx.after("commit").is_zero() || !cx.edits().any(|edit| edit.attribute() == "rule") {
        return Vec::new();
    }
    let text = "Calls `one.secgroup.commit`, which passes the rules that the server has on to the VMs.";
    let is_sent = turn.earlier.iter().any(|step| step.does == Does::Update);
    let does = if is_sent { Does::Update } else { Does::Nothing };
    vec![Step::new(does, text).calls(["one.secgroup.commit"])]
}

fn send_rule(change: &Change, cx: &Context) -> Option<Step> {
    if !change.blocks.0.is_null() && cx.release.before(Version(0, 4, 0)) {
        let consequence = "This release adds new rules but never removes one, so the old rule stays in force.";
        let step = in_vain(consequence, change, cx).recurs(true);
        return Some(step.told_by(&outdated::NEVER_REMOVES).fixes(fixes::by_hand(change, cx)));
    }
    let (kept, is_listed_twice) = (kept_values(change, cx), is_listed_twice(change, cx));
    if kept.is_none() && !is_listed_twice || !sends_template(cx) {
        return None;
    }
    let Some(kept) = kept else {
        return Some(sent_again());
    };
    let step = in_vain(
        &format!("Apply writes a rule that you did not ask for: it {kept}."),
        change,
        cx,
    );
    Some(step.recurs(is_listed_twice).told_by(&KEEPS_VALUES))
}

/// The arguments of the planned rule that the configuration does not give. Dynamic blocks do not show there.
fn left_over(change: &Change, cx: &Context) -> Vec<&'static str> {
    let written = cx.expressions().get("rule");
    let is_told = change.is_planned() && written.items().len() == cx.after("rule").items().len();
    let (Some(PathStep::Index(index)), true) = (change.path.get(1), is_told) else {
        return Vec::new();
    };
    let is_left_over = |key: &&str| !written.at(*index).has(key) && !change.blocks.1.get(key).str().is_empty();
    STICKY.into_iter().filter(is_left_over).collect()
}

/// What is left over, as the end of a sentence about the rule.
fn kept_values(change: &Change, cx: &Context) -> Option<String> {
    let describe = |key: &&str| format!("`{key}` {}", cx.show(change.blocks.1.get(key)));
    let values: Vec<_> = left_over(change, cx).iter().map(describe).collect();
    if values.is_empty() || change.is_secret(cx) {
        return None;
    }
    let values = quote::list(&values);
    Some(format!(
        "keeps {values} from the rule that stood in its place, although the configuration gives none"
    ))
}

fn keeps_values(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let kept = kept_values(change, cx)?;
    let diagnosis = plain_if(change.applied.effect == Effect::Ignored, change, cx)?.fixes(fixes::by_hand(change, cx));
    Some(diagnosis.avoid(format!("Do not send this with a tag edit: the rule {kept}.")))
}

/// How many of `rules` are the planned rule as the configuration means it, without what is left over.
fn copies(change: &Change, rules: Value, cx: &Context) -> usize {
    let (planned, left_over) = (change.blocks.1, left_over(change, cx));
    let is_copy = |rule: &&Value| {
        changed_keys(**rule, planned).all(|key| left_over.contains(&key))
            && left_over.iter().all(|key| rule.get(key).is_zero())
    };
    if planned.is_null() || rules.items().len() > MOST_SEARCHED {
        return 0;
    }
    rules.items().iter().filter(is_copy).count()
}

fn is_listed_twice(change: &Change, cx: &Context) -> bool {
    // With nothing left over, the rule is one of its own copies.
    copies(change, cx.after("rule"), cx) > usize::from(left_over(change, cx).is_empty())
}

fn repeated(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let is_added = change.is_planned() && change.adds_block();
    if !is_added || !is_listed_twice(change, cx) || copies(change, cx.before("rule"), cx) == 0 {
        return None;
    }
    let why = "The group already has this rule. The configuration lists it twice, and the server keeps one.";
    Some(perpetual(change, Cause::Computed, true, why).fix(Fix::advice("Remove the second copy of the rule.")))
}
