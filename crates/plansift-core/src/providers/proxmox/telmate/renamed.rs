//! Settings that have two names, between which a configuration can move without any change to the VM.

use crate::engine::{Change, Context, Diagnosis, Rule};
use crate::report::Cause;
use crate::value::Value;

pub(super) static RULE: Rule = Rule {
    id: "proxmox/renamed-argument",
    title: "A setting only moves to its other name",
    seen: "`cores` and its like give way to a `cpu` block with the same values, or `onboot` to `start_at_node_boot`.",
    why: "The provider takes both forms, and state holds the one that was last used.",
    apply: "Nothing for this value.",
    versions: "Telmate/proxmox 3.0.2",
    check,
    ..Rule::PLAIN
};

/// Each argument of the `cpu` block, with its name at the top level and its default.
const CPU: [(&str, &str, &str); 5] = [
    ("cores", "cores", "1"),
    ("sockets", "sockets", "1"),
    ("type", "cpu_type", "host"),
    ("numa", "numa", ""),
    ("vcores", "vcpus", ""),
];

/// What one side of the resource asks of the CPU, in whichever form.
fn cpu(side: Value<'_>) -> [&str; 5] {
    CPU.map(|(argument, top, default)| {
        let mut forms = [side.get("cpu").at(0).get(argument), side.get(top)].into_iter();
        forms.find(|value| !value.is_zero()).map_or(default, Value::str)
    })
}

/// Whether the change is part of a move between the two forms that leaves the CPU as it is.
pub(super) fn is_same_cpu(change: &Change, cx: &Context) -> bool {
    let is_cpu = change.attribute() == "cpu" || CPU.iter().any(|(_, top, _)| *top == change.attribute());
    let changes_form = cx.before("cpu").is_empty() != cx.after("cpu").is_empty();
    let block = [cx.before("cpu").at(0), cx.after("cpu").at(0)];
    let sets_more = block.iter().any(|block| {
        ["affinity", "flags", "limit", "units"]
            .iter()
            .any(|name| !block.get(name).is_zero())
    });
    is_cpu && changes_form && !sets_more && !cx.plan.from_text && cpu(cx.resource.before) == cpu(cx.resource.after)
}

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let starts = |side: Value| side.get("onboot").is_true() || side.get("start_at_node_boot").is_true();
    let names = ["onboot", "start_at_node_boot"];
    let is_same_start = names.contains(&change.attribute())
        && names
            .iter()
            .all(|name| cx.before(name).is_true() != cx.after(name).is_true())
        && starts(cx.resource.before) == starts(cx.resource.after);
    if !change.is_planned()
        || change.is_drift()
        || change.after.holds_unknown()
        || !is_same_start && !is_same_cpu(change, cx)
    {
        return None;
    }
    Some(
        Diagnosis::proven(Cause::Provider, RULE.why)
            .predicate("only moves to its other name")
            .equivalent(),
    )
}
