//! The Markdown view, made to fit a comment on a pull request.

pub(crate) mod syntax;

use plansift_core::report::Report;

use crate::prose::count;
use crate::story::{self, Chapter, Tone};

/// How the Markdown view is cut.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct MarkdownOptions {
    /// The most characters to write, counted in UTF-16 units so that no forge counts more. The default is what a
    /// GitHub comment holds. A value below [`MarkdownOptions::SMALLEST`] is raised to it.
    pub max_chars: usize,
}

impl MarkdownOptions {
    /// The least room in which a headline and a note of the cuts make sense.
    pub const SMALLEST: usize = 1_000;
}

impl Default for MarkdownOptions {
    fn default() -> Self {
        Self { max_chars: 65_536 }
    }
}

/// The report as GitHub- or GitLab-flavoured Markdown. What does not fit is cut, the least important first, and the
/// last paragraph says what was cut.
pub fn markdown(report: &Report, options: &MarkdownOptions) -> String {
    let limit = options.max_chars.max(MarkdownOptions::SMALLEST);
    let mut whole = String::new();
    let mut room = Room(limit);
    for block in story::tell(report) {
        match room.take(syntax::write([block])) {
            Some(text) => whole += &text,
            None => return cut_to_fit(report, limit),
        }
    }
    whole
}

/// Hands out the room in order of importance, then writes what got some in the story's order.
fn cut_to_fit(report: &Report, limit: usize) -> String {
    /// Enough for the longest note of cuts.
    const NOTE: usize = 400;

    let mut room = Room(limit - NOTE);
    let mut opening = story::opening(report).into_iter().map(|block| syntax::write([block]));
    let banner = shorten(opening.next().unwrap_or_default(), room.0 - 100);
    let mut text = room.take(banner).unwrap_or_default();
    text.extend(opening.map_while(|block| room.take(block)));

    // A flood of warnings must not crowd out the findings.
    let warnings = story::warnings(report);
    let mut share = Room(room.0 / 4);
    let shown = warnings
        .into_iter()
        .map_while(|block| room.take(share.take(syntax::write([block]))?));
    let shown: Vec<_> = shown.collect();
    text += &shown.concat();

    let mut slots: Vec<_> = story::chapters(report)
        .map(|chapter| Slot {
            chapter,
            told: Told::Not,
        })
        .collect();
    let alarming = slots
        .iter()
        .rposition(|slot| slot.chapter.tone() >= Tone::Caution)
        .map_or(0, |last| last + 1);
    let (urgent, ordinary) = slots.split_at_mut(alarming);
    // Naming every danger comes first. When they are too many for that, one told in full is worth a few more names.
    let mut share = Room(room.0 / 4);
    if let Some(worst) = urgent.first_mut()
        && share.take(syntax::write([worst.chapter.in_full()])).is_some()
    {
        worst.tell_in_full(&mut room);
    }
    let next_steps = share
        .take(syntax::write(story::next_steps(report)))
        .and_then(|text| room.take(text));
    let _ = urgent.iter_mut().all(|slot| slot.tell_in_brief(&mut room));
    let next_steps = next_steps.or_else(|| room.take(syntax::write(story::next_steps(report))));
    let _ = urgent.iter_mut().all(|slot| slot.tell_in_full(&mut room));
    let all_named = urgent.iter().all(|slot| !matches!(slot.told, Told::Not));
    let _ = all_named && ordinary.iter_mut().all(|slot| slot.tell_in_brief(&mut room));
    let needs = room.take(syntax::write(story::needs(report)));
    let _ = all_named && ordinary.iter_mut().all(|slot| slot.tell_in_full(&mut room));

    let (mut shortened, mut left_out, mut dangers_left_out) = (0, 0, 0);
    for slot in &slots {
        match &slot.told {
            Told::InFull(told) => text += told,
            Told::InBrief(told) => {
                text += told;
                shortened += 1;
            }
            Told::Not => {
                left_out += 1;
                dangers_left_out += usize::from(slot.chapter.tone() == Tone::Danger);
            }
        }
    }
    let cuts = [
        (
            left_out > 0,
            format!("{} ({dangers_left_out} with surprises)", count(left_out, "resource")),
        ),
        (
            shortened > 0,
            format!("the details of {}", count(shortened, "resource")),
        ),
        (
            shown.len() < report.warnings.len(),
            count(report.warnings.len() - shown.len(), "warning"),
        ),
        (next_steps.is_none(), "what to do now".to_owned()),
        (needs.is_none(), "what is missing".to_owned()),
        (
            report.summary.harmless > 0,
            format!("the list of {}", count(report.summary.harmless, "harmless difference")),
        ),
    ];
    let cuts: Vec<_> = cuts
        .into_iter()
        .filter_map(|(was_cut, what)| was_cut.then_some(what))
        .collect();
    let cuts = if cuts.is_empty() {
        "part of the summary".to_owned()
    } else {
        cuts.join("; ")
    };
    text.extend(next_steps.into_iter().chain(needs));
    text + &format!("---\n\n**Cut to fit {limit} characters:** {cuts}. The HTML and JSON reports hold everything.\n")
}

/// The characters that are still free.
struct Room(usize);

impl Room {
    /// Returns the text if it fits, and counts it.
    fn take(&mut self, text: String) -> Option<String> {
        self.0 = self.0.checked_sub(length(&text))?;
        Some(text)
    }
}

struct Slot<'r> {
    chapter: Chapter<'r>,
    told: Told,
}

enum Told {
    Not,
    InBrief(String),
    InFull(String),
}

impl Slot<'_> {
    fn tell_in_brief(&mut self, room: &mut Room) -> bool {
        if matches!(self.told, Told::Not) {
            let address = syntax::code(&self.chapter.resource.address);
            let line = format!("- {address}: {}\n\n", syntax::prose(&self.chapter.in_brief()));
            let Some(line) = room.take(line) else { return false };
            self.told = Told::InBrief(line);
        }
        true
    }

    fn tell_in_full(&mut self, room: &mut Room) -> bool {
        let freed = match &self.told {
            Told::Not => 0,
            Told::InBrief(line) => length(line),
            Told::InFull(_) => return true,
        };
        let mut larger = Room(room.0 + freed);
        let Some(text) = larger.take(syntax::write([self.chapter.in_full()])) else {
            return false;
        };
        (*room, self.told) = (larger, Told::InFull(text));
        true
    }
}

fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// Cuts a paragraph short. It ends before any code span, whose content would be markup once its fence was gone.
fn shorten(text: String, limit: usize) -> String {
    if length(&text) <= limit {
        return text;
    }
    text.chars()
        .take(limit / 2 - 4)
        .take_while(|&c| c != '`')
        .collect::<String>()
        + " …\n\n"
}
