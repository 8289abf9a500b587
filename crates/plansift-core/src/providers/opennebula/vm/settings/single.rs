//! The attributes that hold one value.

use super::{Edit, Stage, Subject, inherited, is_mangled, same_text};
use crate::providers::opennebula::REPO;
use crate::providers::opennebula::common::{key, permissions, same_number};
use crate::providers::opennebula::vm::model::Power;
use crate::providers::opennebula::vm::scene::Scene;
use crate::providers::opennebula::vm::since;
use crate::quote;
use crate::report::{Cause, Effect, Fix};
use crate::sheet::{Draft, Rule};
use crate::value::{Node, Value};

pub(super) const RULES: &[&Rule] = &[&EDITED, &RESIZED, &NOT_SENT, &REWRITTEN, &ESCAPED];

pub(super) static EDITED: Rule = Rule {
    id: "opennebula/vm-setting",
    title: "A setting of a VM is edited",
    seen: "A name, permission, group, tag, note or section differs from the configuration.",
    why: "The configuration asks for it, or it was changed on the server.",
    apply: "Writes it in place. Tags and notes need the VM to be running: the provider writes them and then waits until the timeout. \
            `context`, `os`, `graphics`, `raw` and `cpumodel` need a running VM too, and writing any of them erases the VM's `VIDEO` \
            section, and before 1.4.0 its `CPU_MODEL`. On OpenNebula 6.10, that call fails in an apply that also changes a NIC.",
    fix: "None is needed. Start the VM first, and change NICs in an apply of their own.",
    versions: "",
    issues: &[],
};

static RESIZED: Rule = Rule {
    id: "opennebula/vm-resized",
    title: "A change of CPU or memory restarts the VM",
    seen: "`cpu`, `vcpu` or `memory` differs, as an update in place.",
    why: "The provider never resizes a VM while it runs.",
    apply: "Powers the VM off, resizes it and starts it again. A VM that is off stays off.",
    fix: "Apply when the VM may be down. If the change was made on the server on purpose, copy it into the configuration.",
    versions: "0.5.0 and later",
    issues: &[],
};

pub(super) static NOT_SENT: Rule = Rule {
    id: "opennebula/edit-not-sent",
    title: "An edit that never reaches the VM",
    seen: "An update in place of `vmgroup`, `virtual_router_id`, `graphics.port`, `graphics.random_passwd`, `os.firmware_secure`, \
           `os.kernel_ds` or `os.initrd_ds`; or of a value that an old provider cannot update.",
    why: "The provider has no code to send it, or the server drops the key from an update.",
    apply: "Reports success and leaves the VM as it is. If the value is read back, the difference returns; if not, state is wrong from then on.",
    fix: "Upgrade the provider where that helps. Otherwise only a new VM takes the value.",
    versions: "`context`, `os` and `graphics` are sent since 0.4.0; `description` and scheduling rules properly since 0.4.2; `cpu`, \
               `vcpu` and `memory` since 0.5.0; `cpumodel` since 1.4.0; a router instance's `context` since 1.4.1",
    issues: &[(REPO, 205), (REPO, 463), (REPO, 537)],
};

static REWRITTEN: Rule = Rule {
    id: "opennebula/rewritten-value",
    title: "The server rewrote the value",
    seen: "`cpu` differs on a VM with pinned CPUs, `sched_requirements` goes back to a `$VARIABLE`, or `permissions` gains a leading zero.",
    why: "Pinning sets `CPU` to `VCPU`, variables are expanded when the VM is made, and the provider prints permissions as a number.",
    apply: "For `cpu`, power-cycles the VM on every apply. For the scheduling rule, stores the variable unexpanded. For permissions, nothing.",
    fix: "Write the server's value in the configuration.",
    versions: "",
    issues: &[],
};

static ESCAPED: Rule = Rule {
    id: "opennebula/escaped-text",
    title: "Backslashes and quotes do not survive the round trip",
    seen: "A text differs from the configuration only in its backslashes, on every plan.",
    why: "The provider escapes what it sends, the server stores the escapes, and the read strips them.",
    apply: "Writes the damaged text again.",
    fix: "Avoid backslashes, tabs, and quotes in text of several lines; or store the text as base64.",
    versions: "All; quotes in one line are fixed in 0.5.0, and several lines in 0.5.2",
    issues: &[(REPO, 270), (REPO, 309)],
};

/// The attribute's element in the record, and the step that writes it.
pub(super) fn place<'a>(scene: &Scene<'a>, attribute: &str) -> Option<(Option<Node<'a>>, Stage)> {
    let (element, stage): (&dyn Fn(Node<'a>) -> Node<'a>, _) = match attribute {
        "name" => (&|vm| vm.child("NAME"), Stage::Rename),
        "permissions" => (
            &|vm| {
                Node::new(
                    "PERMISSIONS",
                    scene.arena.alloc_str(&permissions(vm).unwrap_or_default()),
                    &[],
                )
            },
            Stage::Chmod,
        ),
        "group" => (&|vm| vm.child("GNAME"), Stage::Chown),
        "description" | "sched_requirements" | "sched_ds_requirements" => {
            (&|vm| key(vm.child("USER_TEMPLATE"), attribute), Stage::Notes)
        }
        "cpu" | "vcpu" | "memory" => (&|vm| key(vm.child("TEMPLATE"), attribute), Stage::Resize),
        _ => return None,
    };
    Some((scene.record.map(element), stage))
}

pub(super) fn edit(scene: &Scene, attribute: &str) -> Option<Edit> {
    let (element, stage) = place(scene, attribute)?;
    let subject = Subject::new(scene, path![attribute], element);
    Some(match stage {
        Stage::Resize => capacity(&subject, attribute),
        Stage::Notes => note(&subject, attribute),
        Stage::Chown => group(&subject),
        Stage::Chmod => rights(&subject),
        _ => Edit::at(
            stage,
            subject
                .genuine(&EDITED)
                .consequence("Apply renames the VM. Context values that were built from `$NAME` keep the old name."),
        ),
    })
}

/// Advice to make the configuration say what the server has.
pub(super) fn adopt(subject: &Subject, attribute: &str, summary: &str) -> Option<Fix> {
    Some(Fix::hcl(
        summary,
        format!("{attribute} = {}", subject.scene.cx.literal(subject.before)?),
    ))
}

fn rights(subject: &Subject) -> Edit {
    let mut edit = if same_number(subject.before.str(), subject.after.str()) {
        let draft = subject
            .draft(&REWRITTEN)
            .proven(Cause::Provider)
            .effect(Effect::None)
            .why("These are the same permissions. The provider drops the leading zero when it reads them.");
        Edit::at(
            Stage::Chmod,
            draft.consequence("Apply sets what is already set, and the difference returns."),
        )
        .recurs(true)
    } else {
        Edit::at(
            Stage::Chmod,
            subject.genuine(&EDITED).consequence("Apply sets the permissions."),
        )
        .recurs(subject.after.str().starts_with('0'))
    };
    // The record spells them as nine flags.
    edit.draft.finding.evidence.clear();
    edit
}

fn group(subject: &Subject) -> Edit {
    if subject.after.is_empty() {
        let draft = subject
            .draft(&EDITED)
            .proven(Cause::Requested)
            .why("The configuration no longer names a group.");
        let draft = draft.fixes(adopt(subject, "group", "Keep naming a group."));
        return Edit::at(Stage::Chown, draft).refused("the provider looks up a group with no name");
    }
    let current = subject.scene.resource.before.get("gname");
    Edit::at(
        Stage::Chown,
        match current == subject.after {
            true => subject.already_there(&EDITED, "The provider never reads `group`."),
            false => subject.genuine(&EDITED).consequence("Apply moves the VM to the group."),
        },
    )
}

fn capacity(subject: &Subject, attribute: &str) -> Edit {
    let scene = subject.scene;
    let show = |value: Value| match value.int() {
        Some(-1) => "(not set)".to_owned(),
        Some(size) if attribute == "memory" && !value.holds_secret() => quote::mebibytes(size),
        _ => scene.cx.show(value),
    };
    let title = format!(
        "`{attribute}`: from {} to {}",
        show(subject.before),
        show(subject.after)
    );
    if scene.version < since::RESIZE {
        return not_sent(subject, "0.5.0", false);
    }
    let pinned = scene
        .machine_template()
        .is_some_and(|template| !["", "NONE"].contains(&template.str("TOPOLOGY/PIN_POLICY")));
    let overwritten = pinned && attribute == "cpu";
    let draft = match overwritten {
        true => subject
            .draft(&REWRITTEN)
            .proven(Cause::Computed)
            .why("The VM's CPUs are pinned, so the server sets `CPU` to `VCPU` whatever is asked."),
        false => subject.genuine(&RESIZED),
    };
    let unasked = overwritten || draft.finding.cause == Cause::Drift;
    let draft = draft.title(title).fixes(
        adopt(
            subject,
            attribute,
            "To keep the server's value, and avoid the restart, write it in the configuration.",
        )
        .filter(|_| unasked && subject.before.int() != Some(-1)),
    );
    let before = scene.resource.before;
    let state = scene
        .record
        .and_then(|record| record.int("STATE"))
        .or(before.get("state").int());
    let draft = match Power::of(state.unwrap_or(3), 3) {
        Power::Off | Power::Undeployed => draft
            .effect(Effect::Update)
            .consequence("Apply resizes the VM, which is off and stays off."),
        _ => draft
            .effect(Effect::Restart)
            .consequence("Apply powers the VM off, resizes it and starts it again."),
    };
    Edit::at(Stage::Resize, draft).recurs(overwritten)
}

/// An edit that providers before `release` do not send.
pub(super) fn not_sent(subject: &Subject, release: &str, is_read: bool) -> Edit {
    let draft = subject
        .genuine(&NOT_SENT)
        .effect(Effect::Ignored)
        .fix(Fix::advice(format!(
            "Upgrade the provider to {release} or later before you apply."
        )));
    let afterwards = if is_read {
        "The next plan shows the change again."
    } else {
        "State takes the new value all the same, so the next plan looks clean although the VM is wrong."
    };
    Edit::without_call(draft.consequence(format!("This provider never sends it. {afterwards}"))).recurs(is_read)
}

fn note(subject: &Subject, attribute: &str) -> Edit {
    let scene = subject.scene;
    let is_read = !scene
        .resource
        .before
        .get("template_tags")
        .has(&attribute.to_uppercase());
    let expanded = attribute == "sched_requirements"
        && subject.after.str().contains('$')
        && !subject.before.is_empty()
        && !subject.before.str().contains('$');
    let draft = if let Some(draft) = inherited::value(subject, attribute).or_else(|| escaped(subject)) {
        draft
    } else if expanded && !subject.drifted() {
        let draft = subject
            .draft(&REWRITTEN)
            .likely(Cause::Computed)
            .effect(Effect::Update)
            .why("The server expanded the variable when it made the VM.");
        draft
            .consequence("Apply stores the rule with the variable unexpanded.")
            .fixes(adopt(
                subject,
                attribute,
                "Write the expanded rule in the configuration.",
            ))
    } else if !is_read && subject.server_has(subject.after) == Some(true) {
        subject.already_there(
            &EDITED,
            "The provider does not read a value that the template also sets.",
        )
    } else {
        subject.genuine(&EDITED).consequence(if attribute == "description" {
            "Apply writes it in place."
        } else {
            "Apply writes it in place. The VM is not moved; the rule counts at its next placement."
        })
    };
    let stored_twice = scene.version < since::CLEAN_UPDATE && !subject.before.is_empty();
    let draft = if stored_twice {
        draft
            .effect(Effect::Ignored)
            .consequence("This provider stores the value beside the old one, or not at all. Upgrade to 0.4.2 or later.")
    } else {
        draft
    };
    Edit::at(Stage::Notes, draft).recurs(stored_twice || is_read && is_mangled(subject.after.str()))
}

/// A text that differs only by what the provider does to its backslashes.
pub(super) fn escaped(subject: &Subject) -> Option<Draft> {
    let (read, configured) = (
        subject.before.text()?,
        subject.after.text().filter(|text| is_mangled(text))?,
    );
    let bare = |text: &str| text.replace("\\t", "t").replace('\t', "t").replace('\\', "");
    (bare(read) == bare(configured) || same_text(read, configured)).then(|| {
        let draft = subject
            .draft(&ESCAPED)
            .cause(Cause::Provider, subject.server_has(subject.after) == Some(true))
            .effect(Effect::Update);
        let draft = draft.why(
            "The two differ only in backslashes, which the provider adds when it writes and strips when it reads.",
        );
        draft
            .consequence("Apply writes the text again, and the difference returns.")
            .fix(Fix::advice(
                "Store the text as base64, or do without backslashes and tabs.",
            ))
    })
}
