//! A domain under the provider from 0.9. Every update shuts it down, defines it afresh from the configuration alone,
//! and starts it if `running` is true.

mod devices;
mod new_id;
mod power;
mod read_back;
mod redefine;

use super::domain::{self, HOST_MODEL, REPLACED};
use super::releases::REWRITTEN;
use crate::engine::{Attribute, Read, ResourceSpec, Version, Write};

pub(super) static DOMAIN: ResourceSpec = ResourceSpec {
    releases: REWRITTEN..Version::NEVER,
    attributes: &[&[
        Attribute::new("id", Read::Always, Write::ReadOnly).rules(&[&new_id::STARTED_AGAIN]),
        Attribute::new("uuid", Read::Always, Write::ReadOnly),
        Attribute::new("name", Read::Always, Write::In(&redefine::STAGE)).replaces(),
        Attribute::new("type", Read::Always, Write::In(&redefine::STAGE)).replaces(),
    ]],
    otherwise: &Attribute::new("", Read::Loosely, Write::In(&redefine::STAGE)),
    rules: &[
        &new_id::RULE,
        &devices::DROPPED,
        &power::STOPPED,
        &REPLACED,
        &HOST_MODEL,
        &read_back::RULE,
        &read_back::REFRESHED,
        &redefine::RULE,
    ],
    more_changes: |cx| {
        let unseen = devices::unmanaged(cx).into_iter().chain(power::stopped_unseen(cx));
        unseen.chain(new_id::change(cx)).collect()
    },
    stages: &[&redefine::STAGE, &new_id::STAGE],
    delete: |cx| [domain::delete(cx), devices::dropped(cx)].concat(),
    ..domain::SPEC
};
