//! The dmacvicar/libvirt provider in both of its generations: up to 0.8, and the rewrite that began with 0.9.

mod classic;
mod domain;
mod network;
mod records;
mod releases;
mod rewrite;
mod storage;
mod volume;

use crate::engine::Provider;
use crate::input::RecordForms;
use crate::secrets::SecretSigns;

pub(super) static PROVIDER: Provider = Provider {
    name: "libvirt",
    title: "libvirt",
    sources: &["dmacvicar/libvirt"],
    releases: releases::TABLE,
    specs: &[&[
        &classic::DOMAIN,
        &rewrite::DOMAIN,
        &volume::CLASSIC,
        &volume::REWRITE,
        &network::SPEC,
        &storage::POOL,
        &storage::CLOUD_INIT,
        &storage::IGNITION,
        &storage::COMBUSTION,
    ]],
    other_rules: &[],
    read_records: |document, _| records::read(document),
    forms: RecordForms {
        text_signs: &["</uuid>"],
        ..RecordForms::PLAIN
    },
    secrets: SecretSigns::NONE,
    collection: None,
    vocabulary: "domain devices dev currentmemory",
};
