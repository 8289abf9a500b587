//! The `ar` blocks of a network.

use super::links;
use super::plain::plain_if;
use super::prelude::*;
use super::steps::{FAILS, calling};

pub(super) static ROWS: &[Attribute] = &[
    row("ar", Loosely, In(&STAGE))
        .paired(Identity::Arguments(FIRST_ADDRESS))
        .block_label("address range", FIRST_ADDRESS)
        .rules(&[&RULE]),
    row("ar.id", Loosely, ReadOnly),
    row("ar.computed_mac", Loosely, ReadOnly),
    row("ar.computed_ip6", Loosely, ReadOnly),
    row("ar.computed_global_prefix", Loosely, ReadOnly),
    row("ar.computed_ula_prefix", Loosely, ReadOnly),
];

const FIRST_ADDRESS: &[&str] = &["ip4", "ip6"];
const QUOTED: &[&str] = &["AR_ID", "TYPE", "IP", "IP6", "SIZE", "PREFIX_LENGTH", "USED_LEASES"];

static STAGE: Stage = Stage::by(steps);

static RULE: Rule = Rule {
    id: "opennebula/inline-address-range",
    title: "A network's `ar` block is removed and added again",
    seen: "An `ar` block is edited; or `prefix_length` is added in every plan; or a range is added that the network \
           already has.",
    why: "The provider cannot edit such a range, never reads `prefix_length`, and forgets a range whose size or \
          addresses were changed on the server.",
    apply: "Removes the range and adds it again, or fails if it has leases. A forgotten range is added a second time. \
            A new `mac` is ignored.",
    fix: "Manage the range with `opennebula_virtual_network_address_range`.",
    versions: "All releases",
    check,
    ..Rule::PLAIN
};

/// One step for each block.
fn steps(turn: &Turn, cx: &Context) -> Vec<Step> {
    let share_block = |a: &&Change, b: &&Change| a.path.get(1) == b.path.get(1) && !a.is_block() && !b.is_block();
    let step = |edits: &[&Change]| {
        let step = match edits {
            [only] if only.kind == ChangeKind::Order => Step::remark(),
            [only] if !only.is_nested() => {
                Step::unlisted(Does::Unknown, "Which ranges apply removes is not known yet.")
            }
            [only] if only.adds_block() => add(only, cx),
            [only] if only.leaf() == "mac" => calling(Does::Ignore, &[], only, cx)
                .consequence("Apply reports success, but the provider never sends a changed `mac`.")
                .recurs(!fits_mac(only)),
            _ => remove(edits[0], cx),
        };
        step.of(edits.iter().copied())
    };
    turn.changes.chunk_by(share_block).map(step).collect()
}

fn add(change: &Change, cx: &Context) -> Step {
    let step = |does| calling(does, &["add_ar"], change, cx).recurs(has_prefix_length(change));
    if recorded(change, cx).is_some() {
        let part = "an address range".to_owned();
        return step(Does::Harm(Harm::Duplicate { part }))
            .consequence("Apply adds a second range over the same addresses, which can then be leased twice.");
    }
    if change.is_drift() && cx.record.is_none() {
        return step(Does::Unknown)
            .consequence(
                "If the range was removed, apply adds it back. If it was only changed, apply adds a second one.",
            )
            .probably();
    }
    step(Does::Update)
}

/// A removal, or an edit, which the provider makes by removing the range and adding it again.
fn remove(change: &Change, cx: &Context) -> Step {
    if recorded(change, cx).and_then(|range| range.int("USED_LEASES")) > Some(0) {
        return calling(FAILS, &["rm_ar"], change, cx)
            .consequence("Apply tries to remove the range, and fails because it has leases.");
    }
    let harm = Does::Harm(Harm::DeletePart {
        part: "an address range".to_owned(),
        loss: Loss::Connectivity,
    });
    if change.removes_block() {
        return calling(harm, &["rm_ar"], change, cx)
            .consequence("Apply removes the range. It fails if the range has leases by then.");
    }
    calling(harm, &["rm_ar", "add_ar"], change, cx)
        .consequence(
            "Apply removes the range and adds it again under a new id. It fails if the range has leases by then.",
        )
        .unasked(true)
        .recurs(has_prefix_length(change))
}

fn has_prefix_length(change: &Change) -> bool {
    !change.blocks.1.get("prefix_length").is_zero()
}

fn fits_mac(change: &Change) -> bool {
    change.after.is_zero() || change.after == change.blocks.0.get("computed_mac")
}

/// The record's range for a block: the one with its id or, for a new block, with its first address.
fn recorded<'a>(change: &Change, cx: &Context<'a>) -> Option<Node<'a>> {
    let mut ranges = cx.elements("AR_POOL/AR").into_iter();
    if !change.adds_block() {
        return ranges.find(|range| range.str("AR_ID") == change.blocks.0.get("id").str());
    }
    let first = change.row.identity.of(change.after).map(Value::str)?;
    ranges.find(|range| range.str("IP") == first || range.str("IP6") == first)
}

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.kind == ChangeKind::Order {
        return Some(
            Diagnosis::proven(
                Cause::Computed,
                "The ranges are the same, and their order means nothing.",
            )
            .equivalent(),
        );
    }
    if !change.is_planned() {
        return None;
    }
    if change.applied.effect == Effect::Ignored && fits_mac(change) {
        return Some(
            Diagnosis::proven(Cause::Provider, "The range already starts at an address that fits.").equivalent(),
        );
    }
    let range = recorded(change, cx);
    let is_unread = change.leaf() == "prefix_length" && change.before.is_zero();
    let diagnosis = if change.adds_block() {
        added(change, range, cx)?
    } else if is_unread && range.is_none_or(|range| range.str("PREFIX_LENGTH") == change.after.str()) {
        let why = "The provider never reads `prefix_length`, so it always looks new.";
        Diagnosis::new(Cause::Provider, range.is_some(), why)
    } else {
        plain_if(change.applied.effect >= Effect::Ignored, change, cx)?
    };
    let id = range.map_or(change.blocks.0.get("id").int(), |range| range.int("AR_ID"));
    let is_kept = !change.removes_block() && change.applied.effect >= Effect::Duplicates;
    let evidence = range.and_then(|range| cx.quote(range, QUOTED));
    Some(diagnosis.evidence(evidence).fixes(is_kept.then(|| move_out(id, cx))))
}

fn added(change: &Change, range: Option<Node>, cx: &Context) -> Option<Diagnosis> {
    if change.is_drift() {
        let why = "The range was changed or removed on the server, so the refresh dropped it from the state.";
        return Some(Diagnosis::plain(change, cx).why(why));
    }
    Some(if range?.str("SIZE") == change.after.get("size").str() {
        Diagnosis::likely(
            Cause::Provider,
            "The network has this range, but the state does not know it.",
        )
    } else {
        Diagnosis::likely(
            Cause::Drift,
            "The network has this range in another size, and the state does not know it.",
        )
    })
}

/// Taking the block out of the configuration would remove the range, so it is ignored instead.
fn move_out(range: Option<i64>, cx: &Context) -> Fix {
    let mut fix = Fix::ignore_changes(&["ar"], "every later edit to the `ar` blocks");
    if let (Ok(network), Some(range)) = (links::record_id(cx).parse::<u32>(), range) {
        fix.summary += &format!(
            " To edit the range, import it as `{network}:{range}` into an `opennebula_virtual_network_address_range`."
        );
    }
    fix
}
