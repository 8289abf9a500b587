//! The end of an update: the provider reboots the VM if the server has anything pending, whoever caused it.

use super::releases::has_old_update;
use super::{disks, power, renamed};
use crate::engine::{Change, Context, Diagnosis, Does, Harm, Rule, Stage, Step, Turn};
use crate::providers::proxmox::common::nics;
use crate::providers::proxmox::server::drive::Drive;
use crate::providers::proxmox::server::steps::Unplug;
use crate::providers::proxmox::server::{commands, keys, steps, vm};
use crate::quote;
use crate::report::{Cause, Fix};
use crate::value::Node;

pub(super) static STAGE: Stage = Stage::by(update).always();

pub(super) static PENDING: Rule = Rule {
    id: "proxmox/pending-changes",
    title: "The VM has pending changes, so any update reboots it",
    seen: "`reboot_required` is true.",
    why: "Somebody changed the running VM, or an apply failed, and the server left that for the next start.",
    apply: "It overwrites what the configuration sets, and reboots the VM for the \
        rest. A pending disk swap then happens.",
    fix: "Look at `qm pending ID`, and take back with `qm set ID --revert KEY` what should not happen.",
    versions: "Telmate/proxmox 3.0.2",
    check: pending,
    ..Rule::PLAIN
};

/// The keys that every update sets or deletes, without their numbers.
const ALWAYS_SENT: &str = "affinity agent balloon bios cores cpu cpulimit cpuunits hostpci hotplug kvm memory net numa \
    rng scsihw serial sockets tablet usb vcpus";

/// The keys that an update sends only if their attribute is set, each with that attribute.
const SENT_IF_SET: [(&str, &str); 6] = [
    ("args", "args"),
    ("boot", "boot"),
    ("machine", "machine"),
    ("ostype", "qemu_os"),
    ("smbios1", "smbios"),
    ("vga", "vga"),
];

/// What an old release restarts the VM for, beside cloud-init values and what the server leaves pending.
const OLD_RESTARTS: [&str; 6] = ["balloon", "hotplug", "os_type", "sshkeys", "usb", "bootdisk"];

/// The live disk that a pending key takes out of its slot.
fn leaving<'a>(key: Node<'a>) -> Option<Drive<'a>> {
    let live = Drive::parse(key.name(), key.str("live"));
    let is_disk = keys::is_slot(key.name()) && live.is_disk() && !live.path.is_empty();
    (is_disk && Drive::parse(key.name(), key.text()).volume() != live.volume()).then_some(live)
}

/// The pending keys that the update does not overwrite.
fn left_over<'a>(cx: &Context<'a>) -> Vec<Node<'a>> {
    let is_sent = |key: &str| {
        let is_set = |(own, attribute): &(&str, &str)| {
            *own == key && !cx.after(attribute).is_empty() && !cx.after(attribute).is_hidden()
        };
        keys::is_slot(key) || ALWAYS_SENT.split(' ').any(|own| own == keys::stem(key)) || SENT_IF_SET.iter().any(is_set)
    };
    let pending = vm::pending(cx).unwrap_or_default().children();
    pending
        .filter(|key| leaving(*key).is_some() || !is_sent(key.name()))
        .collect()
}

/// Whether the VM needs a restart for this change to a setting or a NIC.
fn waits(change: &Change, cx: &Context) -> bool {
    let hotplug = vm::hotplug(cx);
    match (change.attribute(), change.row.element) {
        _ if renamed::is_same_cpu(change, cx) => false,
        (name, _) if has_old_update(cx) && (OLD_RESTARTS.contains(&name) || power::needs_stop(change, cx)) => true,
        ("network", _) => nics::is_plugged(change) && hotplug.defers("net0"),
        (_, "") => false,
        (_, key)
            if SENT_IF_SET.iter().any(|(own, _)| *own == key) && change.path.len() <= 2 && change.after.is_empty() =>
        {
            has_old_update(cx)
        }
        (_, key) => hotplug.defers_edit(key, change.before.str(), change.after.str()),
    }
}

fn update(turn: &Turn, cx: &Context) -> Vec<Step> {
    let flag = || turn.changes.iter().copied();
    let mut steps = vec![
        Step::unlisted(
            Does::Nothing,
            "What is pending is overwritten, or needs no further restart.",
        )
        .of(flag()),
    ];
    if power::gives_up(cx) {
        return steps;
    }
    let left_over = left_over(cx);
    for disk in left_over.iter().filter_map(|key| leaving(*key)) {
        let lead = "Its removal or its swap is pending, and happens when the VM next stops.";
        steps.push(
            steps::detach(&disk, Unplug::AtOnce, lead, cx)
                .unasked(true)
                .recurs(true)
                .of(flag()),
        );
    }
    let is_flagged = cx.before("reboot_required").is_true();
    let is_unseen = vm::pending(cx).is_none() && power::runs(cx) && (is_flagged || has_old_update(cx));
    let wants_pending = |step: Step| {
        step.wants(
            vm::missing_pending(cx),
            "whether anything is pending, for which apply restarts the VM",
        )
    };
    if is_unseen && is_flagged {
        let consequence =
            "Apply reboots the VM unless it overwrites all that is pending. That may be the swap of a disk.";
        steps.push(wants_pending(
            Step::unlisted(Does::Unknown, consequence).told_by(&PENDING).of(flag()),
        ));
    } else if is_unseen {
        steps.push(wants_pending(Step::remark().may_restart()));
    }
    if !power::is_live(cx) || !power::will_run(cx) {
        return steps;
    }
    let mut reasons: Vec<&Change> = cx.edits().filter(|change| waits(change, cx)).collect();
    reasons.extend(disks::waiting(cx));
    let is_unasked = reasons.is_empty();
    if !left_over.is_empty() {
        reasons.extend(flag());
    } else if is_unasked {
        return steps;
    }
    let step = if power::may_reboot(cx) {
        let reboot = Step::harm(Harm::Restart, "Reboots the VM.").unasked(is_unasked);
        let reboot = reboot.consequence("The server leaves a change pending, so apply reboots the VM.");
        // An old release may start the VM that it has just rebooted, which the server refuses.
        if has_old_update(cx) { reboot.may_fail() } else { reboot }
    } else if power::only_warns(cx) {
        Step::update(
            "Leaves the restart to you, since `automatic_reboot` is false.",
            steps::LEFT_PENDING,
        )
        .recurs(!has_old_update(cx))
    } else {
        power::refusal("The change stays pending, and happens at the VM's next start.", cx).recurs(true)
    };
    steps.push(step.of(reasons));
    steps
}

fn pending(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() {
        return Some(Diagnosis::proven(Cause::Computed, PENDING.why).derived());
    }
    if vm::pending(cx).is_none() {
        let diagnosis = Diagnosis::likely(Cause::Computed, PENDING.why).title("The VM has pending changes");
        let diagnosis = diagnosis.without_values().fix(Fix::advice(PENDING.fix));
        return Some(diagnosis.wants(vm::missing_pending(cx), "what happens when the VM restarts"));
    }
    let keys = left_over(cx);
    let names: Vec<_> = keys.iter().map(|key| format!("`{}`", key.name())).collect();
    let title = match names[..] {
        [] => "The VM has pending changes, which apply overwrites".to_owned(),
        _ => format!("A change to {} is pending on the server", quote::list(&names)),
    };
    let mut diagnosis = Diagnosis::proven(Cause::Computed, PENDING.why)
        .derived()
        .title(title)
        .without_values()
        .evidence(cx.quote_all(keys.iter().copied()));
    let summary = "Unless it should happen, take the pending change back before you apply.";
    diagnosis = diagnosis.fixes(keys.iter().filter_map(|key| commands::revert(summary, key.name(), cx)));
    if keys.iter().any(|key| leaving(*key).is_some()) {
        diagnosis =
            diagnosis.avoid("Correcting the disk's block is not enough: apply then reboots the VM without the disk.");
    }
    Some(diagnosis)
}
