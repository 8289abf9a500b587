//! Proxmox VE and its two providers. `server` says what the server does, and `common` what both providers do alike.

mod bpg;
mod common;
mod server;
mod telmate;

use self::server::{records, text};
use crate::engine::{Collection, Provider};
use crate::input::RecordForms;
use crate::secrets::SecretSigns;

/// Records are read once for a whole run, so this provider's readers serve the other as well.
pub(super) static BPG: Provider = Provider {
    name: "proxmox",
    title: "Proxmox",
    sources: &["bpg/proxmox"],
    releases: bpg::RELEASES,
    specs: &[&[&bpg::VM, &bpg::FILE]],
    other_rules: &[bpg::STEP_RULES],
    read_records: records::read,
    forms: text::FORMS,
    secrets: SecretSigns::NONE,
    collection: Some(Collection {
        kinds: &[&records::VM, &records::PENDING, &records::NAMED],
        // A template may well be gone. Only a VM of the plan is asked for what it has pending.
        lasting: &["qemu-pending"],
        right_to_read: "VM.Audit",
    }),
    vocabulary: "qm qemu vzdump scsi virtio sata ide net unused cloudinit cdrom vmbr raw qcow hotplug pending",
};

pub(super) static TELMATE: Provider = Provider {
    name: "proxmox",
    title: "Proxmox",
    sources: &["telmate/proxmox"],
    releases: telmate::RELEASES,
    specs: &[&[&telmate::VM]],
    other_rules: &[telmate::STEP_RULES],
    read_records: |_, _| Vec::new(),
    forms: RecordForms::PLAIN,
    secrets: SecretSigns::NONE,
    collection: None,
    vocabulary: "",
};
