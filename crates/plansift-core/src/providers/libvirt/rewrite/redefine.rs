//! The update itself: shut down, define again, start.

use super::devices;
use super::power::Power;
use crate::engine::{Change, Context, Diagnosis, Does, Harm, Rule, Stage, Step, Turn};
use crate::providers::libvirt::domain::macs_change;
use crate::providers::libvirt::releases::{LONGER_GRACE, REWRITE};
use crate::report::{Action, Cause};

pub(super) static RULE: Rule = Rule {
    id: "libvirt/update-restarts",
    title: "Any update shuts the domain down",
    seen: "A domain is updated in place, even in its description alone.",
    why: "The provider makes every change by defining the domain again.",
    apply: "It asks the guest to shut down, and cuts the power after 30 seconds (5 in early releases). It starts the \
            domain again only if `running` is true. A NIC with no MAC address in the configuration gets a new one.",
    fix: "Apply when the guest may go down.",
    versions: REWRITE,
    check,
    ..Rule::PLAIN
};

pub(super) static STAGE: Stage = Stage::by(steps).always();

/// Nobody expects an edit of mere words, or of how the provider behaves, to take a guest down.
const NEEDS_NO_RESTART: &[&str] = &[
    "description",
    "title",
    "metadata",
    "autostart",
    "create",
    "update",
    "destroy",
    "running",
];

fn steps(turn: &Turn, cx: &Context) -> Vec<Step> {
    let power = Power::of(cx);
    let mut steps = Vec::new();
    if power.before {
        steps.extend(shut_down(turn, power, cx));
    } else if !power.is_certain {
        steps.push(Step::remark().may_restart());
    }
    let macs = if macs_change(cx) {
        " A NIC with no MAC address in the configuration gets a new one."
    } else {
        ""
    };
    let (running, others): (Vec<&Change>, _) = turn.changes.iter().partition(|change| change.attribute() == "running");
    let text = format!("Defines the domain afresh, from the configuration alone.{macs}");
    steps.push(Step::update(text, "The stopped domain is defined again with this change.").of(others));
    steps.extend(turn.changes.iter().filter_map(|change| devices::detached(change)));
    steps.extend(devices::dropped(cx));
    steps.push(if power.after {
        Step::update("Starts the domain.", "The domain is started.").of(running)
    } else {
        Step::unlisted(Does::Update, "The domain is shut down, and stays off.").of(running)
    });
    steps
}

fn shut_down(turn: &Turn, power: Power, cx: &Context) -> Vec<Step> {
    let (harm, then) = if power.after {
        (Harm::Restart, "started again")
    } else {
        (Harm::ShutDown, "left off, since `running` is not true")
    };
    let consequence = format!("The guest is shut down, defined again with this change, and {then}.");
    let is_needless =
        |change: &Change| NEEDS_NO_RESTART.contains(&change.attribute()) || change.leaf() == "wait_for_ip";
    let mut steps = Vec::new();
    for change in turn.changes.iter().copied() {
        // Whoever sets `running` to false asks for the shutdown itself.
        if power.after || change.attribute() != "running" {
            let step = Step::unlisted(Does::Harm(harm.clone()), &consequence);
            steps.push(step.unasked(!power.after || is_needless(change)).of([change]));
        }
    }
    let text = format!(
        "Asks the guest to shut down, and cuts the power after {} seconds.",
        grace(cx)
    );
    let listed = Step::harm(harm, text).consequence(consequence);
    let only_stops = steps.is_empty();
    let reasons = turn
        .changes
        .iter()
        .copied()
        .filter(|change| only_stops || change.attribute() != "running");
    steps.push(listed.of(reasons));
    steps
}

/// How many seconds the guest has to shut down.
fn grace(cx: &Context) -> i64 {
    match cx.after("update").get("shutdown").get("timeout").int() {
        Some(seconds @ 1..) => seconds,
        _ if cx.release.since(LONGER_GRACE) => 30,
        _ => 5,
    }
}

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || cx.resource.action != Action::Update || change.write(cx).stage() != Some(&STAGE) {
        return None;
    }
    if cx.resource.importing && change.after.is_null() {
        let why = "An import reads every value, libvirt's own too, and the configuration does not have this one.";
        return Some(Diagnosis::likely(Cause::Computed, why));
    }
    Some(Diagnosis::plain(change, cx))
}
