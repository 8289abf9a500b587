//! One entry of `resource_changes`, with its drift, as a resource.

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use crate::input::plan_json::marks;
use crate::plan::{Drift, Output, Resource, address, mistyped, without_host};
use crate::report::{Action, Step};
use crate::secrets::{Masker, Signs};
use crate::syntax::Fault;
use crate::syntax::json::Parser;
use crate::value::{Path, Value};

/// How far down in the document a change's values lie.
const DEPTH: usize = 4;

/// A resource's entries in `resource_changes` and `resource_drift`. Either may be null.
#[derive(Clone, Copy)]
pub(super) struct Entries<'a> {
    pub change: Value<'a>,
    pub drift: Value<'a>,
}

/// One tree of marks.
#[derive(Clone, Copy)]
struct Tree<'a> {
    whole: Value<'a>,
    holds_mark: bool,
}

impl<'a> Tree<'a> {
    /// Null for a skeleton that marks nothing, as most are.
    fn marks(self) -> Value<'a> {
        if self.holds_mark { self.whole } else { Value::Null }
    }
}

/// The trees beside the two sides of a change.
struct Trees<'a> {
    /// Before, and after.
    sensitive: [Tree<'a>; 2],
    unknown: Tree<'a>,
}

/// Builds the values that the first pass left as text.
pub(super) struct Builder<'a> {
    pub arena: &'a Bump,
    parser: Parser<'a>,
    masker: Masker<'a>,
    /// Each tree of marks so far, by its source. Most resources of a type have the same ones.
    trees: FxHashMap<&'a str, Tree<'a>>,
    /// The values of the latest resource of each type. The next one has the same keys, and often the same values.
    latest: FxHashMap<&'a str, Value<'a>>,
    /// HCP Terraform has replaced every sensitive value.
    redacted: bool,
}

impl<'a> Builder<'a> {
    pub fn new(arena: &'a Bump, signs: Signs, redacted: bool) -> Self {
        Self {
            arena,
            parser: Parser::new(arena),
            masker: Masker::new(arena, signs),
            trees: FxHashMap::default(),
            latest: FxHashMap::default(),
            redacted,
        }
    }

    pub fn resource(&mut self, entries: Entries<'a>) -> Result<Resource<'a>, Fault> {
        let (change, drift) = (entries.change.get("change"), entries.drift.get("change"));
        let is_planned = !entries.change.is_null();
        let entry = if is_planned { entries.change } else { entries.drift };
        let actions = actions_of(change);
        let action = if is_planned || entry.is_null() {
            action(&actions)
        } else {
            Action::NoOp
        };

        let raw_before = if is_planned {
            change.get("before")
        } else {
            drift.get("after")
        };
        let before = self.values(entry, raw_before)?;
        let mut other = |raw: Value<'a>| {
            if raw == raw_before {
                Ok(before)
            } else {
                self.parser.finish(raw, DEPTH, before)
            }
        };
        let after = if is_planned {
            other(change.get("after"))?
        } else {
            before
        };
        // In a refresh-only plan, a move shows as drift that does nothing.
        let has_drifted = !drift.is_null() && drift.get("actions").at(0).str() != "no-op";
        let [stored, read] = match has_drifted {
            true => [other(drift.get("before"))?, other(drift.get("after"))?],
            false => [Value::Null; 2],
        };
        let planned_marks = self.trees_of(change)?;
        let drift_marks = self.trees_of(drift)?;
        let mut sides = vec![
            (before, planned_marks.sensitive[0]),
            (after, planned_marks.sensitive[1]),
        ];
        if has_drifted {
            sides.extend([stored, read].into_iter().zip(drift_marks.sensitive));
        }
        let is_mistyped = is_any_damaged(&sides)
            || mistyped::contradicts_marks(after, planned_marks.unknown.whole)
            || has_drifted && mistyped::contradicts_marks(read, drift_marks.unknown.whole);
        let after = marks::unknown(after, planned_marks.unknown.marks(), self.arena);
        let own = planned_marks.sensitive.map(Tree::marks);
        let all = [own, drift_marks.sensitive.map(Tree::marks)].concat();

        let masked_before = self.conceal(before, &all, Value::WITHHELD);
        let may_change = matches!(action, Action::Update | Action::Replace);
        let mut conceal = |value: Value<'a>, stand_in| match value {
            Value::Map(_) if value.is_shared(before) && !self.redacted => masked_before,
            _ => self.conceal(value, &all, stand_in),
        };
        let mut resource = Resource {
            previous_address: entry.get("previous_address").text(),
            deposed: entry.get("deposed").text(),
            action,
            creates_first: action == Action::Replace && actions[0] == "create",
            forgets_old: action == Action::Replace && actions.contains(&"forget"),
            reason: entry.get("action_reason").text(),
            importing: !change.get("importing").is_null(),
            replace_paths: change
                .get("replace_paths")
                .items()
                .iter()
                .map(|steps| path(*steps))
                .collect(),
            is_mistyped,
            remarked: marks::remarked([before, after], own),
            before: masked_before,
            // Two redacted values look the same whether or not they are.
            after: conceal(
                after,
                if may_change {
                    Value::WITHHELD_CHANGED
                } else {
                    Value::WITHHELD
                },
            ),
            drift: has_drifted.then(|| Drift {
                stored: conceal(stored, Value::WITHHELD),
                read: conceal(read, Value::WITHHELD),
            }),
            ..identify(entry, entry.get("address").text().unwrap_or(address::UNKNOWN))
        };
        self.masker.mirrors(&mut resource);
        Ok(resource)
    }

    pub fn output(&mut self, name: &'a str, change: Value<'a>, flagged: bool) -> Output<'a> {
        let actions = actions_of(change);
        let all = [
            Value::Bool(flagged),
            change.get("before_sensitive"),
            change.get("after_sensitive"),
        ];
        let after = marks::unknown(change.get("after"), change.get("after_unknown"), self.arena);
        let [before, after] = [
            (change.get("before"), Value::WITHHELD),
            (after, Value::WITHHELD_CHANGED),
        ]
        .map(|(value, stand_in)| {
            let marked = self.conceal(value, &all, stand_in);
            self.masker.under(name, marked)
        });
        Output {
            name,
            action: action(&actions),
            before,
            after,
        }
    }

    /// The values of a resource in the state.
    pub fn stored(&mut self, entry: Value<'a>) -> Result<Value<'a>, Fault> {
        let values = self.values(entry, entry.get("values"))?;
        let marks = self.tree(entry.get("sensitive_values"))?.marks();
        Ok(self.masked(values, marks))
    }

    pub fn masked(&mut self, value: Value<'a>, marks: Value<'a>) -> Value<'a> {
        self.conceal(value, &[marks], Value::WITHHELD)
    }

    /// Builds the values of an entry of the plan or of the state.
    fn values(&mut self, entry: Value<'a>, raw: Value<'a>) -> Result<Value<'a>, Fault> {
        let latest = self.latest.entry(entry.get("type").str()).or_default();
        *latest = self.parser.finish(raw, DEPTH, *latest)?;
        Ok(*latest)
    }

    /// Wraps what any of the trees marks, and what has a secret-looking name. `stand_in` replaces a redacted value.
    fn conceal(&mut self, value: Value<'a>, trees: &[Value<'a>], stand_in: Value<'a>) -> Value<'a> {
        if value.is_null() {
            return value;
        }
        let (arena, redacted) = (self.arena, self.redacted);
        let wrap = |part: Value<'a>| match part {
            Value::Text(_) | Value::Number(_) if redacted => stand_in,
            _ => Value::Secret(arena.alloc(part)),
        };
        self.masker.by_name(
            trees
                .iter()
                .fold(value, |value, tree| marks::sensitive(value, *tree, arena, &wrap)),
        )
    }

    fn trees_of(&mut self, change: Value<'a>) -> Result<Trees<'a>, Fault> {
        Ok(Trees {
            sensitive: [
                self.tree(change.get("before_sensitive"))?,
                self.tree(change.get("after_sensitive"))?,
            ],
            unknown: self.tree(change.get("after_unknown"))?,
        })
    }

    fn tree(&mut self, raw: Value<'a>) -> Result<Tree<'a>, Fault> {
        if let Some(tree) = self.trees.get(raw.str()) {
            return Ok(*tree);
        }
        let whole = self.parser.finish(raw, DEPTH, Value::Null)?;
        let tree = Tree {
            whole,
            holds_mark: marks::holds_mark(whole),
        };
        self.trees.insert(raw.str(), tree);
        Ok(tree)
    }
}

/// Whether any of a resource's sides is at odds with its sensitive marks. Those that repeat the first are checked once.
fn is_any_damaged(sides: &[(Value, Tree)]) -> bool {
    let (first, first_tree) = sides[0];
    let is_other = |(side, tree): &&(Value, Tree)| !side.is_shared(first) || !tree.whole.is_shared(first_tree.whole);
    let mut distinct = sides[..1].iter().chain(sides[1..].iter().filter(is_other));
    distinct.any(|(side, tree)| mistyped::is_damaged(*side, tree.whole))
}

fn actions_of(change: Value<'_>) -> Vec<&str> {
    change
        .get("actions")
        .items()
        .iter()
        .map(|action| action.str())
        .collect()
}

/// An unchanged resource with the names that an entry of the plan or of the state gives it.
pub(super) fn identify<'a>(entry: Value<'a>, address: &'a str) -> Resource<'a> {
    let parsed = address::resource(address);
    let blank = Resource::new(
        address,
        entry.get("type").text().unwrap_or(parsed.type_name),
        entry.get("name").text().unwrap_or(parsed.name),
    );
    // 0.12 writes `aws` or `aws.alias`; later releases write `HOST/NAMESPACE/TYPE`.
    let full_name = entry.get("provider_name").str().trim_end_matches(['"', ']']);
    let provider = full_name.rsplit('/').next().unwrap_or_default();
    let provider = provider
        .trim_start_matches("provider.")
        .split(['.', '"'])
        .next()
        .filter(|name| !name.is_empty());
    Resource {
        module: entry.get("module_address").text().or(parsed.module),
        is_data: entry.get("mode").text().map_or(parsed.is_data, |mode| mode == "data"),
        provider: provider.unwrap_or(blank.provider),
        source: if full_name.contains('/') {
            without_host(full_name)
        } else {
            provider.unwrap_or(blank.provider)
        },
        ..blank
    }
}

fn action(actions: &[&str]) -> Action {
    match actions {
        // OpenTofu 1.11 lists the opening of an ephemeral resource, which changes nothing.
        ["no-op" | "open"] => Action::NoOp,
        ["create"] => Action::Create,
        ["update"] => Action::Update,
        ["delete"] => Action::Delete,
        ["read"] => Action::Read,
        ["forget"] => Action::Forget,
        ["delete" | "forget", "create"] | ["create", "delete" | "forget"] | ["replace"] => Action::Replace,
        _ => Action::Other,
    }
}

/// A step into a set is the element's whole value, and the path is cut there.
fn path(steps: Value) -> Path {
    let step = |step: &Value| match step {
        Value::Number(index) => index.parse().ok().map(Step::Index),
        Value::Text(key) => Some(Step::Key((*key).to_owned())),
        _ => None,
    };
    match steps {
        Value::List(steps) => steps.iter().map_while(step).collect(),
        single => step(&single).into_iter().collect(),
    }
}
