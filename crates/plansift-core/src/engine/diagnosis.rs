//! What a rule says of a change: why it is there and how to settle it. What apply does comes from the steps.

use super::{Answer, Change, Compared, Context, Missing, Need};
use crate::report::{Cause, Fix, Values};
use crate::value::Path;

/// Whether the two sides of a change really differ.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Substance {
    Real,
    /// They are two ways of writing what the server has.
    Equivalent,
    /// The change has no value of its own to send: the server derives it, or it repeats another change.
    Derived,
}

/// A rule's account of one change.
#[derive(Clone)]
pub(crate) struct Diagnosis {
    pub cause: Cause,
    pub is_proven: bool,
    pub why: String,
    pub fixes: Vec<Fix>,
    pub avoid: Vec<String>,
    pub evidence: Vec<String>,
    pub(super) title: Option<String>,
    pub(super) subject: Option<String>,
    pub(super) predicate: Option<String>,
    pub(super) device: Option<String>,
    pub(super) consequence: Option<String>,
    pub(super) values: Option<Values>,
    pub(super) shows_values: bool,
    pub(super) is_secret: bool,
    pub(super) substance: Substance,
    pub(super) recurs: Answer,
    pub(super) is_echo: bool,
    pub(super) is_unintended: bool,
    pub(super) may_be_unasked: bool,
    pub(super) stops_plan: Answer,
    pub(super) is_surplus: bool,
    pub(super) goes_together: bool,
    pub(super) path: Option<Path>,
    pub(super) settled_by: Option<String>,
    pub(super) need: Option<Need>,
}

impl Diagnosis {
    pub fn new(cause: Cause, is_proven: bool, why: impl Into<String>) -> Self {
        Self {
            cause,
            is_proven,
            why: why.into(),
            fixes: Vec::new(),
            avoid: Vec::new(),
            evidence: Vec::new(),
            title: None,
            subject: None,
            predicate: None,
            device: None,
            consequence: None,
            values: None,
            shows_values: true,
            is_secret: false,
            substance: Substance::Real,
            recurs: Answer::No,
            is_echo: false,
            is_unintended: false,
            may_be_unasked: false,
            stops_plan: Answer::No,
            is_surplus: false,
            goes_together: false,
            path: None,
            settled_by: None,
            need: None,
        }
    }

    pub fn proven(cause: Cause, why: impl Into<String>) -> Self {
        Self::new(cause, true, why)
    }

    pub fn likely(cause: Cause, why: impl Into<String>) -> Self {
        Self::new(cause, false, why)
    }

    /// For a device that plan text removes, where a refresh also takes into state one that was attached on the server.
    pub fn removed_in_text() -> Self {
        let why = "Either its block has left the configuration, or it was attached outside Terraform and the refresh \
                   took it into state. Plan text shows the two alike.";
        Self::likely(Cause::Requested, why)
            .perhaps_unasked()
            .wants(Missing::plan_json(), "where the device came from")
    }

    pub fn why(mut self, why: impl Into<String>) -> Self {
        self.why = why.into();
        self
    }

    /// Names what changes, where neither its path nor its row's label will do. The engine's title says how it changes.
    pub fn subject(mut self, subject: impl Into<String>) -> Self {
        self.subject = Some(subject.into());
        self
    }

    /// Says what happens to the subject, such as "is only spelt differently", in place of the engine's words.
    pub fn predicate(mut self, predicate: impl Into<String>) -> Self {
        self.predicate = Some(predicate.into());
        self
    }

    /// A whole title, for a situation that has no subject of the usual kind.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = Some(title.into());
        self
    }

    /// Names the one disk or NIC that it is about, as the resource's list of devices does.
    pub fn device(mut self, name: impl Into<Option<String>>) -> Self {
        self.device = name.into();
        self
    }

    /// Better words for what apply does. They are used only where the steps do no harm and nothing is ignored.
    pub fn if_harmless(mut self, consequence: impl Into<String>) -> Self {
        self.consequence = Some(consequence.into());
        self
    }

    /// Shows other values side by side than the change's own.
    pub fn values(mut self, change: &Change, cx: &Context, compared: Compared) -> Self {
        self.is_secret = compared.holds_secret() || cx.is_secret_path(&change.path);
        self.is_secret |= change.simulated.is_none() && change.is_secret(cx);
        self.values = Some(cx.side_by_side(compared, self.is_secret));
        self
    }

    /// Shows no values, where a whole block would only bury the title.
    pub fn without_values(mut self) -> Self {
        self.shows_values = false;
        self
    }

    /// Adds lines of a record, made by [`Context::quote`]. Without any, the row's own elements are quoted.
    pub fn evidence(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.evidence.extend(lines);
        self
    }

    pub fn fix(self, fix: Fix) -> Self {
        self.fixes([fix])
    }

    pub fn fixes(mut self, fixes: impl IntoIterator<Item = Fix>) -> Self {
        self.fixes.extend(fixes);
        self
    }

    /// Warns against a tempting fix.
    pub fn avoid(mut self, warning: impl Into<String>) -> Self {
        self.avoid.push(warning.into());
        self
    }

    /// Says that the server already has what the configuration asks for. Sending or dropping the value then changes
    /// nothing, though a step that does harm for it still does.
    pub fn equivalent(mut self) -> Self {
        self.substance = Substance::Equivalent;
        self
    }

    /// Says that the change has no value of its own to send: the server derives it, or it repeats another change.
    pub fn derived(mut self) -> Self {
        self.substance = Substance::Derived;
        self
    }

    /// Says whether the cause is still there after apply, so that the next plan shows the change again.
    pub fn recurs(mut self, recurs: impl Into<Answer>) -> Self {
        self.recurs = recurs.into();
        self
    }

    /// Says whether another finding on the resource tells of the same change, as with `tags_all` beside `tags`.
    pub fn echo(mut self, is_echo: bool) -> Self {
        self.is_echo = is_echo;
        self
    }

    /// Says whether the user probably did not mean the request, so that any harm from it is a surprise.
    pub fn unintended(mut self, is_unintended: bool) -> Self {
        self.is_unintended = is_unintended;
        self
    }

    /// Says that the inputs show a request and an outside change alike, so that any harm from it is a surprise.
    pub fn perhaps_unasked(mut self) -> Self {
        self.may_be_unasked = true;
        self
    }

    /// Says of an outside change whether it is why the provider refuses to plan.
    pub fn stops_plan(mut self, stops_plan: Answer) -> Self {
        self.stops_plan = stops_plan;
        self
    }

    /// Says of a difference that only the record shows that the server has more than the configuration asks for, and
    /// lacks nothing. Any other that apply leaves as it is, is a surprise.
    pub fn surplus(mut self) -> Self {
        self.is_surplus = true;
        self
    }

    /// Makes one finding of all the changes in an attribute that this rule explains alike.
    pub fn together(mut self) -> Self {
        self.goes_together = true;
        self
    }

    /// Gives the finding another path than the change's, and so none of its values.
    pub fn at(mut self, path: Path) -> Self {
        self.path = Some(path);
        self.without_values()
    }

    /// Names what would settle the finding, where no command gives that. It is dropped if the finding is proven.
    pub fn settled_by(mut self, input: impl Into<String>) -> Self {
        self.settled_by = Some(input.into());
        self
    }

    /// Asks for an input, unless the finding is proven. `why` completes "It would show ...".
    pub fn wants(mut self, missing: impl Into<Option<Missing>>, why: &'static str) -> Self {
        self.need = missing.into().map(|missing| Need { missing, why });
        self
    }
}
