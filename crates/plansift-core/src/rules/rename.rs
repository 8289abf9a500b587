//! A destroy and a create that a `moved` block would avoid.

use crate::engine::{Change, ChangeKind, Context, Diagnosis, Rename, Rule};
use crate::plan::without_keys;
use crate::quote;
use crate::report::{Action, Cause, Fix};

pub(crate) static RULE: Rule = Rule {
    id: "general/renamed",
    title: "A rename destroys the object and makes its twin",
    seen: "One resource is deleted, and another of the same type is created with the same settings. A machine or a \
           volume is also known by its name, a fixed address or a persistent image, or by all its settings but those \
           that follow from its name.",
    why: "Terraform knows an object by its address. A new name, module, index or key looks like another object.",
    apply: "It destroys the object with its data and makes an empty twin, in no fixed order. The twin is refused an \
            address or an image that the old one still holds.",
    fix: "Add a `moved` block from the old address to the new one.",
    versions: "`moved` blocks need Terraform 1.1. Before that, use `terraform state mv`.",
    check,
    ..Rule::PLAIN
};

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.kind != ChangeKind::Object || !change.is_planned() {
        return None;
    }
    let rename = match cx.resource.action {
        Action::Create => cx.renamed_here()?,
        Action::Delete => cx.renamed_away()?,
        _ => return None,
    };
    let (from, to) = (rename.old.address, rename.new.address);
    let shared = match &rename.mark {
        Some(mark) => mark.noun,
        None if keeps_its_name(&rename) => "settings",
        None => "settings, but for what follows from the name",
    };
    let why = format!(
        "`{from}` and `{to}` have the same {shared}, so this looks like a rename. Terraform knows an object only by \
         its address."
    );
    let mut diagnosis = Diagnosis::likely(Cause::Requested, why).unintended(true);
    if !rename.is_shift() {
        diagnosis = diagnosis.fixes(moves(&rename));
    }
    if cx.resource.action == Action::Create {
        let consequence = "Apply makes a new object. Nothing that the old one holds is carried over.";
        let diagnosis = diagnosis.title(format!("It is created as an empty twin of `{from}`"));
        return Some(diagnosis.if_harmless(consequence));
    }
    if rename.new.action == Action::Update {
        return Some(diagnosis.title(format!("It is destroyed, and `{to}` is changed to stand in for it")));
    }
    Some(diagnosis.title(format!("It is destroyed, and made again as `{to}`")))
}

fn keeps_its_name(rename: &Rename) -> bool {
    let name = rename.new.after.get("name");
    name.text().is_none() || name == rename.old.before.get("name")
}

fn moves(rename: &Rename) -> impl Iterator<Item = Fix> + use<> {
    let (from, to) = (rename.old.address, rename.new.address);
    let mut fixes = Vec::new();
    if is_plain_address(from) && is_plain_address(to) {
        fixes.push(Fix::moved("Add this to the root module, then plan again.", from, to));
    }
    let command = format!("terraform state mv {} {}", quote::shell(from), quote::shell(to));
    fixes.push(Fix::shell("Move it in state, then plan again.", command));
    let mut caution = "Only do this if the two are meant to be the same object.".to_owned();
    if !keeps_its_name(rename) {
        caution += " If the new plan still replaces it for its `name`, keep the old name.";
    }
    fixes.into_iter().map(move |fix| fix.caution(&caution))
}

/// Whether an address can stand in HCL as it is, and be nothing more than an address.
fn is_plain_address(address: &str) -> bool {
    let name = |c: char| c.is_alphanumeric() || "_-.".contains(c);
    without_keys(address).chars().all(name) && !address.contains(|c: char| c.is_control() || c == '{')
}
