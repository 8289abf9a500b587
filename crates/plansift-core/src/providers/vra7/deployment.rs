//! Replays the provider's update: it checks the components, changes the lease, scales, reconfigures, and only then
//! looks at the description.

use rustc_hash::FxHashMap;

use super::component::{Component, Pair};
use super::{BLOCKS, RULE, reconfigure, refresh, scale, settings, unlisted};
use crate::diff::equal_but_for_zeros;
use crate::plan::Resource;
use crate::providers::generic::CHANGE;
use crate::quote;
use crate::report::{Action, Cause, Effect, Fix, Loss, Outcome, Source};
use crate::sheet::{Context, Draft, Missing, Rule, Sheet};
use crate::value::Node;

pub(super) static CHURN: Rule = Rule {
    id: "vra7/block-churn",
    title: "A block is removed and added again, with nothing edited",
    seen: "A `resource_configuration` block goes and comes back with the same component, cluster and configuration.",
    why: "The blocks are a set. Terraform shows any difference in one, even in a computed field, as a new element.",
    apply: "Nothing is sent for that component.",
    ..RULE
};

pub(super) static KEPT: Rule = Rule {
    id: "vra7/deployment-kept",
    title: "A destroy leaves the deployment running",
    seen: "A deployment is deleted or replaced, and state has `deployment_destroy = false`.",
    why: "With that setting the provider sends no Destroy action.",
    apply: "It drops the deployment from state. Its machines run on, unmanaged, until their lease ends.",
    fix: "To destroy the machines, apply `deployment_destroy = true` first.",
    ..RULE
};

/// One deployment, with all that is known of it.
pub(super) struct Deployment<'d, 'a> {
    pub cx: &'d Context<'a>,
    pub resource: &'a Resource<'a>,
    /// What its record lists, by component, if it has a record that fits and is updated.
    pub parts: Option<FxHashMap<&'a str, Vec<Node<'a>>>>,
}

/// What an update does, as the rules find it out.
pub(super) struct Run {
    pub outcome: Outcome,
    /// The actions that are requested, each with its words and its effect.
    pub actions: Vec<(Request, String, Effect)>,
}

/// The day-two actions, in the order in which the provider requests them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Request {
    ChangeLease,
    ScaleIn,
    ScaleOut,
    Reconfigure,
}

impl Run {
    /// Says that one part of the outcome cannot be told, unless it is already certain.
    pub fn doubt(part: &mut Option<bool>) {
        *part = part.filter(|certain| *certain);
    }
}

impl<'a> Deployment<'_, 'a> {
    pub fn explain(&self, sheet: &mut Sheet) {
        let resource = self.resource;
        let name = resource
            .before
            .get("name")
            .text()
            .or(resource.stored().get("name").text());
        sheet.object = name.map(|name| format!("deployment {}", self.cx.show_text(name)));
        match resource.action {
            Action::Update => self.update(sheet),
            Action::Delete | Action::Replace => self.destroy(sheet),
            Action::Create => (sheet.outcome.fails, sheet.outcome.recurs) = (Some(false), None),
            _ => {}
        }
        if matches!(resource.action, Action::Update | Action::NoOp) {
            reconfigure::uneven(self, sheet);
        }
        if let Some(drift) = resource.drift.filter(|drift| !drift.read.is_null()) {
            refresh::explain(self.cx, drift, sheet);
        }
    }

    /// The record's machines of one component.
    pub fn recorded(&self, component: &str) -> &[Node<'a>] {
        self.parts
            .as_ref()
            .and_then(|parts| parts.get(component))
            .map_or(&[], Vec::as_slice)
    }

    /// The components as the last apply stored them; none if the refresh changed nothing.
    fn stored(&self) -> Vec<Component<'a>> {
        self.resource
            .drift
            .map(|drift| Component::all(drift.stored))
            .unwrap_or_default()
    }

    fn update(&self, sheet: &mut Sheet) {
        let no = Some(false);
        let mut run = Run {
            outcome: Outcome {
                destroys: no,
                restarts: no,
                fails: no,
                recurs: no,
            },
            actions: Vec::new(),
        };
        let (before, after) = (self.resource.before.get(BLOCKS), self.resource.after.get(BLOCKS));
        let withheld = [self.resource.before, self.resource.after]
            .into_iter()
            .any(Component::are_withheld);
        let blocks_change = withheld || !equal_but_for_zeros(before, after);
        let mut refused = false;
        if withheld {
            self.withheld(sheet, &mut run);
        } else if blocks_change {
            refused = self.components(sheet, &mut run);
        }
        settings::explain(self, blocks_change, sheet, &mut run);

        if refused {
            sheet.step(
                Effect::Fails,
                "Checks the component names against the blueprint, and stops before it sends anything.",
            );
            sheet.outcome = Outcome {
                destroys: no,
                restarts: no,
                fails: Some(true),
                recurs: Some(true),
            };
            sheet.calls = Some(Vec::new());
            return;
        }
        run.actions.sort_by_key(|(request, ..)| *request);
        sheet.calls = (!withheld).then(|| run.actions.iter().map(|(request, ..)| format!("{request:?}")).collect());
        for (_, words, effect) in run.actions {
            sheet.step(effect, words);
        }
        if run.outcome.fails == Some(true) {
            sheet.step(
                Effect::Fails,
                "Stops with \"Updating only description and/or reasons is not supported\".",
            );
        }
        sheet.outcome = run.outcome;
    }

    /// Explains each component, and says whether the provider will refuse one.
    fn components(&self, sheet: &mut Sheet, run: &mut Run) -> bool {
        let stored: FxHashMap<_, _> = self.stored().into_iter().map(|was| (was.name(), was)).collect();
        let (known, mut refused) = (sheet.drafts.len(), false);
        for pair in Component::pairs(self.resource.before, self.resource.after) {
            match pair {
                Pair::Both(old, new) => {
                    let stored = stored.get(old.name()).copied().unwrap_or(old);
                    scale::explain(self, [stored, old, new], sheet, run);
                    reconfigure::explain(self, [stored, old, new], sheet, run);
                }
                Pair::Old(old) => unlisted::not_configured(self, old, sheet, run),
                Pair::New(new) => {
                    refused |= unlisted::not_deployed(self, new, stored.contains_key(new.name()), sheet, run)
                }
            }
        }
        if sheet.drafts.len() == known {
            let draft = Draft::new(&CHURN, Source::Plan, path![BLOCKS])
                .proven(Cause::Computed)
                .effect(Effect::None);
            sheet.add(draft.why(CHURN.why).consequence("Nothing is sent for any component."));
        } else if run.actions.iter().any(|(request, ..)| *request != Request::ScaleIn) {
            sheet.notes.push(
                "Terraform prints an edited block as removed and added again, with every property of its machines. \
                 That is how it shows a set: only the values listed here change."
                    .to_owned(),
            );
        }
        refused
    }

    /// Plan text prints nothing of a set that holds a secret, and no plan can show one that is not known yet.
    fn withheld(&self, sheet: &mut Sheet, run: &mut Run) {
        run.outcome = Outcome::default();
        let draft = Draft::new(&CHANGE, Source::Plan, path![BLOCKS])
            .likely(Cause::Requested)
            .title("A component changes, and the plan does not show how")
            .why("The blocks hold a sensitive value, or one that is not known until apply.")
            .consequence("Apply reconfigures or scales the component. If `cluster` shrinks, machines are destroyed.");
        sheet.add(if self.cx.plan.from_text {
            draft.settled_by(Missing::plan_json().what)
        } else {
            draft
        });
    }

    fn destroy(&self, sheet: &mut Sheet) {
        let before = self.resource.before;
        sheet.outcome.fails = Some(false);
        if before.get("deployment_destroy").text() == Some("false") {
            sheet.outcome.destroys = Some(false);
            let replaced = self.resource.action == Action::Replace;
            let draft = Draft::new(&KEPT, Source::Plan, path![])
                .proven(Cause::Requested)
                .why(KEPT.why);
            let draft = draft
                .title("It leaves state, and its machines stay")
                .fix(Fix::advice(KEPT.fix));
            let also = if replaced {
                " A second deployment is then requested."
            } else {
                ""
            };
            let draft = draft.effect(if replaced { Effect::Create } else { Effect::StateOnly });
            return sheet.add(draft.consequence(format!("{}{also}", KEPT.apply)));
        }
        let machines: usize = Component::all(before)
            .iter()
            .map(|component| component.instances().len())
            .sum();
        let which = if machines == 0 {
            "its machines".to_owned()
        } else {
            format!("its {}", quote::count(machines, "machine"))
        };
        sheet.cost = Some((Loss::Data, format!("vRA destroys {which}, with every disk.")));
        sheet.step(
            Effect::Destructive,
            format!("Runs the Destroy action, which deletes {which}."),
        );
        sheet
            .backups
            .push(scale::backup(&format!("the machines of `{}`", self.resource.address)));
        if self.resource.action == Action::Replace {
            sheet.step(Effect::Create, "Requests a new deployment from the catalogue.");
        } else {
            sheet.calls = Some(vec!["Destroy".to_owned()]);
        }
    }
}
