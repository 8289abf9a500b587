//! The rules for any provider. They run after a resource's model, and account for every difference that it left.

use crate::diff::{differences, equal_but_for_zeros};
use crate::plan::Resource;
use crate::report::{Action, Cause, Effect, Loss, Source};
use crate::sheet::{Context, Draft, Parties, Rule, Sheet};

static CHANGE: Rule = Rule {
    id: "general/change",
    title: "A plain change",
    seen: "A value differs between the state and the configuration.",
    why: "The configuration asks for it.",
    apply: "The provider is asked to make the change.",
    fix: "None is needed.",
    versions: "",
    issues: &[],
};

pub(crate) fn rules() -> Vec<&'static Rule> {
    vec![&CHANGE]
}

/// The general rules within one plan.
pub(crate) struct General<'a> {
    cx: Context<'a>,
}

impl<'a> General<'a> {
    pub fn new(cx: Context<'a>) -> Self {
        Self { cx }
    }

    /// Adds a finding for each difference that the sheet does not cover yet.
    pub fn account(&self, resource: &'a Resource<'a>, sheet: &mut Sheet) {
        let whole = |source| Draft::new(&CHANGE, source, path![]).likely(Cause::Requested);
        match resource.action {
            _ if sheet.covers(Source::Plan, &[]) => {}
            Action::Create => sheet.add(whole(Source::Plan).effect(Effect::Create)),
            Action::Delete | Action::Replace => sheet.add(whole(Source::Plan).destroys(Loss::Data)),
            _ => {}
        }
        let planned = (resource.action == Action::Update).then_some((Source::Plan, resource.before, resource.after));
        let refreshed = resource.drift.map(|drift| (Source::Refresh, drift.stored, drift.read));
        for (source, before, after) in planned.into_iter().chain(refreshed) {
            let mut left = differences(before, after);
            left.retain(|difference| !sheet.covers(source, &difference.path));
            for difference in left {
                let draft = Draft::new(&CHANGE, source, difference.path);
                let draft = draft.values(&self.cx, Parties::planned(difference.before, difference.after));
                sheet.add(match source {
                    _ if equal_but_for_zeros(difference.before, difference.after) => {
                        draft.cause(Cause::Provider, sheet.legacy_sdk).effect(Effect::None)
                    }
                    Source::Plan => draft.likely(Cause::Requested),
                    _ => draft.likely(Cause::Drift).effect(Effect::StateOnly),
                });
            }
        }
    }

    /// What the plan changes outside its resources (outputs, invoked actions), each as a resource of its own.
    pub fn others(&self) -> Vec<(Resource<'a>, Sheet)> {
        Vec::new()
    }
}
