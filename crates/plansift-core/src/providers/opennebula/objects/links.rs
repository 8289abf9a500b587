//! Which resources of a plan name which other objects, so that one resource can explain a change in another.

use rustc_hash::FxHashMap;

use crate::plan::{Plan, Resource};
use crate::report::Action;
use crate::value::Value;

/// An attribute by which one resource names another object: the resource's type, and the attribute's path.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Link(pub &'static str, pub &'static str);

pub(super) const VM_GROUP: Link = Link("virtual_machine", "vmgroup.vmgroup_id");
pub(super) const LEASES: [Link; 4] = [
    Link("virtual_machine", "nic.computed_ip"),
    Link("virtual_machine", "template_nic.computed_ip"),
    Link("virtual_machine", "nic_alias.computed_ip"),
    Link("virtual_router_nic", "ip"),
];
pub(super) const USER_QUOTAS: Link = Link("user_quotas", "user_id");
pub(super) const GROUP_QUOTAS: Link = Link("group_quotas", "group_id");
pub(super) const GROUP_ADMINS: Link = Link("group_admins", "group_id");
pub(super) const GROUP_USERS: Link = Link("group", "users");

const OTHERS: [Link; 5] = [VM_GROUP, USER_QUOTAS, GROUP_QUOTAS, GROUP_ADMINS, GROUP_USERS];

/// The resources that name each object.
#[derive(Default)]
pub(super) struct Links<'a> {
    by_id: FxHashMap<(Link, &'a str), Vec<&'a Resource<'a>>>,
    /// The plan deletes a router or a service, whose VMs go with it although no resource stands for them.
    pub deletes_hidden_vms: bool,
}

impl<'a> Links<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Self {
        let mut links = Self::default();
        let managed = || plan.resources.iter().filter(|resource| !resource.is_data);
        if !managed().any(|resource| super::types::find(resource.type_name).is_some()) {
            return links;
        }
        for resource in managed() {
            let type_name = resource.type_name.trim_start_matches("opennebula_");
            links.deletes_hidden_vms |=
                (type_name == "service" || type_name.starts_with("virtual_router")) && is_deleted(resource);
            for link in LEASES.iter().chain(&OTHERS).filter(|link| link.0 == type_name) {
                for id in values(resource.before, link.1) {
                    links.by_id.entry((*link, id)).or_default().push(resource);
                }
            }
        }
        links
    }

    /// The existing resources that name `id` by this link.
    pub fn naming(&self, link: Link, id: &str) -> Vec<&'a Resource<'a>> {
        let by_id: &FxHashMap<(Link, &str), Vec<&'a Resource<'a>>> = &self.by_id;
        by_id.get(&(link, id)).cloned().unwrap_or_default()
    }
}

/// Whether apply deletes the resource's present object.
pub(super) fn is_deleted(resource: &Resource) -> bool {
    matches!(resource.action, Action::Delete | Action::Replace)
}

/// Every single value at the end of a dotted path, through any lists on the way.
pub(super) fn values<'v>(root: Value<'v>, path: &str) -> Vec<&'v str> {
    let spread = |value: Value<'v>| {
        if value.items().is_empty() {
            vec![value]
        } else {
            value.items().to_vec()
        }
    };
    let found = path.split('.').fold(vec![root], |found, key| {
        found.iter().flat_map(|v| spread(v.get(key))).collect()
    });
    found.into_iter().filter_map(Value::text).collect()
}

/// A few names for a sentence, with the rest counted.
pub(super) fn some(mut names: Vec<String>) -> String {
    const SHOWN: usize = 4;
    if names.len() > SHOWN {
        let rest = names.split_off(SHOWN - 1).len();
        names.push(format!("{rest} more"));
    }
    crate::quote::list(&names)
}

/// The addresses of resources, for a sentence.
pub(super) fn addresses(resources: &[&Resource]) -> String {
    some(
        resources
            .iter()
            .map(|resource| format!("`{}`", resource.address))
            .collect(),
    )
}
