//! CPUs and memory, and the values that the server rewrites.

use super::edited;

use crate::engine::{Change, Context, Diagnosis, Rule, Write};
use crate::providers::opennebula::vm::facts::{is_in_place, machine_template};
use crate::providers::opennebula::vm::record::same_number;
use crate::quote;
use crate::report::{Cause, Fix};
use crate::value::Value;

pub(super) static RESIZED: Rule = Rule {
    id: "opennebula/vm-resized",
    title: "A change of CPU or memory restarts the VM",
    seen: "`cpu`, `vcpu` or `memory` differs, as an update in place.",
    why: "The provider never resizes a VM while it runs.",
    apply: "Powers the VM off, resizes it and starts it again. A VM that is off stays off.",
    fix: "Apply when the VM may be down. If the change was made on the server on purpose, copy it into the configuration.",
    versions: "0.5.0 and later",
    check: resized,
    ..Rule::PLAIN
};

pub(super) static REWRITTEN: Rule = Rule {
    id: "opennebula/rewritten-value",
    title: "The server rewrote the value",
    seen: "`cpu` differs on a VM with pinned CPUs, `sched_requirements` goes back to a `$VARIABLE`, or `permissions` gains a leading zero.",
    why: "Pinning sets `CPU` to `VCPU`, variables are expanded when the VM is made, and the provider prints permissions as a number.",
    apply: "For `cpu`, power-cycles the VM on every apply. For the scheduling rule, stores the variable unexpanded. For permissions, nothing.",
    fix: "Write the server's value in the configuration.",
    check: rewritten,
    ..Rule::PLAIN
};

fn is_sent(change: &Change, cx: &Context) -> bool {
    is_in_place(change, cx) && !matches!(change.write(cx), Write::Never)
}

fn resized(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !is_sent(change, cx) {
        return None;
    }
    let show = |value: Value| match value.int() {
        Some(-1) => "(not set)".to_owned(),
        Some(size) if change.attribute() == "memory" && !value.holds_secret() => quote::mebibytes(size),
        _ => cx.show(value),
    };
    let title = format!(
        "`{}`: from {} to {}",
        change.attribute(),
        show(change.before),
        show(change.after)
    );
    let diagnosis = edited::plain(change, cx).title(title);
    Some(if change.is_drift() {
        diagnosis.fixes(avoid_restart(change, cx))
    } else {
        diagnosis
    })
}

fn avoid_restart(change: &Change, cx: &Context) -> Option<Fix> {
    if change.before.int() == Some(-1) {
        return None;
    }
    let summary = "To keep the server's value, and avoid the restart, write it in the configuration.";
    Fix::keep_value(summary, change, cx)
}

fn rewritten(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !is_sent(change, cx) {
        return None;
    }
    let (read, configured) = (change.before.str(), change.after.str());
    let is_pinned = !["", "NONE"].contains(&machine_template(cx).str("TOPOLOGY/PIN_POLICY"));
    let is_expanded = configured.contains('$') && !read.is_empty() && !read.contains('$') && !change.is_drift();
    let diagnosis = match change.attribute() {
        "cpu" if is_pinned => {
            let why = "The VM's CPUs are pinned, so the server sets `CPU` to `VCPU` whatever is asked.";
            Diagnosis::proven(Cause::Computed, why)
                .recurs(true)
                .fixes(avoid_restart(change, cx))
        }
        "permissions" if same_number(read, configured) => {
            let why = "These are the same permissions. The provider drops the leading zero when it reads them.";
            Diagnosis::proven(Cause::Provider, why).equivalent().recurs(true)
        }
        "sched_requirements" if is_expanded => {
            Diagnosis::likely(Cause::Computed, "The server expanded the variable when it made the VM.")
                .if_harmless("Apply stores the rule with the variable unexpanded.")
                .fixes(Fix::keep_value(
                    "Write the expanded rule in the configuration.",
                    change,
                    cx,
                ))
        }
        _ => return None,
    };
    Some(diagnosis)
}
