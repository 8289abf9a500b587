//! A destroy and a create that a `moved` block would avoid.

use rustc_hash::FxHashMap;

use super::PLAIN;
use crate::diff::equal_where;
use crate::plan::{Plan, Resource};
use crate::providers::generic::General;
use crate::quote;
use crate::report::{Action, Cause, Effect, Fix, Source};
use crate::sheet::{Draft, Rule};
use crate::value::Value;

pub(crate) static RULE: Rule = Rule {
    id: "general/renamed",
    title: "A rename destroys the object and makes its twin",
    seen: "One resource is deleted, and another of the same type is created with the same settings.",
    why: "Terraform knows an object by its address. A new name, module, index or key looks like another object.",
    apply: "It destroys the object with its data and makes an empty twin, in no fixed order.",
    fix: "Add a `moved` block from the old address to the new one.",
    versions: "`moved` blocks need Terraform 1.1. Before that, use `terraform state mv`.",
    ..PLAIN
};

/// How many different sets of arguments are tried for one type, and how many look-alikes for one create.
const MOST_TRIED: usize = 16;

/// Each deleted resource that is created again under another address, and the other way round.
pub(in super::super) struct Renames<'a>(FxHashMap<&'a str, &'a Resource<'a>>);

/// The deleted resources of one type, by their values for one set of arguments.
type Shelf<'a> = FxHashMap<Vec<&'a str>, Vec<&'a Resource<'a>>>;

/// A shelf for each set of arguments that a new resource gives.
type Shelves<'a> = Vec<(Vec<&'a str>, Shelf<'a>)>;

impl<'a> Renames<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
        let doing = |action| {
            let plain = |r: &&Resource| !r.is_data && r.deposed.is_none() && r.deferred.is_none();
            plan.resources
                .iter()
                .filter(move |resource| resource.action == action)
                .filter(plain)
        };
        let mut deleted: FxHashMap<&str, (Vec<&Resource>, Shelves)> = FxHashMap::default();
        for old in doing(Action::Delete) {
            deleted.entry(old.type_name).or_default().0.push(old);
        }
        let mut partners = FxHashMap::default();
        for new in doing(Action::Create).filter(|new| new.drift.is_none()) {
            let Some((olds, shelves)) = deleted.get_mut(new.type_name) else {
                continue;
            };
            let given = new
                .after
                .entries()
                .iter()
                .filter(|(_, value)| value.text().is_some() && !value.is_zero());
            let arguments: Vec<&str> = given.map(|(key, _)| *key).collect();
            let values = |object: Value<'a>| arguments.iter().map(|key| object.get(key).str()).collect::<Vec<_>>();
            if !shelves.iter().any(|(known, _)| *known == arguments) && shelves.len() < MOST_TRIED {
                let mut shelf = Shelf::default();
                olds.iter()
                    .rev()
                    .for_each(|old| shelf.entry(values(old.before)).or_default().push(*old));
                shelves.push((arguments.clone(), shelf));
            }
            let shelf = shelves
                .iter_mut()
                .find(|(known, _)| *known == arguments)
                .map(|(_, shelf)| shelf);
            let Some(alike) = shelf.and_then(|shelf| shelf.get_mut(&values(new.after))) else {
                continue;
            };
            let fits = |at: &usize| !partners.contains_key(alike[*at].address) && is_twin(alike[*at], new);
            if let Some(at) = (0..alike.len()).rev().take(MOST_TRIED).find(fits) {
                let old = alike.remove(at);
                partners.extend([(old.address, new), (new.address, old)]);
            }
        }
        Self(partners)
    }

    fn partner(&self, resource: &Resource) -> Option<&'a Resource<'a>> {
        self.0
            .get(resource.address)
            .copied()
            .filter(|_| resource.deposed.is_none())
    }
}

/// The other half of a rename. An object that is to point at something really new would be changed by a move too.
pub(super) fn twin<'a>(general: &General<'a>, resource: &'a Resource<'a>) -> Option<&'a Resource<'a>> {
    let renames = general.renames();
    let partner = renames.partner(resource)?;
    let new = if resource.action == Action::Create {
        resource
    } else {
        partner
    };
    let expressions = general.cx.plan.configuration.entry(new).get("expressions").entries();
    let waiting = expressions
        .iter()
        .filter(|(name, _)| new.after.get(name).holds_unknown());
    let mut sources = waiting.flat_map(|(_, written)| general.pending().follow(new, written.get("references")).sources);
    let is_new = |source| {
        matches!(
            source,
            &Resource {
                action: Action::Create,
                ..
            }
        ) && renames.partner(source).is_none()
    };
    (!sources.any(|(source, _)| is_new(source))).then_some(partner)
}

/// Whether all that is known of the new object holds for the old one, and there is something to go by.
fn is_twin(old: &Resource, new: &Resource) -> bool {
    let excused = |a: Value, b: Value| b.is_unknown() || a.is_hidden() || b.is_hidden() || a.is_zero() && b.is_zero();
    new.after
        .any(&|part| matches!(part, Value::Text(text) if !text.is_empty()))
        && equal_where(old.before, new.after, &excused)
}

/// Turns the finding of a plain delete into that of a rename.
pub(super) fn deleted(mut draft: Draft, old: &Resource, new: &Resource) -> Draft {
    (draft.rule, draft.finding.rule) = (&RULE, RULE.id.to_owned());
    draft.finding.fixes.clear();
    draft.finding.title = format!("It is destroyed, and made again as `{}`", new.address);
    advise(draft, old, new).overshoots(true)
}

pub(super) fn created(old: &Resource, new: &Resource) -> Draft {
    let draft = Draft::new(&RULE, Source::Plan, path![])
        .effect(Effect::Create)
        .title(format!("It is created as an empty twin of `{}`", old.address))
        .consequence("Apply makes a new object. Nothing that the old one holds is carried over.");
    advise(draft, old, new)
}

fn advise(draft: Draft, old: &Resource, new: &Resource) -> Draft {
    let (from, to) = (old.address, new.address);
    let mut draft = draft.likely(Cause::Requested).why(format!(
        "`{from}` and `{to}` have the same settings, so this looks like a rename. Terraform knows an object only by \
         its address."
    ));
    let caution = "Only do this if the two are meant to be the same object.";
    if [from, to].into_iter().all(is_plain_address) {
        let block = quote::block("moved", &[("from", from.to_owned()), ("to", to.to_owned())]);
        draft = draft.fix(Fix::hcl("Add this to the root module, then plan again.", block).caution(caution));
    }
    let command = format!("terraform state mv {} {}", quote::shell(from), quote::shell(to));
    draft.fix(Fix::shell("Move it in state, then plan again.", command).caution(caution))
}

/// Whether an address can stand in HCL as it is, and be nothing more than an address.
fn is_plain_address(address: &str) -> bool {
    let name = |c: char| c.is_alphanumeric() || "_-.".contains(c);
    crate::plan::without_keys(address).chars().all(name) && !address.contains(|c: char| c.is_control() || c == '{')
}
