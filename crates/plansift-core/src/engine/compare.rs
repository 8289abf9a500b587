//! Lists a resource's changes. Every value that differs becomes one, so nothing is covered by being near another.

use rustc_hash::{FxHashMap, FxHashSet};

use super::spec::Simulator;
use super::{Attribute, Change, ChangeKind, Context, Place, forcing, server};
use crate::diff::{self, Difference, Identity, Schema, equal_but_for_zeros, equal_where};
use crate::report::{Action, Source};
use crate::value::{Path, PathStep, Value};

/// Past this many differences in an attribute that no table lists, the attribute is one change.
const MOST_PER_ATTRIBUTE: usize = 100;
/// How many blocks that the refresh lost are compared with one that the plan adds.
const MOST_TRIED: usize = 64;

/// The changes from every source, the refresh's first.
pub(super) fn changes<'a>(cx: &Context<'a>, simulator: Option<&'a dyn Simulator>) -> Vec<Change<'a>> {
    let resource = cx.resource;
    let simulated = simulator.map(Simulator::changes).unwrap_or_default();
    let comparison = Comparison {
        cx,
        simulator,
        simulated: &simulated,
    };
    let mut changes = match resource.drift {
        Some(drift) if drift.read.is_null() => vec![of_object(Source::Refresh, ChangeKind::Object, cx)],
        Some(drift) => comparison.of(Source::Refresh, drift.stored, drift.read),
        None => Vec::new(),
    };
    changes.extend(comparison.planned());
    changes.extend(
        simulated
            .iter()
            .filter(|change| change.source == Source::Server)
            .cloned(),
    );
    if cx.record.is_some() && matches!(resource.action, Action::Update | Action::NoOp) {
        changes.extend(server::unseen(cx));
    }
    changes.extend((cx.spec.more_changes)(cx));
    changes
}

struct Comparison<'c, 'a> {
    cx: &'c Context<'a>,
    simulator: Option<&'c dyn Simulator>,
    simulated: &'c [Change<'a>],
}

impl<'a> Comparison<'_, 'a> {
    fn planned(&self) -> Vec<Change<'a>> {
        let cx = self.cx;
        let resource = cx.resource;
        let object = |kind| of_object(Source::Plan, kind, cx);
        if resource.deferred.is_some() || cx.spec.whole_change.is_some() {
            return vec![object(ChangeKind::Object)];
        }
        let mut changes = match resource.action {
            Action::NoOp => Vec::new(),
            Action::Update | Action::Replace => self.of(Source::Plan, resource.before, resource.after),
            _ => vec![object(ChangeKind::Object)],
        };
        match resource.action {
            Action::Update => changes.extend(marks(cx)),
            Action::Replace => forcing::mark(&mut changes, cx),
            _ => changes.extend(self.simulated.iter().filter(|change| change.is_planned()).cloned()),
        }
        let needs_whole = match resource.action {
            Action::Update => changes.is_empty(),
            Action::Replace => resource.is_replaced_whole() || !changes.iter().any(Change::replaces),
            _ => false,
        };
        if needs_whole {
            changes.push(object(ChangeKind::Object));
        }
        if resource
            .previous_address
            .is_some_and(|previous| previous != resource.address)
        {
            changes.push(object(ChangeKind::Move));
        }
        if resource.importing {
            changes.push(object(ChangeKind::Import));
        }
        changes
    }

    /// The changes between two values of the resource.
    fn of(&self, source: Source, before: Value<'a>, after: Value<'a>) -> Vec<Change<'a>> {
        let simulated = || self.simulated.iter().filter(|change| change.source == source);
        let mut changes: Vec<_> = simulated().cloned().collect();
        for (name, old, new) in diff::fields(before, after) {
            if old.is_shared(new) || old == new {
                continue;
            }
            match self.simulator {
                Some(simulator) if simulated().any(|change| change.attribute() == name) => {
                    let is_foreign = |argument: &str| !simulator.models(name, argument);
                    let mut entries = old.items().iter().chain(new.items()).flat_map(|block| block.entries());
                    if entries.any(|(argument, value)| !value.is_zero() && is_foreign(argument)) {
                        let found = self.within(source, name, old, new).into_iter();
                        changes.extend(found.filter(|change| change.names().nth(1).is_some_and(is_foreign)));
                    }
                }
                _ => changes.extend(self.within(source, name, old, new)),
            }
        }
        changes
    }

    /// The changes within one top-level attribute.
    fn within(&self, source: Source, name: &str, old: Value<'a>, new: Value<'a>) -> Vec<Change<'a>> {
        let (cx, spec) = (self.cx, self.cx.spec);
        let path = path![name];
        let top = spec.row(&path);
        let schema = Schema::of(cx.evidence.schema(cx.resource.type_name)).field(name);
        let options = diff::Options {
            schema,
            identity: &|path| match spec.row(path).identity {
                _ if source == Source::Refresh
                    && let Some(identity) = spec.row(path).refresh_identity =>
                {
                    identity
                }
                // A section that a refresh finds is one event, whatever it holds.
                Identity::Single if source == Source::Refresh => Identity::Position,
                identity => identity,
            },
            opens_secrets: top.name == name,
        };
        let mut found = diff::differences_under(path, old, new, &options);
        if found.len() > MOST_PER_ATTRIBUTE && !top.is_listed() {
            found = vec![Difference {
                schema,
                ..Difference::at(path![name], old, new)
            }];
        }
        let mut changes: Vec<_> = found
            .into_iter()
            .map(|difference| self.change(difference, source))
            .collect();
        if source == Source::Plan {
            server::fill(&mut changes, top, cx);
        }
        changes
    }

    fn change(&self, difference: Difference<'a>, source: Source) -> Change<'a> {
        let cx = self.cx;
        let row = cx.spec.row(&difference.path);
        let is_in_secret = difference.is_in_secret;
        let mut change = Change::of(difference, source, row);
        if let (Place::Leaf(locate), Some(_), Source::Plan) = (row.place, cx.record, source) {
            change.element = locate(&change, cx);
            let is_map = [change.before, change.after]
                .iter()
                .any(|side| matches!(side.bare(), Value::Map(_)));
            let is_left_out = !change.element.exists() && cx.has_excerpt();
            change.server = (!is_map && !is_left_out).then(|| cx.typed(change.element.text(), change.after));
        }
        let is_from_server = source == Source::Refresh || !change.before.is_empty();
        let is_marked = matches!(change.before, Value::Secret(_));
        if is_in_secret && !row.is_public || row.is_private && is_from_server && !is_marked {
            change.before = Value::Secret(cx.arena.alloc(change.before));
            change.after = Value::Secret(cx.arena.alloc(change.after));
        }
        // A modelled provider that is not on the legacy SDK acts on the difference between null and empty.
        let acts_on_blanks = source == Source::Plan && row.is_listed() && cx.spec.is_modelled && !cx.legacy_sdk;
        let comes_or_goes = change.adds_block() || change.removes_block();
        if !comes_or_goes && !acts_on_blanks && equal_but_for_zeros(change.before, change.after) {
            change.kind = ChangeKind::Blank;
        }
        change
    }
}

fn of_object<'a>(source: Source, kind: ChangeKind, cx: &Context<'a>) -> Change<'a> {
    let change = Change::new(
        source,
        path![],
        cx.spec.otherwise,
        cx.resource.before,
        cx.resource.after,
    );
    Change { kind, ..change }
}

/// One change for each attribute in which values keep their content and gain or lose their sensitive mark.
fn marks<'a>(cx: &Context<'a>) -> Vec<Change<'a>> {
    let resource = cx.resource;
    let is_same = |path: &&Path| !path.is_empty() && resource.before.walk(path) == resource.after.walk(path);
    let paths: Vec<_> = resource.remarked.iter().filter(is_same).collect();
    let one = |paths: &[&Path]| {
        let path = if let [only] = paths {
            only.to_vec()
        } else {
            paths[0][..1].to_vec()
        };
        let change = Change::new(Source::Plan, path, &Attribute::UNLISTED, Value::Hidden, Value::Hidden);
        Change {
            kind: ChangeKind::Marks,
            ..change
        }
    };
    paths.chunk_by(|a, b| a[0] == b[0]).map(one).collect()
}

/// Marks each planned change that acts on what somebody changed outside Terraform. `outside` holds those refreshes.
pub(super) fn mark_drift<'a>(planned: &mut [Change<'a>], outside: &[&Change<'a>]) {
    let mut by_place = FxHashMap::default();
    let mut lost_blocks: FxHashMap<&[PathStep], Vec<Value>> = FxHashMap::default();
    for refresh in outside {
        match refresh.path.split_last() {
            Some((_, list)) if refresh.removes_block() => lost_blocks.entry(list).or_default().push(refresh.before),
            _ => drop(by_place.insert((&refresh.path[..], refresh.kind), refresh.before)),
        }
    }
    for change in planned.iter_mut().filter(|change| change.is_edit()) {
        let path = &change.before_path;
        let around = |end: usize| Some(by_place.get(&(&path[..end], change.kind))?.walk(&path[end..]));
        change.stored = if change.adds_block() {
            let lost = lost_blocks.get_mut(&path[..path.len() - 1]);
            lost.and_then(|lost| take_same_block(lost, change))
        } else {
            (1..=path.len()).rev().find_map(around)
        };
    }
}

/// Takes from `lost` the block that a planned one brings back.
fn take_same_block<'a>(lost: &mut Vec<Value<'a>>, added: &Change<'a>) -> Option<Value<'a>> {
    let identity = added.row.identity;
    let is_same = |block: &Value| match identity.of(added.after) {
        Some(name) => identity.of(*block) == Some(name),
        None => equal_where(*block, added.after, &|_, planned| {
            planned.is_zero() || planned.is_unknown()
        }),
    };
    let at = lost.iter().take(MOST_TRIED).position(is_same)?;
    Some(lost.remove(at))
}

/// Whether the plan changes some value of the resource that is known, or that the configuration sets.
pub(super) fn has_known_edit(changes: &[Change], cx: &Context) -> bool {
    let mut waiting = FxHashSet::default();
    for change in changes.iter().filter(|change| change.is_edit()) {
        if !change.after.is_unknown() {
            return true;
        }
        waiting.insert(change.attribute());
    }
    waiting
        .into_iter()
        .any(|name| matches!(cx.expressions().get(name), Value::Map(_)))
}
