//! The update can put another ISO in the cloud-init drive, but can neither add nor remove the drive.

use super::ignored::replace_it;
use crate::engine::{Change, Context, Diagnosis, Rule, Stage, Step, Turn};
use crate::providers::libvirt::domain::{devices, is_cloud_init_drive, missing_xml};
use crate::providers::libvirt::releases::CLASSIC;
use crate::report::{Action, Cause};

pub(super) static RULE: Rule = Rule {
    id: "libvirt/cloud-init-swap",
    title: "The cloud-init ISO is swapped",
    seen: "`cloudinit` changes in an update.",
    why: "The configuration names another ISO, or its `libvirt_cloudinit_disk` is replaced.",
    apply: "It puts the new ISO in the drive, and the guest reads it at its next boot. It can neither add nor remove the \
            drive, and fails if asked to.",
    fix: "To add or remove the drive, replace the domain.",
    versions: CLASSIC,
    check,
    ..Rule::PLAIN
};

pub(super) static SWAP: Stage = Stage::by(steps).words(
    "Puts the new cloud-init ISO in the drive.",
    "The ISO is swapped in place. The guest reads it at its next boot, and most of cloud-init runs again only for a \
     new instance id.",
);

fn steps(turn: &Turn, cx: &Context) -> Vec<Step> {
    let has_drive = !cx.before("cloudinit").is_empty() || devices(cx, "disk").any(|disk| is_cloud_init_drive(&disk));
    if has_drive && !cx.after("cloudinit").is_empty() {
        return vec![turn.call(cx)];
    }
    let failure = Step::error("Fails, since it can only change the ISO of a drive that stays.")
        .consequence("The provider can neither add nor remove the drive, so apply fails.")
        .fixes([replace_it(cx)]);
    vec![failure.of(turn.changes.iter().copied())]
}

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || cx.resource.action != Action::Update {
        return None;
    }
    let old_disk = cx.resource_with_id("libvirt_cloudinit_disk", change.before.str());
    if let Some(disk) = old_disk
        && change.after.is_unknown()
        && disk.after.get("id").is_unknown()
    {
        return Some(Diagnosis::likely(
            Cause::Computed,
            format!("It follows `{}`, which is made again.", disk.address),
        ));
    }
    let mut diagnosis = Diagnosis::plain(change, cx);
    diagnosis.is_proven &= !change.before.is_empty() || cx.record.is_some();
    Some(diagnosis.wants(missing_xml(cx), "whether the domain has a cloud-init drive"))
}
