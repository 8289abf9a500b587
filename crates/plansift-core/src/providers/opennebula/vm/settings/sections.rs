//! `template_section`, which the provider reads and writes in the user template alone.

use super::edited;
use super::text::same_text;
use super::without_block;
use crate::diff::equal_but_for_zeros;
use crate::engine::{
    Attribute, Change, ChangeKind, Compared, Context, Diagnosis, Does, Read, Rule, Step, Version, Write,
};
use crate::providers::opennebula::releases::REPO;
use crate::providers::opennebula::vm::facts::{is_in_place, machine_template, user_template};
use crate::report::{Action, Cause, Fix, Source};
use crate::value::{Map, Node, Value};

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
    check: reserved,
};

pub(super) static REPEATED: Rule = Rule {
    id: "opennebula/repeated-section",
    title: "Two `template_section` blocks share a name",
    seen: "Sections of one name are planned as added, on every plan.",
    why: "The provider cannot read a section that occurs twice, and writes only one of each name.",
    apply: "Leaves one of them on the VM, and drops the others.",
    fix: "Use one block for each name.",
    versions: "1.1.0 and later",
    check: repeated,
    ..Rule::PLAIN
};

static RESERVED_IN_NEW: Rule = RESERVED.checked_by(reserved_before_creation);
static IN_NEW_VM: Attribute =
    Attribute::new("template_section", Read::Never, Write::Unknown).rules(&[&RESERVED_IN_NEW]);

pub(super) static ALREADY_THERE: Rule = edited::RULE.checked_by(already_there);

const RAW_BLOCK: Version = Version(1, 3, 0);

#[rustfmt::skip]
const RESERVED_SECTIONS: &[&str] = &[
    "DISK", "NIC", "NIC_ALIAS", "NIC_DEFAULT", "PCI", "CONTEXT", "OS", "GRAPHICS", "CPU_MODEL", "FEATURES", "INPUT", "RAW",
    "TOPOLOGY", "NUMA_NODE", "HYPERV_OPTIONS", "SPICE_OPTIONS", "VMGROUP", "VIDEO", "SCHED_ACTION", "BACKUP_CONFIG",
];

/// Whether the server takes a section of this name out of the user template when it makes a VM.
pub(crate) fn is_reserved(name: &str) -> bool {
    RESERVED_SECTIONS
        .iter()
        .any(|reserved| reserved.eq_ignore_ascii_case(name))
}

/// Whether state holds a section whose copy may have no effect, which only the VM's record can tell.
pub(crate) fn may_be_stale(cx: &Context) -> bool {
    let blocks = cx.before("template_section").items();
    cx.keeps_object() && blocks.iter().any(|block| is_reserved(name(*block)))
}

fn name(block: Value<'_>) -> &str {
    block.get("name").str()
}

/// The blocks of an object that have the same name as this one.
fn namesakes<'a>(object: Value<'a>, block: Value<'a>) -> impl Iterator<Item = Value<'a>> {
    let all = object.get("template_section").items().iter().copied();
    all.filter(move |other| name(*other).eq_ignore_ascii_case(name(block)))
}

fn is_repeated(change: &Change, cx: &Context) -> bool {
    !change.removes_block() && namesakes(cx.resource.after, change.block()).nth(1).is_some()
}

pub(super) fn element<'a>(change: &Change, cx: &Context<'a>) -> Node<'a> {
    let section = user_template(cx).only_child(name(change.block()));
    if change.path.len() > 3 {
        section.only_child(change.leaf())
    } else {
        section
    }
}

/// A reserved section as the VM really has it, and whether that is what the block asks. `None` without a record.
pub(super) fn in_effect<'a>(block: Value, cx: &Context<'a>) -> Option<(Node<'a>, bool)> {
    let is_backup = name(block).eq_ignore_ascii_case("BACKUP_CONFIG");
    let holder = cx.record?.child(if is_backup { "BACKUPS" } else { "TEMPLATE" });
    let mut sections = holder
        .children()
        .filter(|section| section.name().eq_ignore_ascii_case(name(block)));
    Some(match sections.clone().find(|section| fits(*section, block)) {
        Some(section) => (section, true),
        None => (sections.next().unwrap_or_default(), false),
    })
}

fn fits(section: Node, block: Value) -> bool {
    // Since 7.4 the server writes the features' values in capitals.
    let ignores_case = section.name() == "FEATURES";
    let has = |(key, value): &(&str, Value)| {
        let held = section.only_child(key).text();
        let is_held = |text| same_text(held, text) || ignores_case && held.eq_ignore_ascii_case(text);
        value.text().is_some_and(is_held)
    };
    section.exists() && block.get("elements").entries().iter().all(has)
}

/// The keys that a block sets, with a section's values for them.
fn as_elements<'a>(section: Node<'a>, block: Value<'a>, cx: &Context<'a>) -> Value<'a> {
    if !section.exists() {
        return Value::Null;
    }
    let entries = block
        .get("elements")
        .entries()
        .iter()
        .map(|(key, _)| (*key, Value::Text(section.only_child(key).text())));
    Value::Map(Map::new(cx.arena.alloc_slice_fill_iter(entries)))
}

pub(super) fn step(change: &Change, cx: &Context) -> Option<Step> {
    let own = change.block();
    // A set also churns in its order, and in elements that are empty.
    if change.kind == ChangeKind::Order || change.is_block() && own.get("name").is_empty() {
        return Some(Step::remark());
    }
    let step = if is_repeated(change, cx) {
        Step::unlisted(
            Does::Ignore,
            "Apply leaves only one of them in the user template, and the difference returns.",
        )
        .recurs(true)
    } else if !is_reserved(name(own)) {
        return None;
    } else if !change.removes_block() && cx.record.is_none() {
        let consequence = "Apply writes a copy that has no effect. The section may already be on the VM; if it is not, \
                           the next plan looks clean all the same.";
        Step::unlisted(Does::Ignore, consequence)
    } else if !change.removes_block() {
        let consequence = "Apply writes a copy that has no effect. The VM keeps what it has, and the next plan looks \
                           clean although the VM is wrong.";
        Step::unlisted(Does::Ignore, consequence)
    } else if in_effect(own, cx).is_none_or(|(section, _)| section.exists()) {
        Step::unlisted(
            Does::Ignore,
            "Apply removes only the copy that has no effect. The VM keeps the section.",
        )
    } else {
        return None;
    };
    Some(step.in_call())
}

/// Makes one finding of all the changes in a section.
fn of_whole(diagnosis: Diagnosis, change: &Change, held: Option<Node>, cx: &Context) -> Diagnosis {
    let (old, new) = change.blocks;
    let compared = Compared::planned(old.get("elements"), new.get("elements"));
    let compared = compared.server(held.map(|section| as_elements(section, new, cx)));
    diagnosis
        .together()
        .at(change.path[..2].to_vec())
        .values(change, cx, compared)
        .evidence(cx.quote_all(held))
}

fn repeated(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !is_in_place(change, cx) || !change.is_nested() || !is_repeated(change, cx) {
        return None;
    }
    let own = change.block();
    let mut sections = user_template(cx).children().chain(machine_template(cx).children());
    let is_there = sections.any(|section| section.name().eq_ignore_ascii_case(name(own)) && fits(section, own));
    let why = "Another block has the same name, and the provider reads and writes only one section of a name.";
    let diagnosis = Diagnosis::new(
        if is_there { Cause::Provider } else { Cause::Requested },
        cx.record.is_some(),
        why,
    )
    .fix(Fix::advice(
        "Merge the blocks into one, or give each a name of its own.",
    ));
    Some(of_whole(diagnosis, change, None, cx))
}

/// The stages of a reserved section: dropped by the refresh, already applied, about to be ignored, and never applied.
fn reserved(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let own = change.block();
    let shown = cx.show(own.get("name"));
    if change.source == Source::Refresh {
        let is_unreadable = is_reserved(name(own)) || namesakes(cx.resource.stored(), own).nth(1).is_some();
        let why =
            "The provider looks for one section of this name in the user template, and the server does not keep it so.";
        let diagnosis = Diagnosis::proven(Cause::Provider, why).title(format!("Section `{shown}` is not read back"));
        return (change.removes_block() && is_unreadable).then(|| diagnosis.derived().without_values());
    }
    if !is_reserved(name(own)) || change.removes_block() || cx.resource.action == Action::Replace {
        return None;
    }
    let held = in_effect(own, cx);
    // The refresh drops the section as it was when the VM was made.
    let as_created = namesakes(cx.resource.stored(), own).next();
    let is_applied = held
        .map(|(_, fits)| fits)
        .or(as_created.map(|stored| equal_but_for_zeros(stored, own)));
    let diagnosis = if change.source == Source::Server {
        let why = "An earlier apply wrote a copy that has no effect, and the provider reads that copy. The VM still has \
                   what it was made with.";
        Diagnosis::proven(Cause::Requested, why)
            .title(format!("Section `{shown}` never reached the VM"))
            .if_harmless("The plan looks clean although the VM is wrong, and apply leaves it so.")
    } else if is_applied == Some(true) {
        let why = "The VM got this section when it was made. The server moved it to where the provider does not read.";
        let consequence = "Apply writes a copy that has no effect, and the difference ends. Later edits to the block \
                           will not reach the VM.";
        let diagnosis = Diagnosis::new(Cause::Provider, held.is_some(), why)
            .equivalent()
            .if_harmless(consequence);
        diagnosis.title(format!("Section `{shown}` is already applied"))
    } else {
        let cause = if is_applied.is_some() {
            Cause::Requested
        } else {
            Cause::Unexplained
        };
        let why = "The server takes this section from the configuration only when it makes the VM.";
        let title = match is_applied {
            Some(_) => format!("Section `{shown}` will not reach the VM"),
            None => format!("Section `{shown}` may already be on the VM, and apply does not put it there"),
        };
        Diagnosis::new(cause, held.is_some(), why).title(title)
    };
    Some(of_whole(
        diagnosis.fix(reaching_block(change, own, cx)),
        change,
        held.map(|(section, _)| section),
        cx,
    ))
}

/// The reserved sections of a VM that is still to be made.
pub(crate) fn reserved_in_new<'a>(cx: &Context<'a>) -> Vec<Change<'a>> {
    let mut changes = Vec::new();
    for (index, block) in cx.after(IN_NEW_VM.name).items().iter().enumerate() {
        if cx.resource.action == Action::Create && is_reserved(name(*block)) {
            let path = path![IN_NEW_VM.name, index];
            changes.push(Change::new(Source::Plan, path, &IN_NEW_VM, Value::Hidden, *block));
        }
    }
    changes
}

/// What becomes of each of [`reserved_in_new`].
pub(crate) fn applied_once(cx: &Context) -> Vec<Step> {
    let consequence = "The VM gets the section when it is made. The next plan shows it as added, and later edits to it \
                       never reach the VM.";
    let changes = cx.edits().filter(|change| std::ptr::eq(change.row, &IN_NEW_VM));
    let step = |change| Step::unlisted(Does::Create, consequence).recurs(true).of([change]);
    changes.map(step).collect()
}

fn reserved_before_creation(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let why = "The server reserves this name, and moves the section to where the provider neither reads nor writes.";
    let title = format!(
        "Section `{}` will be applied only once",
        cx.show(change.after.get("name"))
    );
    let diagnosis = Diagnosis::proven(Cause::Requested, why).title(title).without_values();
    Some(diagnosis.fix(reaching_block(change, change.after, cx)))
}

/// A section that is new to state, and that the VM has as its block asks.
fn already_there(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let is_there = is_in_place(change, cx) && change.adds_block() && fits(change.element, change.after);
    is_there.then(|| edited::already_there("The provider reads only the sections that state lists."))
}

/// A plan's JSON names every block that its provider has. Configuration alone does not, so the release must say.
fn has_raw_block(cx: &Context) -> bool {
    if cx.plan.made_from.is_some() {
        return cx.releases.newest() >= RAW_BLOCK;
    }
    cx.plan.from_text || cx.resource.sides().any(|side| side.has("raw"))
}

/// The fix for a reserved section: the block that does reach the VM, where the provider has one.
fn reaching_block(change: &Change, block: Value, cx: &Context) -> Fix {
    let element = name(block).to_uppercase();
    let row = cx
        .spec
        .rows()
        .find(|row| row.element == element && ["os", "graphics", "cpumodel", "raw"].contains(&row.name));
    let Some(attribute) = row.map(|row| row.name) else {
        return without_block::fix(&element, block.get("elements"), cx);
    };
    let lacks_block = attribute == "raw" && !has_raw_block(cx);
    let upgrade = if lacks_block {
        "Upgrade the provider to 1.3.0 or later. "
    } else {
        ""
    };
    let summary =
        format!("{upgrade}Write a `{attribute}` block in place of this `template_section`; that does reach the VM.");
    let elements = block.get("elements");
    let argument = |argument: &'static str| {
        let (_, value) = elements
            .entries()
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(argument))?;
        Some((argument, cx.literal(*value)?))
    };
    let is_plain_raw = attribute == "raw" && elements.entries().len() == 2 && !matches!(elements, Value::Secret(_));
    let (true, Some(kind), Some(data)) = (is_plain_raw, argument("type"), argument("data")) else {
        return Fix::advice(summary);
    };
    let fix = Fix::add_block(summary, "raw", &[kind, data]);
    let fix = fix.in_place_of(&change.path[..2]).needs_step(lacks_block);
    if cx.resource.action == Action::Create {
        return fix.caution("Only an administrator may set it.");
    }
    fix.caution("The VM must be running, and feels the change at its next boot. Only an administrator may set it.")
}
