//! A rule's reference entry.

use crate::report;

/// A known situation. The entry feeds `plansift rules`, the page's help and the rule reference.
#[derive(Debug)]
pub(crate) struct Rule {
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
}

impl Rule {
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
