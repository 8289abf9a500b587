//! VM groups: their members, their misread hosts, and the updates that the server drops or refuses.

use super::links::{self, ids, some};
use super::object::{OWNED, object};
use super::plain::{self, perpetual};
use super::prelude::*;
use super::steps::UPDATE;
use super::tags::{self, TAGS};
use super::{fixes, lock};

pub(super) static SPEC: ResourceSpec = ResourceSpec {
    attributes: &[
        OWNED,
        &[
            blocks("role", "ROLES/ROLE", Loosely, Lost(&UPDATE))
                .paired(Identity::Position)
                .block_label("role", &["name"])
                .rules(&[&MISREAD, &NOT_UPDATED]),
            row("role.id", Loosely, ReadOnly),
            row("role.vms", Loosely, ReadOnly).rules(&[&MEMBERS]),
        ],
        TAGS,
    ],
    guard: |turn, steps, cx| lock::refuse(turn, steps, cx).or_else(|| refuse_if_occupied(turn, cx)),
    ..object(
        "opennebula_virtual_machine_group",
        "VM group",
        &records::VM_GROUP,
        "one.vmgroup.",
    )
};

static MEMBERS: Rule = Rule {
    id: "opennebula/vm-group-members",
    title: "A VM joins or leaves a VM group",
    seen: "Terraform reports that `role[].vms` of a VM group changed outside it.",
    why: "The server lists each role's member VMs, and the provider copies that list into the state. Nobody edited \
          the group.",
    apply: "Nothing.",
    fix: "None is needed. Provider 0.4.0 drops the attribute.",
    versions: "0.2.0 to 0.3.0; fixed in 0.4.0",
    check: membership,
    ..Rule::PLAIN
};

static MISREAD: Rule = Rule {
    id: "opennebula/anti-affinity-misread",
    title: "A role's anti-affinity hosts are misread",
    seen: "Every plan adds hosts to `host_anti_affined` that the server already has.",
    why: "The provider reads the role's affined hosts plus only the last of its anti-affined ones.",
    apply: "Nothing while the group is empty. With member VMs, apply fails.",
    fix: "Upgrade the provider, or ignore the attribute.",
    versions: "Up to 1.4.0; fixed in 1.4.1",
    issues: &[(REPO, 497)],
    check: misread,
};

static NOT_UPDATED: Rule = Rule {
    id: "opennebula/vm-group-update",
    title: "A VM group cannot be updated",
    seen: "A role is edited in place, or a group with member VMs has its tags or sections edited.",
    why: "The server drops roles from an update, and refuses any update while the group has members.",
    apply: "Reports success and leaves the roles as they were, or fails if the group has members.",
    fix: "Edit the role on the server (6.8 and later), or make a new group.",
    versions: "All releases",
    check: not_updated,
    ..Rule::PLAIN
};

const READS_ALL_HOSTS: Version = Version(1, 4, 1);
const KEEP_IT: &str = "Do not replace the group: its VMs cannot move to the new one without being rebuilt.";

fn membership(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let mut moves = Vec::new();
    for (vms, verb) in [(links::added(change), "joined"), (links::removed(change), "left")] {
        if !vms.is_empty() {
            moves.push(format!("{} {verb}", names(&vms, cx)));
        }
    }
    if change.source != Source::Refresh || moves.is_empty() {
        return None;
    }
    let why =
        "The server lists the VMs that have this role, and the provider copies that list. Nobody edited the group.";
    let title = format!("{} role {}", quote::list(&moves), cx.show(change.block_name));
    let evidence = cx.quote_all(cx.elements("ROLES/ROLE"));
    Some(
        perpetual(change, Cause::Computed, true, why)
            .title(title)
            .evidence(evidence),
    )
}

/// VMs by their id, with the address or the name that the inputs give.
fn names(vms: &[&str], cx: &Context) -> String {
    let name = |id: &&str| {
        let vm = format!("VM {}", cx.show_text(id));
        match (cx.resource_with_id(links::VM, id), cx.record_of(&records::VM, id)) {
            (Some(resource), _) => format!("{vm} (`{}`)", resource.address),
            (None, Some(record)) => format!("{vm} ({})", cx.show_text(record.str("NAME"))),
            (None, None) => vm,
        }
    };
    some(vms.iter().map(name))
}

/// The state is what the faulty read would make of the configured hosts, and the record does not gainsay it.
fn misread(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || change.leaf() != "host_anti_affined" || cx.releases.oldest() >= READS_ALL_HOSTS {
        return None;
    }
    let affined = change.blocks.0.get("host_affined");
    let read = ids(change.before);
    let (last, rest) = read.split_last()?;
    let fits = Some(last) == ids(change.after).last() && (affined.is_hidden() || rest == ids(affined));
    if !fits || change.server_has_planned() == Some(false) {
        return None;
    }
    let why =
        "Before 1.4.1 the provider reads only the last of a role's anti-affinity hosts, so the others look missing.";
    let ignore = Fix::ignore_changes(
        &["role"],
        "every later edit to a role, which the server would drop anyway",
    );
    let mut diagnosis = perpetual(change, Cause::Provider, change.server.is_some(), why);
    if change.applied.effect == Effect::Fails {
        diagnosis = diagnosis.avoid(KEEP_IT);
    }
    Some(diagnosis.fixes([Fix::upgrade(READS_ALL_HOSTS), ignore]))
}

fn not_updated(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if misread(change, cx).is_some() || change.replaces() {
        return None;
    }
    if change.applied.effect == Effect::Fails {
        let advice = "Take the change back, and declare a second group with the new settings for the VMs to come.";
        let diagnosis = Diagnosis::plain(change, cx).evidence(cx.quote_all(cx.elements("ROLES/ROLE")));
        return Some(diagnosis.fix(Fix::advice(advice)).avoid(KEEP_IT));
    }
    let edit_role = |id| {
        let command = format!("{} {id}", fixes::command("role-update", cx));
        Fix::shell(
            "On server 6.8 or later, edit the role in the editor that this opens.",
            command,
        )
    };
    Some(plain::unwritten(change, cx)?.fixes(change.blocks.0.get("id").int().map(edit_role)))
}

fn refuse_if_occupied(turn: &Turn, cx: &Context) -> Option<Step> {
    if *turn.stage != UPDATE {
        return None;
    }
    let vms = member_vms(cx);
    if vms.is_empty() && cx.record.is_some() {
        return None;
    }
    if vms.is_empty() {
        let note = "If the group has member VMs, the server refuses the update, and apply fails.";
        let doubt = Step::remark().may_fail().note(note);
        return Some(doubt.wants(cx.missing_record(), "whether the group has members"));
    }
    let members = names(&vms, cx);
    let step = Step::error("Calls `one.vmgroup.update`, and stops with an error.")
        .consequence(format!(
            "Apply fails: the server refuses to update a group that has members, here {members}."
        ))
        .calls(cx.call_of(&UPDATE));
    Some(step.told_by(&NOT_UPDATED).of(tags::own_changes(turn, cx)))
}

/// The members that stay, by the record or else by the plan.
fn member_vms<'a>(cx: &Context<'a>) -> Vec<&'a str> {
    let mut vms = Vec::new();
    for list in cx.elements("ROLES/ROLE/VMS") {
        vms.extend(list.text().split_terminator(','));
    }
    if cx.record.is_none() {
        let linked = links::holding(links::VM, "vmgroup.vmgroup_id", links::record_id(cx), cx);
        vms.extend(linked.iter().filter_map(|vm| vm.id()));
        vms.extend(cx.resource.before.texts_at("role.vms"));
    }
    vms.retain(|id| links::vm_stays(id, cx));
    vms.sort_unstable();
    vms.dedup();
    vms
}
