//! The known situations. Each file holds their reference entries, and the checks that the tables name.

pub(super) mod accounts;
pub(super) mod datastore;
pub(super) mod firewall;
pub(super) mod image;
pub(super) mod import;
pub(super) mod inline_range;
pub(super) mod lock;
pub(super) mod membership;
pub(super) mod network;
pub(super) mod outdated;
pub(super) mod ownership;
pub(super) mod plain;
pub(super) mod quotas;
pub(super) mod range;
pub(super) mod router;
pub(super) mod service;
pub(super) mod spelling;
pub(super) mod tags;
pub(super) mod template;
pub(super) mod vdc;
pub(super) mod vm_group;

use crate::sheet::Rule;

#[rustfmt::skip]
pub(super) static ALL: &[&Rule] = &[
    &plain::CHANGE, &plain::OUTSIDE, &plain::UNSEEN, &plain::ALREADY_THERE, &plain::DERIVED, &plain::NOT_WRITTEN,
    &plain::NOT_REACHED, &plain::REPLACED, &plain::IN_USE,
    &import::UNREAD, &lock::LEVEL, &lock::LOCKED, &ownership::GROUP_REMOVED, &spelling::SPELLING, &tags::MIRROR,
    &vm_group::MEMBERS, &vm_group::MISREAD, &vm_group::UPDATE,
    &template::NEVER_WRITTEN, &template::CARRIED, &template::ALIASES, &lock::ERROR_HIDDEN, &template::INPUT_CASE,
    &image::NEVER_WRITTEN,
    &network::NEVER_WRITTEN, &network::GROUPS_CRASH, &network::RESERVATION, &inline_range::INLINE, &range::EDIT,
    &range::LEASES,
    &firewall::NOT_SENT, &firewall::DETAILS,
    &router::ERASED, &router::NIC_GROUPS,
    &quotas::BLOCK, &quotas::ENTRIES, &accounts::GROUP_FIELDS, &membership::OTHER_SIDE, &datastore::KEY_DELETED,
    &vdc::GROUPS, &service::DEFAULTS, &service::EXTRA_TEMPLATE,
    &outdated::TEMPLATES, &outdated::NETWORKS, &outdated::OTHERS,
];

/// What a check needs.
mod prelude {
    pub(super) use super::super::fixes;
    pub(super) use super::super::links::{self, addresses, some};
    pub(super) use super::super::parts::{At, beyond, fingerprint, ids, same};
    pub(super) use super::super::update::ignored;
    pub(super) use super::super::verdict::{Case, Verdict};
    pub(super) use super::plain;
    pub(super) use crate::providers::opennebula::releases::Version;
    pub(super) use crate::providers::opennebula::{REPO, records};
    pub(super) use crate::quote;
    pub(super) use crate::report::{Cause, Effect, Fix, Loss, Source};
    pub(super) use crate::sheet::Rule;
    pub(super) use crate::value::Value;
}
