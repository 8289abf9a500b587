//! Pools and generated ISOs, and what they share with volumes: the provider has no update for any of them.

use super::releases::{REPO, REWRITTEN};
use crate::engine::{
    Attribute, Change, Context, Diagnosis, Read, ResourceSpec, Rule, Stage, Step, Turn, Write, reported,
};
use crate::report::{Effect, Fix, Loss};

pub(super) static POOL: ResourceSpec = ResourceSpec {
    type_name: "libvirt_pool",
    noun: "pool",
    attributes: &[USAGE, &[reported("capacity")]],
    cost: (
        Loss::Data,
        "Its storage is deleted with it, where the pool's type allows that.",
    ),
    ..GENERATED
};

pub(super) static CLOUD_INIT: ResourceSpec = ResourceSpec {
    type_name: "libvirt_cloudinit_disk",
    ..GENERATED
};
pub(super) static IGNITION: ResourceSpec = ResourceSpec {
    type_name: "libvirt_ignition",
    ..GENERATED
};
pub(super) static COMBUSTION: ResourceSpec = ResourceSpec {
    type_name: "libvirt_combustion",
    ..GENERATED
};

const GENERATED: ResourceSpec = ResourceSpec {
    noun: "image",
    otherwise: &FIXED,
    rules: &[&NO_UPDATE],
    stages: &[&REFUSAL],
    cost: (Loss::Settings, "It holds only what the configuration generates."),
    ..ResourceSpec::PLAIN
};

/// Any argument. Up to 0.8 each forces a replacement, so no update is ever planned.
pub(super) const FIXED: Attribute =
    Attribute::new("", Read::Loosely, Write::In(&REFUSAL)).formerly(&[(REWRITTEN, Write::Never)]);

/// How much space there is and how much is used, which moves as guests write.
pub(super) const USAGE: &[Attribute] = &[
    reported("allocation"),
    reported("allocation_unit"),
    reported("available"),
    reported("available_unit"),
    reported("physical"),
    reported("physical_unit"),
];

pub(super) static REFUSAL: Stage = Stage::by(refuse).always();

pub(super) static NO_UPDATE: Rule = Rule {
    id: "libvirt/update-not-supported",
    title: "An update of a volume or a pool always fails",
    seen: "A volume, a pool or a cloud-init disk is updated in place.",
    why: "The provider has no update for these, yet marks only some of their arguments as forcing a replacement.",
    apply: "It fails with \"Update Not Supported\". By then it may have deleted a base volume that is being replaced.",
    fix: "Undo the edit, or replace the resource with `-replace`, which deletes its data.",
    versions: "From 0.9.0",
    issues: &[(REPO, 1330), (REPO, 1374)],
    check,
};

fn refuse(turn: &Turn, cx: &Context) -> Vec<Step> {
    if cx.release.before(REWRITTEN) {
        return Vec::new();
    }
    let replace = Fix::replace("If it may be made again from nothing, plan to replace it.", cx.resource)
        .caution("That deletes it, with all the data that it holds.");
    let refusal = Step::error("Stops with \"Update Not Supported\".").consequence(NO_UPDATE.apply);
    vec![refusal.recurs(true).fixes([replace]).of(turn.changes.iter().copied())]
}

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    (change.applied.effect == Effect::Fails).then(|| Diagnosis::plain(change, cx))
}
