//! Which recordings an estate repeats, and how a copy gets an id of its own.

/// Stands for a copy's number. It is made of digits, so that it can be a number in JSON or the end of a UUID.
pub const NUMBER: &str = "987654";

/// One provider's part in an estate.
pub struct Provider {
    pub name: &'static str,
    /// Its source address without the host.
    pub source: &'static str,
    pub version: &'static str,
    /// Recordings of one VM each, under that version. The list is fixed, so that figures stay comparable.
    pub cases: &'static [&'static str],
    /// A plan or a record of the VM with this id, with [`NUMBER`] in the id.
    pub renumber: fn(text: &str, id: &str) -> String,
    /// The root element of the one XML file that holds all VMs. Without one, each VM has a JSON file.
    pub pool: Option<&'static str>,
}

pub const OPENNEBULA: Provider = Provider {
    name: "opennebula",
    source: "opennebula/opennebula",
    version: "1.5.0",
    cases: &[
        "disk-grown-outside",
        "disk-shadowed-block",
        "mix-019",
        "mix-069",
        "mix-118",
        "nic-groups-merged",
        "nic-keep-order",
        "vm-clean",
        "vm-raw-section-edited",
    ],
    renumber: |text, id| {
        let places = [r#""id":"{}""#, "<ID>{}<", "<OID>{}<", "<VMID>{}<", "<VMID><![CDATA[{}]"];
        renumber_in(&places, text, id)
    },
    pool: Some("VM_POOL"),
};

pub const PROXMOX: Provider = Provider {
    name: "proxmox",
    source: "bpg/proxmox",
    version: "0.111.1",
    cases: &[
        "pve-bpg-clean-clone",
        "pve-bpg-disk-attached-outside-then-disk-edit",
        "pve-bpg-disk-grown",
        "pve-bpg-disk-grown-outside",
        "pve-bpg-inherited-disk-detached",
        "pve-bpg-inherited-nic-removed",
        "pve-bpg-memory-edited",
        "pve-bpg-middle-disk-removed",
        "pve-bpg-tags-case",
    ],
    renumber: |text, id| {
        let places = [
            r#""id":"{}""#,
            r#""vm_id":{},"#,
            r#""vm_id":{"constant_value":{}}"#,
            "{}/vm-",
            "vm-{}-",
        ];
        renumber_in(&places, text, id)
    },
    pool: None,
};

pub const VSPHERE: Provider = Provider {
    name: "vsphere",
    source: "vmware/vsphere",
    version: "2.16.1",
    cases: &[
        "vsphere-clean",
        "vsphere-customize-dns-ignored",
        "vsphere-disk-grown",
        "vsphere-disk-orphaned",
        "vsphere-disk-removed",
        "vsphere-extra-config-added",
        "vsphere-memory-raised-outside",
        "vsphere-nic-added-outside",
        "vsphere-resize-cold",
    ],
    renumber: |text, uuid| text.replace(uuid, &[&uuid[..uuid.len() - NUMBER.len()], NUMBER].concat()),
    pool: None,
};

/// Each place has `{}` where the id stands.
fn renumber_in(places: &[&str], text: &str, id: &str) -> String {
    let mut text = text.to_owned();
    for place in places {
        text = text.replace(&place.replace("{}", id), &place.replace("{}", NUMBER));
    }
    text
}
