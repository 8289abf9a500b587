//! Lists the readings that the inputs allow, and merges what follows from them.

use super::devices::Devices;
use super::scene::Scene;
use super::since;
use crate::providers::opennebula::releases::{Releases, Version};
use crate::report::{Confidence, Outcome};
use crate::sheet::{Draft, Missing, Sheet};

/// Plan text says little of the provider. Without a sign of an older one, it is read as from this release or a later.
const RECENT: Version = Version(1, 3, 0);

pub(super) fn scenes(scene: Scene) -> Vec<Scene> {
    let narrowed = scene.cx.plan.from_text.then(|| releases_for_text(&scene));
    let versions = since::distinct(narrowed.as_ref().unwrap_or(&scene.cloud.releases));
    let in_doubt = scene.record.is_none() && !Devices::gather(&scene).perhaps_hidden().is_empty();
    let guesses: &[bool] = if in_doubt { &[false, true] } else { &[false] };
    versions
        .into_iter()
        .flat_map(|version| {
            guesses.iter().map(move |&supposes_hidden| Scene {
                version,
                supposes_hidden,
                ..scene
            })
        })
        .collect()
}

/// A block that is removed shows all that the provider had read into it, which dates the provider.
fn releases_for_text(scene: &Scene) -> Releases {
    let mut releases = scene.cloud.releases.clone();
    let removed = |attribute| {
        let (before, after) = scene.sides(attribute);
        before.items().iter().skip(after.items().len())
    };
    if removed("disk")
        .any(|disk| !disk.get("computed_size").is_empty() && disk.get("computed_dev_prefix").text().is_none())
    {
        releases.keep(|version| (since::HOT_PLUG..since::TEMPLATE_TAGS).contains(&version));
    } else if removed("nic").any(|nic| {
        nic.get("computed_security_groups")
            .items()
            .iter()
            .any(|id| id.str() == "0")
    }) {
        releases.keep(|version| (since::HOT_PLUG..since::GROUP_ZERO_HIDDEN).contains(&version));
    } else {
        releases.keep(|version| version >= RECENT);
    }
    releases
}

/// Writes the most harmful reading on the sheet. What another reading denies is left open, or lowered to likely.
pub(super) fn merge(mut readings: Vec<Sheet>, sheet: &mut Sheet) {
    let harm = |reading: &Sheet| {
        let mut findings: Vec<_> = reading
            .drafts
            .iter()
            .map(|draft| (draft.finding.effect, !draft.finding.cause.is_genuine()))
            .collect();
        findings.sort_unstable_by(|a, b| b.cmp(a));
        findings
    };
    let worst = if readings.len() == 1 {
        Some(0)
    } else {
        (0..readings.len()).rev().max_by_key(|at| harm(&readings[*at]))
    };
    let Some(mut chosen) = worst.map(|at| readings.swap_remove(at)) else {
        return;
    };

    let verdict = |draft: &Draft| (draft.finding.source, draft.finding.cause, draft.finding.effect);
    let mut in_doubt = false;
    for draft in &mut chosen.drafts {
        let agrees = |other: &Sheet| {
            other
                .drafts
                .iter()
                .any(|twin| verdict(twin) == verdict(draft) && twin.finding.path == draft.finding.path)
        };
        if !readings.iter().all(agrees) {
            let other_release = readings
                .iter()
                .any(|other| other.version != chosen.version && !agrees(other));
            draft.finding.confidence = Confidence::Likely;
            in_doubt = true;
            if other_release && draft.need.is_none() {
                draft.finding.settled_by = Some(Missing::lock_file().what);
            }
        }
    }
    let agreed = |fact: fn(&Outcome) -> Option<bool>| {
        fact(&chosen.outcome).filter(|_| {
            readings
                .iter()
                .all(|other| fact(&other.outcome) == fact(&chosen.outcome))
        })
    };
    let outcome = Outcome {
        destroys: agreed(|o| o.destroys),
        restarts: agreed(|o| o.restarts),
        fails: agreed(|o| o.fails),
        recurs: agreed(|o| o.recurs),
    };
    let releases_differ = readings.iter().any(|other| other.version != chosen.version);
    if releases_differ && (in_doubt || outcome != chosen.outcome) {
        sheet.need(
            Missing::lock_file(),
            "which of several provider releases made the plan, since they behave differently here",
        );
    }
    (sheet.outcome, sheet.cost) = (outcome, chosen.cost);
    sheet.calls = chosen
        .calls
        .take()
        .filter(|calls| readings.iter().all(|other| other.calls.as_ref() == Some(calls)));
    (sheet.steps, sheet.devices, sheet.backups) = (chosen.steps, chosen.devices, chosen.backups);
    sheet.drafts.append(&mut chosen.drafts);
    sheet.notes.append(&mut chosen.notes);
    sheet.needs.append(&mut chosen.needs);
}
