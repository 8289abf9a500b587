//! The update begins by starting the domain, and never stops it.

use crate::engine::{Change, Context, Diagnosis, Does, Rule, Stage, Step, Turn};
use crate::providers::libvirt::domain::is_running;
use crate::providers::libvirt::releases::CLASSIC;
use crate::report::{Action, Cause, Fix};

pub(super) static RULE: Rule = Rule {
    id: "libvirt/update-starts-domain",
    title: "An update starts a stopped domain, and never stops one",
    seen: "A domain is updated while it is stopped, or `running` goes to false.",
    why: "The provider's update begins by starting the domain, whatever `running` says.",
    apply: "The domain is running afterwards.",
    fix: "To have it stopped, run `virsh shutdown` after the apply.",
    versions: CLASSIC,
    check,
    ..Rule::PLAIN
};

pub(super) static START: Stage = Stage::by(steps).always();

fn is_stopped(cx: &Context) -> bool {
    match cx.before("running").text() {
        Some(running) => running == "false",
        None => cx.record.is_some_and(|xml| !is_running(xml)),
    }
}

/// The start of a stopped domain whose `running` the plan leaves as it is.
pub(super) fn unasked_start<'a>(cx: &Context<'a>) -> Option<Change<'a>> {
    let running = cx.before("running");
    if !cx.runs_update() || running != cx.after("running") || !is_stopped(cx) {
        return None;
    }
    Some(cx.implied_change(path!["running"], running, running))
}

fn steps(turn: &Turn, cx: &Context) -> Vec<Step> {
    let running = turn.changes.iter().copied();
    let mut steps = Vec::new();
    if is_stopped(cx) {
        let start = Step::update("Starts the domain.", "Apply boots it from its disks as they are.");
        steps.push(start.of(running.clone()));
    }
    if !turn.changes.is_empty() && !cx.after("running").is_true() {
        let consequence = if is_stopped(cx) {
            "It boots, and every later plan asks in vain to stop it."
        } else {
            "The provider never stops a domain. The next plan shows this again."
        };
        let command = format!("virsh shutdown --domain {}", cx.shell_id());
        let stop = Fix::shell("Stop it yourself, after any other change has been applied.", command);
        steps.push(
            Step::unlisted(Does::Ignore, consequence)
                .recurs(true)
                .fixes([stop])
                .of(running),
        );
    }
    steps
}

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || cx.resource.action != Action::Update {
        return None;
    }
    if change.before == change.after {
        return Some(
            Diagnosis::proven(Cause::Provider, RULE.why)
                .title("The stopped domain is started, though it should stay off"),
        );
    }
    let title = if change.after.is_true() {
        "The domain is started"
    } else {
        "The domain should stop, but will not"
    };
    Some(Diagnosis::plain(change, cx).title(title))
}
