//! The attributes for which an update makes no call.

use crate::engine::{Change, Context, Diagnosis, Does, Origin, Rule, Step};
use crate::providers::opennebula::releases::REPO;
use crate::providers::opennebula::vm::facts::{self, ON_HOLD};
use crate::report::{Cause, Effect, Fix, Source};

pub(super) static OPTION: Rule = Rule {
    id: "opennebula/provider-option",
    title: "An option that only steers the provider",
    seen: "`hard_shutdown`, `on_disk_change`, `keep_nic_order`, `pending`, `timeout` or `timeouts` changes.",
    why: "These say how the provider acts, and are not stored on the server.",
    apply: "Only state changes. `pending = false` does not release a VM that is on hold.",
    fix: "Release a VM that is on hold with `onevm release`.",
    check: option,
    ..Rule::PLAIN
};

pub(super) static COMPUTED: Rule = Rule {
    id: "opennebula/vm-computed",
    title: "A value that the provider or the server fills in",
    seen: "`ip`, a `template_*` attribute or another computed one changes, or is \"known after apply\".",
    why: "The provider keeps these for its own use. Old releases left them null, and planned them anew each time.",
    apply: "Nothing.",
    fix: "None is needed. Upgrade the provider if it shows on every plan.",
    versions: "Null collections are fixed in 1.1.1, and `template_section_names` in 1.2.1",
    issues: &[(REPO, 312), (REPO, 369)],
    check: computed,
};

/// The provider reads `pending` only when it makes the VM.
pub(super) fn stays_on_hold(change: &Change, cx: &Context) -> Option<Step> {
    let (state, _) = facts::states(cx);
    let is_cleared = change.before.is_true() && !change.after.is_true();
    if !is_cleared || state.is_some_and(|state| state != ON_HOLD) {
        return None;
    }
    let release = Fix::shell("Release the VM yourself.", format!("onevm release {}", cx.shell_id()));
    let consequence = "Apply reports success and leaves the VM on hold. The next plan looks clean.";
    let step = Step::new(Does::Ignore, "Send nothing for `pending`.").consequence(consequence);
    Some(step.fixes([release]))
}

fn option(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.applied.effect == Effect::Ignored {
        let why = "The configuration no longer wants the VM on hold. The provider acts on that only for a new VM.";
        return Some(Diagnosis::proven(Cause::Requested, why));
    }
    let why = "This option steers the provider, and is not stored on the server.";
    if !change.is_planned() {
        return Some(Diagnosis::likely(Cause::Provider, why));
    }
    // State lacks a default after an import or an upgrade, and upgrades have changed the default timeout.
    let is_default = matches!(
        (change.attribute(), change.after.str()),
        ("on_disk_change", "swap") | ("timeout", "3" | "20")
    );
    let diagnosis = if is_default && !cx.expressions().has(change.attribute()) {
        Diagnosis::new(Cause::Provider, change.before.is_null(), why)
    } else {
        Diagnosis::proven(Cause::Requested, why)
    };
    Some(diagnosis.derived().if_harmless("Only state changes."))
}

fn computed(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let derived = |why| Diagnosis::proven(Cause::Computed, why).derived();
    let attribute = change.attribute();
    if change.origin(cx) == Origin::ReadOnly {
        let diagnosis = derived("The provider fills this in for its own use.")
            .recurs(change.before.is_null() && change.after.is_unknown());
        if change.path.len() == 1 {
            return Some(diagnosis);
        }
        return Some(
            diagnosis
                .title(format!("`{attribute}` is read again"))
                .together()
                .at(path![attribute]),
        );
    }
    if change.is_planned() {
        return (change.applied.effect == Effect::None)
            .then(|| derived("Nobody sets it, and Terraform only shows it as changing.").echo(true));
    }
    if change.source != Source::Refresh {
        return None;
    }
    let is_argument = change.path.len() == 3 && attribute != "template_section";
    let is_upgraded = cx.resource.stored().get("template_section_names").is_null();
    match change.leaf() {
        "cpu" | "vcpu" | "memory" if change.path.len() == 1 && change.before.is_null() => {
            Some(derived("An older provider did not read it."))
        }
        "port" | "uuid" if is_argument => Some(derived("The server assigns it.")),
        argument if is_argument && (!change.blocks.0.has(argument) || change.before.is_null() && is_upgraded) => {
            Some(Diagnosis::likely(Cause::Provider, "An older provider did not read it.").derived())
        }
        _ => None,
    }
}
