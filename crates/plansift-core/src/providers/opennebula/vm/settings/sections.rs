//! `template_section`, which the provider reads and writes in the user template alone.

use super::single::{EDITED, escaped};
use super::{Edit, Stage, Subject, is_mangled, same_text};
use crate::diff::{changed_keys, equal_but_for_zeros};
use crate::providers::opennebula::REPO;
use crate::providers::opennebula::common::key;
use crate::providers::opennebula::vm::scene::Scene;
use crate::quote;
use crate::report::{Cause, Effect, Fix, Source};
use crate::sheet::{Draft, Parties, Rule};
use crate::value::{Map, Node, Value};

pub(super) const RULES: &[&Rule] = &[&RESERVED, &REPEATED];

pub(super) static RESERVED: Rule = Rule {
    id: "opennebula/reserved-section",
    title: "A `template_section` has a name that the server reserves",
    seen: "A section such as `RAW` or `FEATURES` is planned as added although it was applied, or is edited, or differs from the VM \
           under an empty plan.",
    why: "When it makes the VM, the server moves such a section out of the user template, where alone the provider reads and writes.",
    apply: "Writes a copy that has no effect. The plan then looks clean, whatever the VM has.",
    fix: "Use the `raw`, `os`, `graphics` or `cpumodel` block, which does reach the VM. Put any other such section in the template.",
    versions: "1.1.0 and later; the `raw` block exists since 1.3.0",
    issues: &[(REPO, 464)],
};

static REPEATED: Rule = Rule {
    id: "opennebula/repeated-section",
    title: "Two `template_section` blocks share a name",
    seen: "Sections of one name are planned as added, on every plan.",
    why: "The provider cannot read a section that occurs twice, and writes only one of each name.",
    apply: "Leaves one of them on the VM, and drops the others.",
    fix: "Use one block for each name.",
    versions: "1.1.0 and later",
    issues: &[],
};

#[rustfmt::skip]
const RESERVED_SECTIONS: &[&str] = &[
    "DISK", "NIC", "NIC_ALIAS", "NIC_DEFAULT", "PCI", "CONTEXT", "OS", "GRAPHICS", "CPU_MODEL", "FEATURES", "INPUT", "RAW",
    "TOPOLOGY", "NUMA_NODE", "HYPERV_OPTIONS", "SPICE_OPTIONS", "VMGROUP", "VIDEO", "SCHED_ACTION", "BACKUP_CONFIG",
];

#[rustfmt::skip]
const RESERVED_VALUES: &[&str] = &[
    "CPU", "VCPU", "MEMORY", "CPU_COST", "MEMORY_COST", "DISK_COST", "EMULATOR", "SUBMIT_ON_HOLD", "TM_MAD_SYSTEM", "VCPU_MAX",
    "MEMORY_MAX", "MEMORY_SLOTS", "MEMORY_RESIZE_MODE",
];

/// Whether the server takes a section of this name out of the user template when it makes a VM.
pub(super) fn is_reserved(name: &str) -> bool {
    RESERVED_SECTIONS
        .iter()
        .any(|reserved| reserved.eq_ignore_ascii_case(name))
}

/// The same for a single value.
pub(super) fn is_reserved_value(name: &str) -> bool {
    RESERVED_VALUES
        .iter()
        .any(|reserved| reserved.eq_ignore_ascii_case(name))
}

/// Whether state holds a section whose copy may have no effect, which only the VM's record can tell.
pub(in super::super) fn may_be_stale(scene: &Scene) -> bool {
    scene
        .resource
        .before
        .get("template_section")
        .items()
        .iter()
        .any(|section| is_reserved(section.get("name").str()))
}

/// The block of a list that has the same name as this one.
pub(super) fn namesake<'a>(list: Value<'a>, block: Value) -> Option<Value<'a>> {
    list.items()
        .iter()
        .copied()
        .find(|other| other.get("name").str().eq_ignore_ascii_case(block.get("name").str()))
}

/// A reserved section as the VM really has it, and whether that is what the block asks. `None` without a record.
pub(super) fn in_effect<'a>(scene: &Scene<'a>, block: Value) -> Option<(Node<'a>, bool)> {
    let (name, record) = (block.get("name").str(), scene.record?);
    let holder = record.child(if name.eq_ignore_ascii_case("BACKUP_CONFIG") {
        "BACKUPS"
    } else {
        "TEMPLATE"
    });
    let sections = || {
        holder
            .children()
            .filter(|section| section.name().eq_ignore_ascii_case(name))
    };
    let fits = |section: &Node| {
        block.get("elements").entries().iter().all(|(name, value)| {
            value
                .text()
                .is_some_and(|text| same_text(key(*section, name).text(), text))
        })
    };
    Some(
        sections()
            .find(fits)
            .map_or((sections().next().unwrap_or_default(), false), |section| {
                (section, true)
            }),
    )
}

/// The keys that a block sets, with a section's values for them.
pub(super) fn as_elements<'a>(scene: &Scene<'a>, section: Node<'a>, block: Value<'a>) -> Value<'a> {
    let entries = block
        .get("elements")
        .entries()
        .iter()
        .map(|(name, _)| (*name, Value::Text(key(section, name).text())));
    if section.exists() {
        Value::Map(Map::new(scene.arena.alloc_slice_fill_iter(entries)))
    } else {
        Value::Null
    }
}

pub(super) fn edits(scene: &Scene) -> Vec<Edit> {
    let (before, after) = scene.sides("template_section");
    let mut edits = Vec::new();
    for (index, block) in after
        .items()
        .iter()
        .enumerate()
        .filter(|(_, block)| !before.items().iter().any(|old| equal_but_for_zeros(*old, **block)))
    {
        let name = block.get("name").str();
        let old = namesake(before, *block).unwrap_or_default();
        if after
            .items()
            .iter()
            .filter(|other| other.get("name").str().eq_ignore_ascii_case(name))
            .count()
            > 1
        {
            edits.push(repeated(scene, index, *block));
        } else if is_reserved(name) {
            edits.push(Edit::at(Stage::Notes, reserved(scene, index, old, *block)));
        } else {
            edits.extend(elements(scene, index, old, *block));
        }
    }
    // A set also churns in elements that are empty.
    let removed = before
        .items()
        .iter()
        .enumerate()
        .filter(|(_, old)| !old.get("name").is_empty() && namesake(after, **old).is_none());
    for (index, old) in removed {
        let draft = whole(scene, &EDITED, index, *old, Value::Null)
            .proven(Cause::Requested)
            .why("Its block is no longer in the configuration.");
        edits.push(Edit::at(
            Stage::Notes,
            match is_reserved(old.get("name").str())
                && in_effect(scene, *old).is_none_or(|(section, _)| section.exists())
            {
                true => draft
                    .effect(Effect::Ignored)
                    .consequence("Apply removes only the copy that has no effect. The VM keeps the section."),
                false => draft.effect(Effect::Update).consequence("Apply removes the section."),
            },
        ));
    }
    edits
}

fn whole(scene: &Scene, rule: &'static Rule, index: usize, old: Value, new: Value) -> Draft {
    let (block, change) = if new.is_null() {
        (old, "is removed")
    } else {
        (new, if old.is_null() { "is added" } else { "is edited" })
    };
    let draft = Draft::new(rule, Source::Plan, path!["template_section", index])
        .values(scene.cx, Parties::planned(old.get("elements"), new.get("elements")));
    draft.title(format!("Section `{}` {change}", scene.cx.show(block.get("name"))))
}

fn repeated(scene: &Scene, index: usize, block: Value) -> Edit {
    let name = block.get("name").str();
    let holders = scene
        .record
        .into_iter()
        .flat_map(|record| [record.child("USER_TEMPLATE"), record.child("TEMPLATE")]);
    let mut sections = holders
        .flat_map(Node::children)
        .filter(|section| section.name().eq_ignore_ascii_case(name));
    let is_there = sections.any(|section| as_elements(scene, section, block) == block.get("elements"));
    let draft = whole(scene, &REPEATED, index, Value::Null, block).cause(
        if is_there { Cause::Provider } else { Cause::Requested },
        scene.record.is_some(),
    );
    let draft = draft
        .effect(Effect::Ignored)
        .why("Another block has the same name, and the provider reads and writes only one section of a name.");
    let draft = draft.consequence("Apply leaves only one of them in the user template, and the difference returns.");
    Edit::at(
        Stage::Notes,
        draft.fix(Fix::advice(
            "Merge the blocks into one, or give each a name of its own.",
        )),
    )
    .recurs(true)
}

/// The two stages that a plan shows: already applied, and about to be ignored.
fn reserved(scene: &Scene, index: usize, old: Value, block: Value) -> Draft {
    let name = scene.cx.show(block.get("name"));
    let real = in_effect(scene, block);
    // The refresh drops the section as it was when the VM was made.
    let as_created = namesake(scene.resource.stored().get("template_section"), block)
        .or(Some(old))
        .filter(|stored| !stored.is_null());
    let parties = Parties::planned(old.get("elements"), block.get("elements"))
        .server(real.map(|(section, _)| as_elements(scene, section, block)));
    let draft = whole(scene, &RESERVED, index, old, block)
        .values(scene.cx, parties)
        .evidence(real.and_then(|(section, _)| scene.cx.quote(section, &[])));
    let draft = draft.fixes(reaching_block(scene, block));
    let draft = match real.map(|(_, fits)| fits).or(as_created.map(|stored| equal_but_for_zeros(stored, block))) {
        Some(true) => draft
            .cause(Cause::Provider, real.is_some())
            .effect(Effect::None)
            .title(format!("Section `{name}` is already applied"))
            .why("The VM got this section when it was made. The server moved it to where the provider does not read.")
            .consequence("Apply writes a copy that has no effect, and the difference ends. Later edits to the block will not reach the VM."),
        known => {
            let draft = if known.is_some() { draft.cause(Cause::Requested, real.is_some()) } else { draft };
            draft
                .effect(Effect::Ignored)
                .title(format!("Section `{name}` will not reach the VM"))
                .why("The server takes this section from the configuration only when it makes the VM.")
                .consequence("Apply writes a copy that has no effect. The VM keeps what it has, and the next plan looks clean although the VM is wrong.")
        }
    };
    scene.asks_for_record(draft)
}

/// The fix for a reserved section: the block that does reach the VM, where the provider has one.
pub(super) fn reaching_block(scene: &Scene, block: Value) -> Option<Fix> {
    let name = block.get("name").str().to_uppercase();
    let Some(section) = super::blocks::SECTIONS
        .into_iter()
        .find(|section| section.element == name && section.attribute != "vmgroup")
    else {
        return Some(Fix::advice(
            "Put the section in the VM's template, where new VMs get it, and change this VM with `onevm updateconf`.",
        ));
    };
    let upgrade = if name == "RAW" && !scene.resource.before.has("raw") && !scene.cx.plan.from_text {
        "Upgrade the provider to 1.3.0 or later. "
    } else {
        ""
    };
    let summary = format!(
        "{upgrade}Write a `{}` block in place of this `template_section`; that does reach the VM.",
        section.attribute
    );
    let literal = |argument: &'static str| {
        let (_, value) = block
            .get("elements")
            .entries()
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(argument))?;
        Some((argument, scene.cx.literal(*value)?))
    };
    let is_plain_raw = name == "RAW"
        && block.get("elements").entries().len() == 2
        && !matches!(block.get("elements"), Value::Secret(_));
    Some(
        match [literal("type"), literal("data")]
            .into_iter()
            .collect::<Option<Vec<_>>>()
            .filter(|_| is_plain_raw)
        {
            Some(arguments) => Fix::hcl(summary, quote::block("raw", &arguments)).caution(
                "The VM must be running, and feels the change at its next boot. Only an administrator may set it.",
            ),
            None => Fix::advice(summary),
        },
    )
}

/// A section with a name of the user's own: one finding if it is new, and otherwise one for each key that changes.
fn elements(scene: &Scene, index: usize, old: Value, block: Value) -> Vec<Edit> {
    let section = scene.user_template().map(|notes| key(notes, block.get("name").str()));
    let (before, after) = (old.get("elements"), block.get("elements"));
    let stored =
        namesake(scene.resource.stored().get("template_section"), block).filter(|_| scene.resource.drift.is_some());
    if old.is_null() || after.is_unknown() {
        let draft =
            whole(scene, &EDITED, index, old, block).evidence(section.and_then(|section| scene.cx.quote(section, &[])));
        let draft = draft
            .effect(Effect::Update)
            .consequence("Apply writes the section in place.");
        return vec![Edit::at(
            Stage::Notes,
            match section {
                Some(section) if as_elements(scene, section, block) == after => draft
                    .proven(Cause::Provider)
                    .effect(Effect::None)
                    .why("The VM already has this section. The provider reads only those that state lists."),
                _ if stored.is_some() && old.is_null() => {
                    draft.proven(Cause::Drift).why("It was removed on the server.")
                }
                _ => draft
                    .cause(Cause::Requested, section.is_some())
                    .why("The configuration asks for it."),
            },
        )];
    }
    let edit = |name: &str| {
        let path = path!["template_section", index, "elements", name];
        let subject = Subject {
            scene,
            path,
            before: before.get(name),
            after: after.get(name),
            element: section.map(|section| key(section, name)),
        };
        let drifted = stored.is_some_and(|stored| stored.get("elements").get(name) != subject.before);
        let draft = escaped(&subject).unwrap_or_else(|| {
            let draft = subject
                .draft(&EDITED)
                .effect(Effect::Update)
                .consequence("Apply writes the section in place.");
            if drifted {
                draft.proven(Cause::Drift).why("It was changed on the server.")
            } else {
                draft
                    .cause(Cause::Requested, section.is_some())
                    .why("The configuration asks for it.")
            }
        });
        let title = format!(
            "Section `{}`: `{}` changes",
            scene.cx.show(block.get("name")),
            scene.cx.show_text(name)
        );
        Edit::at(Stage::Notes, draft.title(title)).recurs(is_mangled(subject.after.str()))
    };
    changed_keys(before, after).map(edit).collect()
}
