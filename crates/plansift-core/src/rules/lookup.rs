//! A data source that is read only during apply, and the values that wait for it.

use super::TERRAFORM;
use crate::engine::{Change, Context, Diagnosis, Rule, Written};
use crate::plan::{Resource, without_keys};
use crate::quote;
use crate::report::{Action, Cause, Fix};

pub(super) static POSTPONED: Rule = Rule {
    id: "general/postponed-read",
    title: "A data source is read only during apply",
    seen: "The plan has a `read` action.",
    why: "Its arguments are not known yet, or it depends on something that has changes pending.",
    apply: "It reads the data source. That changes nothing by itself.",
    check: postponed,
    ..Rule::PLAIN
};

pub(crate) static RULE: Rule = Rule {
    id: "general/postponed-lookup",
    title: "A value waits for a postponed lookup",
    seen: "A value turns unknown, or falls to its default, and it comes from a data source that is read during apply.",
    why: "Terraform postpones a data source while anything that it depends on has changes pending, even through a \
          module's `depends_on`. It then has to assume that the result changes.",
    apply: "It updates the resource. If the attribute forces a replacement, it destroys the object even when the lookup \
            gives the same value as before.",
    fix: "Apply the pending change by itself first, or remove the `depends_on`.",
    issues: &[(TERRAFORM, 26383), (TERRAFORM, 27858), (TERRAFORM, 30361)],
    check,
    ..Rule::PLAIN
};

/// How many types of data source are tried as the source of a value whose expression is not known.
const MOST_TRIED: usize = 64;

fn postponed(_: &Change, cx: &Context) -> Option<Diagnosis> {
    let read = cx.resource;
    if read.action != Action::Read {
        return None;
    }
    let why = match (read.reason, &waits_for(read, cx)[..]) {
        (Some("read_because_check_nested"), _) => "It belongs to a `check` block, which runs last.".to_owned(),
        (_, [first, ..]) => format!("It depends on `{}`, which {}.", first.address, fate(first)),
        (Some("read_because_config_unknown"), _) => "Some of its arguments are not known yet.".to_owned(),
        (Some(_), _) => "It depends on a resource or a module that has changes pending.".to_owned(),
        (None, _) => POSTPONED.why.to_owned(),
    };
    Some(Diagnosis::proven(Cause::Computed, why).title("It is read only during apply"))
}

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || cx.postponed_reads().next().is_none() {
        return None;
    }
    let read = source(change, cx)?;
    let causes = waits_for(read, cx);
    let because = causes
        .first()
        .map(|first| format!(", because `{}` {}", first.address, fate(first)));
    let why = format!(
        "It comes from `{}`, which is read only during apply{}. The value may well come back the same.",
        read.address,
        because.unwrap_or_default()
    );
    // Whether the lookup gives what it gave before is known only after apply, so this is never proven.
    let mut diagnosis = Diagnosis::likely(Cause::Computed, why)
        .predicate("waits for a lookup")
        .if_harmless("The provider is given whatever the lookup finds.")
        .settled_by("a new plan, made after the change that postpones the lookup has been applied");
    if !causes.is_empty() && causes.iter().all(|cause| cause.address != cx.resource.address) {
        let target = |cause: &&Resource| format!("-target={}", quote::shell(&without_keys(cause.address)));
        let targets: Vec<_> = causes.iter().map(target).collect();
        let summary = "Apply what the lookup waits for by itself, then plan again.";
        let fix = Fix::shell(summary, format!("terraform apply {}", targets.join(" ")));
        diagnosis = diagnosis.fix(fix.caution("Read the plan that this prints before you confirm it."));
    }
    if read.reason != Some("read_because_config_unknown") {
        let summary = format!(
            "Remove the `depends_on` that holds `{}` back, on its block or its module.",
            read.address
        );
        let caution = "The lookup then runs while planning, so its object must exist.";
        diagnosis = diagnosis.fix(Fix::advice(summary).caution(caution));
    }
    Some(diagnosis)
}

/// The postponed read that the value comes from.
fn source<'a>(change: &Change, cx: &Context<'a>) -> Option<&'a Resource<'a>> {
    let after = change.after;
    // The legacy SDK leaves the `id` of a postponed read null, so what refers to it is planned as unset.
    let is_unset = after.is_zero() || after.int() == Some(-1);
    match cx.written(change) {
        Written::As(expression) => {
            let waits = |(read, attribute): &(&Resource, String)| {
                let is_null = read.after.get(attribute).is_null() && (is_unset || attribute == "id");
                read.action == Action::Read && (after.holds_unknown() || is_null)
            };
            let trail = cx.follow(cx.resource, expression.get("references"));
            trail.sources.into_iter().find(waits).map(|(read, _)| read)
        }
        Written::Untold if after.is_unknown() || is_unset && !change.before.is_zero() => {
            let noun = change.leaf().trim_end_matches("_id").trim_end_matches("_uuid");
            let is_named = |read: &&Resource| {
                read.type_name
                    .strip_suffix(noun)
                    .is_some_and(|rest| rest.ends_with('_'))
            };
            cx.postponed_reads().take(MOST_TRIED).find(is_named)
        }
        _ => None,
    }
}

/// The pending changes that hold a read back.
fn waits_for<'a>(read: &Resource, cx: &Context<'a>) -> Vec<&'a Resource<'a>> {
    let entry = cx.plan.configuration.entry(read);
    let arguments = entry
        .get("expressions")
        .entries()
        .iter()
        .map(|(_, expression)| expression.get("references"));
    let lists = std::iter::once(entry.get("depends_on")).chain(arguments);
    let sources = lists.flat_map(|list| cx.follow(read, list).sources);
    let mut found: Vec<_> = sources.map(|(resource, _)| resource).collect();
    found.extend(cx.module_dependencies(read));
    found.retain(|resource| !resource.is_data);
    found.sort_by_key(|resource| resource.address);
    found.dedup_by_key(|resource| resource.address);
    found
}

/// What apply does to a resource, as the end of "`a.b`, which ...".
pub(super) fn fate(resource: &Resource) -> &'static str {
    match resource.action {
        Action::Create => "is created",
        Action::Replace => "is replaced",
        Action::Read => "is read only during apply",
        _ => "is updated",
    }
}
