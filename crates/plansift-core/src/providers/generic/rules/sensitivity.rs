//! A value that gains or loses its sensitive mark, and stays the same.

use super::{PLAIN, TERRAFORM};
use crate::plan::Resource;
use crate::report::{Cause, Effect, Source, Step};
use crate::sheet::{Draft, Rule, Sheet};

pub(in super::super) static RULE: Rule = Rule {
    id: "general/sensitivity-only",
    title: "Only the sensitive mark changes",
    seen: "An update in which a value is the same on both sides, and is marked sensitive on only one.",
    why: "State records which values are sensitive, so a new mark has to be written there.",
    apply: "It rewrites state. The provider is not called for this.",
    fix: "Apply once.",
    issues: &[(TERRAFORM, 26573), (TERRAFORM, 28593)],
    ..PLAIN
};

pub(in super::super) fn account(resource: &Resource, sheet: &mut Sheet) {
    let same = |path: &&Vec<Step>| !path.is_empty() && resource.before.walk(path) == resource.after.walk(path);
    let paths: Vec<_> = resource
        .remarked
        .iter()
        .filter(same)
        .filter(|path| !sheet.covers(Source::Plan, path))
        .collect();
    // One finding tells of all the marks in an attribute.
    for paths in paths.chunk_by(|a, b| a[0] == b[0]) {
        let path = if let [only] = paths {
            only.to_vec()
        } else {
            paths[0][..1].to_vec()
        };
        let title = format!(
            "`{}` keeps its value, and only its sensitive mark changes",
            Step::join(&path)
        );
        let draft = Draft::new(&RULE, Source::Plan, path)
            .proven(Cause::Computed)
            .effect(Effect::None);
        sheet.add(draft.title(title).why(RULE.why).consequence(RULE.apply));
    }
}
