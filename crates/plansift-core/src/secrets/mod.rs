//! Finds secrets and their copies.
//!
//! There are three lines of defence. The plan readers wrap each secret where it lies, so that even a short one is never
//! shown at its own path. [`Secrets::scrub`] masks copies, encoded text and the lines that hint at a credential in every
//! value on its way into a report. Last, [`Secrets::scrub_report`] looks for copies in every string of the finished report.

mod clean;
mod embedded;
mod encoded;
mod forms;
mod gather;
mod hints;
mod lines;
mod mask;
mod matcher;
mod names;
mod report;
mod runs;
mod signs;

pub(crate) use encoded::{Decoded, decode};
pub(crate) use mask::Masker;
pub(crate) use names::is_switch;
pub(crate) use signs::{Questions, SecretSigns, Signs};

use std::borrow::Cow;
use std::ops::Range;

use bumpalo::Bump;
use rustc_hash::FxHashSet;

use self::clean::CleanTexts;
use self::encoded::{Kind, Piece};
use self::forms::Forms;
use self::matcher::Matcher;
use crate::evidence::Evidence;
use crate::plan::Plan;
use crate::quote;
use crate::threads::Threads;
use crate::value::Value;

/// What stands in a report for a secret.
pub(crate) const MASK: &str = "(sensitive)";

/// A word this long is unlikely to be in a report's own sentences by chance.
const LONG_WORD: usize = 8;

/// Every secret of a run.
#[derive(Default)]
pub(crate) struct Secrets {
    distinctive: Matcher,
    plain: Matcher,
    /// In capitals, the names that the inputs themselves say hold a password.
    names: FxHashSet<String>,
    signs: Signs,
    clean_names: CleanTexts,
    clean_values: CleanTexts,
    clean_prose: CleanTexts,
}

/// Who wrote a text.
#[derive(Clone, Copy, PartialEq)]
enum Author {
    User,
    /// A short secret counts only in quotes there, where it cannot be one of plansift's own words.
    Plansift,
}

/// A stretch of a text that is not shown.
struct Cover {
    span: Range<usize>,
    /// False for what is only encoded, whose size is shown in its place.
    is_secret: bool,
}

impl Secrets {
    pub fn find<'a>(plans: &[Plan<'a>], evidence: &Evidence<'a>, signs: Signs, threads: Threads) -> Self {
        let gathered = gather::gather(plans, evidence, signs, threads);
        let mut forms = Forms::new(signs);
        gathered.values.iter().for_each(|secret| forms.add(secret));
        let [distinctive, plain] = [forms.distinctive, forms.plain].map(Matcher::new);
        Self {
            distinctive,
            plain,
            names: gathered.names,
            signs,
            ..Self::default()
        }
    }

    /// Whether an attribute or element with this name is taken to hold a secret in any run.
    pub fn is_secret_name(&self, name: &str) -> bool {
        if self.clean_names.holds(name) {
            return false;
        }
        let is_secret = names::is_secret_name(name, self.signs);
        if !is_secret {
            self.clean_names.add(name);
        }
        is_secret
    }

    /// Whether an attribute or element with this name holds a secret in this run.
    pub fn hides(&self, name: &str) -> bool {
        self.is_secret_name(name) || !self.names.is_empty() && self.names.contains(&name.to_uppercase())
    }

    /// A value from the inputs, with every secret in it masked, and what is encoded left out.
    pub fn scrub<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.scrub_by(Author::User, text)
    }

    /// As [`Secrets::scrub`], with one entry for each line of the text. A line may be secret for what precedes it.
    pub fn scrub_lines<'t>(&self, text: &'t str) -> Vec<Cow<'t, str>> {
        let covers = self.covers(Author::User, text, &encoded::unwrap(text));
        let (mut lines, mut start, mut ahead) = (Vec::new(), 0, covers.as_slice());
        for line in text.split('\n') {
            let end = start + line.len();
            ahead = &ahead[ahead.partition_point(|cover| cover.span.end <= start)..];
            let own = &ahead[..ahead.partition_point(|cover| cover.span.start < end)];
            lines.push(covered(text, start..end, own));
            start = end + 1;
        }
        lines
    }

    /// A document that a string held, with the values under secret-looking names wrapped.
    pub fn wrap_in_document<'a>(&self, document: Value<'a>, arena: &'a Bump) -> Value<'a> {
        Masker::for_settings(arena, self.signs).by_name(document)
    }

    /// Whether a line of a user's file holds a secret, or speaks of one and so may hold it in a form that is not known.
    pub fn may_be_in(&self, line: &str) -> bool {
        let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-');
        let mut is_embedded = false;
        embedded::scan(line, self.signs, &mut |_| is_embedded = true);
        let is_encoded = encoded::unwrap(line)
            .iter()
            .any(|piece| piece.kind == encoded::Kind::Encoded);
        is_embedded || is_encoded || words.any(|word| self.hides(word)) || self.scrub(line) != line
    }

    fn is_empty(&self) -> bool {
        self.distinctive.is_empty() && self.plain.is_empty()
    }

    fn scrub_by<'t>(&self, author: Author, text: &'t str) -> Cow<'t, str> {
        let clean = match author {
            Author::User => &self.clean_values,
            Author::Plansift => &self.clean_prose,
        };
        if clean.holds(text) {
            return Cow::Borrowed(text);
        }
        let covers = self.covers(author, text, &encoded::unwrap(text));
        if covers.is_empty() {
            clean.add(text);
        }
        covered(text, 0..text.len(), &covers)
    }

    /// What is not shown of a text with these encoded pieces, in order and with no overlaps.
    fn covers(&self, author: Author, text: &str, pieces: &[Piece]) -> Vec<Cover> {
        let mut secrets = self.copies(author, text);
        if author == Author::User {
            secrets.extend(lines::hinted(&without_encoded(text, pieces), self.signs));
        }
        let mut covers = Vec::new();
        for piece in pieces {
            // A reader sees through escapes, so what they hold is judged as if it stood there.
            let is_secret = match piece.content.layer() {
                Some(inner) if piece.kind == Kind::Escaped && author == Author::User => {
                    !self.covers(author, &inner.text, &inner.pieces).is_empty()
                }
                _ => self.may_hold_copy(piece),
            };
            let is_encoded = piece.kind == Kind::Encoded && author == Author::User;
            if is_secret || is_encoded {
                let span = piece.span.clone();
                covers.push(Cover { span, is_secret });
            }
        }
        covers.extend(secrets.into_iter().map(|span| Cover { span, is_secret: true }));
        covers.sort_unstable_by_key(|cover| cover.span.start);
        covers.dedup_by(|next, kept| {
            let touches = next.span.start <= kept.span.end;
            if touches {
                kept.span.end = kept.span.end.max(next.span.end);
                kept.is_secret |= next.is_secret;
            }
            touches
        });
        covers
    }

    fn copies(&self, author: Author, text: &str) -> Vec<Range<usize>> {
        let stands_alone = |span: &Range<usize>| {
            let neighbours = [text[..span.start].chars().next_back(), text[span.end..].chars().next()];
            neighbours.iter().all(|neighbour| match author {
                Author::Plansift if span.len() < LONG_WORD => matches!(neighbour, Some('"' | '\'' | '`')),
                _ => !neighbour.is_some_and(char::is_alphanumeric),
            })
        };
        let plain = self.plain.find(text).filter(stands_alone);
        self.distinctive.find(text).chain(plain).collect()
    }

    fn may_hold_copy(&self, piece: &Piece) -> bool {
        let Some(inner) = piece.content.layer() else {
            return true;
        };
        let holds_copy = !self.copies(Author::User, &inner.text).is_empty();
        holds_copy || inner.pieces.iter().any(|piece| self.may_hold_copy(piece))
    }
}

/// What stands in a report for this many bytes of encoded text.
pub(crate) fn encoded_stand_in(length: usize) -> String {
    format!("(encoded, {})", quote::bytes(length))
}

/// The text with what is encoded blanked out in place, since random digits spell hints by chance.
fn without_encoded<'t>(text: &'t str, pieces: &[Piece]) -> Cow<'t, str> {
    let mut blanked = Cow::Borrowed(text);
    for piece in pieces.iter().filter(|piece| piece.kind == Kind::Encoded) {
        let blank = "~".repeat(piece.span.len());
        blanked.to_mut().replace_range(piece.span.clone(), &blank);
    }
    blanked
}

/// One part of a text, with a stand-in for each cover.
fn covered<'t>(text: &'t str, part: Range<usize>, covers: &[Cover]) -> Cow<'t, str> {
    if covers.is_empty() {
        return Cow::Borrowed(&text[part]);
    }
    let (mut shown, mut done) = (String::new(), part.start);
    for cover in covers {
        let (start, end) = (cover.span.start.max(part.start), cover.span.end.min(part.end));
        shown += &text[done..start];
        if cover.is_secret {
            shown += MASK;
        } else {
            shown += &encoded_stand_in(end - start);
        }
        done = end;
    }
    Cow::Owned(shown + &text[done..part.end])
}
