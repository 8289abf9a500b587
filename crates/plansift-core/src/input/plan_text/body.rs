//! The values of one entry. It follows brackets, not columns, since pastes lose their indentation.

use std::collections::BTreeMap;

use bumpalo::Bump;

use super::header::{comment, is_header, is_opening_line};
use super::literal::{self, Sign, signed};
use crate::report::Step;
use crate::syntax::MAX_DEPTH;
use crate::syntax::lines::Lines;
use crate::value::{Map, Path, Value};

/// How many hidden elements of lists one text may stand for. A line of a few bytes can claim any number.
const MOST_HIDDEN: usize = 1 << 20;
/// JSON inside JSON doubles its escapes at each level.
const MOST_ENCODINGS: usize = 4;

/// The value before, and the value after.
type Pair<'a> = [Value<'a>; 2];

/// What lies between a resource's braces.
#[derive(Default)]
pub(super) struct Body<'a> {
    pub values: Pair<'a>,
    /// The sign of each attribute at the top.
    pub signs: Vec<(&'a str, Sign)>,
    pub hidden_blocks: usize,
    pub replace_paths: Vec<Path>,
    pub remarked: Vec<Path>,
    /// Some line has a sign.
    pub is_marked: bool,
    /// Some line cannot be read, or a bracket never closes.
    pub damaged: bool,
}

/// How an object ends.
#[derive(Clone, Copy, PartialEq)]
enum Until {
    Brace,
    /// At the first line that is no attribute.
    Prose,
}

/// What a line of an object starts with.
enum Entry<'a> {
    /// The name, still escaped, and the text after the `=`.
    Attribute(&'a str, &'a str),
    /// The name, a label if it has one, and the text from the `{` on.
    Block(&'a str, Option<&'a str>, &'a str),
}

impl<'a> Entry<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (key, rest) = literal::quoted(text).or_else(|| literal::name(text))?;
        if let Some(value) = rest.strip_prefix('=') {
            return Some(Self::Attribute(key, value.trim_start()));
        }
        let (label, rest) = literal::quoted(rest).map_or((None, rest), |(label, rest)| (Some(label), rest));
        let opens = rest
            .strip_prefix('{')
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['}', ' ']));
        (opens || rest.starts_with("(known after apply)")).then_some(Self::Block(key, label, rest))
    }
}

/// Whether [`Parser::fragment`] would take this line, so that a call of it makes progress.
pub(super) fn starts_fragment(line: &str) -> bool {
    is_entry(signed(line).1) && !is_foreign(line)
}

/// Whether a line starts something else, and so ends an entry even with brackets still open.
fn is_foreign(line: &str) -> bool {
    let is_document = line.starts_with(['<', '`', '─']) || line.starts_with("{\"");
    is_document || signed(line).1.starts_with("Plan: ") || is_header(line) || is_opening_line(line)
}

/// Whether a line, without its sign, is plainly an attribute or the start of a block rather than prose.
fn is_entry(text: &str) -> bool {
    match Entry::parse(text) {
        Some(Entry::Attribute(_, value)) => {
            let starts = ["\"", "(", "[", "{", "<<", "jsonencode(", "null", "true", "false", "***"];
            value.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
                || starts.iter().any(|start| value.starts_with(start))
        }
        Some(Entry::Block(..)) => true,
        None => false,
    }
}

/// The blocks of one type.
enum Blocks<'a> {
    Listed(Vec<Value<'a>>),
    Labelled(Vec<(&'a str, Value<'a>)>),
}

pub(super) struct Parser<'a> {
    arena: &'a Bump,
    lines: Lines<'a>,
    body: Body<'a>,
    path: Path,
    depth: usize,
    /// How many `jsonencode(` are open.
    encodings: usize,
    hidden_left: usize,
    /// The entry has ended with brackets still open.
    cut: bool,
    pub too_deep: bool,
}

impl<'a> Parser<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        let (lines, body, path) = (Lines::new(""), Body::default(), Vec::new());
        Self {
            arena,
            lines,
            body,
            path,
            depth: 0,
            encodings: 0,
            hidden_left: MOST_HIDDEN,
            cut: false,
            too_deep: false,
        }
    }

    /// The lines after an opening line, to its closing brace.
    pub fn block(&mut self, lines: &mut Lines<'a>, sign: Sign) -> Body<'a> {
        self.run(lines, sign, Until::Brace)
    }

    /// Attributes with no opening line above them. Whatever they do not name is hidden.
    pub fn fragment(&mut self, lines: &mut Lines<'a>) -> Body<'a> {
        let mut body = self.run(lines, Sign::Changed, Until::Prose);
        body.values = body.values.map(|side| {
            if let Value::Map(map) = side {
                Value::Map(map.partial(true))
            } else {
                side
            }
        });
        body
    }

    pub fn outputs(&mut self, lines: &mut Lines<'a>) -> Body<'a> {
        self.run(lines, Sign::Changed, Until::Prose)
    }

    fn run(&mut self, lines: &mut Lines<'a>, sign: Sign, until: Until) -> Body<'a> {
        (self.lines, self.cut) = (*lines, false);
        self.body.values = self.object(sign, until).0;
        *lines = self.lines;
        std::mem::take(&mut self.body)
    }

    /// The next line of the entry that is not blank, or nothing where something else begins.
    fn line(&mut self, until: Until) -> Option<&'a str> {
        while self.lines.take_if(|line| line.trim().is_empty()).is_some() {}
        let belongs = |line: &str| {
            let rest = signed(line).1;
            (until == Until::Brace || is_entry(rest) || rest.starts_with("# ") || rest.starts_with(['}', ']']))
                && !is_foreign(line)
        };
        let line = if self.cut { None } else { self.lines.take_if(belongs) };
        if line.is_none() && until == Until::Brace {
            self.stop();
        }
        line
    }

    fn stop(&mut self) {
        (self.cut, self.body.damaged) = (true, true);
    }

    /// The attributes and blocks up to the end of an object, and what follows its brace.
    fn object(&mut self, outer: Sign, until: Until) -> (Pair<'a>, &'a str) {
        let mut entries: [Vec<(&str, Value)>; 2] = Default::default();
        let mut blocks: BTreeMap<&str, [Blocks; 2]> = BTreeMap::new();
        let (mut partial, mut withheld, mut trailer) = (false, false, "");
        // From the warning above an attribute whose sensitivity changes.
        let (mut remarked, mut unchanged) = (false, false);
        while let Some(line) = self.line(until) {
            let (own, text) = signed(line);
            let sign = if own == Sign::Same && outer != Sign::Changed {
                outer
            } else {
                own
            };
            if let Some(remark) = comment(line) {
                let hidden = hidden(remark);
                partial |= hidden.is_some();
                if self.depth == 0 && remark.contains(" block") {
                    self.body.hidden_blocks = self
                        .body
                        .hidden_blocks
                        .saturating_add(hidden.unwrap_or_default())
                        .min(MOST_HIDDEN);
                }
                withheld |= remark.starts_with("At least one attribute in this block");
                remarked |= remark.starts_with("Warning:") && remark.contains("sensitive");
                unchanged |= remark.ends_with("The value is unchanged.");
                continue;
            }
            match (text.strip_prefix(['}', ']']), Entry::parse(text)) {
                (Some(rest), _) if until == Until::Brace => {
                    trailer = rest.trim_start();
                    break;
                }
                (Some(_), _) => {}
                (_, Some(Entry::Attribute(key, rest))) => {
                    let key = literal::unescape(key, self.arena);
                    self.path.push(Step::Key(key.to_owned()));
                    let sign = if std::mem::take(&mut unchanged) {
                        Sign::Same
                    } else {
                        sign
                    };
                    let pair = self.change(sign, rest, line.trim_end().len() - text.len());
                    self.leave(std::mem::take(&mut remarked));
                    entries
                        .iter_mut()
                        .zip(pair)
                        .for_each(|(side, value)| side.push((key, value)));
                    self.body.signs.extend((self.depth == 0).then_some((key, own)));
                }
                (_, Some(Entry::Block(key, None, rest))) if rest.starts_with('(') => {
                    entries[1].push((key, Value::Unknown))
                }
                (_, Some(Entry::Block(key, label, rest))) => {
                    let new = || {
                        if label.is_some() {
                            Blocks::Labelled(Vec::new())
                        } else {
                            Blocks::Listed(Vec::new())
                        }
                    };
                    let sign = if std::mem::take(&mut unchanged) {
                        Sign::Same
                    } else {
                        sign
                    };
                    self.path.push(Step::Key(key.to_owned()));
                    self.nested_block(sign, label, rest, blocks.entry(key).or_insert_with(|| [new(), new()]));
                    self.leave(std::mem::take(&mut remarked));
                }
                _ => {
                    (partial, self.body.damaged) = (true, true);
                    continue;
                }
            }
            self.body.is_marked |= own != Sign::Same;
        }
        if withheld {
            return ([Value::WITHHELD; 2], trailer);
        }
        for (key, sides) in blocks {
            for (entries, side) in entries.iter_mut().zip(sides) {
                entries.push(match side {
                    Blocks::Listed(items) => (key, Value::List(self.arena.alloc_slice_copy(&items))),
                    Blocks::Labelled(items) => (key, Value::Map(Map::new(self.arena.alloc_slice_copy(&items)))),
                });
            }
        }
        // What is hidden in an object that comes or goes whole is empty.
        let partial = partial && !matches!(outer, Sign::Added | Sign::Removed) || self.cut;
        let map = |mut entries: Vec<(&'a str, Value<'a>)>| {
            entries.sort_by_key(|(key, _)| *key);
            entries.dedup_by_key(|(key, _)| *key);
            Value::Map(Map::new(self.arena.alloc_slice_copy(&entries)).partial(partial))
        };
        (entries.map(map), trailer)
    }

    fn leave(&mut self, remarked: bool) {
        self.body.remarked.extend(remarked.then(|| self.path.clone()));
        self.path.pop();
    }

    fn nested_block(&mut self, sign: Sign, label: Option<&'a str>, text: &'a str, sides: &mut [Blocks<'a>; 2]) {
        self.path.push(match &sides[usize::from(sign != Sign::Removed)] {
            Blocks::Listed(items) => Step::Index(items.len()),
            Blocks::Labelled(_) => Step::Key(label.unwrap_or_default().to_owned()),
        });
        let pair = self.change(sign, text, 0);
        self.path.pop();
        for (side, value) in sides
            .iter_mut()
            .zip(pair)
            .filter(|(_, value)| !matches!(value, Value::Null))
        {
            match side {
                Blocks::Listed(items) => items.push(value),
                Blocks::Labelled(items) => items.push((label.unwrap_or_default(), value)),
            }
        }
    }

    /// The elements up to the end of a list, and what follows its bracket.
    fn list(&mut self, outer: Sign) -> (Pair<'a>, &'a str) {
        let (mut sides, mut trailer, mut unchanged): ([Vec<Value>; 2], _, _) = (Default::default(), "", false);
        while let Some(line) = self.line(Until::Brace) {
            let (own, text) = signed(line);
            if let Some(remark) = comment(line) {
                let count = hidden(remark).map_or(0, |count| count.min(self.hidden_left.max(1)));
                self.hidden_left = self.hidden_left.saturating_sub(count);
                sides
                    .iter_mut()
                    .for_each(|side| side.resize(side.len() + count, Value::Hidden));
                unchanged |= remark.ends_with("The value is unchanged.");
            } else if let Some(rest) = text.strip_prefix([']', '}']) {
                trailer = rest.trim_start();
                break;
            } else {
                let sign = if own == Sign::Same && outer != Sign::Changed {
                    outer
                } else {
                    own
                };
                let remarked = std::mem::take(&mut unchanged);
                self.path
                    .push(Step::Index(sides[usize::from(sign != Sign::Removed)].len()));
                let [before, after] = self.change(
                    if remarked { Sign::Same } else { sign },
                    text,
                    line.trim_end().len() - text.len(),
                );
                self.leave(remarked);
                sides[0].extend((sign != Sign::Added).then_some(before));
                sides[1].extend((sign != Sign::Removed).then_some(after));
                self.body.is_marked |= own != Sign::Same;
            }
        }
        (
            sides.map(|items| Value::List(self.arena.alloc_slice_copy(&items))),
            trailer,
        )
    }

    /// `VALUE` or `OLD -> NEW`, on a line with this sign whose text starts at `column`.
    fn change(&mut self, sign: Sign, text: &'a str, column: usize) -> Pair<'a> {
        let absent = if self.encodings > 0 { Value::Hidden } else { Value::Null };
        let Some(([before, mut after], mut trailer)) = self.value(sign, text, column) else {
            // All that is known is that it changes, if its sign says so.
            self.body.damaged = true;
            return self.change(sign, "(sensitive value)", column);
        };
        let arrow = trailer.strip_prefix("->").map(str::trim_start);
        if let Some(new) = arrow {
            let parsed = self.value(Sign::Added, new, column);
            self.body.damaged |= parsed.is_none();
            (after, trailer) = parsed.map_or((Value::WITHHELD, ""), |([_, after], trailer)| (after, trailer));
        }
        self.note(trailer);
        match sign {
            // In a list, it may take the place of another withheld value, and must not be taken for that one.
            Sign::Added if matches!(after, Value::Secret(Value::Hidden)) => [absent, Value::WITHHELD_CHANGED],
            Sign::Added => [absent, after],
            Sign::Removed if after.is_unknown() => [before, after],
            Sign::Removed => [before, absent],
            Sign::Same => [before, after],
            _ if matches!(after, Value::Secret(Value::Hidden)) => [before, Value::WITHHELD_CHANGED],
            // Terraform trims a heredoc and reformats JSON, so the change is in the white space that it does not print.
            _ if matches!(after, Value::Text(_)) && arrow.is_none() && before == after && !text.starts_with('"') => {
                [before, Value::Text(self.arena.alloc_str(&format!("{}\n", after.str())))]
            }
            _ => [before, after],
        }
    }

    /// One value, however many lines it takes, and what follows it on its last line.
    fn value(&mut self, sign: Sign, text: &'a str, column: usize) -> Option<(Pair<'a>, &'a str)> {
        if let Some((value, trailer)) = literal::scalar(text, self.arena) {
            return Some(([value; 2], trailer));
        } else if let Some(trailer) = text.strip_prefix("{}") {
            return Some(([Value::Map(Map::default()); 2], trailer.trim_start()));
        }
        let opener = ["{", "[", "jsonencode(", "<<-EOT", "<<~EOT", "<<EOT"]
            .into_iter()
            .find(|opener| text.starts_with(opener))?;
        if self.depth + 1 >= MAX_DEPTH || self.encodings > MOST_ENCODINGS {
            self.too_deep = true;
            self.stop();
            return None;
        }
        let rest = text[opener.len()..].trim_start();
        // An unchanged collection is printed whole, and its parts have no signs.
        let inner = if matches!(sign, Sign::Added | Sign::Removed) {
            sign
        } else {
            Sign::Changed
        };
        if rest.starts_with('#') {
            self.note(rest);
        } else if !rest.is_empty() && opener != "jsonencode(" {
            return None;
        }
        self.depth += 1;
        let parsed = match opener {
            "{" => Some(self.object(inner, Until::Brace)),
            "[" => Some(self.list(inner)),
            "jsonencode(" => self.encoded(inner, rest),
            _ => literal::heredoc(&mut self.lines, column)
                .map(|(texts, trailer)| (texts.map(|text| Value::Text(self.arena.alloc_str(&text))), trailer)),
        };
        self.depth -= 1;
        parsed
    }

    /// The JSON that a `jsonencode(` stands for. `rest` follows the bracket on its line.
    fn encoded(&mut self, outer: Sign, rest: &'a str) -> Option<(Pair<'a>, &'a str)> {
        let is_inline = !rest.is_empty() && !rest.starts_with('#');
        let (own, text) = if is_inline {
            (Sign::Same, rest)
        } else {
            signed(self.line(Until::Brace)?)
        };
        self.encodings += 1;
        let parsed = if is_inline {
            self.value(outer, text, 0)
        } else {
            let pair = self.change(if outer == Sign::Changed { own } else { outer }, text, 0);
            self.line(Until::Brace).map(|line| (pair, signed(line).1))
        };
        self.encodings -= 1;
        let (pair, closer) = parsed?;
        let encode = |value| {
            let mut json = String::new();
            literal::write_json(value, &mut json);
            Value::Text(self.arena.alloc_str(&json))
        };
        Some((pair.map(encode), closer.strip_prefix(')')?.trim_start()))
    }

    /// Takes in the comment at the end of a line.
    fn note(&mut self, trailer: &str) {
        let trailer = trailer.trim_start_matches([',', ' ']);
        if trailer.contains("forces replacement") || trailer.contains("force replacement") {
            self.body.replace_paths.push(self.path.clone());
        }
        self.body.damaged |= !trailer.is_empty() && !trailer.starts_with('#');
    }
}

/// The number in `(3 unchanged attributes hidden)`.
fn hidden(remark: &str) -> Option<usize> {
    remark.strip_prefix('(')?.split_once(" unchanged ")?.0.parse().ok()
}
