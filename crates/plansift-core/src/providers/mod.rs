//! The providers that plansift models. Adding one adds a folder, and its entry in [`ALL`].

mod libvirt;
mod opennebula;
mod vra7;

use crate::engine::Provider;
use crate::input::Servers;

pub(crate) const ALL: &[&Provider] = &[&libvirt::PROVIDER, &opennebula::PROVIDER, &vra7::PROVIDER];

pub(crate) fn servers() -> Servers {
    Servers {
        forms: ALL.iter().map(|provider| &provider.forms).collect(),
    }
}
