//! What deleting an object does, and when the server refuses.

use super::links::{self, some};
use super::lock;
use super::prelude::*;

pub(super) const DATA: (Loss, &str) = (Loss::Data, "Its data is lost.");
pub(super) const CONNECTIVITY: (Loss, &str) = (Loss::Connectivity, "Whatever uses it loses its connection.");
pub(super) const SETTINGS: (Loss, &str) = (Loss::Settings, "Its settings go with it, and its id stops working.");

/// What keeps the server from deleting an object: the path of the ids in its record, their noun, and their type.
pub(super) struct Occupants(pub &'static str, pub &'static str, pub &'static str);

pub(super) const fn vms(path: &'static str) -> Occupants {
    Occupants(path, "VM", links::VM)
}

pub(super) const fn reservations(path: &'static str) -> Occupants {
    Occupants(path, "reservation", links::NETWORK)
}

pub(super) const fn routers(path: &'static str) -> Occupants {
    Occupants(path, "router", ROUTER)
}

const ROUTER: &str = "opennebula_virtual_router";

/// The types whose VMs go with them, although no VM resource stands for those.
const OWNERS_OF_VMS: [&str; 4] = [
    "opennebula_service",
    ROUTER,
    "opennebula_virtual_router_instance",
    "opennebula_virtual_router_nic",
];

pub(super) static IN_USE: Rule = Rule {
    id: "opennebula/object-in-use",
    title: "The server refuses to change an object that is in use",
    seen: "The plan deletes an object that is locked or still has users, or changes the persistence of an image that \
           a VM uses.",
    why: "The server protects such objects.",
    apply: "Fails, and leaves the object as it was.",
    fix: "Free or unlock the object first.",
    check: in_use,
    ..Rule::PLAIN
};

/// Why the server would refuse to delete the object now.
struct Obstacle {
    reason: String,
    /// It is sure to be there still when apply gets to the object.
    is_lasting: bool,
}

impl Obstacle {
    fn in_use(users: &str, is_lasting: bool, cx: &Context) -> Self {
        let noun = cx.spec.noun;
        let reason = format!("The server does not delete the {noun} while it is in use by {users}.");
        Self { reason, is_lasting }
    }
}

pub(super) fn delete(cx: &Context, occupants: &[Occupants]) -> Vec<Step> {
    delete_unless(obstacle(occupants, cx), cx)
}

/// For an object whose id a VM's state holds at these paths, so that the plan shows some occupants without a record.
pub(super) fn delete_attached(cx: &Context, occupants: &[Occupants], paths: &[&'static str]) -> Vec<Step> {
    delete_unless(obstacle(occupants, cx).or_else(|| attached_in_plan(paths, cx)), cx)
}

fn delete_unless(obstacle: Option<Obstacle>, cx: &Context) -> Vec<Step> {
    let name = (cx.spec.name_object)(cx).unwrap_or_else(|| format!("the {}", cx.spec.noun));
    let (loss, cost) = cx.spec.cost;
    let step = Step::harm(Harm::Delete(loss), format!("Deletes {name}. {cost}")).consequence(cost);
    // An import leaves the time limit at zero, so the wait for the deletion can give up at once.
    let may_time_out = cx.resource.before.has("timeout") && cx.before("timeout").is_zero();
    let step = match obstacle {
        Some(Obstacle {
            reason,
            is_lasting: true,
        }) => Step::error(format!("Tries to delete {name}, and stops with an error."))
            .consequence(format!("Apply stops with an error, and the object stays. {reason}"))
            .calls_unknown()
            .recurs(true)
            .told_by(&IN_USE),
        Some(Obstacle { reason, .. }) => {
            let note = format!("{reason} Apply fails unless this plan's other changes free it first.");
            step.may_fail().recurs(Answer::Unknown).note(note)
        }
        None if may_time_out => step.may_fail().recurs(Answer::Unknown),
        None => step,
    };
    vec![step]
}

fn obstacle(occupants: &[Occupants], cx: &Context) -> Option<Obstacle> {
    if let Some(level) = lock::blocking(cx) {
        return Some(Obstacle {
            reason: format!("The {} is locked at level {level}.", lock::holder(cx)),
            is_lasting: cx.record.is_some(),
        });
    }
    let (mut staying, mut changing) = (Vec::new(), Vec::new());
    for &Occupants(path, occupant, type_name) in occupants {
        let may_go_unseen =
            [links::VM, ROUTER].contains(&type_name) && OWNERS_OF_VMS.iter().any(|owner| cx.deletes_any(owner));
        for id in cx
            .elements(path)
            .iter()
            .map(|node| node.text().trim())
            .filter(|id| *id != "-1")
        {
            let name = format!("{occupant} {}", cx.show_text(id));
            match cx.resource_with_id(type_name, id) {
                Some(user) if user.is_deleted() => {}
                Some(user) if user.action == Action::Update && may_let_go(user, cx) => changing.push(name),
                _ if may_go_unseen => changing.push(name),
                _ => staying.push(name),
            }
        }
    }
    let is_lasting = !staying.is_empty();
    let names = if is_lasting { staying } else { changing };
    if names.is_empty() {
        return None;
    }
    Some(Obstacle::in_use(&some(names), is_lasting, cx))
}

/// The VMs that have the object by their state, and outlast it. Only a record shows for sure that it is in use.
fn attached_in_plan(paths: &[&'static str], cx: &Context) -> Option<Obstacle> {
    let id = cx.resource.id().filter(|_| cx.record.is_none())?;
    let holders = paths.iter().flat_map(|path| links::holding(links::VM, path, id, cx));
    let mut vms: Vec<_> = holders.filter(|vm| !vm.is_deleted() && !may_let_go(vm, cx)).collect();
    vms.sort_by_key(|vm| vm.address);
    vms.dedup_by_key(|vm| vm.address);
    if vms.is_empty() {
        return None;
    }
    Some(Obstacle::in_use(&links::addresses(&vms), false, cx))
}

/// Whether an update can free the object before apply deletes it.
fn may_let_go(user: &Resource, cx: &Context) -> bool {
    if user.type_name != links::VM {
        return true;
    }
    let devices = ["disk", "nic", "nic_alias"].map(|list| (user.before.get(list), user.after.get(list)));
    // A VM that waits for the new object's id is changed only after the old object is deleted.
    let is_unknown_id = |block: &Value| block.get("image_id").is_unknown() || block.get("network_id").is_unknown();
    let awaits_id = devices.iter().any(|(_, after)| after.items().iter().any(is_unknown_id));
    let comes_after = awaits_id && cx.resource.action == Action::Replace && !cx.resource.creates_first;
    !comes_after && devices.iter().any(|(before, after)| before != after)
}

fn in_use(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.replaces() {
        return None;
    }
    if change.kind != ChangeKind::Object {
        return Some(Diagnosis::plain(change, cx).evidence(cx.quote_all(cx.elements("VMS"))));
    }
    let why = "The plan deletes it, and the server protects an object that is locked or in use.";
    Some(Diagnosis::likely(Cause::Requested, why).title(format!("The {} cannot be deleted", cx.spec.noun)))
}
