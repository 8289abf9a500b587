//! Reads the JSON of `terraform show -json`.

use bumpalo::Bump;

use super::{Configuration, Drift, Plan, Resource};
use crate::report::{Action, Step};
use crate::value::{Map, Value};

pub(crate) fn read<'a>(root: Value<'a>, arena: &'a Bump) -> Plan<'a> {
    let mut resources: Vec<_> = root.get("resource_changes").items().iter().map(|r| resource(*r, arena)).collect();
    for entry in root.get("resource_drift").items() {
        let drifted = resource(*entry, arena);
        let drift = Some(Drift { stored: drifted.before, read: drifted.after });
        match resources.iter_mut().find(|r| r.address == drifted.address) {
            Some(known) => known.drift = drift,
            None => resources.push(Resource { action: Action::NoOp, before: drifted.after, drift, ..drifted }),
        }
    }
    Plan {
        terraform_version: root.get("terraform_version").text(),
        resources,
        configuration: Configuration::new(root.get("configuration")),
        ..Plan::default()
    }
}

fn resource<'a>(entry: Value<'a>, arena: &'a Bump) -> Resource<'a> {
    let change = entry.get("change");
    let actions: Vec<_> = change.get("actions").items().iter().map(|action| action.str()).collect();
    let marks = [change.get("before_sensitive"), change.get("after_sensitive")];
    let secret = |value| marks.iter().fold(value, |v, m| mark(v, *m, &|v| Value::Secret(arena.alloc(v)), arena));
    let step = |step: &Value| match step {
        Value::Number(index) => Step::Index(index.parse().unwrap_or_default()),
        other => Step::Key(other.str().to_owned()),
    };
    let blank = Resource::new(entry.get("address").str(), entry.get("type").str(), entry.get("name").str());
    Resource {
        previous_address: entry.get("previous_address").text(),
        module: entry.get("module_address").text(),
        is_data: entry.get("mode").str() == "data",
        deposed: entry.get("deposed").text(),
        action: match actions[..] {
            ["no-op"] => Action::NoOp,
            ["create"] => Action::Create,
            ["update"] => Action::Update,
            ["delete"] => Action::Delete,
            ["read"] => Action::Read,
            ["forget"] => Action::Forget,
            [_, _] => Action::Replace,
            _ => Action::Other,
        },
        creates_first: actions.len() == 2 && actions[0] == "create",
        reason: entry.get("action_reason").text(),
        importing: !change.get("importing").is_null(),
        replace_paths: change
            .get("replace_paths")
            .items()
            .iter()
            .map(|p| p.items().iter().map(step).collect())
            .collect(),
        before: secret(change.get("before")),
        after: secret(mark(change.get("after"), change.get("after_unknown"), &|_| Value::Unknown, arena)),
        ..blank
    }
}

/// Applies `wrap` wherever `marks` holds a `true`.
fn mark<'a>(value: Value<'a>, marks: Value<'a>, wrap: &dyn Fn(Value<'a>) -> Value<'a>, arena: &'a Bump) -> Value<'a> {
    match value {
        _ if marks.is_true() => wrap(value),
        _ if !marks.any(&Value::is_true) => value,
        Value::List(items) => Value::List(
            arena
                .alloc_slice_fill_iter(items.iter().enumerate().map(|(i, item)| mark(*item, marks.at(i), wrap, arena))),
        ),
        Value::Map(map) => {
            let absent = marks.entries().iter().filter(|(key, mark)| mark.is_true() && !value.has(key));
            let entries = map.entries().iter().copied().chain(absent.map(|(key, _)| (*key, Value::Null)));
            let entries: Vec<_> = entries.map(|(key, v)| (key, mark(v, marks.get(key), wrap, arena))).collect();
            Value::Map(Map::new(arena.alloc_slice_copy(&entries)))
        }
        _ => value,
    }
}
