//! The `ar` blocks of a network.

use super::prelude::*;
use crate::value::Node;

pub static INLINE: Rule = Rule {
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
    issues: &[],
};

pub fn check(case: &Case, verdict: &mut Verdict) {
    let part = case.part;
    match part.at {
        At::Order => {
            verdict.noise(
                case,
                &plain::DERIVED,
                Cause::Computed,
                true,
                "Only values that the server assigns differ.",
            );
            verdict.recurs = false;
        }
        At::Block(_) if !case.is_planned() => {}
        At::Block(_) if part.before.is_null() => added(case, verdict),
        At::Block(_) if part.edited == ["mac"] => {
            verdict.does(
                &INLINE,
                Effect::Ignored,
                "Apply reports success, but the provider never sends a changed `mac`.",
            );
            verdict.calls.clear();
            verdict.recurs = !part.after.get("mac").is_zero();
            if !verdict.recurs || same(part.after.get("mac"), part.before.get("computed_mac")) {
                verdict.noise(
                    case,
                    &INLINE,
                    Cause::Provider,
                    true,
                    "The range already starts at an address that fits.",
                );
                verdict.recurs = false;
            }
        }
        At::Block(_) => removed(case, verdict),
        _ => {}
    }
}

fn added(case: &Case, verdict: &mut Verdict) {
    let (object, wanted) = (case.object, case.part.after);
    verdict.recurs = !wanted.get("prefix_length").is_zero();
    let start = |block| case.part.field.identity(block).map(Value::str);
    let Some(first) = start(wanted) else { return };
    let was_known = object
        .resource
        .stored()
        .get("ar")
        .items()
        .iter()
        .any(|block| start(*block) == Some(first));
    if was_known {
        let why = "The range was changed or removed on the server, so the refresh dropped it from the state.";
        verdict.because(&INLINE, Cause::Drift, true, why);
    }
    let existing = object
        .nodes("AR_POOL/AR")
        .into_iter()
        .find(|range| [range.str("IP"), range.str("IP6")].contains(&first));
    if let Some(range) = existing {
        if !was_known && range.str("SIZE") == wanted.get("size").str() {
            verdict.because(
                &INLINE,
                Cause::Provider,
                false,
                "The network has this range, but the state does not know it.",
            );
        } else if !was_known {
            verdict.because(
                &INLINE,
                Cause::Drift,
                false,
                "The network has this range in another size, and the state does not know it.",
            );
        }
        verdict.does(
            &INLINE,
            Effect::Duplicates,
            "Apply adds a second range over the same addresses, which can then be leased twice.",
        );
        verdict.harm = Some("adds an overlapping address range to".to_owned());
        verdict.evidence = quoted(case, Some(range));
        verdict.fixes.push(move_out(case, range.str("AR_ID")));
    } else if was_known && object.record.is_none() {
        let consequence =
            "If the range was removed, apply adds it back. If it was only changed, apply adds a second one.";
        verdict.does(&INLINE, Effect::Unknown, consequence);
        verdict.proven = false;
    }
}

/// A removal, or an edit, which the provider makes by removing the range and adding it again.
fn removed(case: &Case, verdict: &mut Verdict) {
    let (object, part) = (case.object, case.part);
    let range = object
        .nodes("AR_POOL/AR")
        .into_iter()
        .find(|range| range.str("AR_ID") == part.before.get("id").str());
    let is_unread = part.edited == ["prefix_length"] && part.before.get("prefix_length").is_zero();
    if is_unread && range.is_none_or(|range| range.str("PREFIX_LENGTH") == part.after.get("prefix_length").str()) {
        verdict.because(
            &INLINE,
            Cause::Provider,
            range.is_some(),
            "The provider never reads `prefix_length`, so it always looks new.",
        );
    }
    let is_edit = !part.after.is_null();
    verdict.calls = ["rm_ar", "add_ar"][..=usize::from(is_edit)]
        .iter()
        .map(|verb| object.call(verb))
        .collect();
    if range
        .and_then(|range| range.int("USED_LEASES"))
        .is_some_and(|leases| leases > 0)
    {
        verdict.does(
            &INLINE,
            Effect::Fails,
            "Apply tries to remove the range, and fails because it has leases.",
        );
        verdict.calls.truncate(1);
    } else {
        let again = if is_edit {
            " and adds it again under a new id"
        } else {
            ""
        };
        let consequence = format!("Apply removes the range{again}. It fails if the range has leases by then.");
        verdict.erases(&INLINE, Loss::Connectivity, "removes an address range of", consequence);
        (verdict.deletes, verdict.overshoots) = (true, is_edit);
    }
    verdict.recurs = !part.after.get("prefix_length").is_zero();
    verdict.evidence = quoted(case, range);
    verdict
        .fixes
        .extend(is_edit.then(|| move_out(case, part.before.get("id").str())));
}

fn quoted(case: &Case, range: Option<Node>) -> Vec<String> {
    let shown = ["AR_ID", "TYPE", "IP", "IP6", "SIZE", "PREFIX_LENGTH", "USED_LEASES"];
    range
        .and_then(|range| case.object.cloud.cx.quote(range, &shown))
        .into_iter()
        .collect()
}

/// Taking the block out of the configuration would remove the range, so it is ignored instead.
fn move_out(case: &Case, range: &str) -> Fix {
    let mut fix = Fix::ignore_changes(&["ar"], "every later edit to the `ar` blocks");
    if let (Ok(network), Ok(range)) = (case.object.id.parse::<u32>(), range.parse::<u32>()) {
        fix.summary += &format!(
            " To edit the range, import it as `{network}:{range}` into an `opennebula_virtual_network_address_range`."
        );
    }
    fix
}
