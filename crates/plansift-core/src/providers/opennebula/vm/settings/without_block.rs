//! How a reserved section reaches a VM, where no block of the provider's writes that section whole.

use crate::engine::Context;
use crate::providers::opennebula::template_file::{append, assignment};
use crate::report::{Action, Fix};
use crate::value::Value;

/// The sections that `one.vm.updateconf` takes, beyond those with a block. It drops any other without a word.
const UPDATABLE: [&str; 4] = ["FEATURES", "INPUT", "VIDEO", "BACKUP_CONFIG"];
/// The sections that the provider makes from an argument or a block of another shape.
const DECLARED: [(&str, &str); 5] = [
    ("DISK", "disk"),
    ("NIC", "nic"),
    ("NIC_ALIAS", "nic_alias"),
    ("CONTEXT", "context"),
    ("VMGROUP", "vmgroup"),
];

/// `section` is a reserved name, in capitals.
pub(super) fn fix(section: &str, elements: Value, cx: &Context) -> Fix {
    if let Some((_, attribute)) = DECLARED.iter().find(|(name, _)| *name == section) {
        let fix = Fix::advice(format!("Write `{attribute}` in place of this `template_section`."));
        if cx.resource.action == Action::Create {
            return fix;
        }
        return fix
            .caution("Check the new plan before you apply it: on an existing VM, that can add or replace things.");
    }
    if cx.resource.action == Action::Create {
        return Fix::advice("Put the section in the VM's template, and take it out of the resource.");
    }
    if section == "SCHED_ACTION" {
        return Fix::advice("Change this VM's scheduled actions on the server, with `onevm sched-update`.");
    }
    if !UPDATABLE.contains(&section) {
        return Fix::advice(format!(
            "The server takes a whole `{section}` section only when it makes a VM. Keep the block, and this VM gets it \
             when it is next rebuilt."
        ))
        .caution("A rebuild deletes every disk that is not persistent, so save them first.");
    }
    let (vm, felt) = (
        cx.shell_id(),
        "The guest feels a change to its hardware at its next boot.",
    );
    let pairs = elements.entries().iter();
    let lines: Option<Vec<_>> = pairs.map(|(key, value)| assignment(key, *value, cx)).collect();
    let is_whole = !elements.holds_secret() && !elements.is_empty() && !cx.plan.from_text;
    let Some(lines) = lines.filter(|_| is_whole) else {
        let summary = format!("Write the `{section}` section in the editor that this opens, and leave the others.");
        return Fix::shell(summary, format!("onevm updateconf {vm}")).caution(felt);
    };
    let line = format!("{section}=[{}]", lines.join(", "));
    let commands = append(&[line], &format!("onevm updateconf {vm}"));
    Fix::shell(format!("Set `{section}` on the server."), commands).caution(format!(
        "{felt} Never leave out `--append`: the file then erases the VM's other sections. If `onevm` lacks that flag, \
         or to remove a key, run `onevm updateconf {vm}` and edit the section there."
    ))
}
