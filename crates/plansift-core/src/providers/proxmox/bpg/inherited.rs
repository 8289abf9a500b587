//! What a clone got from its template, and the configuration never mentioned.

use super::releases::KEEPS_INHERITED;
use crate::engine::{Change, Context, Diagnosis, Rule, Written};
use crate::providers::proxmox::common::template::Template;
use crate::providers::proxmox::common::{edit, spelling};
use crate::providers::proxmox::server::{keys, vm};
use crate::quote;
use crate::report::{Action, Cause, Fix};
use crate::value::{Node, Value};

pub(super) static PLANNED_AWAY: Rule = Rule {
    id: "proxmox/inherited-value",
    title: "The plan removes what a clone inherited",
    seen: "A cloud-init value goes to nothing, and the template has it. Before 0.76.1, so do NICs and the display.",
    why: "The refresh reads the whole block, with what the template gave it, and the configuration lacks that.",
    apply: "It restarts the VM on every apply. An old release replaces the VM, or removes its NICs.",
    fix: "Declare the inherited value.",
    versions: "bpg/proxmox",
    check: planned_away,
    ..Rule::PLAIN
};

pub(super) static OVERWRITTEN: Rule = Rule {
    id: "proxmox/inherited-overwritten",
    title: "A clone's first block overwrites what it inherited",
    seen: "`cpu`, `memory` or `tags` is new in a clone's plan, and the record has values that the plan does not show.",
    why: "A refresh reads these only once state has them, and an update sends the whole block with its defaults.",
    apply: "It replaces the inherited values.",
    fix: "Write the inherited values in the block too.",
    versions: "bpg/proxmox",
    check: overwritten,
    ..Rule::PLAIN
};

pub(super) static EMPTY_DISPLAY: Rule = Rule {
    id: "proxmox/empty-vga",
    title: "An empty `vga` block is removed",
    seen: "A `vga` block with no values goes to nothing.",
    why: "The provider stores such a block for a VM that has no display setting.",
    apply: "It restarts the VM, once.",
    fix: "Upgrade to 0.76.1 or later.",
    versions: "bpg/proxmox before 0.76.1",
    check: |change, _| {
        let is_empty = change.before.entries().iter().all(|(_, value)| value.is_zero());
        let diagnosis = Diagnosis::proven(Cause::Provider, EMPTY_DISPLAY.why).title(EMPTY_DISPLAY.title);
        (change.is_planned() && change.removes_block() && is_empty)
            .then(|| diagnosis.equivalent().fix(Fix::upgrade(KEEPS_INHERITED)))
    },
    ..Rule::PLAIN
};

/// The server's keys for a value that goes.
fn keys_of(change: &Change) -> Vec<String> {
    let position = change
        .path
        .iter()
        .rev()
        .find_map(|step| step.index())
        .unwrap_or_default();
    let keys: &[&str] = match change.leaf() {
        "network_device" => return vec![format!("net{position}")],
        "ip_config" => return vec![format!("ipconfig{position}")],
        "user_account" => &["ciuser", "sshkeys"],
        "dns" => &["nameserver", "searchdomain"],
        _ => &[change.row.element],
    };
    keys.iter().map(|key| (*key).to_owned()).collect()
}

fn planned_away(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let is_nic = change.attribute() == "network_device";
    let is_read_whole = match change.attribute() {
        "initialization" => change.path.len() > 2,
        _ => change.removes_block() && cx.after(change.attribute()).is_empty() && cx.release.before(KEEPS_INHERITED),
    };
    let is_removal = change.is_planned() && change.after.is_empty() && !change.before.is_empty();
    if !is_removal || !is_read_whole || change.is_drift() || change.comes_along(cx) {
        return None;
    }
    let template = Template::of(cx.resource.before)?;
    let summary = "If the VM should keep it, write it in the configuration.";
    let declare = Fix::keep_value_or_advise(summary, change, cx);
    let Some(record) = template.record(cx) else {
        let why =
            "The clone inherited it and the configuration never had it, or somebody took it out of the configuration.";
        let diagnosis = Diagnosis::likely(Cause::Unexplained, why)
            .predicate("is removed, and may be the template's")
            .fix(declare);
        return Some(diagnosis.wants(template.missing(cx), "whether the template has that value"));
    };
    let mut lines: Vec<_> = keys_of(change).iter().map(|key| record.child(key)).collect();
    lines.retain(|line| line.exists());
    let is_template_value = |line: &Node| is_nic || cx.record.is_none() || vm::held(cx, line.name()) == line.text();
    let first = *lines.first()?;
    if !lines.iter().all(is_template_value) {
        return None;
    }
    // A NIC of the configuration's own would sit in the same slot.
    let mut diagnosis = Diagnosis::new(Cause::Template, cx.record.is_some() && !is_nic, PLANNED_AWAY.why)
        .predicate("came from the template, and is planned away")
        .evidence(cx.quote(first, &[]))
        .recurs(cx.resource.action == Action::Replace)
        .fix(declare);
    if change.leaf() == "keys" {
        diagnosis = diagnosis.avoid("`keys = []` does not help: the VM still restarts on every apply.");
    }
    if change.replaces() && change.leaf().ends_with("_file_id") {
        diagnosis = diagnosis.fix(Fix::advice(
            "Or upgrade the provider, which then keeps an inherited snippet.",
        ));
    }
    Some(diagnosis)
}

fn overwritten(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || cx.resource.action != Action::Update || !cx.before(change.attribute()).is_empty() {
        return None;
    }
    let held = vm::held(cx, change.row.element);
    let (lost, literal) = if change.leaf() == "tags" {
        let planned = spelling::tags_of(change.after);
        let mut lost = spelling::tags_of(Value::Text(held));
        lost.retain(|tag| !planned.iter().any(|own| own.eq_ignore_ascii_case(tag)));
        (quote::list(&lost), None)
    } else {
        let held = keys::option(held, "cputype").unwrap_or_else(|| held.split(',').next().unwrap_or_default());
        if held == change.after.str() || !matches!(cx.written(change), Written::Unset) {
            return None;
        }
        let number = held.parse::<u32>().ok().map(|number| number.to_string());
        (
            held.to_owned(),
            if change.leaf() == "type" {
                cx.literal(Value::Text(held))
            } else {
                number
            },
        )
    };
    if lost.is_empty() {
        return None;
    }
    let lost = cx.show_text(&lost);
    let summary = format!("To keep {lost}, write that in the configuration too.");
    let fix = match literal {
        Some(literal) => Fix::set_argument(summary, &change.path, literal),
        None => Fix::advice(summary),
    };
    let predicate = format!("overwrites {lost}, which the plan does not show");
    let why = "State had nothing here, so the refresh did not read the server's value. Apply sends the whole block.";
    Some(edit::diagnose(change, cx).predicate(predicate).why(why).fix(fix))
}
