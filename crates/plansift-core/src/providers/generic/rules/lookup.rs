//! A data source that is read only during apply, and the values that wait for it.

use super::{PLAIN, TERRAFORM};
use crate::plan::{Resource, without_keys};
use crate::providers::generic::General;
use crate::providers::generic::case::{Case, Written};
use crate::providers::generic::references::fate;
use crate::quote;
use crate::report::{Action, Cause, Effect, Fix, Source};
use crate::sheet::{Draft, Rule};

pub(super) static POSTPONED: Rule = Rule {
    id: "general/postponed-read",
    title: "A data source is read only during apply",
    seen: "The plan has a `read` action.",
    why: "Its arguments are not known yet, or it depends on something that has changes pending.",
    apply: "It reads the data source. That changes nothing by itself.",
    ..PLAIN
};

pub(super) static RULE: Rule = Rule {
    id: "general/postponed-lookup",
    title: "A value waits for a postponed lookup",
    seen: "A value turns unknown, or falls to its default, and it comes from a data source that is read during apply.",
    why: "Terraform postpones a data source while anything that it depends on has changes pending, even through a \
          module's `depends_on`. It then has to assume that the result changes.",
    apply: "It updates the resource. If the attribute forces a replacement, it destroys the object even when the lookup \
            gives the same value as before.",
    fix: "Apply the pending change by itself first, or remove the `depends_on`.",
    issues: &[(TERRAFORM, 26383), (TERRAFORM, 27858), (TERRAFORM, 30361)],
    ..PLAIN
};

/// The finding for the read itself.
pub(in super::super) fn postponed<'a>(general: &General<'a>, read: &'a Resource<'a>) -> Draft {
    let why = match (read.reason, &waits_for(general, read)[..]) {
        (Some("read_because_check_nested"), _) => "It belongs to a `check` block, which runs last.".to_owned(),
        (_, [first, ..]) => format!("It depends on `{}`, which {}.", first.address, fate(first)),
        (Some("read_because_config_unknown"), _) => "Some of its arguments are not known yet.".to_owned(),
        (Some(_), _) => "It depends on a resource or a module that has changes pending.".to_owned(),
        (None, _) => POSTPONED.why.to_owned(),
    };
    let draft = Draft::new(&POSTPONED, Source::Plan, path![])
        .proven(Cause::Computed)
        .effect(Effect::None);
    draft
        .title("It is read only during apply")
        .why(why)
        .consequence(POSTPONED.apply)
}

pub(super) fn check(case: &Case) -> Option<Draft> {
    if case.source != Source::Plan || case.general.pending().reads.is_empty() {
        return None;
    }
    let read = source(case)?;
    let causes = waits_for(case.general, read);
    let because = causes
        .first()
        .map(|first| format!(", because `{}` {}", first.address, fate(first)));
    // Whether the lookup gives what it gave before is known only after apply, so this is never proven.
    let mut draft = case
        .draft(&RULE)
        .likely(Cause::Computed)
        .title(format!("{} waits for a lookup", case.subject()))
        .why(format!(
            "It comes from `{}`, which is read only during apply{}. The value may well come back the same.",
            read.address,
            because.unwrap_or_default()
        ))
        .consequence("The provider is given whatever the lookup finds.")
        .settled_by("a new plan, made after the change that postpones the lookup has been applied");
    if !causes.is_empty() && causes.iter().all(|cause| cause.address != case.resource.address) {
        let targets: Vec<_> = causes
            .iter()
            .map(|c| format!("-target={}", quote::shell(&without_keys(c.address))))
            .collect();
        let summary = "Apply what the lookup waits for by itself, then plan again.";
        let fix = Fix::shell(summary, format!("terraform apply {}", targets.join(" ")));
        draft = draft.fix(fix.caution("Read the plan that this prints before you confirm it."));
    }
    if read.reason != Some("read_because_config_unknown") {
        let summary = format!(
            "Remove the `depends_on` that holds `{}` back, on its block or its module.",
            read.address
        );
        draft =
            draft.fix(Fix::advice(summary).caution("The lookup then runs while planning, so its object must exist."));
    }
    Some(draft)
}

/// The postponed read that the value comes from.
fn source<'a>(case: &Case<'_, 'a>) -> Option<&'a Resource<'a>> {
    let (pending, after) = (case.general.pending(), case.difference.after);
    // The legacy SDK leaves the `id` of a postponed read null, so what refers to it is planned as unset.
    let unset = after.is_zero() || after.int() == Some(-1);
    match case.written() {
        Written::As(expression) => {
            let trail = pending.follow(case.resource, expression.get("references"));
            let waits = |read: &Resource, attribute: &str| {
                after.holds_unknown() || read.after.get(attribute).is_null() && (unset || attribute == "id")
            };
            let found = trail
                .sources
                .iter()
                .find(|(r, attribute)| r.action == Action::Read && waits(r, attribute));
            found.map(|(read, _)| *read)
        }
        Written::Untold if after.is_unknown() || unset && !case.difference.before.is_zero() => {
            let noun = case.leaf().trim_end_matches("_id").trim_end_matches("_uuid");
            let named = |read: &&Resource| {
                read.type_name
                    .strip_suffix(noun)
                    .is_some_and(|rest| rest.ends_with('_'))
            };
            pending.reads.iter().copied().take(64).find(named)
        }
        _ => None,
    }
}

/// The pending changes that hold a read back.
fn waits_for<'a>(general: &General<'a>, read: &'a Resource<'a>) -> Vec<&'a Resource<'a>> {
    let (pending, entry) = (general.pending(), general.cx.plan.configuration.entry(read));
    let arguments = entry
        .get("expressions")
        .entries()
        .iter()
        .map(|(_, expression)| expression.get("references"));
    let lists = std::iter::once(entry.get("depends_on")).chain(arguments);
    let mut found: Vec<_> = lists
        .flat_map(|list| pending.follow(read, list).sources)
        .map(|(r, _)| r)
        .collect();
    found.extend(pending.module_dependencies(read));
    found.retain(|resource| !resource.is_data);
    found.sort_by_key(|resource| resource.address);
    found.dedup_by_key(|resource| resource.address);
    found
}
