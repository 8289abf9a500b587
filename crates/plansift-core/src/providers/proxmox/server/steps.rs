//! What the server does with a request, as steps.

use super::drive::Drive;
use super::{commands, vm};
use crate::engine::{Context, Harm, Step};
use crate::report::{Fix, Loss};

pub(crate) const LEFT_PENDING: &str = "The server leaves it pending, and apply does not restart the VM. The guest gets \
    it at its next start from Proxmox; a reboot from inside is not enough.";

/// "disk scsi1".
pub(crate) fn name(drive: &Drive, cx: &Context) -> String {
    match drive.slot {
        "" => "a disk".to_owned(),
        slot => format!("disk {}", cx.show_text(slot)),
    }
}

/// "disk scsi1 (20 GiB on data)".
pub(crate) fn describe(drive: &Drive, cx: &Context) -> String {
    let name = name(drive, cx);
    match (drive.size(), drive.storage) {
        (None, _) => name,
        (Some(size), "") => format!("{name} ({size})"),
        (Some(size), storage) => format!("{name} ({size} on {})", cx.show_text(storage)),
    }
}

/// What becomes of a volume that leaves its slot. The server lists only the VM's own volumes as unused.
fn fate_of_volume(drive: &Drive, cx: &Context) -> &'static str {
    if !drive.path.is_empty() && drive.owner() != vm::id(cx.resource) {
        return "Its data is not touched.";
    }
    "The volume keeps its data as an `unusedN` entry, until that entry or the VM is deleted."
}

/// The loss of the disk in a slot. `what` says what the guest sees.
pub(crate) fn lose(drive: &Drive, text: String, what: &str, cx: &Context) -> Step {
    let harm = Harm::detach(describe(drive, cx), Loss::Data);
    Step::harm(harm, text)
        .consequence(format!("{what} {}", fate_of_volume(drive, cx)))
        .backups(commands::backup(cx))
}

/// When a disk leaves the guest.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Unplug {
    AtOnce,
    /// The server leaves the request pending.
    AtNextStart,
    /// The server refuses the call, and leaves the request pending all the same.
    Refused,
}

impl Unplug {
    /// What the server does when a slot is deleted. `is_live` says whether the VM runs.
    pub fn of(drive: &Drive, is_live: bool, cx: &Context) -> Self {
        if !is_live || drive.slot.is_empty() {
            Self::AtOnce
        } else if vm::hotplug(cx).defers(drive.slot) {
            Self::AtNextStart
        } else if vm::boots_from(cx, drive.slot) {
            Self::Refused
        } else {
            Self::AtOnce
        }
    }

    /// How to get the disk back once apply has run.
    pub fn undo(self, drive: &Drive, cx: &Context) -> Option<Fix> {
        if self == Self::AtOnce {
            return commands::attach_again(drive, cx);
        }
        commands::revert(
            "If apply has already run, take the request back before anything restarts the VM.",
            drive.slot,
            cx,
        )
    }
}

/// `lead` is a sentence that says why, or nothing.
pub(crate) fn detach(drive: &Drive, unplug: Unplug, lead: &str, cx: &Context) -> Step {
    let disk = describe(drive, cx);
    let (refusal, when) = match unplug {
        Unplug::AtOnce => ("", ""),
        Unplug::AtNextStart => ("", " at the VM's next start"),
        Unplug::Refused => (
            " Apply fails, but the request stays pending.",
            " at the VM's next start",
        ),
    };
    let what = format!("{lead}{refusal} The guest loses {disk}{when}.");
    lose(drive, format!("Detaches {disk}{when}."), what.trim_start(), cx)
}

/// The failure of a call that asks for a disk which cannot be unplugged.
pub(crate) fn refuse_unplug(drive: &Drive, cx: &Context) -> Step {
    let disk = name(drive, cx);
    Step::error(format!(
        "Fails, since the server cannot unplug {disk}. The request stays pending."
    ))
    .consequence(format!(
        "Apply fails, but the request stays pending: {disk} goes at the VM's next start."
    ))
}

/// The failure of a call that deletes a slot of a protected VM; nothing if the VM is not protected.
pub(crate) fn refuse_protected(drive: &Drive, cx: &Context) -> Option<Step> {
    let slot = cx.show_text(drive.slot);
    let step = Step::error(format!("Fails, since a protected VM keeps its drive {slot}.")).consequence(format!(
        "Apply asks to detach drive {slot}. The server refuses that while the VM has `protection`."
    ));
    vm::is_protected(cx).then(|| step.recurs(true))
}

pub(crate) fn attach_empty(drive: &Drive, waits: bool, cx: &Context) -> Step {
    let consequence = if waits {
        LEFT_PENDING
    } else {
        "Apply makes a new, empty volume, and attaches it."
    };
    Step::update(format!("Attaches {}, new and empty.", describe(drive, cx)), consequence)
}

pub(crate) fn grow(drive: &Drive, cx: &Context) -> Step {
    let text = format!("Grows {} to {}.", name(drive, cx), drive.size().unwrap_or_default());
    Step::update(
        text,
        "The disk grows in place. The guest has to grow its own partitions.",
    )
}

pub(crate) fn relocate(drive: &Drive, cx: &Context) -> Step {
    let text = format!(
        "Copies {} to {}, and deletes the original.",
        name(drive, cx),
        cx.show_text(drive.storage)
    );
    Step::update(text, "The disk is moved with its data.")
}

pub(crate) fn shut_down() -> Step {
    Step::harm(Harm::ShutDown, "Shuts the VM down.").consequence("The VM is shut down, and stays off.")
}

/// The step for a value that is cleared, and that the provider leaves out of its call.
pub(crate) fn never_cleared(reason: &str, recurs: bool, cx: &Context) -> Step {
    let by_hand = Fix::advice("To remove it, delete its key on the server with `qm set ID --delete KEY`.");
    Step::ignoring(reason, recurs, cx).fixes([by_hand])
}

pub(crate) fn remove_nic(nic: &str) -> Step {
    let harm = Harm::detach(nic, Loss::Connectivity);
    Step::harm(harm, format!("Removes {nic}.")).consequence(format!("The guest loses {nic}, with its MAC address."))
}

pub(crate) fn change_mac(nic: &str) -> Step {
    let consequence = format!(
        "The server unplugs {nic}, and plugs one with another MAC address. DHCP leases and the guest's own network \
         settings follow the MAC address."
    );
    let mut step = remove_nic(nic).consequence(consequence);
    step.text = format!("Gives {nic} another MAC address.");
    step
}

/// The way around a failure for which `flag` forbids a restart. It gets no patch, since only the user can choose when.
pub(crate) fn allow_restart(flag: &str, cx: &Context) -> Fix {
    let summary = format!("Wait for a time at which the VM may restart, and set `{flag} = true` for that apply.");
    let fix = Fix::advice(summary).caution("Apply then restarts the VM. Set the flag back afterwards.");
    fix.if_shared("It may also restart any other VM that shares the block.", cx)
}
