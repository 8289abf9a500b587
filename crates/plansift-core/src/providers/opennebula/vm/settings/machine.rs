//! The machine type that the server fills in.

use super::inherited;
use crate::engine::{Change, Context, Diagnosis, Rule, Step};
use crate::providers::opennebula::vm::facts::is_in_place;
use crate::providers::opennebula::vm::server;
use crate::providers::opennebula::vm::template::Template;
use crate::quote;
use crate::report::{Cause, Fix};

pub(super) static RULE: Rule = Rule {
    id: "opennebula/default-machine-type",
    title: "The server's default machine type is planned away",
    seen: "`os.machine` goes from `q35` or `virt` to nothing, though the configuration never set it.",
    why: "The server fills in `OS/MACHINE` when it makes a VM, and the provider takes that for the user's.",
    apply: "Takes the machine type off the VM. At its next boot the guest can find other virtual hardware.",
    fix: "Write the machine type in the `os` block, or ignore it.",
    versions: "1.5.0, on OpenNebula 7.2 and later",
    check,
    ..Rule::PLAIN
};

fn is_planned_away(change: &Change, cx: &Context) -> bool {
    let is_removed = change.attribute() == "os" && change.leaf() == "machine" && change.after.is_empty();
    is_removed && is_in_place(change, cx) && server::may_have_chosen(change.before.str(), cx)
}

pub(super) fn step(change: &Change, cx: &Context) -> Option<Step> {
    let consequence = "Apply takes the machine type off the VM. At its next boot it gets the host's default, which can \
                       be other virtual hardware.";
    is_planned_away(change, cx).then(|| inherited::erase("the machine type", consequence))
}

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !is_planned_away(change, cx) {
        return None;
    }
    let why = "Since 7.2 the server gives this machine type to a VM that names none, and the provider takes it for \
               yours. A `machine` that you took out of the configuration would look the same.";
    let diagnosis = Diagnosis::likely(Cause::Computed, why)
        .title("The server's default machine type is removed")
        .settled_by("the configuration's history, which shows whether it ever set `machine`")
        .fixes(fixes(change.before.str()));
    Some(diagnosis)
}

/// A note for a new VM whose `os` block names no machine type. It is no surprise yet, since the fix costs as little
/// once a plan shows the change.
pub(crate) fn unnamed_machine_type(template: &Template, cx: &Context) -> Option<String> {
    let os = cx.after("os").at(0);
    // The provider does not read a section that the template has too.
    let is_read = template.section_value("os", "OS", "arch") == Some("");
    if !is_read || !os.has("machine") || !os.get("machine").is_null() {
        return None;
    }
    let machine = server::default_machine(os.get("arch").str(), cx)?;
    Some(format!(
        "The server gives the VM the machine type `{machine}`, and the next plan removes it. Write \
         `machine = \"{machine}\"` in the `os` block."
    ))
}

fn fixes(machine: &str) -> [Fix; 2] {
    let ignore = Fix::ignore_changes(&["os[0].machine"], "every later edit to the machine type");
    let keep = Fix::set_argument(
        "Write it in the `os` block.",
        &path!["os", 0, "machine"],
        quote::hcl(machine),
    );
    [keep, ignore]
}
