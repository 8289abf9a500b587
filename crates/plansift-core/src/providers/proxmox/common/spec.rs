//! The part of a VM's table that both providers share: its record, its name, and its end.

use super::{nics, slots, template};
use crate::engine::{
    Answer, Change, Context, Does, Harm, Inputs, LostData, Mark, Recognition, Refusal, ResourceSpec, Step,
};
use crate::plan::Resource;
use crate::providers::proxmox::server::drive::Drive;
use crate::providers::proxmox::server::records::{self, Clue};
use crate::providers::proxmox::server::{commands, keys, steps, vm};
use crate::quote;
use crate::report::{Action, Fix, Loss};
use crate::value::{Node, Value};

/// More blocks of one kind than any VM has slots for. The rules compare blocks each with each.
const MOST_BLOCKS: usize = 128;

const MAC_PATHS: [&str; 2] = ["network_device.mac_address", "network.macaddr"];

pub(crate) const VM: ResourceSpec = ResourceSpec {
    fits: has_possible_size,
    noun: "VM",
    name_object,
    name_device,
    is_machine: true,
    recognition: Recognition {
        marks,
        name_is_label: true,
    },
    record: Some(&records::VM),
    record_id: vm::id,
    record_clues: clues,
    related_records: |resource, _| template::related_records(resource),
    needs_record: true,
    ..ResourceSpec::PLAIN
};

fn has_possible_size(resource: &Resource) -> bool {
    let is_possible = |side: Value| {
        ["cpu", "disk", "memory", "network", "network_device"]
            .iter()
            .all(|name| side.get(name).items().len() <= MOST_BLOCKS)
    };
    resource.sides().all(is_possible)
}

fn name_object(cx: &Context) -> Option<String> {
    let name = cx.resource.existing().get("name").text().or(cx.after("name").text());
    match (vm::id(cx.resource), name.filter(|name| !name.is_empty())) {
        (Some(id), Some(name)) => Some(format!("VM {id} ({})", cx.show_text(name))),
        (Some(id), None) => Some(format!("VM {id}")),
        (None, name) => Some(format!("VM {}", cx.show_text(name?))),
    }
}

fn name_device(change: &Change, cx: &Context) -> Option<String> {
    match change.attribute() {
        "disk" | "disks" => slots::device(change, cx),
        "network" | "network_device" => nics::device(change, cx),
        _ => None,
    }
}

fn macs(state: Value<'_>) -> Vec<&str> {
    let mut macs = MAC_PATHS.map(|path| state.texts_at(path)).concat();
    macs.retain(|mac| !mac.is_empty());
    macs
}

/// Only the id has to be unique on the server. The old VM may or may not be gone by the time that it is asked for.
fn marks(object: Value, _: &Inputs) -> Vec<Mark> {
    let mut marks = Vec::new();
    for name in ["vm_id", "vmid"]
        .into_iter()
        .filter(|name| object.get(name).int() > Some(0))
    {
        marks.extend(Mark::at(object, name, "VM id", Answer::Unknown));
    }
    for path in MAC_PATHS {
        marks.extend(Mark::at(object, path, "MAC address", Answer::No));
    }
    for path in ["initialization.ip_config.ipv4.address", "ipconfig0"] {
        let addresses = Mark::at(object, path, "fixed address", Answer::No).into_iter();
        marks.extend(addresses.filter(|mark| mark.value.contains('/')));
    }
    marks.extend(Mark::name(object, Answer::No));
    marks
}

fn clues(resource: &Resource) -> Vec<String> {
    let marks = macs(resource.before)
        .into_iter()
        .chain(resource.before.get("name").text());
    marks.map(|mark| Clue::WithoutId(mark).text()).collect()
}

/// What shows that a record is not of the VM that the refresh read.
pub(crate) fn mismatch(record: Node, in_state: &[Drive], cx: &Context) -> Option<String> {
    let name = cx.before("name").str();
    if !name.is_empty() && record.child("name").exists() && record.str("name") != name {
        return Some("its name differs".to_owned());
    }
    let macs = macs(cx.resource.before);
    // Telmate reads the running VM, and a record shows it with its pending changes made.
    if cx.before("reboot_required").is_true() {
        return None;
    }
    let nics = record.children().filter(|key| keys::is_nic(key.name()));
    let held: Vec<_> = nics.filter_map(|nic| keys::mac(nic.text())).collect();
    if !macs
        .iter()
        .all(|mac| held.iter().any(|own| own.eq_ignore_ascii_case(mac)))
    {
        return Some("it lacks a NIC that the refresh read".to_owned());
    }
    let mut disks = in_state
        .iter()
        .filter(|drive| drive.is_disk() && keys::is_slot(drive.slot));
    let differing =
        disks.find(|in_state| !Drive::at(record, in_state.slot).is_some_and(|held| fits(&held, in_state)))?;
    Some(format!(
        "its disk {} is not the one that the refresh read",
        differing.slot
    ))
}

/// bpg rounds a size down to whole GiB, and keeps the one in state where that gives none.
fn fits(held: &Drive, in_state: &Drive) -> bool {
    let gibibytes = |drive: &Drive| drive.gibibytes().filter(|size| *size > 0);
    let is_resized = gibibytes(held)
        .zip(gibibytes(in_state))
        .is_some_and(|(held, in_state)| held != in_state);
    !is_resized && (in_state.storage.is_empty() || held.storage == in_state.storage)
}

/// The refusal to delete a protected VM; nothing if it is not protected.
pub(crate) fn protection(cx: &Context) -> Option<Step> {
    let fix = Fix::advice("If the VM should go, first apply `protection = false` by itself.")
        .caution("The apply after that deletes its disks.");
    let refusal = Step::error("Fails to delete the VM, since it is protected.").fixes([fix]);
    vm::is_protected(cx).then(|| {
        refusal
            .consequence("Apply fails, since the VM has `protection`. Its disks stay.")
            .recurs(true)
    })
}

/// The end of a VM.
pub(crate) fn destroy(in_state: Vec<Drive>, cx: &Context) -> Step {
    let drives = if cx.record.is_some() {
        vm::drives(cx).collect()
    } else {
        in_state
    };
    let id = vm::id(cx.resource);
    let is_own = |drive: &&Drive| drive.is_disk() && (drive.path.is_empty() || drive.owner() == id);
    let own: Vec<_> = drives.iter().filter(is_own).collect();
    let disks: Vec<_> = own.iter().map(|drive| steps::describe(drive, cx)).collect();
    let sizes: Option<Vec<i64>> = own.iter().map(|drive| drive.kibibytes).collect();
    // Without the record, the VM may have more disks than state shows.
    let sizes = sizes.filter(|sizes| !sizes.is_empty() && cx.record.is_some());
    let lost = sizes.map(|sizes| LostData::exactly(sizes.iter().sum::<i64>() / 1024));
    let cost = match (&disks[..], cx.record) {
        ([_, ..], Some(_)) => format!("The data on {} is lost, as is any unused volume.", quote::list(&disks)),
        ([_, ..], None) => format!(
            "The data on {} is lost, and on any other disk of its own.",
            quote::list(&disks)
        ),
        ([], _) => "The data on every disk of its own is lost.".to_owned(),
    };
    Step::harm(Harm::Delete(Loss::Data), "Stops the VM, and deletes it with its disks.")
        .consequence(cost)
        .deleting(lost)
        .backups(commands::backup(cx))
}

/// The failure of a create whose number another VM has.
pub(crate) fn number_in_use(number: Value, cx: &Context) -> Option<Step> {
    let id = number.text()?;

    if cx.resource.creates_first && vm::id(cx.resource) == Some(id) {
        return Some(Step::clash("VM", "id"));
    }
    let is_taken = cx.resource.action == Action::Create && cx.record_of(&records::VM, id).is_some();
    let consequence = "The records hold a VM with this id. Unless it has gone since, apply fails. Import it instead.";
    (is_taken && !cx.deletes_any(cx.spec.type_name))
        .then(|| Step::unlisted(Does::Fail(Refusal::Error), consequence).probably())
}
