//! The command that the records box shows, which depends on the plan's provider.

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RecordsHint {
    pub command: &'static str,
    pub placeholder: &'static str,
}

const ANY: RecordsHint = RecordsHint {
    command: "onevm list -x --extended",
    placeholder: "Paste the records of OpenNebula, Proxmox, vSphere, libvirt or vRA",
};

/// Each hint, after the prefix of its provider's resource types.
const BY_PREFIX: [(&str, RecordsHint); 5] = [
    (
        "opennebula_",
        RecordsHint {
            placeholder: "Paste OpenNebula's XML",
            ..ANY
        },
    ),
    (
        "proxmox_",
        RecordsHint {
            command: "qm pending VMID",
            placeholder: "Paste this or `qm config`, for each VM and its template",
        },
    ),
    (
        "vsphere_",
        RecordsHint {
            command: "govc vm.info -json VM TEMPLATE",
            placeholder: "Paste the JSON of each VM and its template",
        },
    ),
    (
        "libvirt_",
        RecordsHint {
            command: "virsh dumpxml DOMAIN",
            placeholder: "Paste the XML of each domain and volume",
        },
    ),
    (
        "vra7_",
        RecordsHint {
            command: "plansift collect --print plan.json",
            placeholder: "Paste the deployment's JSON, which the printed command gets",
        },
    ),
];

impl RecordsHint {
    /// The hint for the first of these resource types that has one.
    pub fn for_types(types: &[String]) -> Self {
        let own = |name: &String| BY_PREFIX.into_iter().find(|(prefix, _)| name.starts_with(prefix));
        types.iter().find_map(own).map_or(ANY, |(_, hint)| hint)
    }
}
