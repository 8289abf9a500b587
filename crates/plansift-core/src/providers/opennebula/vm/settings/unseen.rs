//! Settings in which the VM differs from the configuration, though the plan does not show it. The engine finds those
//! whose row names an element. Here are the keys of templates, whose text the provider escapes or the server expands.

use super::inherited::SERVERS_OWN;
use super::text::same_text;
use super::{context, sections, tags};
use crate::engine::{Attribute, Change, Context, Diagnosis, Place, Read, Rule, STATE_CAUTION};
use crate::providers::opennebula::releases::REPO;
use crate::providers::opennebula::vm::facts::{self, machine_template};
use crate::providers::opennebula::vm::record::same_number;

use crate::report::{Cause, Fix, Source};
use crate::value::{Path, Value};

pub(super) static RULE: Rule = Rule {
    id: "opennebula/setting-unseen",
    title: "A setting differs on the server, unseen by the plan",
    seen: "The VM's record has another `context` value, group, lock or section than the configuration and the state.",
    why: "The provider never reads these back. Somebody changed it on the server, or an earlier apply reported success without making the change.",
    apply: "Leaves it as it is, except that any edit to `context` writes all of its keys again.",
    fix: "Change it on the server, or copy the server's value into the configuration.",
    check,
    ..Rule::PLAIN
};

pub(super) static TERMINATED: Rule = Rule {
    id: "opennebula/terminated-vm",
    title: "The VM is terminated, and the plan does not notice",
    seen: "`state` is 6, and nothing is planned.",
    why: "The server keeps the record of a terminated VM, and an old provider takes it for a live one.",
    apply: "Nothing. No new VM is made.",
    fix: "Upgrade the provider, or remove the VM from state.",
    versions: "Fixed in 1.4.1",
    issues: &[(REPO, 562)],
    check: terminated,
};

pub(crate) fn changes<'a>(cx: &Context<'a>) -> Vec<Change<'a>> {
    if !cx.keeps_object() {
        return Vec::new();
    }
    let held_state = cx.record_or_empty().child("STATE");
    if cx.before("state").int().or(held_state.text().trim().parse().ok()) == Some(facts::TERMINATED) {
        return vec![
            cx.unseen_change(path!["state"], Value::Hidden, Value::Hidden)
                .about(held_state),
        ];
    }
    if cx.record.is_none() {
        return Vec::new();
    }
    let mut changes = Vec::new();
    for row in cx.spec.rows() {
        let paths = unread_paths(row, cx);
        changes.extend(paths.into_iter().filter_map(|path| differs(path, row, cx)));
    }
    // The last stage of a reserved section: an edit was applied to its copy, and the plan is empty.
    for (index, block) in cx.after("template_section").items().iter().enumerate() {
        let is_settled =
            sections::is_reserved(block.get("name").str()) && cx.before("template_section").items().contains(block);
        if is_settled && let Some((_, false)) = sections::in_effect(*block, cx) {
            let mut change = cx.unseen_change(path!["template_section", index], *block, Value::Null);
            change.blocks = (*block, *block);
            changes.push(change);
        }
    }
    changes
}

/// The values of one attribute that a refresh does not compare with the server, and that the record can be held to.
fn unread_paths(row: &Attribute, cx: &Context) -> Vec<Path> {
    if !matches!(row.place, Place::Leaf(_)) {
        return Vec::new();
    }
    let value = cx.before(row.name);
    let keys = |holder: Value, is_compared: &dyn Fn(&str, Value) -> bool, start: Path| {
        let compared = holder.entries().iter().filter(|(key, value)| is_compared(key, *value));
        compared.map(|(key, _)| [start.clone(), path![*key]].concat()).collect()
    };
    match row.name {
        _ if value.is_zero() => Vec::new(),
        "tags_all" | "template_section" => Vec::new(),
        "context" => keys(
            value,
            &|key, value| context::is_comparable(key, value.str()),
            path![row.name],
        ),
        "tags" => keys(value, &|key, _| tags::is_reserved(key), path![row.name]),

        _ if !value.items().is_empty()
            && (row.read_on(cx) == Read::Never || !machine_template(cx).child(row.element).exists()) =>
        {
            keys(value.at(0), &|key, _| !SERVERS_OWN.contains(&key), path![row.name, 0])
        }
        _ if value.text().is_some_and(|text| !text.contains('$')) && row.read_on(cx) == Read::Never => {
            vec![path![row.name]]
        }
        _ => Vec::new(),
    }
}

/// The change for a value that is set, that the plan leaves alone, and that the server does not have.
fn differs<'a>(path: Path, row: &'static Attribute, cx: &Context<'a>) -> Option<Change<'a>> {
    let wanted = cx.resource.before.walk(&path);
    let Place::Leaf(locate) = row.place else {
        return None;
    };
    if wanted.is_zero() || wanted != cx.resource.after.walk(&path) {
        return None;
    }
    let mut change = Change::on_server(path, row, wanted, Value::Null);
    change.element = locate(&change, cx);
    let held = change.element.text();
    let holder = if row.element.is_empty() {
        "USER_TEMPLATE"
    } else {
        "TEMPLATE"
    };
    if change.element.exists() {
        change.server = Some(Value::Text(held));
    } else if !cx.record_tells(holder) {
        return None;
    }
    (!same_text(held, wanted.text()?) && !same_number(held, wanted.str())).then_some(change)
}

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.source != Source::Server {
        return None;
    }

    let advice = format!(
        "Find out which value is right. Then change the VM on the server (`onevm show {}`), or the configuration.",
        cx.shell_id()
    );
    Some(Diagnosis::plain(change, cx).fix(Fix::advice(advice)))
}

fn terminated(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.source != Source::Server || change.attribute() != "state" {
        return None;
    }
    let summary = "Take the VM out of state, so that the next plan makes a new one.";
    let forget = Fix::shell(summary, cx.forget_script()).caution(STATE_CAUTION);
    let diagnosis = Diagnosis::proven(
        Cause::Drift,
        "This provider takes the record of a terminated VM for a live one.",
    )
    .title("The VM was terminated outside Terraform")
    .if_harmless("Apply makes no new VM, and the plan looks clean although the VM is gone.")
    .fix(Fix::advice(
        "Upgrade the provider to 1.4.1 or later; the next plan then makes a new VM.",
    ))
    .fix(forget);
    Some(diagnosis)
}
