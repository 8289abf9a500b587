//! A VM's or a template's configuration, brought from any of its forms to one.
//!
//! A record is the VM as it will be after its next start. Its text is its id, and its children are its keys.

use std::collections::BTreeSet;

use bumpalo::Bump;

use super::drive::{Drive, Medium};
use super::{keys, text};
use crate::engine::RecordKind;
use crate::evidence::Record;
use crate::value::Node;

/// The children that a record is found by.
const CLUE: &str = "(clue)";
/// The child that holds the keys of [`keys::WITHHELD`], where no row finds them. Their forms differ, too.
const WITHHELD: &str = "(withheld)";

pub(crate) static VM: RecordKind = RecordKind {
    provider: "proxmox",
    name: "qemu",
    noun: "VM",
    label: "Proxmox VM",
    command: "qm config {id}",
    file: "qemu-{id}.json",
    is_id: |id| !id.starts_with('+') && id.parse::<u32>().is_ok_and(|id| id >= 100),
    name_element: CLUE,
    volatile: &["digest", "lock", "parent", WITHHELD],
    if_short: "The text of a Proxmox VM ends before `smbios1`, so it is cut short, and may lack disks. Give all that \
               `qm config` prints.",
    is_lines: true,
};

/// The keys that wait for the VM's next start. Each child's text is the value to come, and its `live` is today's.
pub(crate) static PENDING: RecordKind = RecordKind {
    name: "qemu-pending",
    label: "Proxmox pending list",
    command: "qm pending {id}",
    file: "qemu-{id}-pending.json",
    name_element: "",
    ..VM
};

/// Asks for the VMs of one name. What comes back is of the kind [`VM`].
pub(crate) static NAMED: RecordKind = RecordKind {
    name: "qemu-named",
    noun: "the VM or template named",
    command: "qm list | awk -v name={id} '$2 == name { print $1 }' | xargs -r -n 1 qm config",
    file: "qemu-named-{id}.json",
    is_id: |name| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c)),
    name_element: "",
    ..VM
};

/// What a record is found by.
pub(crate) enum Clue<'a> {
    /// The name of any VM or template.
    Name(&'a str),
    /// A MAC address or the name of a VM whose volumes do not give its id.
    WithoutId(&'a str),
}

impl Clue<'_> {
    pub fn text(&self) -> String {
        match self {
            Self::Name(name) => format!("name {name}"),
            Self::WithoutId(clue) => format!("no id {}", clue.to_ascii_lowercase()),
        }
    }
}

pub(crate) fn read<'a>(document: Node<'a>, arena: &'a Bump) -> Vec<Record<'a>> {
    let entries = || document.all("data").chain(document.all("entry"));
    let has_pending = entries().any(|entry| keys::marks_vm(entry.str("key")));
    let mut settings: Vec<Node> = if has_pending {
        entries().filter_map(next_value).collect()
    } else if document.child("data").exists() {
        document.child("data").children().collect()
    } else {
        document.children().collect()
    };
    settings.retain(|key| !key.is_section() && !key.name().is_empty());
    let is_own_form = ["", text::ROOT].contains(&document.name());
    if !is_own_form || !settings.iter().any(|key| keys::marks_vm(key.name())) {
        return Vec::new();
    }
    let node = configuration(settings, arena);
    let id = node.text();
    if id.is_empty() {
        return Vec::new();
    }
    // Every VM that has `meta` was also given `smbios1`, which the text prints after the SCSI disks.
    let short = document.name() == text::ROOT && node.child("meta").exists() && !node.child("smbios1").exists();
    let mut records = vec![Record {
        short,
        ..VM.record(id, node)
    }];
    if has_pending && !short {
        let waiting: Vec<_> = entries().filter_map(|entry| pending_key(entry, arena)).collect();
        records.push(PENDING.record(id, Node::holding("pending", id, &waiting, arena)));
    }
    records
}

fn is_deleted(entry: Node) -> bool {
    entry.int("delete").is_some_and(|delete| delete > 0)
}

/// An entry of the pending list, as the key that the VM has after its next start.
fn next_value(entry: Node<'_>) -> Option<Node<'_>> {
    let value = ["pending", "value"]
        .into_iter()
        .map(|part| entry.child(part))
        .find(|part| part.exists())?;
    (!is_deleted(entry)).then(|| Node::new(entry.str("key"), value.text(), &[]))
}

fn pending_key<'a>(entry: Node<'a>, arena: &'a Bump) -> Option<Node<'a>> {
    let key = entry.str("key");
    if !keys::is_known(key) || !is_deleted(entry) && !entry.child("pending").exists() {
        return None;
    }
    let value = |part| {
        if keys::WITHHELD.contains(&key) {
            "…"
        } else {
            entry.str(part)
        }
    };
    Some(Node::holding(
        key,
        value("pending"),
        &[Node::new("live", value("value"), &[])],
        arena,
    ))
}

fn configuration<'a>(mut settings: Vec<Node<'a>>, arena: &'a Bump) -> Node<'a> {
    settings.sort_by_key(|key| key.name());
    let withheld: Vec<_> = settings
        .extract_if(.., |key| keys::WITHHELD.contains(&key.name()))
        .collect();
    let name = settings.iter().find(|key| key.name() == "name").map(|key| key.text());
    let owner = owner(&settings);
    let nics = settings.iter().filter(|key| keys::is_nic(key.name()));
    let marks: Vec<&str> = nics.filter_map(|nic| keys::mac(nic.text())).chain(name).collect();

    let mut clues = BTreeSet::from_iter(name.map(|name| Clue::Name(name).text()));
    if owner.is_none() {
        clues.extend(marks.iter().map(|mark| Clue::WithoutId(mark).text()));
    }
    settings.extend(clues.iter().map(|clue| Node::new(CLUE, arena.alloc_str(clue), &[])));
    settings.push(Node::holding(WITHHELD, "", &withheld, arena));
    // The brackets keep a VM that is named "100" apart from VM 100.
    let stand_in = || Some(&*arena.alloc_str(&format!("({})", marks.first()?)));
    Node::holding("qemu", owner.or_else(stand_in).unwrap_or_default(), &settings, arena)
}

/// The id that the VM's volumes are named for. A disk may be borrowed from another VM, but no other volume is.
fn owner<'a>(settings: &[Node<'a>]) -> Option<&'a str> {
    let is_private = |drive: &Drive| drive.medium == Medium::CloudInit || keys::is_private_volume(drive.slot);
    let (private, disks): (Vec<_>, Vec<_>) = Drive::volumes(settings.iter().copied()).partition(is_private);
    let telling = if private.is_empty() { disks } else { private };
    let mut owners = telling.iter().filter_map(Drive::owner);
    let first = owners.next()?;
    owners.all(|other| other == first).then_some(first)
}
