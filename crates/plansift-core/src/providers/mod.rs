//! The providers that plansift models. Adding one adds a folder, and its entry in [`ALL`].

mod libvirt;
mod opennebula;
mod proxmox;
mod vra7;
mod vsphere;

use std::sync::LazyLock;

use crate::engine::Provider;
use crate::input::{KnownType, Servers};
use crate::secrets::{SecretSigns, Signs};

pub(crate) const ALL: &[&Provider] = &[
    &libvirt::PROVIDER,
    &opennebula::PROVIDER,
    &proxmox::BPG,
    &proxmox::TELMATE,
    &vra7::PROVIDER,
    &vsphere::PROVIDER,
];

pub(crate) fn servers() -> Servers {
    static SECRETS: LazyLock<Vec<&SecretSigns>> =
        LazyLock::new(|| ALL.iter().map(|provider| &provider.secrets).collect());
    static TYPES: LazyLock<Vec<KnownType>> =
        LazyLock::new(|| ALL.iter().flat_map(|provider| provider.known_types()).collect());
    Servers {
        types: &TYPES,
        forms: ALL.iter().map(|provider| &provider.forms).collect(),
        secrets: Signs(&SECRETS),
    }
}
