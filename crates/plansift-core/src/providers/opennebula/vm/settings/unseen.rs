//! Settings in which the VM differs from the configuration, though the plan does not show it.

use super::blocks::{SECTIONS, SERVERS_OWN};
use super::{context, same_text, sections, single};
use crate::providers::opennebula::REPO;
use crate::providers::opennebula::common::{self, key, same_number};
use crate::providers::opennebula::vm::scene::Scene;
use crate::providers::opennebula::vm::since;
use crate::quote;
use crate::report::{Cause, Effect, Fix, Source, Step};
use crate::sheet::{Draft, Parties, Rule};
use crate::value::{Node, Path, Value};

pub(super) static RULE: Rule = Rule {
    id: "opennebula/setting-unseen",
    title: "A setting differs on the server, unseen by the plan",
    seen: "The VM's record has another `context` value, group, lock or section than the configuration and the state.",
    why: "The provider never reads these back. Somebody changed it on the server, or an earlier apply reported success without making the change.",
    apply: "Leaves it as it is, except that any edit to `context` writes all of its keys again.",
    fix: "Change it on the server, or copy the server's value into the configuration.",
    versions: "",
    issues: &[],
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
};

/// `writes_context` says that this apply sends the whole context again.
pub(in super::super) fn unseen(scene: &Scene, writes_context: bool) -> Vec<Draft> {
    let state = scene
        .resource
        .before
        .get("state")
        .text()
        .or(scene.record.map(|record| record.str("STATE")));
    if state == Some("6") {
        return vec![terminated(scene)];
    }
    let Some(record) = scene.record else { return Vec::new() };
    let (before, template) = (scene.resource.before, record.child("TEMPLATE"));
    let mut drafts = Vec::new();

    for (name, _) in before
        .get("context")
        .entries()
        .iter()
        .filter(|(name, value)| context::is_comparable(name, value.str()))
    {
        let draft = differs(scene, path!["context", *name], key(template.child("CONTEXT"), name));
        let repaired = |draft: Draft| {
            draft
                .effect(Effect::Update)
                .consequence("This apply writes the whole context, so it sets this key back too.")
        };
        drafts.extend(draft.map(|draft| if writes_context { repaired(draft) } else { draft }));
    }
    for section in SECTIONS
        .into_iter()
        .filter(|section| !section.is_read(scene) || !template.child(section.element).exists())
    {
        let arguments = before
            .get(section.attribute)
            .at(0)
            .entries()
            .iter()
            .filter(|(argument, _)| !SERVERS_OWN.contains(argument));
        drafts.extend(arguments.filter_map(|(argument, _)| {
            differs(
                scene,
                path![section.attribute, 0, *argument],
                key(template.child(section.element), argument),
            )
        }));
    }
    for (tag, _) in before
        .get("tags")
        .entries()
        .iter()
        .filter(|(tag, _)| sections::is_reserved_value(tag))
    {
        drafts.extend(differs(scene, path!["tags", *tag], key(template, tag)));
    }
    let is_unread = |attribute: &&str| match *attribute {
        "cpu" | "vcpu" | "memory" => scene.version < since::RESIZE,
        "group" => true,
        note => before
            .get("template_tags")
            .entries()
            .iter()
            .any(|(name, _)| name.eq_ignore_ascii_case(note)),
    };
    for attribute in [
        "cpu",
        "vcpu",
        "memory",
        "group",
        "description",
        "sched_requirements",
        "sched_ds_requirements",
    ]
    .into_iter()
    .filter(is_unread)
    {
        let element = single::place(scene, attribute)
            .and_then(|(element, _)| element)
            .filter(|_| !before.get(attribute).str().contains('$'));
        drafts.extend(element.and_then(|element| differs(scene, path![attribute], element)));
    }
    if common::lock(record).is_empty() && before.get("lock").str() != "UNLOCK" {
        drafts.extend(differs(scene, path!["lock"], Node::default()));
    }
    drafts.extend(stale_sections(scene));
    drafts
}

/// The finding for a value that is set, that the plan leaves alone, and that the server does not have.
fn differs(scene: &Scene, path: Path, element: Node) -> Option<Draft> {
    let (before, after) = (scene.resource.before.walk(&path), scene.resource.after.walk(&path));
    let configured = before.text().filter(|_| before == after && !before.is_zero())?;
    if same_text(element.text(), configured) || same_number(element.text(), configured) {
        return None;
    }
    let title = format!("`{}` differs on the server", Step::join(&path));
    let parties = Parties::planned(before, after).server(Some(if element.exists() {
        Value::Text(element.text())
    } else {
        Value::Null
    }));
    let fix = format!(
        "Find out which value is right. Then change the VM on the server (`onevm show {}`), or the configuration.",
        scene.shell_id()
    );
    let draft = Draft::new(&RULE, Source::Server, path)
        .values(scene.cx, parties)
        .title(title)
        .proven(Cause::Drift)
        .effect(Effect::Remains);
    let draft = draft.why("The provider never reads this back. It was changed on the server, or an earlier change to it never took effect.");
    Some(
        draft
            .consequence("Apply leaves it as it is, and no plan will show it.")
            .evidence(scene.cx.quote(element, &[]))
            .fix(Fix::advice(fix)),
    )
}

/// The last stage of a reserved section: an edit was applied to its copy, and the plan is empty.
fn stale_sections(scene: &Scene) -> Vec<Draft> {
    let (before, after) = scene.sides("template_section");
    let unchanged = after
        .items()
        .iter()
        .enumerate()
        .filter(|(_, block)| sections::is_reserved(block.get("name").str()) && before.items().contains(block));
    let stale = |(index, block): (usize, &Value)| {
        let (section, _) = sections::in_effect(scene, *block).filter(|(_, fits)| !fits)?;
        let parties = Parties::planned(block.get("elements"), block.get("elements"))
            .server(Some(sections::as_elements(scene, section, *block)));
        let draft = Draft::new(&sections::RESERVED, Source::Server, path!["template_section", index])
            .proven(Cause::Requested)
            .effect(Effect::Remains)
            .title(format!("Section `{}` never reached the VM", scene.cx.show(block.get("name"))))
            .values(scene.cx, parties)
            .why("An earlier apply wrote a copy that has no effect, and the provider reads that copy. The VM still has what it was made with.")
            .consequence("The plan looks clean although the VM is wrong, and apply leaves it so.");
        Some(
            draft
                .evidence(scene.cx.quote(section, &[]))
                .fixes(sections::reaching_block(scene, *block)),
        )
    };
    unchanged.filter_map(stale).collect()
}

fn terminated(scene: &Scene) -> Draft {
    let forget = format!(
        "terraform state pull > backup.tfstate &&\nterraform state rm {}",
        quote::shell(scene.resource.address)
    );
    Draft::new(&TERMINATED, Source::Server, path!["state"])
        .proven(Cause::Drift)
        .effect(Effect::Remains)
        .title("The VM was terminated outside Terraform")
        .why("This provider takes the record of a terminated VM for a live one.")
        .consequence("Apply makes no new VM, and the plan looks clean although the VM is gone.")
        .evidence(
            scene
                .record
                .and_then(|record| scene.cx.quote(record.child("STATE"), &[])),
        )
        .fix(Fix::advice(
            "Upgrade the provider to 1.4.1 or later; the next plan then makes a new VM.",
        ))
        .fix(Fix::shell(
            "Take the VM out of state, so that the next plan makes a new one.",
            forget,
        ))
}
