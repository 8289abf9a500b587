//! A replacement: what forces it, and which edits only come along.

use super::{PLAIN, blank, existence, judge};
use crate::plan::Resource;
use crate::providers::generic::attributes;
use crate::providers::generic::case::{Case, Written};
use crate::providers::generic::shared::{is_blank, is_replaced_untold};
use crate::providers::generic::{General, kinds};
use crate::quote;
use crate::report::{Cause, Effect, Fix, Source, Step};
use crate::sheet::{Draft, Rule, Sheet};
use crate::value::Path;

pub(super) static RULE: Rule = Rule {
    id: "general/replace",
    title: "An object is replaced",
    seen: "The plan deletes a resource and creates it again.",
    why: "The provider cannot change some attribute in place, the object is tainted, or `-replace` or \
          `replace_triggered_by` asks for it.",
    apply: "It destroys the object, with any data that it holds, and makes a new one with a new id.",
    fix: "To keep the object, undo the change that forces this.",
    ..PLAIN
};

pub(in super::super) fn account<'a>(general: &General<'a>, resource: &'a Resource<'a>, sheet: &mut Sheet) {
    let destroys = |draft: &Draft| draft.finding.source == Source::Plan && draft.finding.effect >= Effect::Fails;
    let explained = sheet.drafts.iter().any(destroys);
    let attributes = attributes::uncovered(
        general,
        resource,
        Source::Plan,
        (resource.before, resource.after),
        sheet,
    );
    let cases: Vec<Case> = attributes
        .iter()
        .flat_map(|a| a.cases(general, resource, Source::Plan, sheet))
        .collect();
    let mut forcing = vec![false; cases.len()];
    let mut drafts = Vec::new();

    for path in distinct(&resource.replace_paths) {
        // The cases come in the order of their attributes, so those of one attribute are found without a scan.
        let attribute = names(path).next().unwrap_or_default();
        let first = cases.partition_point(|case| case.attribute() < attribute);
        let within = (first..cases.len()).take_while(|at| cases[*at].attribute() == attribute);
        let under: Vec<usize> = within
            .filter(|at| overlaps(path, &cases[*at].difference.path))
            .collect();
        let edits: Vec<usize> = under.iter().copied().filter(|at| is_edit(&cases[*at])).collect();
        let covered = sheet.covers(Source::Plan, path);
        if under.is_empty() && !covered {
            let title = format!("`{}` forces a replacement", general.cx.show_text(&Step::join(path)));
            let draft = Draft::new(&RULE, Source::Plan, path.clone())
                .likely(Cause::Requested)
                .title(title);
            drafts.push(replaces(
                draft.why("The plan names this attribute, but does not show how it changes."),
                resource,
                sheet,
            ));
        }
        for at in if edits.is_empty() && !covered {
            culprits(&cases, under)
        } else {
            edits
        } {
            forcing[at] = true;
        }
    }
    // Before 0.15.3 a plan does not say what forces a replacement, so any edit may.
    let unnamed = is_replaced_untold(resource) && !explained;

    for (case, forces) in cases.iter().zip(forcing) {
        if forces {
            drafts.push(forces_it(case, sheet, "forces a replacement"));
        } else if is_edit(case) && !is_default(case) {
            drafts.extend(if unnamed {
                Some(forces_it(case, sheet, "may force the replacement"))
            } else {
                comes_along(case)
            });
        }
    }
    if !sheet.covers(Source::Plan, &[]) && (why_whole(resource).is_some() || !explained && !drafts.iter().any(destroys))
    {
        drafts.push(whole(resource, sheet));
    }
    sheet.drafts.extend(drafts);
}

/// The paths that differ in more than their indices.
fn distinct(paths: &[Path]) -> impl Iterator<Item = &Path> {
    let mut seen = rustc_hash::FxHashSet::default();
    paths
        .iter()
        .filter(move |path| !path.is_empty() && seen.insert(names(path).collect::<Vec<_>>()))
}

fn names(path: &[Step]) -> impl Iterator<Item = &str> {
    path.iter().filter_map(Step::key)
}

/// Indices are left out, since a step into a set has none that could be trusted.
fn overlaps(a: &[Step], b: &[Step]) -> bool {
    names(a).zip(names(b)).all(|(a, b)| a == b)
}

/// A replacement turns every computed value unknown and every stored zero null. An edit is what is left.
fn is_edit(case: &Case) -> bool {
    !is_blank(case.difference) && !case.difference.after.is_unknown()
}

/// Of the unknown and blank values under a path that forces a replacement, those that may be the reason.
fn culprits(cases: &[Case], mut under: Vec<usize>) -> Vec<usize> {
    let written = |at: &usize| !is_blank(cases[*at].difference) && matches!(cases[*at].written(), Written::As(_));
    if under.iter().any(written) {
        under.retain(written);
    } else {
        under.sort_by_key(|at| is_blank(cases[*at].difference));
        under.truncate(1);
    }
    under
}

/// A default that state lacked, as after an import.
fn is_default(case: &Case) -> bool {
    case.difference.before.is_null() && matches!(case.written(), Written::Unset)
}

fn forces_it(case: &Case, sheet: &Sheet, words: &str) -> Draft {
    let mut draft = if is_blank(case.difference) {
        blank::alone(case)
    } else {
        judge(case)
    };
    let cause = draft.finding.cause;
    if case.resource.importing && case.difference.before.is_zero() && cause == Cause::Requested {
        draft = draft
            .likely(Cause::Provider)
            .why("The import did not read this value, so it looks like a change.");
    }
    if draft.finding.cause.is_artefact() && draft.finding.fixes.is_empty() && !case.difference.after.is_unknown() {
        draft = case.ignore(draft);
    }
    draft.finding.title = format!("{}, which {words}", draft.finding.title);
    replaces(draft.echo(false), case.resource, sheet)
}

fn comes_along(case: &Case) -> Option<Draft> {
    let draft = Some(judge(case)).filter(|draft| !draft.finding.cause.is_artefact())?;
    Some(
        draft
            .effect(Effect::Create)
            .consequence("The new object is made this way. This alone would not replace it."),
    )
}

/// Gives a finding the effect and the consequence of the replacement that it forces.
pub(crate) fn replaces(draft: Draft, resource: &Resource, sheet: &Sheet) -> Draft {
    if resource.forgets_old {
        return draft
            .effect(Effect::Create)
            .consequence("Apply makes a new object. The old one lives on, unmanaged.");
    }
    let order = if resource.creates_first {
        "Apply makes a new object, then destroys this one."
    } else {
        "Apply destroys the object, then makes a new one."
    };
    let (loss, cost) = kinds::cost(resource, sheet);
    draft.destroys(loss).consequence(format!("{order} {cost}"))
}

/// The reason for a replacement that no attribute forces.
fn why_whole(resource: &Resource) -> Option<&'static str> {
    Some(match resource.reason? {
        "replace_because_tainted" => "It is tainted: its creation failed part of the way, or somebody marked it.",
        "replace_by_request" => "The plan was made with `-replace` for this address.",
        "replace_by_triggers" => "Something in its `replace_triggered_by` changes. The plan does not say what.",
        _ => return None,
    })
}

fn whole(resource: &Resource, sheet: &Sheet) -> Draft {
    let tainted = resource.reason == Some("replace_because_tainted");
    let draft = Draft::new(&RULE, Source::Plan, path![])
        .cause(Cause::Requested, why_whole(resource).is_some() && !tainted)
        .title(format!(
            "{} is {}replaced",
            existence::name(sheet),
            if tainted { "tainted, and is " } else { "" }
        ))
        .why(why_whole(resource).unwrap_or("The plan does not say what forces this. The object may be tainted."));
    let draft = replaces(draft, resource, sheet);
    if !tainted {
        return draft;
    }
    let command = format!("terraform untaint {}", quote::shell(resource.address));
    draft.fix(
        Fix::shell("If the object works, clear the mark, then plan again.", command)
            .caution("Whatever its creation left undone, such as a provisioner, stays undone."),
    )
}
