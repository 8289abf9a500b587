//! A setting that is simply edited, and one whose edit never reaches the VM.

use super::inherited;
use super::text::{is_mangled, server_has};
use crate::engine::{Change, Context, Diagnosis, Does, Rule, Step, Version, Write};

use crate::providers::opennebula::releases::REPO;
use crate::providers::opennebula::vm::facts::is_in_place;
use crate::providers::opennebula::vm::since;
use crate::providers::opennebula::vm::update::failure;
use crate::report::{Cause, Fix};

pub(super) static RULE: Rule = Rule {
    id: "opennebula/vm-setting",
    title: "A setting of a VM is edited",
    seen: "A name, permission, group, tag, note or section differs from the configuration.",
    why: "The configuration asks for it, or it was changed on the server.",
    apply: "Writes it in place. Tags and notes need the VM to be running: the provider writes them and then waits until the timeout. \
            `context`, `os`, `graphics`, `raw` and `cpumodel` need a running VM too, and writing any of them erases the VM's `VIDEO` \
            section, and before 1.4.0 its `CPU_MODEL`. On OpenNebula 6.10, that call fails in an apply that also changes a NIC.",
    fix: "None is needed on a running VM. Start any other first, and change NICs in an apply of their own.",
    check: |change, cx| is_in_place(change, cx).then(|| plain(change, cx)),
    ..Rule::PLAIN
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
    check: not_sent,
};

pub(super) const ONLY_A_NEW_VM: &str =
    "Only a new VM takes this value. Undo the edit, or save the VM's data and replace it.";

/// The diagnosis of a setting that is what it seems.
pub(super) fn plain(change: &Change, cx: &Context) -> Diagnosis {
    let is_state_behind = change.before.is_null() || !change.is_read_back(cx);
    let is_in_group = change.attribute() == "group" && cx.before("gname") == change.after;
    if is_in_group || is_state_behind && !change.is_block() && server_has(change, change.after) == Some(true) {
        return already_there("The provider did not read it, so state is behind.");
    }
    let mut diagnosis = Diagnosis::plain(change, cx);
    diagnosis.is_proven |= change.removes_block();
    // An edit to `tags` is mirrored in `tags_all` under another rule, so this one is to the default tags.
    if change.attribute() == "tags_all" && diagnosis.cause == Cause::Requested {
        diagnosis = diagnosis.why("The provider block's `default_tags` asks for it.");
    }
    diagnosis.recurs(is_mangled(change.after.str()) && change.is_read_back(cx))
}

/// The diagnosis of a value that state lacks although the server has it.
pub(super) fn already_there(why: &str) -> Diagnosis {
    let diagnosis = Diagnosis::proven(Cause::Provider, format!("The VM already has this value. {why}"));
    diagnosis.equivalent()
}

fn not_sent(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !is_in_place(change, cx) || !matches!(change.write(cx), Write::Never) {
        return None;
    }
    let advice = match change.row.mended_in(cx.release) {
        None | Some(Version::NEVER) => ONLY_A_NEW_VM.to_owned(),
        Some(release) => format!("Upgrade the provider to {release} or later before you apply."),
    };
    let diagnosis = plain(change, cx);
    let is_needed = diagnosis.cause.is_genuine();
    Some(diagnosis.fixes(is_needed.then(|| Fix::advice(advice))))
}

/// The provider drops a leading zero when it reads permissions.
pub(super) fn leading_zero(change: &Change, _: &Context) -> Option<Step> {
    let step = Step::unlisted(Does::Update, "Apply sets the permissions, and the difference returns.");
    change.after.str().starts_with('0').then(|| step.in_call().recurs(true))
}

pub(super) fn no_group(change: &Change, cx: &Context) -> Option<Step> {
    let keep = || Fix::keep_value("Keep naming a group.", change, cx);
    change
        .after
        .is_empty()
        .then(|| failure("the provider looks up a group with no name").fixes(keep()))
}

pub(super) fn note_step(change: &Change, cx: &Context) -> Option<Step> {
    if !change.before.is_empty() && cx.release.before(since::CLEAN_UPDATE) {
        let consequence =
            "This provider stores the value beside the old one, or not at all. Upgrade to 0.4.2 or later.";
        return Some(Step::unlisted(Does::Ignore, consequence).in_call().recurs(true));
    }
    if inherited::is_inherited(change, cx) != Some(false) {
        return Some(inherited::erase(
            format!("`{}`", change.attribute()),
            "Apply erases it from the VM.",
        ));
    }
    let consequence = "Apply writes it in place. The VM is not moved; the rule counts at its next placement.";
    (change.attribute() != "description").then(|| Step::unlisted(Does::Update, consequence).in_call())
}
