//! `tags`, and `tags_all`, which adds the provider's default tags to them.

use super::edited::already_there;
use super::text::server_has;
use crate::engine::{Answer, Change, Context, Diagnosis, Does, Rule, Stage, Step, Turn};
use crate::providers::opennebula::releases::REPO;
use crate::providers::opennebula::tags::mirror;
use crate::providers::opennebula::vm::facts::{is_in_place, machine_template, user_template};
use crate::providers::opennebula::vm::since;
use crate::providers::opennebula::vm::update::failure;
use crate::report::{Cause, Fix};
use crate::value::Node;

pub(super) static MIRROR: Rule = Rule {
    id: "opennebula/vm-all-tags",
    title: "`tags_all` follows `tags` and the default tags",
    seen: "`tags_all` repeats a change of `tags`, or the refresh adds the default tags to it, or `default_tags` follows the provider block.",
    why: "The provider keeps both for its own use. It reads the default tags one refresh late.",
    apply: "Nothing beyond the change that it mirrors.",
    versions: "1.0.0 and later",
    check: mirror,
    ..Rule::PLAIN
};

pub(super) static RESERVED: Rule = Rule {
    id: "opennebula/reserved-tag",
    title: "A tag has a name that the server reserves",
    seen: "A tag such as `MEMORY_MAX` or `CPU_COST` is planned as added, or is edited.",
    why: "When it makes the VM, the server moves such a name out of the user template, where alone the provider reads and writes tags.",
    apply: "Writes a copy that has no effect. The plan then looks clean, whatever the VM has.",
    fix: "None is needed if the VM has the value. Otherwise only a new VM takes it.",
    versions: "1.2.1 and later; before that, the refresh fails",
    issues: &[(REPO, 425)],
    check: reserved,
};

pub(super) static UNKNOWN: Rule = Rule {
    id: "opennebula/unknown-tags",
    title: "Tags that are known only after apply make it fail",
    seen: "`tags` is \"known after apply\", as with `timestamp()`, while `tags_all` is planned without them.",
    why: "The provider plans `tags_all` as if the unknown tags were not there, and Terraform refuses the different answer that it gives later.",
    apply: "Fails with \"inconsistent final plan\" before any call.",
    fix: "Give tags only values that are known when planning.",
    versions: "1.0.0 and later",
    check: unknown,
    ..Rule::PLAIN
};

/// Terraform plans again with the values that it has learnt, and the two plans must agree.
pub(crate) static REPLAN: Stage = Stage::by(replan).always();

#[rustfmt::skip]
const RESERVED_VALUES: &[&str] = &[
    "CPU", "VCPU", "MEMORY", "CPU_COST", "MEMORY_COST", "DISK_COST", "EMULATOR", "SUBMIT_ON_HOLD", "TM_MAD_SYSTEM", "VCPU_MAX",
    "MEMORY_MAX", "MEMORY_SLOTS", "MEMORY_RESIZE_MODE",
];

/// Whether the server takes a value of this name out of the user template when it makes a VM.
pub(super) fn is_reserved(name: &str) -> bool {
    RESERVED_VALUES
        .iter()
        .any(|reserved| reserved.eq_ignore_ascii_case(name))
}

fn sets_reserved(change: &Change) -> bool {
    is_reserved(change.leaf()) && !change.after.is_empty()
}

pub(super) fn element<'a>(change: &Change, cx: &Context<'a>) -> Node<'a> {
    let holder = if sets_reserved(change) {
        machine_template(cx)
    } else {
        user_template(cx)
    };
    holder.only_child(change.leaf())
}

/// Whether the change is to tags that are not known, and that `tags_all` is not waiting for.
fn is_unknown_tag(change: &Change, cx: &Context) -> bool {
    change.attribute() == "tags"
        && change.after.is_unknown()
        && (change.path.len() == 1 || !cx.after("tags_all").holds_unknown())
}

fn replan(_: &Turn, cx: &Context) -> Vec<Step> {
    let unknown: Vec<_> = cx.edits().filter(|change| is_unknown_tag(change, cx)).collect();
    if unknown.is_empty() || cx.after("tags_all").is_unknown() || cx.release.before(since::TEMPLATE_TAGS) {
        return Vec::new();
    }
    let reason =
        "the provider planned `tags_all` without these tags, and Terraform reports an \"inconsistent final plan\"";
    let advice = "Use a value that is known when planning, such as `plantimestamp()` or a variable, or apply what the \
                  tag depends on first.";
    vec![failure(reason).fixes([Fix::advice(advice)]).of(unknown)]
}

pub(super) fn step(change: &Change, cx: &Context) -> Option<Step> {
    let step = if is_unknown_tag(change, cx) {
        Step::unlisted(Does::Update, "Apply writes the tags.").recurs(Answer::Unknown)
    } else if sets_reserved(change) {
        Step::unlisted(
            Does::Ignore,
            "Apply writes a copy that has no effect, and the next plan looks clean.",
        )
    } else if change.after.is_empty() && cx.release.before(since::MATCHING) {
        Step::unlisted(Does::Ignore, "This provider leaves a removed tag on the VM.")
    } else {
        return None;
    };
    Some(step.in_call())
}

fn reserved(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !is_in_place(change, cx) || !sets_reserved(change) {
        return None;
    }
    let cause = match server_has(change, change.after) {
        Some(true) => {
            return Some(already_there(
                "The server moved it to where the provider does not look for tags.",
            ));
        }
        Some(false) => Cause::Requested,
        None => Cause::Unexplained,
    };
    let why = "The server takes this name from the tags only when it makes the VM.";
    Some(Diagnosis::proven(cause, why))
}

fn unknown(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !is_in_place(change, cx) || !is_unknown_tag(change, cx) {
        return None;
    }
    let why = "A tag holds a value that Terraform cannot work out while it plans.";
    Some(Diagnosis::likely(Cause::Requested, why).title("`tags` is known only after apply"))
}
