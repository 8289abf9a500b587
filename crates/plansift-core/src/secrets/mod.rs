//! Finds secrets and their copies.
//!
//! There are three lines of defence. The plan readers wrap each secret where it lies, so that even a short one is never
//! shown at its own path. [`Secrets::scrub`] masks copies in every value on its way into a report. Last,
//! [`Secrets::scrub_report`] goes over every string of the finished report.

mod embedded;
mod forms;
mod gather;
mod mask;
mod matcher;
mod names;
mod report;
mod signs;

pub(crate) use mask::Masker;
pub(crate) use names::is_switch;
pub(crate) use signs::{Questions, SecretSigns, Signs};

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashSet;

use self::forms::{Forms, is_base64};
use self::matcher::Matcher;
use crate::evidence::Evidence;
use crate::plan::Plan;
use crate::threads::Threads;

/// What stands in a report for a secret.
pub(crate) const MASK: &str = "(sensitive)";

/// A word this long is unlikely to be in a report's own sentences by chance.
const LONG_WORD: usize = 8;

/// Every secret of a run.
#[derive(Default)]
pub(crate) struct Secrets {
    distinctive: Matcher,
    plain: Matcher,
    encoded: Matcher,
    /// In capitals, the names that the inputs themselves say hold a password.
    names: FxHashSet<String>,
    signs: Signs,
}

/// Who wrote a text.
#[derive(Clone, Copy, PartialEq)]
enum Author {
    User,
    /// A short secret counts only in quotes there, where it cannot be one of plansift's own words.
    Plansift,
}

impl Secrets {
    pub fn find<'a>(plans: &[Plan<'a>], evidence: &Evidence<'a>, signs: Signs, threads: Threads) -> Self {
        let gathered = gather::gather(plans, evidence, signs, threads);
        let mut forms = Forms::new(signs);
        gathered.values.iter().for_each(|secret| forms.add(secret));
        let [distinctive, plain, encoded] = [forms.distinctive, forms.plain, forms.encoded].map(Matcher::new);
        Self {
            distinctive,
            plain,
            encoded,
            names: gathered.names,
            signs,
        }
    }

    /// Whether an attribute or element with this name is taken to hold a secret in any run.
    pub fn is_secret_name(&self, name: &str) -> bool {
        names::is_secret_name(name, self.signs)
    }

    /// Whether an attribute or element with this name holds a secret in this run.
    pub fn hides(&self, name: &str) -> bool {
        self.is_secret_name(name) || !self.names.is_empty() && self.names.contains(&name.to_uppercase())
    }

    /// A value from the inputs, with every secret in it masked.
    pub fn scrub<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.scrub_by(Author::User, text)
    }

    fn is_empty(&self) -> bool {
        self.distinctive.is_empty() && self.plain.is_empty()
    }

    fn scrub_by<'t>(&self, author: Author, text: &'t str) -> Cow<'t, str> {
        let stands_alone = |span: &Range<usize>| {
            let neighbours = [text[..span.start].chars().next_back(), text[span.end..].chars().next()];
            neighbours.iter().all(|neighbour| match author {
                Author::Plansift if span.len() < LONG_WORD => matches!(neighbour, Some('"' | '\'' | '`')),
                _ => !neighbour.is_some_and(char::is_alphanumeric),
            })
        };
        let mut spans: Vec<_> = self
            .distinctive
            .find(text)
            .chain(self.plain.find(text).filter(stands_alone))
            .collect();
        // The characters beside an encoded secret hold some of its bits, so all of that base64 goes.
        let mut covered = 0;
        for span in self.encoded.find(text) {
            if span.end > covered {
                let (before, after) = text.as_bytes().split_at(span.start.max(covered));
                let start = before.len()
                    - before
                        .iter()
                        .rev()
                        .take_while(|byte| is_base64(**byte) && **byte != b'=')
                        .count();
                covered = before.len() + after.iter().take_while(|byte| is_base64(**byte)).count();
                spans.push(start..covered);
            }
        }
        if spans.is_empty() {
            return Cow::Borrowed(text);
        }
        spans.sort_unstable_by_key(|span| span.start);
        let (mut masked, mut done) = (String::new(), 0);
        for span in spans {
            if span.start > done || masked.is_empty() {
                masked.extend([&text[done..span.start], MASK]);
            }
            done = done.max(span.end);
        }
        Cow::Owned(masked + &text[done..])
    }
}
