//! Quotas, to which the server adds an entry for everything that is used.

use super::fixes;
use super::links::{self, addresses, is_kind};
use super::object::object;
use super::plain::{perpetual, plain_if};
use super::prelude::*;
use super::steps::{calling, in_vain, sent_again};
use crate::diff::equal_but_for_zeros;

pub(super) static OF_GROUP: ResourceSpec = ResourceSpec {
    attributes: &[KINDS, OWNER],
    ..object(
        "opennebula_group_quotas",
        "quotas of group",
        &records::GROUP,
        "one.group.",
    )
};

pub(super) static OF_USER: ResourceSpec = ResourceSpec {
    attributes: &[KINDS, OWNER],
    ..object("opennebula_user_quotas", "quotas of user", &records::USER, "one.user.")
};

static KINDS: &[Attribute] = &[
    kind("datastore", "DATASTORE_QUOTA/DATASTORE", "the quota on datastore"),
    kind("network", "NETWORK_QUOTA/NETWORK", "the quota on network"),
    kind("image", "IMAGE_QUOTA/IMAGE", "the quota on image").spellings(&[("running_vms", "RVMS")]),
    kind("vm", "VM_QUOTA/VM", "the VM quota"),
];
static OWNER: &[Attribute] = &[
    row("user_id", Always, Never),
    row("group_id", Always, Never),
    local("type"),
];
const ID: &[&str] = &["id"];

const fn kind(name: &'static str, element: &'static str, label: &'static str) -> Attribute {
    const RULES: &[&Rule] = &[&ENTRIES];
    blocks(name, element, IfStated, In(&STAGE))
        .paired(Identity::Arguments(ID))
        .block_label(label, ID)
        .special(send_entry)
        .rules(RULES)
}

/// The `quotas` block of a user or a group.
pub(super) const fn block(read: Read) -> Attribute {
    const RULES: &[&Rule] = &[&BLOCK];
    row("quotas", read, In(&STAGE))
        .paired(Identity::Arguments(ID))
        .special(keep_block)
        .rules(RULES)
}

static STAGE: Stage = Stage::call("quota");

static BLOCK: Rule = Rule {
    id: "opennebula/quotas-from-elsewhere",
    title: "A `quotas` block that the configuration never had",
    seen: "Every plan removes `quotas` from a user, or entries from the block.",
    why: "The provider reads all of a user's quotas, also those that `opennebula_user_quotas` sets and the entries \
          that only count usage.",
    apply: "Nothing: the provider never resets a quota that is left out.",
    fix: "Ignore `quotas`, and set the limits with `opennebula_user_quotas`.",
    versions: "0.3.0 and later",
    check: in_block,
    ..Rule::PLAIN
};

static ENTRIES: Rule = Rule {
    id: "opennebula/quota-entries",
    title: "Quota entries come and go with usage",
    seen: "Every plan removes or reorders entries of `opennebula_user_quotas` or `opennebula_group_quotas`.",
    why: "The server adds an entry without limits for each datastore, network or image in use, and the provider reads \
          them all, in the server's order.",
    apply: "Sets the listed limits again. An entry that is left out keeps its limits.",
    fix: "List every entry, in the server's order. To lift a limit, set it to -1.",
    versions: "1.3.0 and later",
    check: entry,
    ..Rule::PLAIN
};

/// Whether an entry sets no limit, and so only counts usage.
fn is_default(entry: Value) -> bool {
    !entry.entries().is_empty()
        && entry
            .entries()
            .iter()
            .all(|(key, limit)| *key == "id" || limit.str() == "-1")
}

fn keep_block(change: &Change, cx: &Context) -> Option<Step> {
    if !change.removes_block() {
        return None;
    }
    let consequence = "Apply reports success, but the provider never resets a quota that is left out.";
    if !cx.after("quotas").is_empty() {
        return Some(in_vain(consequence, change, cx).recurs(true));
    }
    Some(
        calling(Does::Ignore, &[], change, cx)
            .consequence(consequence)
            .recurs(change.is_read_back(cx)),
    )
}

/// The entries with limits that a change in the `quotas` block is about, each with its kind.
fn limits<'a>(change: &Change<'a>) -> Vec<(&'static str, Value<'a>)> {
    let mut found = Vec::new();
    for kind in KINDS {
        let list = format!("{}_quotas", kind.name);
        for block in [change.blocks.0, change.blocks.1] {
            match change.names().nth(1) {
                None => found.extend(block.get(&list).items().iter().map(|entry| (kind.name, *entry))),
                Some(name) if name == list && !block.is_null() => found.push((kind.name, block)),
                Some(_) => {}
            }
        }
    }
    found.retain(|(_, entry)| !is_default(*entry));
    found
}

fn in_block(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_nested() || change.is_planned() && !change.removes_block() {
        return None;
    }
    let is_user = is_kind(&records::USER, cx);
    let (spec, path) = if is_user {
        (&OF_USER, "user_id")
    } else {
        (&OF_GROUP, "group_id")
    };
    let owners = links::holding(spec.type_name, path, links::record_id(cx), cx);
    let is_theirs = |&(kind, entry): &(&str, Value)| {
        let sides = owners.iter().flat_map(|owner| [owner.before, owner.stored()]);
        sides
            .flat_map(|side| side.get(kind).items())
            .any(|theirs| equal_but_for_zeros(*theirs, entry))
    };
    let is_explained = limits(change).iter().all(is_theirs);
    // Plan text does not show the quota resource, since that is unchanged.
    let is_presumed = is_user && cx.plan.from_text && change.is_planned() && cx.after("quotas").is_empty();
    let evidence = cx.quote_all(KINDS.iter().flat_map(|kind| cx.elements(kind.element)));
    if !is_explained && !is_presumed {
        let lift = Fix::shell(
            "Lift the limits in the editor that this opens; -1 is the default.",
            fixes::command("quota", cx),
        );
        return Some(
            plain_if(change.applied.effect == Effect::Ignored, change, cx)?
                .evidence(evidence)
                .fix(lift),
        );
    }
    let why = match &owners[..] {
        [] if is_explained => "The server adds these entries to count usage. They set no limit.".to_owned(),
        [] => "The provider reads every quota into this block, also those that a quota resource sets.".to_owned(),
        _ => format!(
            "{} sets these quotas, and the provider reads them into this block too.",
            addresses(&owners)
        ),
    };
    let ignore = Fix::ignore_changes(
        &["quotas"],
        "edits to a `quotas` block, so set limits with a quota resource",
    );
    Some(
        Diagnosis::new(Cause::Computed, is_explained, why)
            .equivalent()
            .evidence(evidence)
            .fix(ignore),
    )
}

fn send_entry(change: &Change, cx: &Context) -> Option<Step> {
    let list = change.attribute();
    if change.removes_block() {
        let consequence = "Apply reports success, but an entry that is left out keeps its limits.";
        let recurs = !cx.after(list).is_empty() || cx.plan.from_text;
        return Some(in_vain(consequence, change, cx).recurs(recurs));
    }
    // The server puts a new entry last.
    let is_early = matches!(change.path[..], [_, PathStep::Index(at)] if at < cx.before(list).items().len());
    (change.adds_block() && is_early && !cx.plan.from_text).then(sent_again)
}

fn entry(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.source == Source::Server || change.replaces() {
        return None;
    }
    let list = change.attribute();
    if change.kind == ChangeKind::Order {
        let order: Vec<_> = change
            .before
            .items()
            .iter()
            .map(|entry| cx.show(entry.get("id")))
            .collect();
        let advice = format!("List the `{list}` blocks in this order of ids: {}.", order.join(", "));
        let why = "The entries are the same. The server keeps them in its own order.";
        return Some(perpetual(change, Cause::Computed, true, why).fix(Fix::advice(advice)));
    }
    if change.adds_block() && is_default(change.after) || change.removes_block() && is_default(change.before) {
        let why = "The server keeps such an entry only to count usage. It sets no limit.";
        let diagnosis = perpetual(change, Cause::Computed, true, why);
        let (Some(id), true) = (change.before.get("id").int(), change.is_planned()) else {
            return Some(diagnosis);
        };
        let block = quote::block(list, &[("id", id.to_string())]);
        return Some(diagnosis.fix(Fix::hcl("List the entry too, in the server's order.", block)));
    }
    let advice = Fix::advice("To lift the limits, keep the block and set each of them to -1.");
    Some(plain_if(change.applied.effect == Effect::Ignored, change, cx)?.fix(advice))
}
