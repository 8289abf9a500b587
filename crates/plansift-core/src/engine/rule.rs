//! A rule: its reference entry and its check.

use super::{Change, Context, Diagnosis};
use crate::report;

/// Says why a change is in the plan, or returns `None` if the rule's situation does not hold.
pub(crate) type Check = fn(&Change, &Context) -> Option<Diagnosis>;

/// A rule as the reference sees it, whatever its check reads.
pub(crate) type Entry = Rule<dyn Sync>;

/// A known situation. The entry feeds `plansift rules`, the page's help and the rule reference.
///
/// A simulator's rules read the simulator's own changes, so their `check` has another type.
pub(crate) struct Rule<C: ?Sized = Check> {
    /// `provider/kebab-case`. Users name it in `plansift.toml`, so it never changes.
    pub id: &'static str,
    /// The situation, in a few words.
    pub title: &'static str,
    /// What the plan and the records show.
    pub seen: &'static str,
    /// Why that happens.
    pub why: &'static str,
    /// What apply does.
    pub apply: &'static str,
    /// How to settle it, in general.
    pub fix: &'static str,
    /// The versions affected, and the one that fixes it; empty when that does not apply.
    pub versions: &'static str,
    /// Upstream issues, each as its GitHub repository and number.
    pub issues: &'static [(&'static str, u32)],
    pub check: C,
}

impl Rule {
    /// The rest of a rule that needs no fix and names no versions or issues. Its check takes every change that
    /// reaches it, with the cause that the compared values give.
    pub const PLAIN: Self = Self {
        id: "",
        title: "",
        seen: "",
        why: "",
        apply: "",
        fix: "None is needed.",
        versions: "",
        issues: &[],
        check: |change, cx| Some(Diagnosis::plain(change, cx)),
    };
}

impl<C> Rule<C> {
    /// The same entry with another check, for a situation that shows in more than one way.
    pub const fn checked_by(&self, check: Check) -> Rule {
        let Self {
            id,
            title,
            seen,
            why,
            apply,
            fix,
            versions,
            issues,
            ..
        } = *self;
        Rule {
            id,
            title,
            seen,
            why,
            apply,
            fix,
            versions,
            issues,
            check,
        }
    }
}

impl Entry {
    pub fn publish(&self) -> report::Rule {
        report::Rule {
            id: self.id.to_owned(),
            title: self.title.to_owned(),
            seen: self.seen.to_owned(),
            why: self.why.to_owned(),
            apply: self.apply.to_owned(),
            fix: self.fix.to_owned(),
            versions: (!self.versions.is_empty()).then(|| self.versions.to_owned()),
            issues: self
                .issues
                .iter()
                .map(|(repo, number)| format!("https://github.com/{repo}/issues/{number}"))
                .collect(),
        }
    }
}
