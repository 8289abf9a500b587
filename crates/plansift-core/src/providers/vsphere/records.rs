//! The output of `govc vm.info -json`, rebuilt so that all releases of govc give the same record.
//!
//! Older releases start each key with a capital, and write out the nulls and zeros that newer ones omit.
//!
//! | Element | Holds |
//! |---|---|
//! | A dotted path, such as `config.hardware.numCPU` | One setting, unless it is empty or 0 |
//! | `disk`, `controller`, `tpm` | One device. Its text describes it |
//! | `extraConfig` | One child for each key. Never quoted |
//! | `vApp` | One `property` for each. Absent if the VM has no vApp configuration. Never quoted |

use bumpalo::Bump;

use crate::engine::RecordKind;
use crate::evidence::Record;
use crate::input::{RecordForms, Unusable};
use crate::quote;
use crate::value::Node;

/// A template is a VM with a flag set.
pub(super) static VM: RecordKind = RecordKind {
    provider: "vsphere",
    name: "VirtualMachine",
    noun: "VM",
    label: "vSphere VM",
    command: "govc vm.info -json -vm.uuid {id}",
    file: "vm-{id}.json",
    is_id: |id| id.len() == 36 && id.chars().all(|c| c.is_ascii_hexdigit() || c == '-'),
    name_element: "",
    volatile: &[],
    if_short: "",
    is_lines: true,
};

pub(super) const FORMS: RecordForms = RecordForms {
    check_line: check_for_table,
    resembles_record: |tree| tree.only_child("virtualMachines").exists(),
    ..RecordForms::PLAIN
};

pub(super) const CREATED: &str = "config.createDate";
pub(super) const POWER_STATE: &str = "runtime.powerState";
pub(super) const TOOLS_STATUS: &str = "guest.toolsRunningStatus";
pub(super) const SNAPSHOT: &str = "snapshot.currentSnapshot.value";

/// The sections whose settings are kept.
const SECTIONS: [&str; 10] = [
    "config",
    "config.bootOptions",
    "config.cpuAllocation",
    "config.cpuAllocation.shares",
    "config.flags",
    "config.hardware",
    "config.latencySensitivity",
    "config.memoryAllocation",
    "config.memoryAllocation.shares",
    "config.tools",
];

/// A device's type is not in the JSON, but vSphere gives each type its own keys.
const CONTROLLER_KEYS: [(&str, std::ops::Range<i64>); 4] = [
    ("ide", 200..202),
    ("scsi", 1000..1004),
    ("sata", 15000..15004),
    ("nvme", 31000..31004),
];
const TPM_KEY: i64 = 11000;

/// The VMs of one document: govc's list, or one entry that was cut out of it.
pub(super) fn read<'a>(document: Node<'a>, arena: &'a Bump) -> Vec<Record<'a>> {
    let mut records = Vec::new();
    for vm in all(document, "virtualMachines").chain([document]) {
        let id = at(vm, "config.uuid").text();
        // With no list of devices, the record was trimmed, and would seem to prove that the VM has none.
        if !id.is_empty() && at(vm, "config.hardware.device").is_section() {
            records.push(VM.record(id, rebuild(vm, arena)));
        }
    }
    records
}

fn rebuild<'a>(vm: Node<'a>, arena: &'a Bump) -> Node<'a> {
    let mut elements = Vec::new();
    for section in SECTIONS {
        for setting in at(vm, section).children() {
            if !matches!(setting.text(), "" | "0") {
                let name = arena.alloc_str(&format!("{section}.{}", with_small_initial(setting.name())));
                elements.push(leaf(name, setting.text()));
            }
        }
    }
    for path in [POWER_STATE, TOOLS_STATUS, SNAPSHOT] {
        if !at(vm, path).text().is_empty() {
            elements.push(leaf(path, at(vm, path).text()));
        }
    }
    let devices = all(at(vm, "config.hardware"), "device");
    elements.extend(devices.filter_map(|node| device(node, arena)));

    let option = |node: Node<'a>| leaf(at(node, "key").text(), at(node, "value").text());
    let options: Vec<_> = all(at(vm, "config"), "extraConfig").map(option).collect();
    elements.push(Node::holding("extraConfig", "", &options, arena));
    let vapp = at(vm, "config.vAppConfig");
    if vapp.is_section() {
        let listed = all(vapp, "property").filter(|node| node.is_section());
        let properties: Vec<_> = listed.map(|node| property(node, arena)).collect();
        elements.push(Node::holding("vApp", "present", &properties, arena));
    }
    Node::holding(VM.name, "", &elements, arena)
}

fn device<'a>(node: Node<'a>, arena: &'a Bump) -> Option<Node<'a>> {
    let text = |path| at(node, path).text();
    let label = text("deviceInfo.label");
    if let Ok(kibibytes) = text("capacityInKB").parse::<i64>() {
        let mebibytes = kibibytes / 1024;
        let size = quote::mebibytes(mebibytes);
        let summary = arena.alloc_str(&format!("{label}, {size}, {}", text("backing.fileName")));
        let flag = |path| if text(path) == "true" { "true" } else { "false" };
        let fields = [
            leaf("label", label),
            leaf("uuid", text("backing.uuid")),
            leaf("controller", text("controllerKey")),
            leaf("mebibytes", arena.alloc_str(&mebibytes.to_string())),
            leaf("thin_provisioned", flag("backing.thinProvisioned")),
            leaf("eagerly_scrub", flag("backing.eagerlyScrub")),
        ];
        return Some(Node::holding("disk", summary, &fields, arena));
    }
    let key = text("key").parse().ok()?;
    if key == TPM_KEY {
        return Some(leaf("tpm", "Virtual TPM"));
    }
    let (kind, _) = CONTROLLER_KEYS.iter().find(|(_, keys)| keys.contains(&key))?;
    let bus = text("busNumber").parse::<u8>().unwrap_or_default().to_string();
    let fields = [
        leaf("key", text("key")),
        leaf("type", kind),
        leaf("bus", arena.alloc_str(&bus)),
    ];
    Some(Node::holding("controller", label, &fields, arena))
}

fn property<'a>(node: Node<'a>, arena: &'a Bump) -> Node<'a> {
    let fields = [
        leaf("key", at(node, "id").text()),
        leaf("value", at(node, "value").text()),
        leaf("default", at(node, "defaultValue").text()),
        leaf("settable", at(node, "userConfigurable").text()),
    ];
    Node::holding("property", "", &fields, arena)
}

fn leaf<'a>(name: &'a str, text: &'a str) -> Node<'a> {
    Node::new(name, text, &[])
}

/// Every child with this name, in any case.
fn all<'a>(node: Node<'a>, name: &str) -> impl Iterator<Item = Node<'a>> {
    node.children()
        .filter(move |child| child.name().eq_ignore_ascii_case(name))
}

/// The first element at the end of a dotted path, in any case.
fn at<'a>(node: Node<'a>, path: &str) -> Node<'a> {
    path.split('.')
        .fold(node, |node, name| all(node, name).next().unwrap_or_default())
}

fn with_small_initial(name: &str) -> String {
    let mut chars = name.chars();
    let first = chars.next().map(|c| c.to_ascii_lowercase());
    first.into_iter().chain(chars).collect()
}

fn check_for_table(line: &str) -> Option<Unusable> {
    let (name, value) = line.split_once(':')?;
    let is_table = name == "Power state" && matches!(value.trim(), "poweredOn" | "poweredOff" | "suspended");
    is_table.then_some(Unusable {
        code: "govc-table",
        what: "holds the table that `govc vm.info` prints, which leaves out most of the VM.",
        next_step: "Add `-json` to the command.",
    })
}
