//! Quotas, to which the server adds an entry for everything that is used.

use super::prelude::*;

pub static BLOCK: Rule = Rule {
    id: "opennebula/quotas-from-elsewhere",
    title: "A `quotas` block that the configuration never had",
    seen: "Every plan removes `quotas` from a user, or entries from the block.",
    why: "The provider reads all of a user's quotas, also those that `opennebula_user_quotas` sets and the entries \
          that only count usage.",
    apply: "Nothing: the provider never resets a quota that is left out.",
    fix: "Ignore `quotas`, and set the limits with `opennebula_user_quotas`.",
    versions: "0.3.0 and later",
    issues: &[],
};

pub static ENTRIES: Rule = Rule {
    id: "opennebula/quota-entries",
    title: "Quota entries come and go with usage",
    seen: "Every plan removes or reorders entries of `opennebula_user_quotas` or `opennebula_group_quotas`.",
    why: "The server adds an entry without limits for each datastore, network or image in use, and the provider reads \
          them all, in the server's order.",
    apply: "Sets the listed limits again. An entry that is left out keeps its limits.",
    fix: "List every entry, in the server's order. To lift a limit, set it to -1.",
    versions: "1.3.0 and later",
    issues: &[],
};

const KINDS: [&str; 4] = ["datastore", "network", "image", "vm"];

/// Whether an entry sets no limit, and so only counts usage.
fn is_default(entry: Value) -> bool {
    !entry.entries().is_empty()
        && entry
            .entries()
            .iter()
            .all(|(key, limit)| *key == "id" || limit.str() == "-1")
}

/// Every entry of a `quotas` block or, with no suffix, of a quota resource, each with its kind.
fn entries<'v>(holder: Value<'v>, suffix: &str) -> Vec<(&'static str, Value<'v>)> {
    let of = |kind: &'static str| {
        holder
            .get(&format!("{kind}{suffix}"))
            .items()
            .iter()
            .map(move |entry| (kind, *entry))
    };
    KINDS.into_iter().flat_map(of).collect()
}

fn limits(holder: Value, suffix: &str) -> rustc_hash::FxHashSet<(&'static str, String)> {
    let set = entries(holder, suffix)
        .into_iter()
        .filter(|(_, entry)| !is_default(*entry));
    set.map(|(kind, entry)| (kind, fingerprint(entry))).collect()
}

pub fn block(case: &Case, verdict: &mut Verdict) {
    let (object, part) = (case.object, case.part);
    if !matches!(part.at, At::Block(_)) || case.replaces() {
        return;
    }
    let link = if object.model.name == "user" {
        links::USER_QUOTAS
    } else {
        links::GROUP_QUOTAS
    };
    let owners = object.links.naming(link, object.id);
    let theirs: Vec<_> = owners
        .iter()
        .flat_map(|owner| [owner.before, owner.stored()])
        .flat_map(|side| limits(side, ""))
        .collect();
    let (old, new) = (limits(part.before, "_quotas"), limits(part.after, "_quotas"));
    let asks_more = case.is_planned() && !new.is_subset(&old);
    let is_explained = !asks_more && old.symmetric_difference(&new).all(|limit| theirs.contains(limit));
    let is_removal = case.is_planned() && part.after.is_null();
    // Plan text does not show the quota resource, since that is unchanged.
    let is_presumed = is_removal && object.cloud.cx.plan.from_text && object.model.name == "user";
    if is_removal {
        verdict.calls.clear();
    }
    if is_explained || is_presumed {
        let why = match &owners[..] {
            [] if is_explained => "The server adds these entries to count usage. They set no limit.".to_owned(),
            [] => "The provider reads every quota into this block, also those that a quota resource sets.".to_owned(),
            _ => format!(
                "{} sets these quotas, and the provider reads them into this block too.",
                addresses(&owners)
            ),
        };
        verdict.noise(case, &BLOCK, Cause::Computed, is_explained, why);
        verdict.fixes.push(Fix::ignore_changes(
            &["quotas"],
            "edits to a `quotas` block, so set limits with a quota resource",
        ));
    } else if case.is_planned() && !asks_more {
        verdict.does(
            &BLOCK,
            Effect::Ignored,
            "Apply reports success, but the provider never resets a quota that is left out.",
        );
        verdict.fixes.push(Fix::shell(
            "Lift the limits in the editor that this opens; -1 is the default.",
            object.command("quota"),
        ));
    }
    let is_shorter = entries(part.after, "_quotas").len() < entries(part.before, "_quotas").len();
    verdict.recurs = (!asks_more || is_shorter) && case.is_planned() && case.returns();
    verdict.evidence = case.quote(
        [
            "DATASTORE_QUOTA/DATASTORE",
            "NETWORK_QUOTA/NETWORK",
            "IMAGE_QUOTA/IMAGE",
            "VM_QUOTA/VM",
        ]
        .iter()
        .flat_map(|path| object.nodes(path)),
    );
}

pub fn entry(case: &Case, verdict: &mut Verdict) {
    let (part, name) = (case.part, case.name());
    let only = if part.before.is_null() { part.after } else { part.before };
    if case.replaces() || case.source == Source::Server {
        return;
    }
    if part.at == At::Order {
        verdict.noise(
            case,
            &ENTRIES,
            Cause::Computed,
            true,
            "The entries are the same. The server keeps them in its own order.",
        );
        let order = part
            .before
            .items()
            .iter()
            .map(|entry| case.show(entry.get("id")))
            .collect::<Vec<_>>();
        verdict.fixes.push(Fix::advice(format!(
            "List the `{name}` blocks in this order of ids: {}.",
            order.join(", ")
        )));
    } else if part.edited.is_empty() && is_default(only) {
        verdict.noise(
            case,
            &ENTRIES,
            Cause::Computed,
            true,
            "The server keeps such an entry only to count usage. It sets no limit.",
        );
        let id = only
            .get("id")
            .int()
            .filter(|_| case.is_planned() && part.after.is_null());
        verdict.fixes.extend(id.map(|id| {
            Fix::hcl(
                "List the entry too, in the server's order.",
                quote::block(name, &[("id", id.to_string())]),
            )
        }));
    } else if case.is_planned() && part.after.is_null() {
        verdict.does(
            &ENTRIES,
            Effect::Ignored,
            "Apply reports success, but an entry that is left out keeps its limits.",
        );
        verdict.recurs = !case.object.after(name).is_empty() || case.object.cloud.cx.plan.from_text;
        verdict.fixes.push(Fix::advice(
            "To lift the limits, keep the block and set each of them to -1.",
        ));
    } else if let (true, At::Block(index)) = (case.is_planned() && part.before.is_null(), part.at) {
        // The server puts a new entry last.
        verdict.recurs = index < case.object.before(name).items().len() && !case.object.cloud.cx.plan.from_text;
    }
}
