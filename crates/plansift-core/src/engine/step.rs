//! One thing that apply does. Effects, outcome, calls, backups and headline all derive from steps.

use super::change::ChangeId;
use super::{Change, Missing, Need, Rule, Stage};
use crate::report::{Device, Effect, Fix, Loss};

/// A fact that the inputs may leave open. Of several answers to "does any step ...?", the greatest counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Answer {
    #[default]
    No,
    Unknown,
    Yes,
}

impl From<bool> for Answer {
    fn from(fact: bool) -> Self {
        if fact { Self::Yes } else { Self::No }
    }
}

impl std::ops::Not for Answer {
    type Output = Self;

    fn not(self) -> Self {
        self.known().map_or(Self::Unknown, |fact| Self::from(!fact))
    }
}

impl Answer {
    pub(super) fn known(self) -> Option<bool> {
        (self != Self::Unknown).then_some(self == Self::Yes)
    }
}

/// What a step does.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) enum Does {
    #[default]
    Nothing,
    StateOnly,
    Create,
    Update,
    /// It reports success, and the server does not get what was asked for.
    Ignore,
    Unknown,
    Harm(Harm),
    Fail(Refusal),
}

/// What a harmful step costs. A `part` is a noun phrase such as "disk vdb" or "2 machines".
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Harm {
    Delete(Loss),
    /// A delete that is half of a replacement.
    Replace(Loss),
    DeletePart {
        part: String,
        loss: Loss,
    },
    Detach {
        part: String,
        loss: Loss,
    },
    /// Something is wiped from an object that keeps all its devices.
    Erase {
        part: String,
        loss: Loss,
    },
    Duplicate {
        part: String,
    },
    Restart,
    ShutDown,
}

/// How much data a step deletes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct LostData {
    pub mebibytes: i64,
    /// False where it may be less, as when a disk may turn out to be persistent.
    pub is_exact: bool,
}

impl LostData {
    pub fn exactly(mebibytes: i64) -> Self {
        Self {
            mebibytes,
            is_exact: true,
        }
    }

    /// Such as "100 GiB" or "up to 4 GiB".
    pub fn in_words(self) -> String {
        let bound = if self.is_exact { "" } else { "up to " };
        format!("{bound}{}", crate::quote::mebibytes(self.mebibytes))
    }
}

/// The harm that the apply after this one does.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct NextApply {
    pub effect: Effect,
    /// Such as "detaches disk vdb".
    pub clause: String,
}

/// Why a step fails.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Refusal {
    /// The provider panics.
    Crash,
    /// The provider or the server returns an error.
    Error,
}

impl Harm {
    pub fn detach(part: impl Into<String>, loss: Loss) -> Self {
        Self::Detach {
            part: part.into(),
            loss,
        }
    }

    pub fn erase_settings(part: impl Into<String>) -> Self {
        Self::Erase {
            part: part.into(),
            loss: Loss::Settings,
        }
    }

    pub fn loss(&self) -> Option<Loss> {
        match self {
            Self::Delete(loss)
            | Self::Replace(loss)
            | Self::DeletePart { loss, .. }
            | Self::Detach { loss, .. }
            | Self::Erase { loss, .. } => Some(*loss),
            Self::Duplicate { .. } | Self::Restart | Self::ShutDown => None,
        }
    }

    fn destroys(&self) -> bool {
        self.loss().is_some() && !matches!(self, Self::Erase { .. })
    }
}

impl Does {
    pub fn effect(&self) -> Effect {
        match self {
            Self::Nothing => Effect::None,
            Self::StateOnly => Effect::StateOnly,
            Self::Create => Effect::Create,
            Self::Update => Effect::Update,
            Self::Ignore => Effect::Ignored,
            Self::Unknown => Effect::Unknown,
            Self::Harm(Harm::Restart | Harm::ShutDown) => Effect::Restart,
            Self::Harm(Harm::Duplicate { .. }) => Effect::Duplicates,
            Self::Harm(_) => Effect::Destructive,
            Self::Fail(_) => Effect::Fails,
        }
    }
}

/// One thing that apply does, and the changes that it does it for. A change that several steps name takes the effect
/// and the consequence of the worst.
#[derive(Clone, Default)]
pub(crate) struct Step {
    pub does: Does,
    /// The step in the resource's list of steps. With no text it is not listed, and only tells its changes their effect.
    pub text: String,
    /// What its changes are told.
    pub consequence: String,
    /// Its calls to the server; `None` where they cannot be told.
    pub calls: Option<Vec<String>>,
    /// The stage of an update that takes it. A guard's refusal has none.
    pub stage: Option<&'static Stage>,
    pub(super) is_in_call: bool,
    pub(super) changes: Vec<ChangeId>,
    pub(super) destroys: Answer,
    pub(super) restarts: Answer,
    pub(super) fails: Answer,
    pub(super) recurs: Answer,
    pub(super) is_in_doubt: bool,
    pub(super) settles: bool,
    pub(super) is_unasked: bool,
    pub(super) lost: Option<LostData>,
    /// The harm that the next apply does because of this one.
    pub(super) sets_up: Option<NextApply>,
    pub(super) rule: Option<&'static Rule>,
    pub(super) fixes: Vec<Fix>,
    pub(super) backups: Vec<Fix>,
    pub(super) notes: Vec<String>,
    pub(super) need: Option<Need>,
    pub(super) devices: Vec<Device>,
}

impl Step {
    /// A step whose calls are not known until [`Step::calls`] names them, unless it sends nothing or fails.
    pub fn new(does: Does, text: impl Into<String>) -> Self {
        let open = if does == Does::Unknown {
            Answer::Unknown
        } else {
            Answer::No
        };
        let sends_nothing = matches!(does, Does::Nothing | Does::StateOnly | Does::Ignore | Does::Fail(_));
        Self {
            text: text.into(),
            calls: sends_nothing.then(Vec::new),
            destroys: open.max(matches!(&does, Does::Harm(harm) if harm.destroys()).into()),
            restarts: open.max((does.effect() == Effect::Restart).into()),
            fails: open.max(matches!(does, Does::Fail(_)).into()),
            recurs: open,
            does,
            ..Self::default()
        }
    }

    /// A step that is not listed, and tells its changes what becomes of them.
    pub fn unlisted(does: Does, consequence: impl Into<String>) -> Self {
        Self::new(does, "").consequence(consequence)
    }

    /// A step that does nothing, and only carries doubts, notes, needs, backups or devices.
    pub fn remark() -> Self {
        Self::new(Does::Nothing, "")
    }

    pub fn create(text: impl Into<String>) -> Self {
        Self::new(Does::Create, text).consequence("Apply makes a new object.")
    }

    pub fn update(text: impl Into<String>, consequence: impl Into<String>) -> Self {
        Self::new(Does::Update, text).consequence(consequence)
    }

    /// The failure of a replacement that makes the new object first, while the old one still has its name or id.
    pub fn clash(noun: &str, mark: &str) -> Self {
        let text = format!("Tries to make the new {noun} first, and fails, since the old one has its {mark}.");
        let consequence =
            format!("With `create_before_destroy` and the same {mark}, apply fails, and the old {noun} stays.");
        Self::error(text).consequence(consequence).recurs(true)
    }

    pub fn harm(harm: Harm, text: impl Into<String>) -> Self {
        Self::new(Does::Harm(harm), text)
    }

    pub fn error(text: impl Into<String>) -> Self {
        Self::new(Does::Fail(Refusal::Error), text)
    }

    /// Names the changes that the step is taken for.
    pub fn of<'c>(mut self, changes: impl IntoIterator<Item = &'c Change<'c>>) -> Self {
        self.changes.extend(changes.into_iter().map(|change| change.id));
        self
    }

    pub fn consequence(mut self, consequence: impl Into<String>) -> Self {
        self.consequence = consequence.into();
        self
    }

    /// Names all of the step's calls.
    pub fn calls(mut self, calls: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.calls = Some(calls.into_iter().map(Into::into).collect());
        self
    }

    /// Says of a `special` step that its change still goes out with its stage's call.
    pub fn in_call(mut self) -> Self {
        self.is_in_call = true;
        self.without_calls()
    }

    /// Says that another step makes the calls for it.
    pub fn without_calls(mut self) -> Self {
        self.calls = Some(Vec::new());
        self
    }

    pub fn calls_unknown(mut self) -> Self {
        self.calls = None;
        self
    }

    /// Whether the next plan shows a change again.
    pub fn recurs(mut self, recurs: impl Into<Answer>) -> Self {
        self.recurs = recurs.into();
        self
    }

    /// Says of a failure that it comes too late to hold its changes back, so the next plan does not show them.
    pub fn settling(mut self) -> Self {
        self.settles = true;
        self
    }

    pub fn may_destroy(mut self) -> Self {
        self.destroys = self.destroys.max(Answer::Unknown);
        self
    }

    pub fn may_restart(mut self) -> Self {
        self.restarts = self.restarts.max(Answer::Unknown);
        self
    }

    pub fn may_fail(mut self) -> Self {
        self.fails = self.fails.max(Answer::Unknown);
        self
    }

    /// Says that the inputs do not prove the step. Its findings are then only likely, and its outcome is open.
    pub fn probably(mut self) -> Self {
        self.is_in_doubt = true;
        for fact in [
            &mut self.destroys,
            &mut self.restarts,
            &mut self.fails,
            &mut self.recurs,
        ] {
            *fact = Answer::Unknown.min(*fact);
        }
        self
    }

    pub fn probably_if(self, is_in_doubt: bool) -> Self {
        if is_in_doubt { self.probably() } else { self }
    }

    /// Says whether the harm goes beyond what its changes ask for, as when a device is detached though its block stays.
    pub fn unasked(mut self, is_unasked: bool) -> Self {
        self.is_unasked = is_unasked;
        self
    }

    /// Gives the size of the data that the step deletes, where that is known.
    pub fn deleting(mut self, lost: Option<LostData>) -> Self {
        self.lost = lost;
        self
    }

    /// Says that the apply after this one does harm, as a clause such as "detaches disk vdb". The step's changes are
    /// then surprises, and its fixes are theirs.
    pub fn sets_up(mut self, effect: Effect, clause: impl Into<String>) -> Self {
        let clause = clause.into();
        self.sets_up = Some(NextApply { effect, clause });
        self.recurs(true)
    }

    /// Names the rule that tells of this step. It is tried on the step's changes before the rules of their rows.
    pub fn told_by(mut self, rule: &'static Rule) -> Self {
        self.rule = Some(rule);
        self
    }

    /// Adds ways around the step, which follow the fixes of its changes' rules.
    pub fn fixes(mut self, fixes: impl IntoIterator<Item = Fix>) -> Self {
        self.fixes.extend(fixes);
        self
    }

    /// Adds ways to save what the step loses. The code of each is one command, or several joined by `&&` and `||`, and
    /// fails unless the data is saved.
    pub fn backups(mut self, backups: impl IntoIterator<Item = Fix>) -> Self {
        self.backups.extend(backups);
        self
    }

    /// Adds a remark on the whole resource.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Asks for an input that would settle the step. `why` completes "It would show ...".
    pub fn wants(mut self, missing: Option<Missing>, why: &'static str) -> Self {
        self.need = missing.map(|missing| Need { missing, why });
        self
    }

    /// Gives all of a machine's devices, with what becomes of each.
    pub fn devices(mut self, devices: Vec<Device>) -> Self {
        self.devices = devices;
        self
    }

    /// Whether apply is sure to stop here.
    pub fn stops(&self) -> bool {
        self.fails == Answer::Yes
    }
}
