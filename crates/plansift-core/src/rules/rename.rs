//! A destroy and a create that a `moved` block would avoid.

use crate::engine::{Change, ChangeKind, Context, Diagnosis, Rule};
use crate::plan::Resource;
use crate::quote;
use crate::report::{Action, Cause, Fix};

pub(super) static RULE: Rule = Rule {
    id: "general/renamed",
    title: "A rename destroys the object and makes its twin",
    seen: "One resource is deleted, and another of the same type is created with the same settings.",
    why: "Terraform knows an object by its address. A new name, module, index or key looks like another object.",
    apply: "It destroys the object with its data and makes an empty twin, in no fixed order.",
    fix: "Add a `moved` block from the old address to the new one.",
    versions: "`moved` blocks need Terraform 1.1. Before that, use `terraform state mv`.",
    check,
    ..Rule::PLAIN
};

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let is_created = cx.resource.action == Action::Create;
    if change.kind != ChangeKind::Object || !change.is_planned() || !is_created && cx.resource.action != Action::Delete
    {
        return None;
    }
    let partner = cx.rename_partner(cx.resource)?;
    let (old, new) = if is_created {
        (partner, cx.resource)
    } else {
        (cx.resource, partner)
    };
    if points_at_something_new(new, cx) {
        return None;
    }
    let (from, to) = (old.address, new.address);
    let why = format!(
        "`{from}` and `{to}` have the same settings, so this looks like a rename. Terraform knows an object only by \
         its address."
    );
    let diagnosis = Diagnosis::likely(Cause::Requested, why)
        .unintended(true)
        .fixes(moves(from, to));
    if !is_created {
        return Some(diagnosis.title(format!("It is destroyed, and made again as `{to}`")));
    }
    let consequence = "Apply makes a new object. Nothing that the old one holds is carried over.";
    Some(
        diagnosis
            .title(format!("It is created as an empty twin of `{from}`"))
            .if_harmless(consequence),
    )
}

/// An object that is to point at something really new would be changed by a move too.
fn points_at_something_new(new: &Resource, cx: &Context) -> bool {
    let expressions = cx.plan.configuration.entry(new).get("expressions").entries();
    let waiting = expressions
        .iter()
        .filter(|(name, _)| new.after.get(name).holds_unknown());
    let mut sources = waiting.flat_map(|(_, written)| cx.follow(new, written.get("references")).sources);
    sources.any(|(source, _)| source.action == Action::Create && cx.rename_partner(source).is_none())
}

fn moves(from: &str, to: &str) -> impl Iterator<Item = Fix> {
    let mut fixes = Vec::new();
    if is_plain_address(from) && is_plain_address(to) {
        let block = quote::block("moved", &[("from", from.to_owned()), ("to", to.to_owned())]);
        fixes.push(Fix::hcl("Add this to the root module, then plan again.", block));
    }
    let command = format!("terraform state mv {} {}", quote::shell(from), quote::shell(to));
    fixes.push(Fix::shell("Move it in state, then plan again.", command));
    fixes
        .into_iter()
        .map(|fix| fix.caution("Only do this if the two are meant to be the same object."))
}

/// Whether an address can stand in HCL as it is, and be nothing more than an address.
fn is_plain_address(address: &str) -> bool {
    let name = |c: char| c.is_alphanumeric() || "_-.".contains(c);
    crate::plan::without_keys(address).chars().all(name) && !address.contains(|c: char| c.is_control() || c == '{')
}
