//! Which changes make the provider power the VM off, and the steps with which it stops and starts it.
//!
//! The provider sets `reboot_required` as it builds the reconfiguration. Half-way through, a change to `extra_config`
//! overwrites the flag with `extra_config_reboot_required`, and so can cancel what the earlier settings asked for.

use super::machine::{self, controller, has_flag, is_off, runs_tools};
use crate::engine::{Answer, Change, Context, Does, Harm, Step};
use crate::value::Value;

/// The settings that are built before `extra_config`, and that vSphere refuses to change on a running VM.
const EARLY_AND_COLD: [&str; 12] = [
    "alternate_guest_name",
    "cpu_hot_add_enabled",
    "cpu_hot_remove_enabled",
    "guest_id",
    "memory",
    "memory_hot_add_enabled",
    "num_cores_per_numa_node",
    "num_cores_per_socket",
    "num_cpus",
    "vapp",
    "vbs_enabled",
    "vvtd_enabled",
];
/// The other settings that are built before `extra_config`, and that ask for a power-off.
const EARLY: [&str; 10] = [
    "enable_disk_uuid",
    "enable_logging",
    "ept_rvi_mode",
    "hv_mode",
    "run_tools_scripts_after_power_on",
    "run_tools_scripts_after_resume",
    "run_tools_scripts_before_guest_reboot",
    "run_tools_scripts_before_guest_shutdown",
    "run_tools_scripts_before_guest_standby",
    "tools_upgrade_policy",
];
/// The settings and devices that are built after `extra_config`, and that ask for a power-off.
const LATE: [&str; 12] = [
    "cpu_performance_counters_enabled",
    "efi_secure_boot_enabled",
    "evc_mode",
    "firmware",
    "hardware_version",
    "nested_hv_enabled",
    "pci_device_id",
    "scsi_bus_sharing",
    "scsi_type",
    "swap_placement_policy",
    "video_card",
    "vtpm",
];
const COLD_DISK_ARGUMENTS: [&str; 5] = [
    "controller_type",
    "disk_mode",
    "disk_sharing",
    "unit_number",
    "write_through",
];

/// Whether one reconfiguration powers the VM off, and for which changes.
pub(super) struct PowerOff<'c> {
    pub happens: Answer,
    pub reasons: Vec<&'c Change<'c>>,
    /// The changes whose power-off `extra_config_reboot_required = false` cancels.
    pub cancelled: Vec<&'c Change<'c>>,
}

impl<'c> PowerOff<'c> {
    pub fn of(changes: &[&'c Change<'c>], cx: &Context) -> Self {
        let mut this = Self {
            happens: Answer::No,
            reasons: Vec::new(),
            cancelled: Vec::new(),
        };
        if is_off(cx) {
            return this;
        }
        let mut early_counts = Answer::Yes;
        if changes.iter().any(|change| change.attribute() == "extra_config") {
            early_counts = extra_config_restarts(cx);
        }
        for change in changes {
            let mut asks = asks_for_it(change, cx);
            if asks != Answer::No && is_early(change) {
                asks = asks.min(early_counts);
                this.cancelled.extend((asks == Answer::No).then_some(change));
            }
            if asks != Answer::No {
                this.reasons.push(change);
            }
            this.happens = this.happens.max(asks);
        }
        if this.happens != Answer::No {
            // Another change powers the VM off, so these are made while it is off after all.
            this.reasons.append(&mut this.cancelled);
        }
        this
    }

    /// The step that stops the VM.
    pub fn stop(&self, consequence_lead: &str, cx: &Context) -> Step {
        let how = Stop::of(cx);
        let lead = match self.happens {
            Answer::Yes => consequence_lead,
            _ => "Depending on what the plan does not show, the provider may power the VM off for this.",
        };
        let step = how
            .step(Does::Harm(Harm::Restart))
            .consequence(format!("{lead} {} The VM is then started again.", how.consequence(cx)))
            .of(self.reasons.iter().copied());
        step.probably_if(self.happens != Answer::Yes)
    }
}

/// How the provider stops a VM.
#[derive(Clone, Copy)]
pub(super) enum Stop {
    Clean,
    Hard,
    Unknown,
}

impl Stop {
    pub fn of(cx: &Context) -> Self {
        match runs_tools(cx) {
            _ if machine::is_suspended(cx) => Self::Hard,
            Answer::Yes => Self::Clean,
            Answer::No => Self::Hard,
            Answer::Unknown => Self::Unknown,
        }
    }

    pub fn step(self, does: Does) -> Step {
        match self {
            Self::Clean => Step::new(does, "Shuts the guest down.").calls(["ShutdownGuest"]),
            Self::Hard => Step::new(does, "Cuts the VM's power, with no shutdown.").calls(["PowerOffVM_Task"]),
            Self::Unknown => Step::new(does, "Stops the VM."),
        }
    }

    fn consequence(self, cx: &Context) -> &'static str {
        match self {
            Self::Clean if cx.after("force_power_off").is_zero() => {
                "The guest is asked to shut down, and apply fails if that takes longer than `shutdown_wait_timeout`."
            }
            Self::Clean => "The guest is asked to shut down, and loses power after `shutdown_wait_timeout`.",
            Self::Hard => "VMware Tools is not running, so the guest loses power with no shutdown.",
            Self::Unknown => "Unless VMware Tools is running, the guest loses power with no shutdown.",
        }
    }
}

pub(super) fn is_refused_while_running(change: &Change) -> bool {
    EARLY_AND_COLD.contains(&change.attribute())
}

fn is_early(change: &Change) -> bool {
    is_refused_while_running(change) || EARLY.contains(&change.attribute())
}

/// Releases that lack the argument always restart.
fn extra_config_restarts(cx: &Context) -> Answer {
    match cx.after("extra_config_reboot_required").bare() {
        Value::Bool(false) => Answer::No,
        Value::Hidden | Value::Unknown => Answer::Unknown,
        _ => Answer::Yes,
    }
}

fn asks_for_it(change: &Change, cx: &Context) -> Answer {
    let rises = change.before.int() < change.after.int();
    let asks = match change.attribute() {
        "memory" | "num_cpus" if change.after.is_unknown() => Answer::Unknown,
        "memory" if rises => !has_flag("memory_hot_add_enabled", cx),
        "num_cpus" if rises => !has_flag("cpu_hot_add_enabled", cx),
        "num_cpus" => !has_flag("cpu_hot_remove_enabled", cx),
        "extra_config" => extra_config_restarts(cx),
        "disk" => Answer::from(COLD_DISK_ARGUMENTS.contains(&change.leaf())),
        "network_interface" => for_nic(change, cx),
        name if let Some(kind) = name.strip_suffix("_controller_count") => adds_controller(kind, change, cx),
        name => Answer::from(is_early(change) || LATE.contains(&name)),
    };
    // A value that is not known yet may come back the same.
    if change.after.is_unknown() {
        return asks.min(Answer::Unknown);
    }
    asks
}

fn for_nic(change: &Change, cx: &Context) -> Answer {
    let is_sriov = |nic: Value| nic.get("adapter_type").str() == "sriov";
    if change.leaf() == "physical_function" || is_sriov(change.before) || is_sriov(change.after) {
        return Answer::Yes;
    }
    if change.removes_block() || change.leaf() == "adapter_type" {
        return !runs_tools(cx);
    }
    Answer::No
}

/// With no record, the VM is taken to have only the controllers that state counts.
fn adds_controller(kind: &str, change: &Change, cx: &Context) -> Answer {
    let Some(wanted) = change.after.int() else {
        return Answer::Unknown;
    };
    let mut new_buses = change.before.int().unwrap_or_default()..wanted;
    Answer::from(new_buses.any(|bus| controller(kind, bus, cx).is_none()))
}

/// The step that starts the VM after a reconfiguration.
pub(super) fn start(cx: &Context) -> Step {
    let step = Step::new(Does::Update, "Starts the VM.").calls(["PowerOnVM_Task"]);
    let is_set = |attribute| cx.after(attribute).int() > Some(0);
    let waits = is_set("wait_for_guest_net_timeout") || is_set("wait_for_guest_ip_timeout");
    let runs_without_tools = !is_off(cx) && !machine::is_suspended(cx) && runs_tools(cx) == Answer::No;
    if !waits || !runs_without_tools {
        return step;
    }
    step.may_fail().note(
        "After the start, apply waits for an address that only VMware Tools can report. If Tools does not come up, \
         apply fails with a timeout.",
    )
}
