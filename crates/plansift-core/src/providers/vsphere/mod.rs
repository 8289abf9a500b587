//! The vSphere provider's `vsphere_virtual_machine`, under both of its source addresses.

mod disk;
mod disk_steps;
mod dropped;
mod fixes;
mod inventory;
mod lifecycle;
mod machine;
mod nic;
mod picture;
mod power_off;
mod reconfigure;
mod records;
mod refusals;
mod releases;
mod rules;
mod table;
mod template;

use crate::engine::{Collection, Provider};
use crate::secrets::SecretSigns;

pub(super) static PROVIDER: Provider = Provider {
    name: "vsphere",
    title: "vSphere",
    sources: &["vmware/vsphere", "hashicorp/vsphere"],
    releases: releases::TABLE,
    specs: &[&[&table::SPEC]],
    other_rules: &[&[&rules::side_effects::STARTED]],
    read_records: records::read,
    forms: records::FORMS,
    secrets: SecretSigns {
        names: &[
            "guestinfo.userdata",
            "guestinfo.vendordata",
            "guestinfo.ignition.config.data",
            "windows_sysprep_text",
        ],
        in_blocks: &[
            ("properties", "user-data"),
            ("linux_options", "script_text"),
            ("windows_options", "product_key"),
        ],
        ..SecretSigns::NONE
    },
    collection: Some(Collection {
        kinds: &[&records::VM],
        // A template is a VM too, and may well be gone.
        lasting: &[],
        right_to_read: "the Read-only role",
    }),
    vocabulary: "govc vcenter vapp tpm tools config hardware flags",
};
