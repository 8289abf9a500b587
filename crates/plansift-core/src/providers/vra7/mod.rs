//! The vRealize Automation 7 provider, 3.0.2 to 3.0.15, and its one resource, `vra7_deployment`.
//!
//! Its update checks the components, changes the lease, scales, reconfigures, and only then looks at the description.

mod blocks;
mod component;
mod destroy;
mod reconfigure;
mod records;
mod refresh;
mod releases;
mod scale;
mod settings;

use self::component::BLOCKS;
use crate::diff::Identity;
use crate::engine::{Answer, Attribute, Provider, Read, Recognition, ResourceSpec, Rule, Step, Write, local, reported};
use crate::input::RecordForms;
use crate::rules::TIMEOUTS;
use crate::secrets::SecretSigns;

pub(super) static PROVIDER: Provider = Provider {
    name: "vra7",
    title: "vRA",
    sources: &["vmware/vra7"],
    releases: releases::TABLE,
    specs: &[&[&DEPLOYMENT]],
    other_rules: &[],
    read_records: |document, _| records::read(document),
    forms: RecordForms {
        resembles_record: |tree| tree.child("components").exists(),
        ..RecordForms::PLAIN
    },
    secrets: SecretSigns::NONE,
    collection: None,
    vocabulary: "component_name",
};

static DEPLOYMENT: ResourceSpec = ResourceSpec {
    type_name: "vra7_deployment",
    // Before 1.0 the components were one flat map, which behaves differently.
    fits: |resource| {
        resource.before.get(BLOCKS).entries().is_empty() && resource.after.get(BLOCKS).entries().is_empty()
    },
    noun: "deployment",
    is_machine: true,
    recognition: Recognition::BY_NAME,
    attributes: &[ATTRIBUTES],
    rules: &[
        &blocks::WITHHELD,
        &blocks::CHURN,
        &refresh::IN_COMPONENT,
        &refresh::COLLECTED,
    ],
    object_rules: &[&destroy::KEPT],
    more_changes: reconfigure::uneven_machines,
    stages: &[
        &blocks::CHECK,
        &settings::CHANGE_LEASE,
        &scale::STAGE,
        &reconfigure::STAGE,
        &settings::DESCRIBE,
    ],
    special: blocks::withheld_or_reset,
    create: |_| vec![Step::create("Requests a new deployment from the catalogue.").recurs(Answer::Unknown)],
    delete: destroy::steps,
    record: Some(&records::DEPLOYMENT),
    record_id: |resource| resource.before.get("deployment_id").text(),
    mismatch: records::mismatch,
    ..ResourceSpec::PLAIN
};

static FIRST_REQUEST_RULES: &[&Rule] = &[&settings::CATALOG_NAME, &settings::NEVER_SENT];
static CONFIGURATION_RULES: &[&Rule] = &[&reconfigure::UNEVEN, &reconfigure::KEY_REMOVED, &reconfigure::RULE];

const fn first_request_only(name: &'static str, read: Read) -> Attribute {
    Attribute::new(name, read, Write::Never).rules(FIRST_REQUEST_RULES)
}

const fn configured(name: &'static str) -> Attribute {
    let row = Attribute::new(name, Read::Loosely, Write::In(&reconfigure::STAGE)).special(reconfigure::removed_key);
    row.rules(CONFIGURATION_RULES)
}

static ATTRIBUTES: &[Attribute] = &[
    TIMEOUTS,
    local("wait_timeout"),
    local("deployment_destroy"),
    local("deployment_destroy_action"),
    Attribute::new("expiry_date", Read::Always, Write::In(&settings::CHANGE_LEASE)).rules(&[&settings::LEASE]),
    Attribute::new("description", Read::Always, Write::In(&settings::DESCRIBE)).rules(&[&settings::DESCRIPTION]),
    Attribute::new("reasons", Read::Never, Write::In(&settings::DESCRIBE)).rules(&[&settings::DESCRIPTION]),
    first_request_only("lease_days", Read::Never),
    first_request_only("deployment_configuration", Read::Never),
    first_request_only("catalog_item_name", Read::Always),
    first_request_only("catalog_item_id", Read::Always),
    first_request_only("businessgroup_name", Read::Always),
    first_request_only("businessgroup_id", Read::Always),
    Attribute::new(BLOCKS, Read::Loosely, Write::In(&blocks::CHECK))
        .paired(Identity::Arguments(&["component_name"]))
        .rules(&[&blocks::NOT_CONFIGURED, &blocks::NOT_DEPLOYED]),
    reported("resource_configuration.instances").paired(Identity::Arguments(&["resource_id"])),
    Attribute::new(
        "resource_configuration.cluster",
        Read::Loosely,
        Write::In(&scale::STAGE),
    )
    .public()
    .rules(&[&scale::RULE]),
    configured("resource_configuration.configuration"),
    configured("resource_configuration.configuration.cpu").public(),
    configured("resource_configuration.configuration.memory").public(),
    configured("resource_configuration.configuration.storage").public(),
];
