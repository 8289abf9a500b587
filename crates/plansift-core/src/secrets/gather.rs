//! Collects every secret value in the plans and the records.

use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};

use super::encoded::{self, Content, Decoded, Kind, Piece};
use super::names::{Names, is_description, is_label, is_secret_name, is_switch};
use super::{Masker, Questions, Signs, embedded, forms};
use crate::evidence::Evidence;
use crate::plan::{Plan, Resource};
use crate::syntax::json;
use crate::threads::Threads;
use crate::value::{Node, Value, fields};

/// No shorter string holds both a name and a secret.
const SHORTEST_CARRIER: usize = 7;
const LONGEST_REMEMBERED: usize = 256;

#[derive(Default)]
pub(super) struct Gathered {
    pub values: FxHashSet<String>,
    /// In capitals, the names that a template asks a password for.
    pub names: FxHashSet<String>,
    /// In capitals, the keys that hold a secret in the resource with each id. The server's copy of a marked attribute may
    /// differ from the plan's, and plan text has no value to look for.
    marked: FxHashMap<String, FxHashSet<String>>,
    /// Short strings that were searched and hold no secret. An estate repeats them for every machine.
    clean: FxHashSet<String>,
    /// How many secrets were met, repeats included.
    secrets_met: usize,
    /// Whether the strings at hand are those of a document in a string, which has been unwrapped as a whole.
    is_in_document: bool,
    signs: Signs,
    /// Those of `signs`, which every name is compared with.
    questions: Vec<Questions>,
}

pub(super) fn gather<'a>(plans: &[Plan<'a>], evidence: &Evidence<'a>, signs: Signs, threads: Threads) -> Gathered {
    let searches: [&(dyn Fn() -> Gathered + Sync); 2] = [&|| in_plans(plans, signs), &|| in_records(evidence, signs)];
    let mut found = Gathered::new(signs);
    let mut marked = FxHashMap::default();
    for part in threads.map(searches.into_iter(), |search| search()) {
        found.values.extend(part.values);
        found.names.extend(part.names);
        found.clean.extend(part.clean);
        marked.extend(part.marked);
    }
    for record in evidence.records() {
        if let Some(keys) = marked.get(record.id) {
            found.node(record.node, false, &mut |name| keys.contains(&name.to_uppercase()));
        }
    }
    let asked = std::mem::take(&mut found.names);
    if !asked.is_empty() {
        let is_asked = |name: &str| asked.contains(&name.to_uppercase());
        evidence
            .records()
            .iter()
            .for_each(|record| found.node(record.node, false, &mut |name| is_asked(name)));
        let resources = plans.iter().flat_map(|plan| &plan.resources);
        resources
            .flat_map(distinct_sides)
            .for_each(|side| found.named_values(side, &is_asked));
    }
    Gathered { names: asked, ..found }
}

fn in_plans(plans: &[Plan], signs: Signs) -> Gathered {
    let (mut found, mut names) = (Gathered::new(signs), Names::new(signs));
    for plan in plans {
        for resource in &plan.resources {
            let secrets_met = found.secrets_met;
            found.resource(resource);
            if found.secrets_met > secrets_met {
                let mut keys = FxHashSet::default();
                distinct_sides(resource).for_each(|side| marked_keys("", side, false, &mut keys));
                if plan.from_text {
                    resource
                        .sides()
                        .for_each(|side| found.named_values(side, &|key| keys.contains(key)));
                }
                let marked = found
                    .marked
                    .entry(resource.id().unwrap_or_default().to_owned())
                    .or_default();
                marked.extend(keys.iter().map(|key| key.to_uppercase()));
            }
        }
        let outputs = plan.outputs.iter().flat_map(|output| [output.before, output.after]);
        outputs
            .chain(plan.unlisted.iter().copied())
            .for_each(|value| found.value(value, false));
        found.configuration(plan, &mut names);
    }
    found
}

fn in_records(evidence: &Evidence, signs: Signs) -> Gathered {
    let (mut found, mut names) = (Gathered::new(signs), Names::new(signs));
    evidence
        .records()
        .iter()
        .for_each(|record| found.node(record.node, false, &mut |name| names.is_secret(name)));
    found
}

/// A resource's values, without those that share their memory with `before`.
fn distinct_sides<'a>(resource: &Resource<'a>) -> impl Iterator<Item = Value<'a>> {
    let before = resource.before;
    let is_other = move |side: &Value| side.entries().is_empty() || !side.bare().is_shared(before.bare());
    std::iter::once(before).chain(resource.sides().skip(1).filter(is_other))
}

/// The innermost keys that hold a secret.
fn marked_keys<'a>(key: &'a str, value: Value<'a>, secret: bool, keys: &mut FxHashSet<&'a str>) {
    match value {
        Value::Secret(inner) => marked_keys(key, *inner, true, keys),
        Value::List(items) => items.iter().for_each(|item| marked_keys(key, *item, secret, keys)),
        Value::Map(map) => map
            .entries()
            .iter()
            .for_each(|(key, part)| marked_keys(key, *part, secret, keys)),
        _ => keys.extend((secret && !value.is_zero() && !value.is_unknown()).then_some(key)),
    }
}

impl Gathered {
    fn new(signs: Signs) -> Self {
        Self {
            signs,
            questions: signs.questions().collect(),
            ..Self::default()
        }
    }

    fn questions_in_plan(&self, attribute: &str) -> Option<Questions> {
        self.questions.iter().find(|own| own.attribute == attribute).copied()
    }

    fn questions_in_record(&self, element: &str) -> Option<Questions> {
        self.questions.iter().find(|own| own.element == element).copied()
    }

    /// Searches `before`, and the attributes of the other sides that are not the very same there.
    fn resource(&mut self, resource: &Resource) {
        let before = resource.before;
        self.value(before, false);
        for side in distinct_sides(resource).skip(1) {
            let (Value::Map(_), Value::Map(_)) = (before, side) else {
                self.value(side, false);
                continue;
            };
            for (key, _, part) in fields(before, side).filter(|(_, known, part)| !part.is_shared(*known)) {
                self.entry(key, part, false);
            }
        }
    }

    #[inline]
    fn entry(&mut self, key: &str, part: Value, secret: bool) {
        if let Some(questions) = self.questions_in_plan(key) {
            for (name, question) in part.entries() {
                self.question(questions, name, question.str());
            }
        }
        match part {
            Value::Null | Value::Bool(_) | Value::Text("") | Value::List([]) => {}
            _ => self.value(part, secret),
        }
    }

    fn value(&mut self, value: Value, secret: bool) {
        match value {
            Value::Secret(inner) => {
                self.secrets_met += 1;
                if self.is_marked_for_a_part(*inner) {
                    self.all_but_labels(*inner);
                } else {
                    self.value(*inner, true);
                }
            }
            Value::List(items) => items.iter().for_each(|item| self.value(*item, secret)),
            Value::Map(map) => {
                for (key, part) in map.entries() {
                    self.entry(key, *part, secret);
                }
            }
            Value::Text(text) | Value::Number(text) => self.text(text, secret),
            _ => {}
        }
    }

    /// Terraform cannot mark one value within a set of blocks, so it marks the set.
    fn is_marked_for_a_part(&self, value: Value) -> bool {
        let has_secret_key = |part: Value| part.entries().iter().any(|(key, _)| is_secret_name(key, self.signs));
        !value.items().is_empty() && value.any(&has_secret_key)
    }

    /// Takes the values of marked blocks for secrets, less the names by which the rest of the plan refers to things.
    fn all_but_labels(&mut self, value: Value) {
        match value {
            Value::List(items) => items.iter().for_each(|item| self.all_but_labels(*item)),
            Value::Map(map) => {
                for (key, part) in map.entries() {
                    if is_secret_name(key, self.signs) {
                        self.value(*part, true);
                    } else if is_label(key) && part.text().is_some() {
                        self.value(*part, false);
                    } else {
                        self.all_but_labels(*part);
                    }
                }
            }
            _ => self.value(value, true),
        }
    }

    /// Takes whatever lies under the chosen keys for a secret.
    fn named_values(&mut self, value: Value, is_chosen: &dyn Fn(&str) -> bool) {
        value
            .items()
            .iter()
            .for_each(|item| self.named_values(*item, is_chosen));
        for (key, part) in value.entries() {
            if self.questions_in_plan(key).is_some() {
                continue;
            }
            if is_chosen(key) {
                self.value(*part, true)
            } else {
                self.named_values(*part, is_chosen)
            }
        }
    }

    fn node<'a>(&mut self, node: Node<'a>, secret: bool, is_secret: &mut impl FnMut(&'a str) -> bool) {
        self.text(node.text(), secret);
        // Nothing under three characters is looked for elsewhere, whatever its name.
        for child in node
            .children()
            .filter(|child| child.is_section() || child.text().len() > 2)
        {
            if let Some(questions) = self.questions_in_record(child.name()) {
                for question in child.children() {
                    self.question(questions, question.name(), question.text());
                }
                continue;
            }
            match child.name() {
                "value"
                    if ["key", "name"]
                        .iter()
                        .any(|label| is_secret_name(node.str(label), self.signs)) =>
                {
                    self.node(child, true, is_secret)
                }
                name => self.node(child, is_secret(name) || secret && !is_description(name), is_secret),
            }
        }
    }

    /// Notes the name and the default answer of a question that asks for a password.
    fn question(&mut self, questions: Questions, name: &str, question: &str) {
        if let Some(default) = (questions.default_password)(question) {
            self.names.insert(name.to_uppercase());
            self.text(default, true);
        }
    }

    /// The variables and the constants that the plan repeats with no mark at all.
    fn configuration<'a>(&mut self, plan: &Plan<'a>, names: &mut Names<'a>) {
        let arena = Bump::new();
        let mut masker = Masker::new(&arena, self.signs);
        let declared = plan.configuration.root().get("variables");
        for (name, variable) in plan.variables.entries() {
            self.value(
                masker.under(name, variable.get("value")),
                declared.get(name).get("sensitive").is_true(),
            );
        }
        let mut pending = vec![("", plan.configuration.providers()), ("", plan.configuration.root())];
        while let Some((name, part)) = pending.pop() {
            pending.extend(part.items().iter().map(|item| (name, *item)));
            for &(key, inner) in part.entries() {
                match (key, inner) {
                    ("constant_value" | "default", _) if !inner.has("constant_value") && !inner.has("references") => {
                        self.value(masker.under(name, inner), part.get("sensitive").is_true());
                    }
                    ("references", Value::List(references)) if names.is_secret(name) => {
                        self.value(sole_variable(references, plan.variables), true);
                    }
                    ("references", Value::List(_)) => {}
                    ("source", Value::Text(source)) => self.text(source, false),
                    ("module", _) => {
                        let sensitive = inner
                            .get("variables")
                            .entries()
                            .iter()
                            .filter(|(_, variable)| variable.get("sensitive").is_true());
                        sensitive.for_each(|(name, _)| {
                            self.value(part.get("expressions").get(name).get("constant_value"), true)
                        });
                        pending.push((key, inner));
                    }
                    (_, Value::Map(_) | Value::List(_)) => pending.push((key, inner)),
                    _ => {}
                }
            }
        }
    }

    #[inline]
    fn text(&mut self, text: &str, secret: bool) {
        if secret && !is_switch(text) {
            self.secrets_met += 1;
            if self.values.contains(text) {
                return;
            }
            self.values.insert(text.to_owned());
            if let Decoded::Text(plain) = encoded::decode(text) {
                self.values.insert(plain);
            }
        }
        if text.len() >= SHORTEST_CARRIER {
            self.within(text);
        }
    }

    /// Looks inside a string, and inside whatever is encoded in it.
    fn within(&mut self, text: &str) {
        if self.is_in_document {
            return self.assignments(text);
        }
        // Most strings are names, addresses and paths, in which nothing can be assigned or encoded.
        let can_assign = text.bytes().fold(false, |can, byte| {
            can | matches!(byte, b'=' | b'>' | b'@' | b'"' | b' ' | b'\n' | 0)
        });
        let can_be_encoded = || text.len() >= 12 && text.bytes().any(|byte| byte.is_ascii_uppercase());
        if !can_assign && !can_be_encoded() || self.clean.contains(text) {
            return;
        }
        let secrets_met = self.secrets_met;
        self.layer(text, &encoded::unwrap(text));
        if self.secrets_met == secrets_met && text.len() <= LONGEST_REMEMBERED {
            self.clean.insert(text.to_owned());
        }
    }

    fn layer(&mut self, text: &str, pieces: &[Piece]) {
        let arena = Bump::new();
        let start = Some(text.trim_start()).filter(|text| text.starts_with(['{', '[']));
        if let Some(document) = start.and_then(|text| json::parse(text, &arena)) {
            self.is_in_document = true;
            self.value(Masker::new(&arena, self.signs).by_name(document), false);
            self.is_in_document = false;
        } else {
            self.assignments(text);
        }
        for piece in pieces.iter().filter(|piece| piece.kind != Kind::Doubtful) {
            if let Content::Text(inner) = &piece.content {
                self.layer(&inner.text, &inner.pieces);
            }
        }
    }

    fn assignments(&mut self, text: &str) {
        embedded::scan(text, self.signs, &mut |found| {
            if !is_switch(found.value) && found.value.contains(char::is_alphanumeric) {
                self.secrets_met += 1;
                self.values.insert(found.value.to_owned());
                if !forms::is_distinctive(found.value, self.signs) {
                    self.values.insert(found.phrase.to_owned());
                }
            }
        });
    }
}

/// The value of the one root variable that an expression refers to, such as `var.login.password`.
fn sole_variable<'a>(references: &[Value<'a>], variables: Value<'a>) -> Value<'a> {
    let first = references.first().map(|reference| reference.str()).unwrap_or_default();
    match first.strip_prefix("var.").map(|rest| rest.split('.')) {
        Some(mut steps) if references.iter().all(|reference| first.starts_with(reference.str())) => {
            let variable = variables.get(steps.next().unwrap_or_default()).get("value");
            steps.fold(variable, Value::get)
        }
        _ => Value::Null,
    }
}
