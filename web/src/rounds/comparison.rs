//! What has become of the surprises since the plan before. One counts as gone only if the new inputs could show it.

use std::collections::{HashMap, HashSet};

use plansift_render::presentation::{Tone, count, number};

use super::round::{Digest, NO_ID, Round, Surprise};

pub struct Comparison {
    pub tone: Tone,
    /// Such as "2 surprises gone, none new."
    pub summary: String,
    /// Why that may not be the whole story.
    pub cautions: Vec<&'static str>,
}

const OTHER_OBJECTS: &str = "Check that this one is of the configuration and the workspace that you mean.";
const NOTHING_SHARED: &str =
    "The plans' text names no resource that is in both. Check that they are of the same configuration and workspace.";
const PARTIAL: &str = "The new inputs are incomplete, so they may lack a surprise, old or new.";
const WAS_PARTIAL: &str =
    "The earlier inputs were incomplete, so a surprise that is new here may have been there all along.";
const UNFIT_RECORDS: &str =
    "Some records no longer fit this plan, so they prove nothing. Remove them, and fetch them again.";
const FEWER_RECORDS: &str = "There are fewer records than before, and some surprises show only with the record.";
const NOT_LISTED: &str = "A resource that had a surprise is not in this plan, or is now another object.";
const TEXT: &str = "The plan's text shows less than the earlier inputs did. Give this plan as JSON.";
const UNSETTLED: &str = "A resource that had a surprise lacks an input. See what is missing, below.";
const STILL_HARMED: &str =
    "Apply still restarts or destroys something where there was a surprise, now as the plan says.";

impl Comparison {
    pub(super) fn between(old: &Round, new: &Round) -> Self {
        let pair = Pair::new(old, new);
        let shares_resource = pair.old_ids.keys().any(|address| pair.is_same_object(*address));
        // Text lists only what changes, so two plans of one configuration may have no address in common.
        let shares_address = pair.old_ids.keys().any(|address| pair.new_ids.contains_key(address));
        let lists_all = !old.from_text && !new.from_text;
        if !shares_resource && (lists_all || shares_address) {
            let had = count(old.surprises.len(), "surprise");
            return Self {
                tone: Tone::WARNING,
                summary: format!("The two cannot be compared, as they have no object in common. That one had {had}."),
                cautions: vec![OTHER_OBJECTS],
            };
        }

        let mut cautions = Vec::new();
        let mut caution = |applies: bool, text| {
            if applies && !cautions.contains(&text) {
                cautions.push(text);
            }
        };
        caution(new.is_partial, PARTIAL);
        caution(new.has_unfit_records, UNFIT_RECORDS);
        let vanished = beyond(&old.surprises, &new.surprises);
        let harmed: HashSet<_> = new.harmed.iter().copied().collect();
        let mut unchecked = 0;
        for surprise in &vanished {
            if let Some(doubt) = pair.doubt(surprise) {
                unchecked += 1;
                caution(true, doubt);
            }
            caution(harmed.contains(&surprise.address), STILL_HARMED);
        }
        let tally = Tally {
            gone: vanished.len() - unchecked,
            unchecked,
            staying: old.surprises.len() - vanished.len(),
            new: beyond(&new.surprises, &old.surprises).len(),
        };
        caution(!shares_resource, NOTHING_SHARED);
        caution(old.is_partial && tally.new > 0, WAS_PARTIAL);
        let tone = if !new.surprises.is_empty() {
            Tone::Danger
        } else if !cautions.is_empty() {
            Tone::WARNING
        } else {
            Tone::Plain
        };
        Self {
            tone,
            summary: tally.text(),
            cautions,
        }
    }
}

/// Two rounds, arranged for looking up addresses.
struct Pair<'r> {
    old: &'r Round,
    new: &'r Round,
    old_ids: HashMap<Digest, Digest>,
    new_ids: HashMap<Digest, Digest>,
    unsettled: HashSet<Digest>,
}

impl<'r> Pair<'r> {
    fn new(old: &'r Round, new: &'r Round) -> Self {
        Self {
            old,
            new,
            old_ids: old.ids(),
            new_ids: new.ids(),
            unsettled: new.unsettled.iter().copied().collect(),
        }
    }

    /// Whether both list the address, and no id tells their objects apart.
    fn is_same_object(&self, address: Digest) -> bool {
        match (self.old_ids.get(&address), self.new_ids.get(&address)) {
            (Some(&old), Some(&new)) => old == new || old == NO_ID || new == NO_ID,
            _ => false,
        }
    }

    /// Why the new round might not show this surprise even if it were still there.
    fn doubt(&self, surprise: &Surprise) -> Option<&'static str> {
        let (old, new) = (self.old, self.new);
        let is_listed = self.new_ids.contains_key(&surprise.address);
        if new.is_partial {
            return Some(PARTIAL);
        }
        if new.has_unfit_records {
            return Some(UNFIT_RECORDS);
        }
        if !self.is_same_object(surprise.address) && (is_listed || !new.from_text) {
            return Some(NOT_LISTED);
        }
        if new.from_text && (surprise.is_unseen || is_listed && !old.from_text) {
            return Some(TEXT);
        }
        if new.records < old.records {
            return Some(FEWER_RECORDS);
        }
        self.unsettled.contains(&surprise.address).then_some(UNSETTLED)
    }
}

/// The surprises that are left once each of the others has cancelled one like it.
fn beyond<'r>(surprises: &'r [Surprise], others: &[Surprise]) -> Vec<&'r Surprise> {
    let mut counts: HashMap<Digest, u64> = HashMap::new();
    for other in others {
        *counts.entry(other.key).or_default() += 1;
    }
    let mut left = Vec::new();
    for surprise in surprises {
        match counts.get_mut(&surprise.key) {
            Some(count) if *count > 0 => *count -= 1,
            _ => left.push(surprise),
        }
    }
    left
}

struct Tally {
    gone: usize,
    /// No longer shown, but not known to be gone.
    unchecked: usize,
    staying: usize,
    new: usize,
}

impl Tally {
    fn text(&self) -> String {
        let counted = [
            (self.gone, "gone"),
            (self.unchecked, "perhaps still there"),
            (self.staying, "still there"),
            (self.new, "new"),
        ];
        let mut parts = Vec::new();
        for (amount, state) in counted.into_iter().filter(|(amount, _)| *amount > 0) {
            let amount = if parts.is_empty() {
                count(amount, "surprise")
            } else {
                number(amount)
            };
            parts.push(format!("{amount} {state}"));
        }
        if parts.is_empty() {
            return "Neither shows a surprise.".to_owned();
        }
        if self.new == 0 {
            parts.push("none new".to_owned());
        }
        parts.join(", ") + "."
    }
}
