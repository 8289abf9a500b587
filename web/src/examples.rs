//! The recorded runs that one click loads.

/// A real plan, with the server's records from the same moment.
pub struct Example {
    pub title: &'static str,
    pub story: &'static str,
    /// Each file's path in the recording, and its text.
    pub files: &'static [(&'static str, &'static str)],
}

macro_rules! recording {
    ($case:literal: $($path:literal),*) => {
        &[$(($path, include_str!(concat!("../../tests/cases/", $case, "/", $path)))),*]
    };
}

pub static EXAMPLES: &[Example] = &[
    Example {
        title: "Six VMs, six stories",
        story: "A small estate in which little is what it seems.",
        files: recording!("vm-estate":
            "plan.json", "evidence/vm-837.xml", "evidence/vm-838.xml", "evidence/vm-839.xml", "evidence/vm-840.xml",
            "evidence/vm-841.xml", "evidence/vm-842.xml", "evidence/image-1710.xml", "evidence/image-1711.xml",
            "evidence/template-808.xml", "evidence/vnet-1740.xml", "evidence/vnet-1741.xml",
            "config/.terraform.lock.hcl"
        ),
    },
    Example {
        title: "One harmless-looking line",
        story: "An in-place update that swaps a data disk for a blank one.",
        files: recording!("disk-shadowed-block":
            "plan.json", "evidence/vm-786.xml", "evidence/image-1630.xml", "evidence/image-1643.xml",
            "evidence/template-758.xml", "evidence/vnet-1668.xml", "config/.terraform.lock.hcl"
        ),
    },
    Example {
        title: "The template's disk goes",
        story: "A second apply, with no edit, detaches a disk and a NIC.",
        files: recording!("old-template-disk-and-nic-detached":
            "plan.json", "evidence/vm-862.xml", "evidence/image-1753.xml", "evidence/template-823.xml",
            "evidence/vnet-1763.xml", "config/.terraform.lock.hcl"
        ),
    },
    Example {
        title: "A disk that never grows",
        story: "The size is in the configuration, but apply skips it.",
        files: recording!("disk-size-without-image":
            "plan.json", "evidence/vm-779.xml", "evidence/image-1619.xml", "evidence/template-750.xml",
            "evidence/vnet-1663.xml", "config/.terraform.lock.hcl"
        ),
    },
    Example {
        title: "An edit that does nothing",
        story: "A changed RAW section never reaches the server.",
        files: recording!("vm-raw-section-edited":
            "plan.json", "evidence/vm-816.xml", "evidence/image-1674.xml", "evidence/template-784.xml",
            "evidence/vnet-1717.xml", "config/.terraform.lock.hcl"
        ),
    },
    Example {
        title: "Drift that is not drift",
        story: "A VM joins a group, and Terraform reports an outside change.",
        files: recording!("old-vm-group-members":
            "plan.json", "evidence/vm-849.xml", "evidence/vmgroup-22.xml", "config/.terraform.lock.hcl"
        ),
    },
    Example {
        title: "Proxmox: an empty disk",
        story: "A disk was grown by hand. Telmate swaps it for an empty one.",
        files: recording!("pve-telmate-disk-grown-outside":
            "plan.json", "evidence/vm-251.json", "config/.terraform.lock.hcl"
        ),
    },
    Example {
        title: "Proxmox: a disk no plan shows",
        story: "Growing one disk makes bpg detach another.",
        files: recording!("pve-bpg-inherited-disk-detached":
            "plan.json", "evidence/vm-160.json", "evidence/template-9049.json", "config/.terraform.lock.hcl"
        ),
    },
    Example {
        title: "vSphere: an import erases a disk",
        story: "The block has another label than the imported disk.",
        files: recording!("vsphere-import-deletes-disk":
            "plan.json", "evidence/vm-web-183531.json", "evidence/template-ubuntu-2204-183531.json",
            "config/.terraform.lock.hcl"
        ),
    },
    Example {
        title: "vRA: a machine replaced?",
        story: "Editing cpu prints the whole machine as removed and added.",
        files: recording!("vra-cpu-only":
            "plan.json", "evidence/deployment-Linux-Standard-52374524.json"
        ),
    },
    Example {
        title: "libvirt: a rounded size",
        story: "The server rounds a size up, so each apply deletes the volume.",
        files: recording!("libvirt-size-rounded":
            "plan.json", "evidence/vm-web-998200.xml", "evidence/volume-root-998200.qcow2.xml",
            "config/.terraform.lock.hcl"
        ),
    },
];
