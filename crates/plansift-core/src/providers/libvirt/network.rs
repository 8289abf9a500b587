//! Networks, of which an update sends almost nothing.

use super::releases::REWRITTEN;
use crate::engine::{
    Answer, Attribute, Change, Context, Diagnosis, Does, Read, ResourceSpec, Rule, Stage, Step, Write,
};
use crate::report::{Effect, Fix, Loss};

pub(super) static SPEC: ResourceSpec = ResourceSpec {
    type_name: "libvirt_network",
    noun: "network",
    attributes: &[&[
        Attribute::new("autostart", Read::Always, Write::In(&IN_PLACE)),
        Attribute::new("dns.hosts", Read::Loosely, Write::Never).formerly(&[(REWRITTEN, Write::In(&IN_PLACE))]),
    ]],
    otherwise: &Attribute::new("", Read::Loosely, Write::Never),
    rules: &[&RULE],
    special: unsent,
    cost: (
        Loss::Connectivity,
        "Guests on the network lose their link until they are started again.",
    ),
    ..ResourceSpec::PLAIN
};

static IN_PLACE: Stage = Stage::call("").words(
    "Changes the network in place.",
    "It is set in place, and no guest is disturbed.",
);

static RULE: Rule = Rule {
    id: "libvirt/network-edit-dropped",
    title: "An edit in place never reaches the network",
    seen: "A network is updated in anything but `autostart`, or, up to 0.8, its DNS hosts.",
    why: "The provider's update sends nothing else.",
    apply: "Up to 0.8, it reports success. From 0.9, it reads the old value back, and fails with an inconsistent result.",
    fix: "Make the same change with `virsh net-edit`, or replace the network.",
    check,
    ..Rule::PLAIN
};

fn unsent(change: &Change, cx: &Context) -> Option<Step> {
    if change.after.is_unknown() {
        return Some(Step::new(Does::Unknown, ""));
    }
    if !matches!(change.write(cx), Write::Never) {
        return None;
    }
    let step = if cx.release.before(REWRITTEN) {
        Step::unlisted(Does::Ignore, "Apply reports success, and the network stays as it is.")
    } else {
        Step::error("")
            .consequence("Nothing is sent, and apply probably fails when it reads the old value back.")
            .probably()
    };
    Some(step.recurs(Answer::Unknown))
}

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !matches!(change.applied.effect, Effect::Ignored | Effect::Fails) {
        return None;
    }
    let fix = Fix::shell(
        "Make the same change in the network's XML.",
        format!("virsh net-edit --network {}", cx.shell_id()),
    )
    .caution("It takes effect when the network is next started, and that cuts its guests' links.");
    Some(Diagnosis::plain(change, cx).fix(fix))
}
