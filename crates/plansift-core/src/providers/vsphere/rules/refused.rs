//! A plan that the provider refused, because the VM has outgrown its configuration. Such a plan holds only its drift.

use crate::engine::{Answer, Change, Context, Diagnosis, Rule, Written};
use crate::providers::vsphere::{disk, fixes};
use crate::report::{Action, Fix, Source};

pub(crate) static RULE: Rule = Rule {
    id: "vsphere/plan-refused",
    title: "The provider refuses to plan a smaller disk or older hardware",
    seen: "The plan has errored, and its refresh read a larger `size` or a higher `hardware_version`.",
    why: "Neither can go back, and the configuration still has the old value.",
    apply: "Nothing can be applied, for any resource, until this is settled.",
    fix: "Write the new value.",
    check,
    ..Rule::PLAIN
};

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let is_errored = cx.plan.warnings.iter().any(|warning| warning.code == "errored");
    if !is_errored || change.source != Source::Refresh || cx.resource.action != Action::NoOp {
        return None;
    }
    let (was, is) = (change.before.int()?, change.after.int()?);
    let is_disk = change.attribute() == "disk";
    let written = match cx.expressions().get("hardware_version") {
        _ if is_disk => disk::written(change.blocks.1, "size", cx),
        expression if expression.is_null() => Written::Unset,
        expression => Written::As(expression),
    };
    let configured = match written {
        Written::Unset => return None,
        Written::As(expression) => expression.get("constant_value").int(),
        Written::Untold => None,
    };
    if configured.unwrap_or(was) >= is {
        return None;
    }
    let (stops, stops_plan) = match configured {
        Some(_) => ("stops", Answer::Yes),
        None => ("probably stops", Answer::Unknown),
    };
    let summary = "Write the value that the VM has now.";
    // A patch finds a block by its planned values, and this plan has none.
    let write = if is_disk {
        Fix::hcl(summary, format!("size = {is}"))
    } else {
        Fix::set_argument(summary, &change.path, is.to_string())
    };
    let diagnosis = Diagnosis::plain(change, cx)
        .predicate(format!("has risen from {was} to {is}, which {stops} the plan"))
        .why("It was raised outside Terraform. The configuration has a lower value, and it can never go back.")
        .stops_plan(stops_plan)
        .if_harmless(RULE.apply)
        .fix(write.if_shared("It can never go back on any VM that this raises.", cx));
    if !is_disk {
        return Some(diagnosis);
    }
    let diagnosis = diagnosis
        .evidence(disk::quote(change.blocks.1, cx))
        .fixes(fixes::ignore_disk_argument(change, cx));
    Some(diagnosis.avoid("Do not remove the block or change its label: apply then erases the disk."))
}
