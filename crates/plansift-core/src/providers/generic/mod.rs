//! The rules for any provider. They run after a resource's model, and account for every difference that it left.

mod attributes;
mod case;
mod kinds;
mod long_text;
mod outcome;
mod references;
mod rules;
mod shared;

use std::sync::OnceLock;

pub(crate) use self::rules::all as rules;
pub(crate) use self::rules::edit::{CHANGE, SERVER_VALUE};
pub(crate) use self::rules::rename::RULE as RENAMED;
pub(crate) use self::rules::replacement::replaces;
pub(crate) use self::shared::{edits, is_replaced_untold, planned_edit, refreshed_edit};

use self::references::Pending;
use self::rules::rename::Renames;
use self::rules::{bookkeeping, builtin, existence, lookup, outputs, replacement};
use crate::diff::Schema;
use crate::plan::Resource;
use crate::report::{Action, Source};
use crate::sheet::{Context, Sheet};

/// The general rules within one plan. What spans resources is worked out once, and only if a rule asks.
pub(crate) struct General<'a> {
    cx: Context<'a>,
    pending: OnceLock<Pending<'a>>,
    renames: OnceLock<Renames<'a>>,
    output_addresses: OnceLock<Vec<String>>,
}

impl<'a> General<'a> {
    pub fn new(cx: Context<'a>) -> Self {
        Self {
            cx,
            pending: OnceLock::new(),
            renames: OnceLock::new(),
            output_addresses: OnceLock::new(),
        }
    }

    /// Adds a finding for each difference that the sheet does not cover yet.
    pub fn account(&self, resource: &'a Resource<'a>, sheet: &mut Sheet) {
        let at_rest = resource.action == Action::NoOp && resource.previous_address.is_none() && !resource.importing;
        if at_rest && resource.drift.is_none() && resource.deferred.is_none() && sheet.drafts.is_empty() {
            return;
        }
        attributes::add_diffs(&self.cx, resource, sheet);
        builtin::adopt(resource, sheet);

        if let Some(reason) = resource.deferred {
            sheet.add(bookkeeping::deferred(resource, reason));
        } else {
            self.planned(resource, sheet);
        }
        match resource.drift {
            Some(drift) if drift.read.is_null() => existence::gone(resource, sheet),
            Some(drift) => attributes::account(self, resource, Source::Refresh, (drift.stored, drift.read), sheet),
            None => {}
        }
        outcome::complete(resource, sheet);
    }

    /// What the plan changes outside its resources (outputs, invoked actions), each as a resource of its own.
    pub fn others(&self) -> Vec<(Resource<'_>, Sheet)> {
        let plan = self.cx.plan;
        let addresses = self
            .output_addresses
            .get_or_init(|| plan.outputs.iter().map(|o| format!("output.{}", o.name)).collect());
        let changed = plan
            .outputs
            .iter()
            .zip(addresses)
            .filter(|(output, _)| output.action != Action::NoOp);
        let changed = changed.map(|(output, address)| outputs::output(&self.cx, output, address));
        changed.chain(outputs::invocations(&plan.invocations)).collect()
    }

    fn planned(&self, resource: &'a Resource<'a>, sheet: &mut Sheet) {
        let spoken_for = sheet.covers(Source::Plan, &[]);
        match resource.action {
            Action::Create => existence::create(self, resource, sheet),
            Action::Delete => existence::delete(self, resource, sheet),
            Action::Update => {
                attributes::account(self, resource, Source::Plan, (resource.before, resource.after), sheet);
                rules::sensitivity::account(resource, sheet);
                rules::invisible::account(resource, sheet);
            }
            Action::Replace => replacement::account(self, resource, sheet),
            Action::Read if !spoken_for => sheet.add(lookup::postponed(self, resource)),
            Action::Forget if !spoken_for => sheet.add(bookkeeping::forget(resource)),
            Action::Other if !spoken_for => sheet.add(rules::invisible::unknown_action()),
            _ => {}
        }
        bookkeeping::moves_and_imports(resource, sheet);
    }

    fn pending(&self) -> &Pending<'a> {
        self.pending.get_or_init(|| Pending::new(self.cx.plan))
    }

    fn renames(&self) -> &Renames<'a> {
        self.renames.get_or_init(|| Renames::new(self.cx.plan))
    }

    fn schema(&self, resource: &Resource) -> Schema<'a> {
        Schema::of(self.cx.evidence.schema(resource.type_name))
    }
}
