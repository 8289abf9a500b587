//! VM groups: their members, their misread hosts, and the updates that the server drops or refuses.

use super::prelude::*;
use crate::providers::opennebula::objects::object::Object;

pub static MEMBERS: Rule = Rule {
    id: "opennebula/vm-group-members",
    title: "A VM joins or leaves a VM group",
    seen: "Terraform reports that `role[].vms` of a VM group changed outside it.",
    why: "The server lists each role's member VMs, and the provider copies that list into the state. Nobody edited \
          the group.",
    apply: "Nothing.",
    fix: "None is needed. Provider 0.4.0 drops the attribute.",
    versions: "0.2.0 to 0.3.0; fixed in 0.4.0",
    issues: &[],
};

pub static MISREAD: Rule = Rule {
    id: "opennebula/anti-affinity-misread",
    title: "A role's anti-affinity hosts are misread",
    seen: "Every plan adds hosts to `host_anti_affined` that the server already has.",
    why: "The provider reads the role's affined hosts plus only the last of its anti-affined ones.",
    apply: "Nothing while the group is empty. With member VMs, apply fails.",
    fix: "Upgrade the provider, or ignore the attribute.",
    versions: "Up to 1.4.0; fixed in 1.4.1",
    issues: &[(REPO, 497)],
};

pub static UPDATE: Rule = Rule {
    id: "opennebula/vm-group-update",
    title: "A VM group cannot be updated",
    seen: "A role is edited in place, or a group with member VMs has its tags or sections edited.",
    why: "The server drops roles from an update, and refuses any update while the group has members.",
    apply: "Reports success and leaves the roles as they were, or fails if the group has members.",
    fix: "Edit the role on the server (6.8 and later), or make a new group.",
    versions: "All releases",
    issues: &[],
};

pub fn role(case: &Case, verdict: &mut Verdict) {
    match (case.source, &case.part.edited[..]) {
        (Source::Refresh, ["vms"]) => members(case, verdict),
        (Source::Plan, ["host_anti_affined"]) if is_misread(case) => misread(case, verdict),
        (Source::Plan, _) if verdict.effect == Effect::Ignored => verdict.fixes.extend(edit_role(case)),
        _ => {}
    }
}

fn members(case: &Case, verdict: &mut Verdict) {
    let (before, after) = (case.part.before.get("vms"), case.part.after.get("vms"));
    let moves = [(beyond(after, before), "joined"), (beyond(before, after), "left")];
    let told = |(vms, verb): &(Vec<&str>, &str)| format!("{} {verb}", names(case.object, vms));
    let moves: Vec<_> = moves.iter().filter(|(vms, _)| !vms.is_empty()).map(told).collect();
    let why =
        "The server lists the VMs that have this role, and the provider copies that list. Nobody edited the group.";
    verdict.noise(case, &MEMBERS, Cause::Computed, true, why);
    verdict.title = Some(format!("{} {}", quote::list(&moves), case.subject()));
}

/// VMs by their id, with the address or the name that the inputs give.
fn names(object: &Object, vms: &[&str]) -> String {
    let cx = &object.cloud.cx;
    let name = |id: &&str| {
        let address = object
            .cloud
            .resource("opennebula_virtual_machine", id)
            .map(|vm| format!("`{}`", vm.address));
        let known = address.or_else(|| Some(cx.show_text(object.cloud.record(&records::VM, id)?.node.str("NAME"))));
        format!(
            "VM {}{}",
            cx.show_text(id),
            known.map(|name| format!(" ({name})")).unwrap_or_default()
        )
    };
    some(vms.iter().map(name).collect())
}

/// Whether the state is what the faulty read would make of the configured hosts, and the record does not gainsay it.
fn is_misread(case: &Case) -> bool {
    let (state, wanted) = (case.part.before, case.part.after.get("host_anti_affined"));
    let affined = state.get("host_affined");
    let read: Vec<_> = ids(state.get("host_anti_affined")).collect();
    let fits = read.split_last().is_some_and(|(last, rest)| {
        Some(*last) == ids(wanted).last() && (affined.is_hidden() || rest.iter().copied().eq(ids(affined)))
    });
    fits && case.object.cloud.releases.oldest() < Version(1, 4, 1)
        && case
            .server
            .is_none_or(|role| same(role.get("host_anti_affined"), wanted))
}

fn misread(case: &Case, verdict: &mut Verdict) {
    let why =
        "Before 1.4.1 the provider reads only the last of a role's anti-affinity hosts, so the others look missing.";
    verdict.noise(case, &MISREAD, Cause::Provider, case.server.is_some(), why);
    verdict.fixes = misread_fixes(case);
}

fn misread_fixes(case: &Case) -> Vec<Fix> {
    let ignore = Fix::ignore_changes(
        &["role"],
        "every later edit to a role, which the server would drop anyway",
    );
    vec![fixes::upgrade(case, Version(1, 4, 1)), ignore]
}

fn edit_role(case: &Case) -> Option<Fix> {
    let command = format!(
        "{} {}",
        case.object.command("role-update"),
        case.part.before.get("id").int()?
    );
    Some(Fix::shell(
        "On server 6.8 or later, edit the role in the editor that this opens.",
        command,
    ))
}

/// Applies to every change that sends the group's template.
pub fn occupied(case: &Case, verdict: &mut Verdict) {
    let object = case.object;
    let mut vms: Vec<&str> = if object.record.is_some() {
        object
            .nodes("ROLES/ROLE/VMS")
            .iter()
            .flat_map(|list| list.text().split_terminator(','))
            .collect()
    } else {
        let linked = object
            .links
            .naming(links::VM_GROUP, object.id)
            .into_iter()
            .filter_map(|vm| vm.id());
        linked
            .chain(links::values(object.resource.before, "role.vms"))
            .collect()
    };
    vms.retain(|id| {
        !object
            .cloud
            .resource("opennebula_virtual_machine", id)
            .is_some_and(links::is_deleted)
    });
    vms.sort_unstable();
    vms.dedup();
    if vms.is_empty() {
        if object.record.is_none() {
            verdict
                .consequence
                .push_str(" If the group has member VMs, apply fails instead.");
        }
        return;
    }
    let is_misread = std::ptr::eq(verdict.rule, &MISREAD);
    let consequence = format!(
        "Apply fails: the server refuses to update a group that has members, here {}.",
        names(object, &vms)
    );
    verdict.does(if is_misread { &MISREAD } else { &UPDATE }, Effect::Fails, consequence);
    verdict.evidence = case.quote(object.nodes("ROLES/ROLE"));
    verdict.fixes = if is_misread {
        misread_fixes(case)
    } else {
        vec![Fix::advice(
            "Take the change back, and declare a second group with the new settings for the VMs to come.",
        )]
    };
    verdict
        .avoid
        .push("Do not replace the group: its VMs cannot move to the new one without being rebuilt.".to_owned());
}
