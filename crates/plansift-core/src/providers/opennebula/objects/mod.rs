//! Every OpenNebula resource that is not a VM or a router instance.
//!
//! Each resource type has a table, made from the provider's read and update functions, in the file that holds its own
//! rules. [`object`] has what the tables share.

mod accounts;
mod datastore;
mod firewall;
mod fixes;
mod image;
mod import;
mod infrastructure;
mod inline_range;
mod links;
mod lock;
mod marketplace;
mod membership;
mod network;
mod object;
mod outdated;
mod ownership;
mod plain;
mod prelude;
mod quotas;
mod range;
mod removal;
mod reservation;
mod router;
mod service;
mod spelling;
mod steps;
mod table;
mod tags;
mod template;
mod vdc;
mod vm_group;

use crate::engine::{Entry, ResourceSpec};

pub(super) static SPECS: &[&ResourceSpec] = &[
    &vm_group::SPEC,
    &template::SPEC,
    &template::FOR_ROUTERS,
    &image::SPEC,
    &network::SPEC,
    &range::SPEC,
    &firewall::SPEC,
    &router::SPEC,
    &router::NIC,
    &service::SPEC,
    &service::TEMPLATE,
    &accounts::GROUP,
    &accounts::GROUP_ADMINS,
    &accounts::USER,
    &accounts::ACL,
    &quotas::OF_GROUP,
    &quotas::OF_USER,
    &infrastructure::CLUSTER,
    &infrastructure::HOST,
    &datastore::SPEC,
    &vdc::SPEC,
    &marketplace::SPEC,
    &marketplace::APPLIANCE,
];

pub(super) static OTHER_RULES: &[&Entry] = &[
    &lock::LOCKED,
    &lock::ERROR_HIDDEN,
    &ownership::GROUP_REMOVED,
    &removal::IN_USE,
    &range::EDIT,
    &service::EXTRA_TEMPLATE,
    &vdc::GROUPS,
];
