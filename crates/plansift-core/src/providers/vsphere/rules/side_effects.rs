//! What any update does to a VM, whatever is edited. No plan shows these, so each gets a change of its own.

use crate::engine::{Attribute, Change, Context, Diagnosis, Read, Rule, Write};
use crate::providers::vsphere::machine::{is_off, is_suspended};
use crate::providers::vsphere::reconfigure::{RECONFIGURE, is_side_effect};
use crate::providers::vsphere::releases::{HAS_VIDEO_CARD, MANAGES_TPM};
use crate::report::{Cause, Effect, Fix, Source};
use crate::value::Value;

pub(crate) static STARTED: Rule = Rule {
    id: "vsphere/update-starts-vm",
    title: "An update starts a VM that is off",
    seen: "A VM whose `power_state` is not `on` is updated.",
    why: "The provider powers a VM on after every reconfiguration.",
    apply: "The VM is running afterwards.",
    fix: "If it must stay off, make the change in vCenter, so that apply has nothing to do.",
    check: started,
    ..Rule::PLAIN
};

pub(crate) static VIDEO_CARD: Rule = Rule {
    id: "vsphere/video-card-restarts",
    title: "A `video_card` block makes every update a restart",
    seen: "A VM that has a `video_card` block is updated in anything.",
    why: "The provider sends the video card again in every update, and powers the VM off for that.",
    apply: "It restarts the VM.",
    fix: "Drop the block. The card keeps its settings.",
    versions: "2.16.0 and later",
    check: video_card,
    ..Rule::PLAIN
};

pub(crate) static TPM: Rule = Rule {
    id: "vsphere/tpm-unread",
    title: "Any update removes a TPM that no block declares",
    seen: "A VM is updated, and its record has a TPM and its configuration no `vtpm` block, or the other way round.",
    why: "A refresh never reads the TPM, and every update makes the VM match the configuration.",
    apply: "It restarts the VM, and removes the TPM with its keys, or adds a new one.",
    fix: "Add a `vtpm` block.",
    versions: "2.10.0 and later",
    check: tpm,
    ..Rule::PLAIN
};

/// The table's own row for `power_state` is read-only.
static POWER_ON: Attribute = Attribute::new("power_state", Read::Loosely, Write::In(&RECONFIGURE)).rules(&[&STARTED]);

pub(crate) fn changes<'a>(cx: &Context<'a>) -> Vec<Change<'a>> {
    let mut changes = Vec::new();
    if !cx.runs_update() {
        return changes;
    }
    let unchanged = |name: &str| cx.implied_change(path![name], cx.after(name), cx.after(name));
    if is_off(cx) || is_suspended(cx) {
        let off = Value::Text("off");
        changes.push(Change::new(Source::Plan, path!["power_state"], &POWER_ON, off, off));
    }
    if !cx.after("video_card").items().is_empty() && cx.release.since(HAS_VIDEO_CARD) {
        changes.push(unchanged("video_card"));
    }
    let tpm_differs = cx.record.is_some() && cx.record_or_empty().child("tpm").exists() == cx.after("vtpm").is_empty();
    let keeps_block = !cx.after("vtpm").is_hidden() && cx.before("vtpm").is_empty() == cx.after("vtpm").is_empty();
    if keeps_block && tpm_differs && cx.release.since(MANAGES_TPM) {
        changes.push(unchanged("vtpm"));
    }
    changes
}

fn started(change: &Change, _: &Context) -> Option<Diagnosis> {
    let diagnosis = Diagnosis::proven(Cause::Provider, STARTED.why).without_values();
    if change.applied.effect != Effect::Update {
        return Some(diagnosis.title("This apply does not start the VM").derived());
    }
    Some(
        diagnosis
            .title("The VM is not running, and apply starts it")
            .fix(Fix::advice(STARTED.fix)),
    )
}

fn video_card(change: &Change, _: &Context) -> Option<Diagnosis> {
    if !is_side_effect(change) {
        return None;
    }
    let diagnosis = Diagnosis::proven(Cause::Provider, VIDEO_CARD.why)
        .title(VIDEO_CARD.title)
        .without_values()
        .derived()
        .fix(Fix::advice(VIDEO_CARD.fix).in_place_of(&path!["video_card", 0]));
    Some(diagnosis.avoid("Do not ignore `video_card`: the block stays in state, and the VM still restarts."))
}

fn tpm(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !is_side_effect(change) {
        return None;
    }
    let diagnosis = Diagnosis::proven(Cause::Drift, TPM.why).without_values();
    if !change.after.is_empty() {
        return Some(diagnosis.title("The VM has lost its TPM, and gets a new one"));
    }
    let diagnosis = diagnosis
        .title("The VM has a TPM that no block declares, and apply removes it")
        .evidence(cx.quote(cx.record_or_empty().child("tpm"), &[]));
    Some(diagnosis.fix(Fix::add_block("Declare the TPM.", "vtpm", &[])))
}
