//! The values of one entry. It follows brackets, not columns, since pastes lose their indentation.

use std::collections::BTreeMap;

use bumpalo::Bump;

use super::damage::{self, after_arrow};
use super::header::is_header;
use super::line::{Entry, hidden_count, remark, starts_fragment, starts_something_else};
use super::literal::{self, Sign, split_sign};
use crate::report::Step;
use crate::syntax::MAX_DEPTH;
use crate::syntax::lines::{Lines, is_elision};
use crate::value::{Map, Path, Value};

/// How many hidden elements of lists one text may stand for. A line of a few bytes can claim any number.
const MAX_HIDDEN: usize = 1 << 20;
/// JSON inside JSON doubles its escapes at each level.
const MAX_ENCODINGS: usize = 4;

/// The attributes that Terraform prints even when they do not change. Before 0.14 it printed all.
const ALWAYS_SHOWN: [&str; 3] = ["id", "name", "tags"];

/// The value before, and the value after.
type Pair<'a> = [Value<'a>; 2];

const BEFORE: usize = 0;
const AFTER: usize = 1;

/// What lies between a resource's braces.
#[derive(Default)]
pub(super) struct Body<'a> {
    pub values: Pair<'a>,
    /// The sign of each attribute at the top.
    pub signs: Vec<(&'a str, Sign)>,
    pub hidden_blocks: usize,
    pub replace_paths: Vec<Path>,
    /// The paths that become sensitive, or stop being so.
    pub sensitivity_changes: Vec<Path>,
    /// Some line has a sign.
    pub has_signs: bool,
    /// Some line cannot be read or was left out, or a bracket never closes.
    pub damaged: bool,
    /// Nothing at the top accounts for the unchanged attributes: neither their count, nor any but `id`, `name` and `tags`.
    pub lacks_unchanged: bool,
}

/// How an object ends.
#[derive(Clone, Copy, PartialEq)]
enum Until {
    Brace,
    /// At the first line that is no attribute.
    Prose,
}

/// The comment above a value that becomes sensitive, or stops being so. It takes several lines.
#[derive(Default)]
struct SensitivityWarning {
    is_present: bool,
    value_is_unchanged: bool,
}

impl SensitivityWarning {
    fn add_line(&mut self, remark: &str) {
        self.is_present |= remark.starts_with("Warning:") && remark.contains("sensitive");
        self.value_is_unchanged |= remark.ends_with("The value is unchanged.");
    }

    /// Terraform puts a `~` on the value even if only its mark changes.
    fn correct(&self, sign: Sign) -> Sign {
        if self.value_is_unchanged { Sign::Same } else { sign }
    }
}

/// What starts a value that may take several lines.
#[derive(Clone, Copy, PartialEq)]
enum Opener {
    Object,
    List,
    JsonEncode,
    Heredoc,
}

impl Opener {
    /// The opener at the start of a text, and what follows it.
    fn parse(text: &str) -> Option<(Self, &str)> {
        const SPELLINGS: [(&str, Opener); 6] = [
            ("{", Opener::Object),
            ("[", Opener::List),
            ("jsonencode(", Opener::JsonEncode),
            ("<<-EOT", Opener::Heredoc),
            ("<<~EOT", Opener::Heredoc),
            ("<<EOT", Opener::Heredoc),
        ];
        SPELLINGS
            .iter()
            .find_map(|(spelling, opener)| Some((*opener, text.strip_prefix(spelling)?.trim_start())))
    }
}

/// The blocks of one type.
enum Blocks<'a> {
    Listed(Vec<Value<'a>>),
    Labelled(Vec<(&'a str, Value<'a>)>),
}

impl<'a> Blocks<'a> {
    fn new(is_labelled: bool) -> Self {
        if is_labelled {
            Self::Labelled(Vec::new())
        } else {
            Self::Listed(Vec::new())
        }
    }

    fn into_value(self, arena: &'a Bump) -> Value<'a> {
        match self {
            Self::Listed(items) => Value::List(arena.alloc_slice_copy(&items)),
            Self::Labelled(items) => Value::Map(Map::new(arena.alloc_slice_copy(&items))),
        }
    }
}

/// An object while its lines come in.
#[derive(Default)]
struct OpenObject<'a> {
    /// Before and after.
    attributes: [Vec<(&'a str, Value<'a>)>; 2],
    blocks: BTreeMap<&'a str, [Blocks<'a>; 2]>,
    /// The warning above the next attribute or block.
    warning: SensitivityWarning,
    /// A line counts hidden attributes or blocks.
    counts_hidden: bool,
    /// A line counts the unchanged attributes, or shows one that Terraform does not always show.
    shows_unchanged: bool,
    /// Terraform shows nothing of it, since a part is sensitive.
    is_withheld: bool,
    /// Some of its lines were left out, or cannot be read.
    is_trimmed: bool,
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
        Self {
            arena,
            lines: Lines::new(""),
            body: Body::default(),
            path: Vec::new(),
            depth: 0,
            encodings: 0,
            hidden_left: MAX_HIDDEN,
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
        for side in &mut body.values {
            if let Value::Map(map) = side {
                *map = map.partial(true);
            }
        }
        body
    }

    pub fn outputs(&mut self, lines: &mut Lines<'a>) -> Body<'a> {
        self.run(lines, Sign::Changed, Until::Prose)
    }

    fn run(&mut self, lines: &mut Lines<'a>, sign: Sign, until: Until) -> Body<'a> {
        self.lines = *lines;
        self.cut = false;
        self.body.values = self.object(sign, until).0;
        *lines = self.lines;
        std::mem::take(&mut self.body)
    }

    /// The next line of the entry that is not blank, or nothing where something else begins.
    fn line(&mut self, until: Until) -> Option<&'a str> {
        self.lines.skip_while(|line| line.trim().is_empty());
        let belongs = |line: &str| {
            let rest = split_sign(line).1;
            let is_filler = || rest.starts_with("# ") || rest.starts_with(['}', ']']) || remark(line).is_some();
            (until == Until::Brace || starts_fragment(line) || is_filler() || is_elision(line))
                && !starts_something_else(line)
        };
        let line = if self.cut { None } else { self.lines.take_if(belongs) };
        if line.is_none() && until == Until::Brace {
            self.stop();
        }
        line
    }

    fn stop(&mut self) {
        self.cut = true;
        self.body.damaged = true;
    }

    /// The attributes and blocks up to the end of an object, and what follows its brace.
    fn object(&mut self, outer: Sign, until: Until) -> (Pair<'a>, &'a str) {
        let mut object = OpenObject::default();
        let mut trailer = "";
        while let Some(line) = self.line(until) {
            if is_elision(line) {
                object.is_trimmed = true;
                continue;
            }
            if let Some(remark) = remark(line) {
                self.add_remark(&mut object, remark);
                continue;
            }
            let (own, text) = split_sign(line);
            let own = match (own, outer) {
                (Sign::Bullet, Sign::Added | Sign::Removed) => outer,
                (Sign::Bullet, _) => damage::sign_of_bullet(text, self.lines),
                _ => own,
            };
            match (text.strip_prefix(['}', ']']), Entry::parse(text)) {
                (Some(rest), _) if until == Until::Brace => {
                    trailer = rest.trim_start();
                    break;
                }
                (Some(_), _) => {}
                (_, Some(Entry::Attribute(key, rest))) => {
                    let key = literal::unescape(key, self.arena);
                    // Only a map's keys are quoted, so the line that opens the map is lost.
                    object.is_trimmed |= self.depth == 0 && until == Until::Brace && text.starts_with('"');
                    object.shows_unchanged |= own == Sign::Same && !ALWAYS_SHOWN.contains(&key);
                    let column = line.trim_end().len() - text.len();
                    self.add_attribute(&mut object, own.within(outer), key, rest, column);
                    if self.depth == 0 {
                        self.body.signs.push((key, own));
                    }
                }
                (_, Some(Entry::Block(key, None, rest))) if rest.starts_with('(') => {
                    object.attributes[AFTER].push((key, Value::Unknown));
                }
                (_, Some(Entry::Block(key, label, rest))) => {
                    self.add_block(&mut object, own.within(outer), key, label, rest);
                }
                _ => {
                    object.is_trimmed = true;
                    continue;
                }
            }
            self.body.has_signs |= own != Sign::Same;
        }
        (self.close(object, outer), trailer)
    }

    fn add_remark(&mut self, object: &mut OpenObject, remark: &str) {
        if let Some(count) = hidden_count(remark) {
            object.counts_hidden = true;
            object.shows_unchanged |= !remark.contains(" block");
            self.count_hidden_blocks(count, remark);
        }
        object.is_withheld |= remark.starts_with("At least one attribute in this block");
        object.warning.add_line(remark);
    }

    fn add_attribute(&mut self, object: &mut OpenObject<'a>, sign: Sign, key: &'a str, text: &'a str, column: usize) {
        let warning = std::mem::take(&mut object.warning);
        self.path.push(Step::Key(key.to_owned()));
        let [before, after] = self.change(warning.correct(sign), text, column);
        self.leave(warning.is_present);
        object.attributes[BEFORE].push((key, before));
        object.attributes[AFTER].push((key, after));
    }

    fn add_block(
        &mut self,
        object: &mut OpenObject<'a>,
        sign: Sign,
        key: &'a str,
        label: Option<&'a str>,
        text: &'a str,
    ) {
        let warning = std::mem::take(&mut object.warning);
        let sides = object.blocks.entry(key);
        let sides = sides.or_insert_with(|| [label.is_some(); 2].map(Blocks::new));
        self.path.push(Step::Key(key.to_owned()));
        self.nested_block(warning.correct(sign), label, text, sides);
        self.leave(warning.is_present);
    }

    /// The values of an object whose lines are all read.
    fn close(&mut self, mut object: OpenObject<'a>, outer: Sign) -> Pair<'a> {
        self.body.damaged |= object.is_trimmed;
        if self.depth == 0 {
            self.body.lacks_unchanged = !object.shows_unchanged;
        }
        if object.is_withheld {
            return [Value::WITHHELD; 2];
        }
        for (key, sides) in object.blocks {
            for (entries, side) in object.attributes.iter_mut().zip(sides) {
                entries.push((key, side.into_value(self.arena)));
            }
        }
        // What is hidden in an object that comes or goes whole is empty.
        let is_edited = !matches!(outer, Sign::Added | Sign::Removed);
        // People delete the line that counts a block's unchanged arguments, and nothing shows that it was there.
        let is_block = self.encodings == 0 && !matches!(self.path.last(), Some(Step::Key(_)));
        let may_hide_values = object.counts_hidden || is_block && !object.shows_unchanged;
        let is_partial = is_edited && may_hide_values || object.is_trimmed || self.cut;
        object.attributes.map(|mut entries| {
            entries.sort_by_key(|(key, _)| *key);
            entries.dedup_by_key(|(key, _)| *key);
            Value::Map(Map::new(self.arena.alloc_slice_copy(&entries)).partial(is_partial))
        })
    }

    /// Only the resource's own blocks are counted, not those nested in them.
    fn count_hidden_blocks(&mut self, count: usize, remark: &str) {
        if self.depth == 0 && remark.contains(" block") {
            self.body.hidden_blocks = self.body.hidden_blocks.saturating_add(count).min(MAX_HIDDEN);
        }
    }

    /// Takes the last step off the path.
    fn leave(&mut self, sensitivity_changes: bool) {
        if sensitivity_changes {
            self.body.sensitivity_changes.push(self.path.clone());
        }
        self.path.pop();
    }

    fn nested_block(&mut self, sign: Sign, label: Option<&'a str>, text: &'a str, sides: &mut [Blocks<'a>; 2]) {
        self.path.push(match &sides[side_of(sign)] {
            Blocks::Listed(items) => Step::Index(items.len()),
            Blocks::Labelled(_) => Step::Key(label.unwrap_or_default().to_owned()),
        });
        let pair = self.change(sign, text, 0);
        self.path.pop();
        for (side, value) in sides.iter_mut().zip(pair) {
            if matches!(value, Value::Null) {
                continue;
            }
            match side {
                Blocks::Listed(items) => items.push(value),
                Blocks::Labelled(items) => items.push((label.unwrap_or_default(), value)),
            }
        }
    }

    /// The elements up to the end of a list, and what follows its bracket.
    fn list(&mut self, outer: Sign) -> (Pair<'a>, &'a str) {
        let mut sides: [Vec<Value>; 2] = Default::default();
        let mut trailer = "";
        let mut warning = SensitivityWarning::default();
        while let Some(line) = self.line(Until::Brace) {
            let (own, text) = split_sign(line);
            // Nothing tells whether such an element comes or goes.
            let is_unsure = own == Sign::Bullet && outer == Sign::Changed;
            if is_elision(line) || is_unsure && !text.starts_with('{') {
                self.body.damaged = true;
                self.body.has_signs |= is_unsure;
                sides.iter_mut().for_each(|side| side.push(Value::Hidden));
                continue;
            }
            if let Some(remark) = remark(line) {
                let count = hidden_count(remark).map_or(0, |count| count.min(self.hidden_left.max(1)));
                self.hidden_left = self.hidden_left.saturating_sub(count);
                for side in &mut sides {
                    side.resize(side.len() + count, Value::Hidden);
                }
                warning.add_line(remark);
                continue;
            }
            if let Some(rest) = text.strip_prefix([']', '}']) {
                trailer = rest.trim_start();
                break;
            }
            let sign = match own {
                Sign::Bullet if is_unsure => damage::sign_of_bullet(text, self.lines),
                Sign::Bullet => outer,
                _ => own.within(outer),
            };
            // Newer releases print no `-> null` inside an element that goes.
            self.body.damaged |= is_unsure && sign == Sign::Added;
            let warning = std::mem::take(&mut warning);
            let column = line.trim_end().len() - text.len();
            self.path.push(Step::Index(sides[side_of(sign)].len()));
            let [before, after] = self.change(warning.correct(sign), text, column);
            self.leave(warning.value_is_unchanged);
            if sign != Sign::Added {
                sides[BEFORE].push(before);
            }
            if sign != Sign::Removed {
                sides[AFTER].push(after);
            }
            self.body.has_signs |= own != Sign::Same;
        }
        let lists = sides.map(|items| Value::List(self.arena.alloc_slice_copy(&items)));
        (lists, trailer)
    }

    /// `VALUE` or `OLD -> NEW`, on a line with this sign whose text starts at `column`.
    fn change(&mut self, sign: Sign, text: &'a str, column: usize) -> Pair<'a> {
        // Inside JSON, null is a value of its own, so `Hidden` stands for what one side lacks.
        let absent = if self.encodings > 0 { Value::Hidden } else { Value::Null };
        let ([before, mut after], mut trailer) = self.value_or_withheld(sign, text, column);
        let arrow = after_arrow(trailer);
        if let Some(new) = arrow {
            // Terraform prints no arrow after these signs, so the signs of other lines may be lost too.
            self.body.damaged |= matches!(sign, Sign::Same | Sign::Added) && self.encodings == 0;
            self.body.has_signs = true;
            ([_, after], trailer) = self.value_or_withheld(Sign::Added, new, column);
        }
        self.note_trailer(trailer);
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

    /// Of a value that cannot be read, all that is known is that it changes, if its sign says so.
    fn value_or_withheld(&mut self, sign: Sign, text: &'a str, column: usize) -> (Pair<'a>, &'a str) {
        let key = self.path.last().and_then(Step::key).unwrap_or_default();
        let is_id = key == "id" || key.ends_with("_id");
        let (is_placeholder, trailer) = match self.value(sign, text, column) {
            Some(([Value::Text(own), _], trailer)) if damage::is_placeholder(own, is_id) => (true, trailer),
            Some(parsed) => return parsed,
            None => {
                let trailer = damage::from_arrow(text).or(text.find("# ").map(|at| &text[at..]));
                let trailer = trailer.unwrap_or_default();
                let own = text[..text.len() - trailer.len()].trim_end_matches([' ', ',']);
                (damage::is_placeholder(own, true), trailer)
            }
        };
        if is_placeholder && sign == Sign::Same && after_arrow(trailer).is_none() {
            return ([Value::Hidden; 2], trailer);
        }
        self.body.damaged = true;
        ([Value::WITHHELD; 2], trailer)
    }

    /// One value, however many lines it takes, and what follows it on its last line.
    fn value(&mut self, sign: Sign, text: &'a str, column: usize) -> Option<(Pair<'a>, &'a str)> {
        if let Some((value, trailer)) = literal::scalar(text, self.arena) {
            return Some(([value; 2], trailer));
        }
        if let Some(trailer) = text.strip_prefix("{}") {
            return Some(([Value::Map(Map::default()); 2], trailer.trim_start()));
        }
        if let Some(trailer) = damage::after_elided_object(text) {
            self.body.damaged = true;
            return Some(([Value::Map(Map::default().partial(true)); 2], trailer));
        }
        let (opener, rest) = Opener::parse(text)?;
        if self.depth + 1 >= MAX_DEPTH || self.encodings > MAX_ENCODINGS {
            self.too_deep = true;
            self.stop();
            return None;
        }
        // An unchanged collection is printed whole, and its parts have no signs.
        let inner = if matches!(sign, Sign::Added | Sign::Removed) {
            sign
        } else {
            Sign::Changed
        };
        if rest.starts_with('#') {
            self.note_trailer(rest);
        } else if !rest.is_empty() && opener != Opener::JsonEncode {
            return None;
        }
        self.depth += 1;
        let parsed = match opener {
            Opener::Object => Some(self.object(inner, Until::Brace)),
            Opener::List => Some(self.list(inner)),
            Opener::JsonEncode => self.encoded(inner, rest),
            Opener::Heredoc => self.heredoc(column),
        };
        self.depth -= 1;
        parsed
    }

    fn heredoc(&mut self, column: usize) -> Option<(Pair<'a>, &'a str)> {
        let (texts, trailer) = literal::heredoc(&mut self.lines, column, is_header)?;
        Some((texts.map(|text| Value::Text(self.arena.alloc_str(&text))), trailer))
    }

    /// The JSON that a `jsonencode(` stands for. `rest` follows the bracket on its line.
    fn encoded(&mut self, outer: Sign, rest: &'a str) -> Option<(Pair<'a>, &'a str)> {
        let is_inline = !rest.is_empty() && !rest.starts_with('#');
        let (own, text) = if is_inline {
            (Sign::Same, rest)
        } else {
            split_sign(self.line(Until::Brace)?)
        };
        self.encodings += 1;
        let parsed = if is_inline {
            self.value(outer, text, 0)
        } else {
            self.body.damaged |= own == Sign::Bullet && outer == Sign::Changed;
            let pair = self.change(if outer == Sign::Changed { own } else { outer }, text, 0);
            self.line(Until::Brace).map(|line| (pair, split_sign(line).1))
        };
        self.encodings -= 1;
        let (pair, closer) = parsed?;
        let encode = |value| Value::Text(self.arena.alloc_str(&literal::to_json(value).to_string()));
        Some((pair.map(encode), closer.strip_prefix(')')?.trim_start()))
    }

    /// Takes in the comment at the end of a line.
    fn note_trailer(&mut self, trailer: &str) {
        let trailer = trailer.trim_start_matches([',', ' ']);
        if trailer.contains("forces replacement") || trailer.contains("force replacement") {
            self.body.replace_paths.push(self.path.clone());
        }
        self.body.damaged |= !trailer.is_empty() && !trailer.starts_with('#');
    }
}

/// The side of a [`Pair`] on which an element's position counts: the one after, unless the element goes away.
fn side_of(sign: Sign) -> usize {
    if sign == Sign::Removed { BEFORE } else { AFTER }
}
