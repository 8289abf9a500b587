//! What is known of one change, what is concluded about it, and how that becomes a finding.

use super::object::Object;
use super::parts::{At, Part};
use super::table::{Read, Shape};
use crate::providers::opennebula::common;
use crate::providers::opennebula::releases::Version;
use crate::quote;
use crate::report::{Action, Cause, Effect, Fix, Loss, Source};
use crate::sheet::{Draft, Missing, Parties, Rule, Sheet};
use crate::value::{Node, Value};

/// How many elements of a record a finding quotes.
const QUOTED: usize = 6;

/// One change, under one release of the provider.
#[derive(Clone, Copy)]
pub(super) struct Case<'c, 'o, 'a> {
    pub object: &'c Object<'o, 'a>,
    pub part: &'c Part<'o>,
    pub source: Source,
    pub version: Version,
    /// The same part of the server's value, where the record tells.
    pub server: Option<Value<'o>>,
    /// The update sends the object's template, for the sake of this change or of another.
    pub sent: bool,
}

/// The conclusion about one change. The table gives it, and a named rule may amend it.
pub(super) struct Verdict {
    pub rule: &'static Rule,
    pub cause: Cause,
    pub proven: bool,
    pub effect: Effect,
    pub loses: Loss,
    /// The harm goes beyond what was asked for.
    pub overshoots: bool,
    /// An object is deleted, or a NIC detached.
    pub deletes: bool,
    /// The next plan shows the change again, or one that follows from it.
    pub recurs: bool,
    /// Another finding tells of the same change.
    pub echo: bool,
    /// There is nothing to report after all.
    pub dropped: bool,
    pub calls: Vec<String>,
    pub title: Option<String>,
    pub why: String,
    pub consequence: String,
    pub harm: Option<String>,
    /// Lines of records that replace those of the attribute itself.
    pub evidence: Vec<String>,
    pub fixes: Vec<Fix>,
    pub avoid: Vec<String>,
    /// The input that would settle it, where that is not the object's own record.
    pub wants: Option<Missing>,
}

impl Verdict {
    pub fn new(rule: &'static Rule, cause: Cause, proven: bool, why: impl Into<String>) -> Self {
        Self {
            rule,
            cause,
            proven,
            effect: Effect::None,
            loses: Loss::Settings,
            overshoots: false,
            deletes: false,
            recurs: false,
            echo: false,
            dropped: false,
            calls: Vec::new(),
            title: None,
            why: why.into(),
            consequence: String::new(),
            harm: None,
            evidence: Vec::new(),
            fixes: Vec::new(),
            avoid: Vec::new(),
            wants: None,
        }
    }

    /// Names another cause, and leaves the effect as it is.
    pub fn because(&mut self, rule: &'static Rule, cause: Cause, proven: bool, why: impl Into<String>) {
        (self.rule, self.cause, self.proven, self.why) = (rule, cause, proven, why.into());
        self.fixes.clear();
        self.avoid.clear();
    }

    /// Names another effect, and leaves the cause as it is.
    pub fn does(&mut self, rule: &'static Rule, effect: Effect, consequence: impl Into<String>) {
        (self.rule, self.effect, self.consequence) = (rule, effect, consequence.into());
        self.deletes &= effect == Effect::Destructive;
        self.fixes.clear();
        self.avoid.clear();
    }

    /// A loss that nobody asked for. `harm` stands between "Applying this" and the resource's name.
    pub fn erases(&mut self, rule: &'static Rule, loses: Loss, harm: &str, consequence: impl Into<String>) {
        self.does(rule, Effect::Destructive, consequence);
        (self.loses, self.overshoots, self.harm) = (loses, true, Some(harm.to_owned()));
    }

    /// An artefact that apply cannot settle, since the next refresh reads the same again. It changes nothing on the
    /// server, unless it forces a replacement.
    pub fn noise(&mut self, case: &Case, rule: &'static Rule, cause: Cause, proven: bool, why: impl Into<String>) {
        self.because(rule, cause, proven, why);
        self.recurs = case.source == Source::Plan;
        if case.replaces() {
            self.consequence.push_str(" The next plan asks for that again.");
        } else if self.recurs {
            self.does(
                rule,
                Effect::None,
                "Apply changes nothing on the server, and every plan shows this again.",
            );
        } else {
            self.does(rule, Effect::None, "Only the state takes note of it.");
        }
    }
}

impl<'o> Case<'_, 'o, '_> {
    pub fn name(&self) -> &'static str {
        self.part.field.name
    }

    pub fn is_planned(&self) -> bool {
        self.source == Source::Plan
    }

    pub fn replaces(&self) -> bool {
        self.is_planned() && self.object.resource.action == Action::Replace
    }

    pub fn show(&self, value: Value) -> String {
        self.object.cloud.cx.show(value)
    }

    /// Elements of a record as evidence.
    pub fn quote(&self, nodes: impl IntoIterator<Item = Node<'o>>) -> Vec<String> {
        nodes
            .into_iter()
            .take(QUOTED)
            .filter_map(|node| self.object.cloud.cx.quote(node, &[]))
            .collect()
    }

    /// Whether the next refresh brings the difference back if the server stays as it is.
    pub fn returns(&self) -> bool {
        let held = self.server.unwrap_or(self.part.before);
        match self.part.field.read(self.version) {
            Read::Always | Read::Loosely => true,
            Read::IfPresent if matches!(self.part.at, At::Key(_)) => !self.object.before(self.name()).is_zero(),
            Read::IfPresent => !held.is_zero(),
            Read::IfStated => !self.part.after.is_zero() && (!held.is_zero() || self.part.field.shape != Shape::Blocks),
            Read::Never => false,
        }
    }

    /// Lets the attribute's named rule amend a verdict.
    pub fn checked(&self, mut verdict: Verdict) -> Verdict {
        if let Some(check) = self.part.field.check {
            check(self, &mut verdict);
        }
        verdict
    }

    /// What changes, in the user's terms: "firewall rule (inbound TCP 443)".
    pub fn subject(&self) -> String {
        let Part {
            field,
            at,
            before,
            after,
            ..
        } = *self.part;
        let block = if after.is_null() { before } else { after };
        let words = |keys: &[&str]| -> Vec<String> {
            keys.iter()
                .map(|key| block.get(key))
                .filter(|v| !v.is_empty())
                .map(|value| self.show(value))
                .collect()
        };
        match at {
            At::Key(key) if !field.label.is_empty() => format!("{} `{}`", field.label, self.show(Value::Text(key))),
            At::Block(_) if !field.label.is_empty() => {
                let words = match field.name {
                    "rule" => words(&["rule_type", "protocol", "range", "ip"]),
                    _ => field
                        .identity(block)
                        .map_or_else(|| words(&["target"]), |name| vec![self.show(name)]),
                };
                [field.label.to_owned()]
                    .into_iter()
                    .chain(words)
                    .collect::<Vec<_>>()
                    .join(" ")
            }
            At::Order => format!("the order of `{}`", field.name),
            At::Whole if field.label.starts_with("the ") => field.label.to_owned(),
            _ => format!("`{}`", field.name),
        }
    }

    pub fn title(&self) -> String {
        let is_part = matches!(self.part.at, At::Key(_) | At::Block(_));
        let verb = match (self.source, self.part.before.is_null(), self.part.after.is_null()) {
            (Source::Server, ..) => "differs on the server",
            (Source::Plan, true, _) if is_part => "is added",
            (Source::Plan, _, true) => "is removed",
            (Source::Plan, ..) => "changes",
            (_, true, _) if is_part => "has appeared",
            (_, _, true) => "has gone",
            _ => "has changed",
        };
        quote::capitalised(&format!("{} {verb}", self.subject()))
    }

    /// The elements that hold the attribute on the server.
    fn own_evidence(&self) -> Vec<String> {
        let (field, nodes) = (self.part.field, self.object.nodes(self.part.field.path));
        let named = |name: &str| self.quote(nodes.first().map(|section| common::key(*section, name)));
        match (field.shape, self.part.at) {
            (Shape::Keys, At::Key(key)) => named(key),
            (Shape::Sections, _) => named(
                if self.part.after.is_null() {
                    self.part.before
                } else {
                    self.part.after
                }
                .get("name")
                .str(),
            ),
            (Shape::Opaque | Shape::Keys, _) => Vec::new(),
            _ => self.quote(nodes),
        }
    }

    /// Writes the verdict on the sheet.
    pub fn report(&self, verdict: Verdict, sheet: &mut Sheet) {
        if verdict.dropped {
            return;
        }
        let (part, object) = (self.part, self.object);
        let (before, after, server) = (part.narrow(part.before), part.narrow(part.after), self.server);
        let parties = match self.source {
            Source::Refresh => Parties::refreshed(before, after),
            _ => Parties::planned(before, after).server(server.map(|server| part.narrow(server))),
        };
        let mut draft = Draft::new(verdict.rule, self.source, part.path())
            .cause(verdict.cause, verdict.proven)
            .effect(verdict.effect)
            .overshoots(verdict.overshoots)
            .echo(verdict.echo)
            .title(verdict.title.unwrap_or_else(|| self.title()))
            .why(verdict.why)
            .consequence(verdict.consequence)
            .values(&object.cloud.cx, parties)
            .evidence(if verdict.evidence.is_empty() {
                self.own_evidence()
            } else {
                verdict.evidence
            });
        if verdict.effect == Effect::Destructive {
            draft = draft.destroys(verdict.loses);
        }
        draft.harm = verdict.harm;
        (draft.finding.fixes, draft.finding.avoid) = (verdict.fixes, verdict.avoid);
        let lacks_record = object.record.is_none() && object.model.kind.wanted(object.id).is_some();
        let missing = verdict.wants.or_else(|| lacks_record.then(|| object.missing()));
        if let Some(missing) = missing.filter(|_| !verdict.proven) {
            draft = draft.settled_by(missing.what.clone());
            let is_version = missing == Missing::lock_file();
            sheet.need(
                missing,
                if is_version {
                    "what this release writes"
                } else {
                    "what the server really holds"
                },
            );
        }
        sheet.add(draft);
    }
}
