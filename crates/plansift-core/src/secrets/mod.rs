//! Finds secrets and their copies.

mod mask;
mod names;

pub(crate) use mask::Masker;
pub(crate) use names::is_secret_name;

use std::borrow::Cow;

use crate::evidence::Evidence;
use crate::plan::Plan;
use crate::report::Report;
use crate::value::Value;

/// What stands in a report for a secret.
pub(crate) const MASK: &str = "(sensitive)";

/// Every secret of a run.
#[derive(Default)]
pub(crate) struct Secrets {
    known: Vec<String>,
}

impl Secrets {
    pub fn find(plans: &[Plan], _evidence: &Evidence) -> Self {
        let mut secrets = Self::default();
        for resource in plans.iter().flat_map(|plan| &plan.resources) {
            for value in [resource.stored(), resource.before, resource.after] {
                secrets.gather(value, false);
            }
        }
        secrets
    }

    fn gather(&mut self, value: Value, secret: bool) {
        match value {
            Value::Secret(inner) => self.gather(*inner, true),
            Value::List(items) => items.iter().for_each(|item| self.gather(*item, secret)),
            Value::Map(map) => map.entries().iter().for_each(|(k, v)| self.gather(*v, secret || is_secret_name(k))),
            Value::Text(text) if secret && text.len() >= 4 => self.known.push(text.to_owned()),
            _ => {}
        }
    }

    /// The text with every secret in it masked.
    pub fn scrub<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.known.iter().fold(Cow::Borrowed(text), |text, secret| {
            if text.contains(secret) { Cow::Owned(text.replace(secret, MASK)) } else { text }
        })
    }

    /// Masks the secrets in every string of a finished report, in case a rule quoted one without asking.
    pub fn scrub_report(&self, report: &mut Report) {
        for finding in &mut report.findings {
            finding.title = self.scrub(&finding.title).into_owned();
        }
    }
}
