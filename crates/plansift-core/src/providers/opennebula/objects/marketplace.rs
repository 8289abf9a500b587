//! Marketplaces and their appliances.

use super::lock::LOCK;
use super::object::{NAME, OWNED, TIMEOUTS, object};
use super::prelude::*;
use super::removal;
use super::steps::UPDATE;
use super::tags::TAGS;

pub(super) static SPEC: ResourceSpec = ResourceSpec {
    attributes: &[
        &[
            NAME,
            row("one", Always, In(&UPDATE)),
            row("http", Always, In(&UPDATE)),
            row("s3", Always, In(&UPDATE)),
            row("lxc", Always, In(&UPDATE)),
            row("turnkey", IfPresent, Never),
            row("dockerhub", IfPresent, Never),
            text("description", "TEMPLATE/DESCRIPTION", IfPresent, Never),
            row("disabled", Always, In(&ENABLE)),
        ],
        TAGS,
        OWNED,
        TIMEOUTS,
    ],
    ..object(
        "opennebula_marketplace",
        "marketplace",
        &records::MARKETPLACE,
        "one.market.",
    )
};

pub(super) static APPLIANCE: ResourceSpec = ResourceSpec {
    attributes: &[
        &[
            NAME,
            row("market_id", UNREAD, Never),
            row("origin_id", Always, Lost(&UPDATE)),
            row("type", Always, Lost(&UPDATE)),
            text("description", "DESCRIPTION", Always, In(&UPDATE)),
            text("version", "VERSION", Always, In(&UPDATE)),
            row("publisher", Loosely, In(&UPDATE)),
            row("vmtemplate64", Loosely, In(&UPDATE)),
            row("apptemplate64", Always, In(&UPDATE)),
            row("disabled", Always, In(&ENABLE)),
        ],
        TAGS,
        OWNED,
        LOCK,
        TIMEOUTS,
    ],
    cost: removal::DATA,
    ..object(
        "opennebula_marketplace_appliance",
        "appliance",
        &records::MARKETPLACEAPP,
        "one.marketapp.",
    )
};

static ENABLE: Stage = Stage::call("enable");
