//! An edit that the update drops, and the two ways around that.

use crate::engine::{Change, Context, Diagnosis, Rule};
use crate::providers::libvirt::releases::CLASSIC;
use crate::report::{Effect, Fix};

pub(super) static RULE: Rule = Rule {
    id: "libvirt/edit-ignored",
    title: "An edit in place never reaches the domain",
    seen: "A disk's source, a NIC, the machine type, the boot order or the like changes in an update.",
    why: "The provider's update does not redefine the domain.",
    apply: "It reports success and changes nothing. A value that is read back shows again in the next plan.",
    fix: "Make the same change with `virsh edit`, or replace the domain, which keeps its volumes.",
    versions: CLASSIC,
    check,
    ..Rule::PLAIN
};

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let is_ignored = change.applied.effect == Effect::Ignored;
    is_ignored.then(|| Diagnosis::plain(change, cx).fix(by_hand(cx)).fix(replace_it(cx)))
}

pub(super) fn by_hand(cx: &Context) -> Fix {
    Fix::shell(
        "Make the same change in the domain's XML.",
        format!("virsh edit --domain {}", cx.shell_id()),
    )
    .caution("It takes effect, and the plan sees it, only after the domain has been shut down and started.")
}

pub(super) fn replace_it(cx: &Context) -> Fix {
    Fix::replace("Plan to replace the domain, which keeps its volumes.", cx.resource)
        .caution("The guest loses power without a shutdown, its NVRAM is deleted, and generated MAC addresses change.")
}
