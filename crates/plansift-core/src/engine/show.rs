//! The only way in which a value gets from the inputs into the report: masked, and cut to length.

use std::fmt::Write as _;

use super::{Context, long_text};
use crate::report::{Column, Step, Values};
use crate::secrets::{MASK, is_switch};
use crate::value::{Node, Value};

/// How many bytes of one value a report shows.
const SHOWN: usize = 300;

/// What each party holds for one attribute, before masking. `None` is "not known".
#[derive(Clone, Copy, Default)]
pub(crate) struct Compared<'a> {
    pub configuration: Option<Value<'a>>,
    pub state: Option<Value<'a>>,
    pub server: Option<Value<'a>>,
    pub template: Option<Value<'a>>,
    /// The party that disagrees with the others, where equality of the values does not tell.
    pub odd: Option<Column>,
}

impl<'a> Compared<'a> {
    /// The two sides of a planned change.
    pub fn planned(before: Value<'a>, after: Value<'a>) -> Self {
        Self {
            configuration: Some(after),
            state: Some(before),
            ..Self::default()
        }
    }

    /// The two sides of a refresh.
    pub fn refreshed(stored: Value<'a>, read: Value<'a>) -> Self {
        Self {
            state: Some(stored),
            server: Some(read),
            ..Self::default()
        }
    }

    pub fn server(self, server: Option<Value<'a>>) -> Self {
        Self { server, ..self }
    }

    pub fn template(self, template: Option<Value<'a>>) -> Self {
        Self { template, ..self }
    }

    pub(super) fn holds_secret(self) -> bool {
        [self.configuration, self.state, self.server, self.template]
            .into_iter()
            .flatten()
            .any(Value::holds_secret)
    }

    /// The one of configuration, state and server that disagrees with the other two.
    fn odd_one_out(self) -> Option<Column> {
        let (configuration, state, server) = (self.configuration?, self.state?, self.server?);
        let agree =
            |a: Value, b: Value| a == b || a.is_empty() && b.is_empty() || a.text().is_some() && a.text() == b.text();
        match (
            agree(configuration, state),
            agree(state, server),
            agree(configuration, server),
        ) {
            (false, true, false) => Some(Column::Configuration),
            (false, false, true) => Some(Column::State),
            (true, false, false) => Some(Column::Server),
            _ => None,
        }
    }
}

impl Context<'_> {
    /// A value for people to read: masked, then cut to a few lines' length.
    pub fn show(&self, value: Value) -> String {
        let mut text = String::new();
        match value {
            Value::Null => text.push_str("(not set)"),
            Value::Text("") => text.push_str("(empty)"),
            Value::Text(long) if let Some(words) = self.stand_in(long) => text = words,
            Value::Text(plain) => text.push_str(cut(&self.secrets.scrub(plain))),
            _ => self.write(value, &mut text),
        }
        shortened(text)
    }

    /// As [`Context::show`], in Terraform's notation.
    pub(super) fn notation(&self, value: Value) -> String {
        let mut text = String::new();
        self.write(value, &mut text);
        shortened(text)
    }

    /// As [`Context::show`], for text from a record.
    pub fn show_text(&self, text: &str) -> String {
        self.show(Value::Text(text))
    }

    /// The value as an HCL literal for a fix, or nothing where it is secret, not shown, unknown or not a single value.
    pub fn literal(&self, value: Value) -> Option<String> {
        match value {
            Value::Text(text) if self.stand_in(text).is_some() => None,
            Value::Text(text) if self.secrets.scrub(text) == text => Some(crate::quote::hcl(text)),
            Value::Number(_) | Value::Bool(_) if self.secrets.scrub(value.str()) == value.str() => {
                Some(value.str().to_owned())
            }
            _ => None,
        }
    }

    /// An element of a record as one line of XML, masked. Of a section, only the children named in `only` are shown,
    /// or all of them if it is empty. Nothing for an element that does not exist.
    pub fn quote(&self, node: Node, only: &[&str]) -> Option<String> {
        let name = node.name();
        if !node.exists() {
            return None;
        }
        if self.spec.record.is_some_and(|kind| kind.is_lines) {
            return Some(format!("{name}: {}", self.text_of(node)));
        }
        let mut line = String::new();
        self.write_element(node, only, &mut line);
        Some(line)
    }

    fn write_element(&self, node: Node, only: &[&str], line: &mut String) {
        let (name, start) = (node.name(), line.len());
        line.extend(["<", name]);
        for child in node.children() {
            if let Some(attribute) = child.name().strip_prefix('@') {
                line.extend([" ", attribute, "=\"", &self.text_of(child), "\""]);
            }
        }
        line.extend([">", &self.text_of(node)]);
        let wanted = |child: &Node| !child.name().starts_with('@') && (only.is_empty() || only.contains(&child.name()));
        for child in node.children().filter(wanted) {
            if line.len() - start > 2 * SHOWN || self.secrets.hides(name) {
                line.push('…');
                break;
            }
            if child.exists() {
                self.write_element(child, &[], line);
            }
        }
        line.extend(["</", name, ">"]);
    }

    pub(super) fn is_secret_path(&self, path: &[Step]) -> bool {
        path.iter().filter_map(Step::key).any(|key| self.secrets.hides(key))
    }

    /// The server's copy of a secret carries no mark, and may hold another secret, so one secret masks every party.
    pub(super) fn side_by_side(&self, compared: Compared, secret: bool) -> Values {
        let show = |value: Option<Value>, from_plan: bool| {
            value.filter(|value| !matches!(value, Value::Hidden)).map(|value| {
                let masks_itself = from_plan && value.holds_secret() && value.text().is_none();
                let tells_nothing =
                    value.is_empty() || value.is_unknown() || !compared.holds_secret() && is_harmless(value);
                if secret && !masks_itself && !tells_nothing {
                    MASK.to_owned()
                } else {
                    self.show(value)
                }
            })
        };
        Values {
            configuration: show(compared.configuration, true),
            state: show(compared.state, true),
            server: show(compared.server, false),
            template: show(compared.template, false),
            odd: compared.odd.or(compared.odd_one_out()),
        }
    }

    fn stand_in(&self, text: &str) -> Option<String> {
        let words = long_text::stand_in(self, text)?;
        // Not even the size of a secret is told.
        let is_secret = text.len() <= SHOWN && self.secrets.scrub(text) == MASK;
        Some(if is_secret { MASK.to_owned() } else { words })
    }

    fn text_of(&self, node: Node) -> String {
        match node.text() {
            "" => String::new(),
            text if !is_switch(text) && self.secrets.hides(node.name()) => MASK.to_owned(),
            text => self.show_text(text),
        }
    }

    fn write(&self, value: Value, out: &mut String) {
        match value {
            Value::Null => out.push_str("null"),
            Value::Bool(_) | Value::Number(_) => out.push_str(&self.secrets.scrub(value.str())),
            Value::Text(long) if let Some(words) = self.stand_in(long) => out.push_str(&words),
            Value::Text(text) => out.push_str(&crate::quote::hcl(cut(&self.secrets.scrub(text)))),
            Value::Unknown | Value::Secret(Value::Unknown) => out.push_str("(known after apply)"),
            Value::Hidden => out.push('…'),
            Value::Secret(Value::Null) => out.push_str("(not set)"),
            Value::Secret(_) => out.push_str(MASK),
            Value::List(items) => self.write_all(['[', ']'], items.iter().map(|item| (None, *item)), out),
            Value::Map(map) => {
                let set = map.entries().iter().filter(|(_, value)| !value.is_empty());
                self.write_all(['{', '}'], set.map(|(key, value)| (Some(*key), *value)), out);
            }
        }
    }

    fn write_all<'v>(
        &self,
        brackets: [char; 2],
        parts: impl Iterator<Item = (Option<&'v str>, Value<'v>)>,
        out: &mut String,
    ) {
        out.push(brackets[0]);
        for (position, (key, value)) in parts.enumerate() {
            if out.len() > SHOWN {
                return;
            }
            out.push_str(if position == 0 { "" } else { ", " });
            if let Some(key) = key {
                let _ = write!(out, "{} = ", cut(&self.secrets.scrub(key)));
            }
            let is_named = key.is_some_and(|key| self.secrets.hides(key)) && !is_harmless(value);
            if is_named {
                out.push_str(MASK)
            } else {
                self.write(value, out)
            }
        }
        out.push(brackets[1]);
    }
}

/// Whether a value is safe to show even under a secret-looking name, as `TOKEN = "YES"` is.
fn is_harmless(value: Value) -> bool {
    value.is_unknown() || value.text().is_some_and(is_switch)
}

fn shortened(mut text: String) -> String {
    if text.len() > SHOWN {
        text.truncate(text.floor_char_boundary(SHOWN));
        text.push('…');
    }
    text
}

/// A little more than is ever shown, so that a huge value is not copied whole.
fn cut(text: &str) -> &str {
    &text[..text.floor_char_boundary(SHOWN + 4)]
}
