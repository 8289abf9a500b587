//! Lists of ids, and the other resources of the plan that they name.

use rustc_hash::FxHashSet;

use super::prelude::*;

pub(super) const VM: &str = "opennebula_virtual_machine";
pub(super) const NETWORK: &str = "opennebula_virtual_network";
pub(super) const RANGE: &str = "opennebula_virtual_network_address_range";

/// The id of the record that holds the object, which for a part of another object is that object's.
pub(super) fn record_id<'a>(cx: &Context<'a>) -> &'a str {
    (cx.spec.record_id)(cx.resource).unwrap_or_default()
}

pub(super) fn is_kind(kind: &RecordKind, cx: &Context) -> bool {
    cx.spec.record.is_some_and(|own| own.name == kind.name)
}

/// The managed resources of a type whose state holds `value` at a dotted path.
pub(super) fn holding<'a>(
    type_name: &'static str,
    path: &'static str,
    value: &str,
    cx: &Context<'a>,
) -> Vec<&'a Resource<'a>> {
    let mut found = cx.resources_holding(type_name, path, value);
    found.retain(|resource| !resource.is_data);
    found
}

/// Whether a VM is still there once the plan's deletions are done.
pub(super) fn vm_stays(id: &str, cx: &Context) -> bool {
    !cx.resource_with_id(VM, id).is_some_and(Resource::is_deleted)
}

/// The members of a list of ids or addresses.
pub(super) fn ids(list: Value<'_>) -> Vec<&str> {
    list.items().iter().filter_map(|item| item.text()).collect()
}

/// The members of `list` that `other` lacks.
pub(super) fn beyond<'v>(list: Value<'v>, other: Value) -> Vec<&'v str> {
    let others: FxHashSet<_> = ids(other).into_iter().collect();
    ids(list).into_iter().filter(|id| !others.contains(id)).collect()
}

pub(super) fn added<'a>(change: &Change<'a>) -> Vec<&'a str> {
    beyond(change.after, change.before)
}

pub(super) fn removed<'a>(change: &Change<'a>) -> Vec<&'a str> {
    beyond(change.before, change.after)
}

/// A few names for a sentence, with the rest counted.
pub(super) fn some(names: impl IntoIterator<Item = String>) -> String {
    const SHOWN: usize = 4;
    quote::few(names, SHOWN)
}

pub(super) fn addresses(resources: &[&Resource]) -> String {
    some(resources.iter().map(|resource| format!("`{}`", resource.address)))
}
