//! The OpenNebula provider, 0.1.0 to 1.5.0, and its server.

mod clues;

mod copies;
mod errors;
mod forms;
mod lock;
mod objects;
mod permissions;
mod records;
mod releases;
mod secrets;
mod tags;
mod template_file;
mod text;
mod vm;

use crate::engine::{Collection, Provider};

pub(super) static PROVIDER: Provider = Provider {
    name: "opennebula",
    title: "OpenNebula",
    sources: &["opennebula/opennebula"],
    releases: releases::TABLE,
    specs: &[vm::SPECS, objects::SPECS],
    other_rules: &[vm::OTHER_RULES, vm::NEW_BLOCK_RULES, objects::OTHER_RULES],
    read_records: |document, _| records::read(document),
    forms: forms::FORMS,
    secrets: secrets::SIGNS,
    collection: Some(Collection {
        kinds: &records::KINDS,
        lasting: &["VM"],
        right_to_read: "USE",
    }),
    vocabulary: "\
        vmtemplate user_template image_id network_id vnet disk_id nic_id nic_alias original_size dev_prefix volatile \
        volatile_type volatile_format security_groups context lcm_state poweroff template_id icmpsec rule_type ar \
        ar_id vm_group set_hostname ssh_public_key start_script sched_requirements cache discard driver io model ip mac \
        target keymap listen passwd bootloader elements data image_quotas network_quotas",
};
