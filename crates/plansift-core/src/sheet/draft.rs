//! A finding while a rule is writing it.

use super::{Context, Missing, Parties, Rule};
use crate::quote;
use crate::report::{Cause, Confidence, Effect, Finding, Fix, Language, Loss, Source, Step};
use crate::value::Path;

/// A finding while a rule is writing it. It starts as unexplained, likely and of unknown effect, so that whatever a
/// rule leaves unsaid errs on the safe side.
pub(crate) struct Draft {
    pub finding: Finding,
    pub rule: &'static Rule,
    /// The harm goes beyond what was asked for, even though the change itself was requested.
    pub overshoots: bool,
    /// The value is secret, so no line of a record may be quoted for it.
    pub secret: bool,
    /// What apply does, as a clause for the headline.
    pub harm: Option<String>,
    /// The input that would settle it, with what that would show.
    pub need: Option<(Missing, &'static str)>,
}

impl Draft {
    pub fn new(rule: &'static Rule, source: Source, path: Path) -> Self {
        let finding = Finding {
            address: String::new(),
            plan: None,
            deposed: None,
            source,
            path,
            cause: Cause::Unexplained,
            confidence: Confidence::Likely,
            effect: Effect::Unknown,
            loses: None,
            harmless: false,
            surprise: false,
            echo: false,
            rule: rule.id.to_owned(),
            title: String::new(),
            why: String::new(),
            consequence: String::new(),
            values: None,
            diff: Vec::new(),
            evidence: Vec::new(),
            fixes: Vec::new(),
            avoid: Vec::new(),
            settled_by: None,
            accepted: None,
        };
        Self {
            finding,
            rule,
            overshoots: false,
            secret: false,
            harm: None,
            need: None,
        }
    }

    /// The cause, and whether the inputs prove it.
    pub fn cause(mut self, cause: Cause, proven: bool) -> Self {
        self.finding.cause = cause;
        self.finding.confidence = if proven && cause != Cause::Unexplained {
            Confidence::Proven
        } else {
            Confidence::Likely
        };
        self
    }

    pub fn proven(self, cause: Cause) -> Self {
        self.cause(cause, true)
    }

    pub fn likely(self, cause: Cause) -> Self {
        self.cause(cause, false)
    }

    pub fn effect(mut self, effect: Effect) -> Self {
        self.finding.effect = effect;
        self.finding.loses = None;
        self
    }

    /// A destructive effect, and what it costs.
    pub fn destroys(mut self, loss: Loss) -> Self {
        self.finding.effect = Effect::Destructive;
        self.finding.loses = Some(loss);
        self
    }

    /// Marks a requested change as a surprise all the same, as when a device is detached though its block stays.
    pub fn overshoots(mut self, overshoots: bool) -> Self {
        self.overshoots = overshoots;
        self
    }

    /// Says that another finding on the resource tells of the same change, as with `tags_all` beside `tags`.
    pub fn echo(mut self, echo: bool) -> Self {
        self.finding.echo = echo;
        self
    }

    /// What changes, in the user's terms. Without one, the title is the path.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.finding.title = title.into();
        self
    }

    pub fn why(mut self, why: impl Into<String>) -> Self {
        self.finding.why = why.into();
        self
    }

    pub fn consequence(mut self, consequence: impl Into<String>) -> Self {
        self.finding.consequence = consequence.into();
        self
    }

    /// The harm as the words between "Applying this" and the resource's name: "detaches disk vdb of", or "restarts".
    pub fn harm(mut self, clause: impl Into<String>) -> Self {
        self.harm = Some(clause.into());
        self
    }

    /// Shows the values side by side, masked.
    pub fn values(mut self, cx: &Context, parties: Parties) -> Self {
        self.secret |= parties.holds_secret() || cx.is_secret_path(&self.finding.path);
        self.finding.values = Some(cx.side_by_side(parties, self.secret));
        self
    }

    /// Adds lines of a record, made by [`Context::quote`].
    pub fn evidence(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.finding.evidence.extend(lines);
        self
    }

    pub fn fix(mut self, fix: Fix) -> Self {
        self.finding.fixes.push(fix);
        self
    }

    /// Warns against a tempting fix.
    pub fn avoid(mut self, warning: impl Into<String>) -> Self {
        self.finding.avoid.push(warning.into());
        self
    }

    /// Names the input that would settle the finding. It is dropped if the finding is proven.
    pub fn settled_by(mut self, input: impl Into<String>) -> Self {
        self.finding.settled_by = Some(input.into());
        self
    }

    /// Names the input that would settle the finding, and asks the user for it. `why` completes "It would show ...".
    pub fn wants(mut self, missing: Missing, why: &'static str) -> Self {
        self.finding.settled_by = Some(missing.what.clone());
        self.need = Some((missing, why));
        self
    }

    /// Adds the fixes that a trial let through.
    pub fn fixes(mut self, fixes: impl IntoIterator<Item = Fix>) -> Self {
        self.finding.fixes.extend(fixes);
        self
    }

    /// The top-level attribute that the finding is about; `""` for the whole resource.
    pub fn attribute(&self) -> &str {
        self.finding.path.first().and_then(Step::key).unwrap_or_default()
    }
}

impl Fix {
    /// Advice with nothing to copy.
    pub(crate) fn advice(summary: impl Into<String>) -> Self {
        Self {
            summary: summary.into(),
            code: None,
            language: None,
            caution: None,
        }
    }

    /// Configuration to paste. Strings in it go through [`quote::hcl`].
    pub(crate) fn hcl(summary: impl Into<String>, code: impl Into<String>) -> Self {
        Self {
            code: Some(code.into()),
            language: Some(Language::Hcl),
            ..Self::advice(summary)
        }
    }

    /// Commands to run. Values in them go through [`quote::shell`].
    pub(crate) fn shell(summary: impl Into<String>, code: impl Into<String>) -> Self {
        Self {
            code: Some(code.into()),
            language: Some(Language::Shell),
            ..Self::advice(summary)
        }
    }

    /// Advice to ignore attributes, which always says what that would hide.
    pub(crate) fn ignore_changes(attributes: &[&str], hides: &str) -> Self {
        let code = format!("lifecycle {{\n  ignore_changes = [{}]\n}}", attributes.join(", "));
        let names: Vec<_> = attributes.iter().map(|name| format!("`{name}`")).collect();
        Self::hcl(format!("Tell Terraform to ignore {}.", quote::list(&names)), code)
            .caution(format!("This also hides {hides}."))
    }

    pub(crate) fn caution(mut self, caution: impl Into<String>) -> Self {
        self.caution = Some(caution.into());
        self
    }
}
