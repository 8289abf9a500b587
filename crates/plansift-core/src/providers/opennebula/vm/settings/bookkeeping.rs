//! The attributes for which an update makes no call.

use super::single::NOT_SENT;
use super::{Edit, Subject};
use crate::providers::opennebula::REPO;
use crate::providers::opennebula::vm::scene::Scene;
use crate::report::{Cause, Effect, Fix};
use crate::sheet::Rule;

pub(super) const RULES: &[&Rule] = &[&OPTION, &SNAPSHOT];

static OPTION: Rule = Rule {
    id: "opennebula/provider-option",
    title: "An option that only steers the provider",
    seen: "`hard_shutdown`, `on_disk_change`, `keep_nic_order`, `pending`, `timeout` or `timeouts` changes.",
    why: "These say how the provider acts, and are not stored on the server.",
    apply: "Only state changes. `pending = false` does not release a VM that is on hold.",
    fix: "None is needed.",
    versions: "",
    issues: &[],
};

pub(super) static SNAPSHOT: Rule = Rule {
    id: "opennebula/vm-computed",
    title: "A value that the provider or the server fills in",
    seen: "`ip`, a `template_*` attribute or another computed one changes, or is \"known after apply\".",
    why: "The provider keeps these for its own use. Old releases left them null, and planned them anew each time.",
    apply: "Nothing.",
    fix: "None is needed. Upgrade the provider if it shows on every plan.",
    versions: "Null collections are fixed in 1.1.1, and `template_section_names` in 1.2.1",
    issues: &[(REPO, 312), (REPO, 369)],
};

/// Whether the attribute is one of those that nobody sets.
pub(super) fn is_computed(attribute: &str) -> bool {
    let snapshot = attribute.starts_with("template_") && !["template_id", "template_section"].contains(&attribute);
    snapshot || attribute.starts_with("ip") || ["instance", "default_tags", "id"].contains(&attribute)
}

pub(super) fn edit(scene: &Scene, attribute: &str) -> Option<Edit> {
    let subject = || Subject::new(scene, path![attribute], None);
    Some(match attribute {
        "hard_shutdown" | "on_disk_change" | "keep_nic_order" | "pending" | "timeout" | "timeouts" => {
            // State lacks a default after an import or an upgrade, and upgrades have changed the default timeout.
            let subject = subject();
            let written = scene
                .cx
                .plan
                .configuration
                .entry(scene.resource)
                .get("expressions")
                .has(attribute);
            let is_default = !written
                && matches!(
                    (attribute, subject.after.str()),
                    ("on_disk_change", "swap") | ("timeout", "3" | "20")
                );
            let draft = match is_default {
                true => subject.draft(&OPTION).cause(Cause::Provider, subject.before.is_null()),
                false => subject.draft(&OPTION).proven(Cause::Requested),
            };
            let draft = draft.effect(Effect::None);
            Edit::without_call(
                draft
                    .why("This option steers the provider, and is not stored on the server.")
                    .consequence("Only state changes."),
            )
        }
        "virtual_router_id" => {
            let subject = Subject::new(
                scene,
                path![attribute],
                scene.machine_template().map(|template| template.child("VROUTER_ID")),
            );
            Edit::without_call(match subject.server_has(subject.after) {
                Some(true) => subject.already_there(&NOT_SENT, "The provider never reads it."),
                _ => super::context::ignored(
                    subject.genuine(&NOT_SENT),
                    "The provider never sends it, so the VM stays with its router.",
                )
                .fix(Fix::advice("Replace the instance to give it to another router.")),
            })
        }
        _ if is_computed(attribute) => {
            let draft = subject()
                .draft(&SNAPSHOT)
                .proven(Cause::Computed)
                .effect(Effect::None)
                .why("The provider fills this in for its own use.");
            Edit::without_call(draft).recurs(subject().before.is_null() && subject().after.is_unknown())
        }
        _ => return None,
    })
}
