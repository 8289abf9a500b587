//! Takes each attribute that differs through the rules, skipping what a model has already explained.

use rustc_hash::FxHashSet;

use super::case::{Case, with_diff};
use super::shared::is_blank;
use super::{General, rules};
use crate::diff::{self, Difference};
use crate::plan::Resource;
use crate::report::{Source, Step};
use crate::sheet::{Context, Draft, Sheet};
use crate::value::Value;

/// Past this many differences in one attribute, a list of them helps nobody, and the attribute is one finding.
const MOST_PER_ATTRIBUTE: usize = 100;

/// The differences of one top-level attribute.
pub(super) struct Attribute<'a> {
    pub differences: Vec<Difference<'a>>,
    /// What the refresh changed in it, where the differences are the plan's.
    pub drifted: Vec<Difference<'a>>,
    beside_an_edit: bool,
}

/// Adds a finding for each difference between two values of a resource that the sheet does not cover.
pub(super) fn account<'a>(
    general: &General<'a>,
    resource: &'a Resource<'a>,
    source: Source,
    sides: (Value<'a>, Value<'a>),
    sheet: &mut Sheet,
) {
    for attribute in uncovered(general, resource, source, sides, sheet) {
        let (blank, real): (Vec<_>, Vec<_>) = attribute
            .cases(general, resource, source, sheet)
            .partition(|case| is_blank(case.difference));
        sheet.drafts.extend(real.iter().map(rules::judge));
        sheet.drafts.extend(rules::blank::together(&blank, !real.is_empty()));
    }
}

/// The attributes that differ, each with the differences that no finding on the sheet accounts for.
pub(super) fn uncovered<'a>(
    general: &General<'a>,
    resource: &'a Resource<'a>,
    source: Source,
    (before, after): (Value<'a>, Value<'a>),
    sheet: &Sheet,
) -> Vec<Attribute<'a>> {
    let own = || {
        sheet
            .drafts
            .iter()
            .map(|draft| &draft.finding)
            .filter(|finding| finding.source == source)
    };
    let exact: FxHashSet<&[Step]> = own().map(|finding| &finding.path[..]).collect();
    let schema = general.schema(resource);
    let (mut attributes, mut edited) = (Vec::new(), None);
    for (name, old, new) in diff::fields(before, after).filter(|(_, old, new)| old != new) {
        let under = |old, new| diff::differences_under(path![name], schema.field(name), old, new);
        let whole = |found: &mut Vec<Difference<'a>>, before, after| {
            if found.len() > MOST_PER_ATTRIBUTE {
                *found = vec![Difference {
                    schema: schema.field(name),
                    ..Difference::at(path![name], before, after)
                }];
            }
        };
        // The pairing of blocks is the costly part, and a model that speaks of one block answers for all.
        let first_block = path![name, 0];
        if !old.items().is_empty() && sheet.covers(source, &first_block) {
            continue;
        }
        let mut differences = under(old, new);
        differences.retain(|found| !exact.contains(&found.path[..]) && !sheet.covers(source, &found.path));
        whole(&mut differences, old, new);
        if differences.is_empty() {
            continue;
        }
        let mut drifted = Vec::new();
        if let Some(drift) = resource.drift.filter(|_| source == Source::Plan) {
            drifted = under(drift.stored.get(name), old);
            whole(&mut drifted, drift.stored.get(name), old);
        }
        let beside_an_edit = *edited.get_or_insert_with(|| source == Source::Plan && is_edited(&general.cx, resource));
        attributes.push(Attribute {
            differences,
            drifted,
            beside_an_edit,
        });
    }
    attributes
}

fn is_edited(cx: &Context, resource: &Resource) -> bool {
    let expressions = cx.plan.configuration.entry(resource).get("expressions");
    diff::fields(resource.before, resource.after)
        .filter(|(_, before, after)| before != after)
        .any(|(name, before, after)| {
            let written = matches!(expressions.get(name), Value::Map(_));
            !diff::equal_where(before, after, &|a, b| {
                b.is_unknown() && !written || a.is_zero() && b.is_zero()
            })
        })
}

impl<'a> Attribute<'a> {
    /// Each difference, ready for the rules.
    pub fn cases<'c>(
        &'c self,
        general: &'c General<'a>,
        resource: &'a Resource<'a>,
        source: Source,
        sheet: &Sheet,
    ) -> impl Iterator<Item = Case<'c, 'a>> + use<'c, 'a> {
        let (legacy_sdk, modelled, drifted) = (sheet.legacy_sdk, sheet.modelled, &self.drifted[..]);
        let beside_an_edit = self.beside_an_edit;
        self.differences.iter().map(move |difference| Case {
            general,
            resource,
            source,
            difference,
            drifted,
            beside_an_edit,
            legacy_sdk,
            modelled,
        })
    }
}

/// Gives a model's findings on long strings the diff that the general ones get.
pub(super) fn add_diffs(cx: &Context, resource: &Resource, sheet: &mut Sheet) {
    let with = |draft: Draft| {
        let finding = &draft.finding;
        let (before, after) = match (finding.source, resource.drift) {
            (Source::Plan, _) => (resource.before, resource.after),
            (Source::Refresh, Some(drift)) => (drift.stored, drift.read),
            _ => return draft,
        };
        let secret = finding
            .path
            .iter()
            .filter_map(Step::key)
            .any(|name| cx.secrets.hides(name));
        match (open_text(before, &finding.path), open_text(after, &finding.path)) {
            (Some(before), Some(after)) if finding.diff.is_empty() && !secret => with_diff(draft, cx, before, after),
            _ => draft,
        }
    };
    sheet.drafts = std::mem::take(&mut sheet.drafts).into_iter().map(with).collect();
}

/// The string at `path`, unless a secret holds it, or it is in one of several blocks, which the model has paired.
fn open_text<'a>(value: Value<'a>, path: &[Step]) -> Option<Value<'a>> {
    let end = path.iter().try_fold(value, |value, step| match (value, step) {
        (Value::Map(_), Step::Key(key)) => Some(value.get(key)),
        (Value::List([only]), Step::Index(0)) => Some(*only),
        _ => None,
    });
    end.filter(|end| matches!(end, Value::Text(_)))
}
