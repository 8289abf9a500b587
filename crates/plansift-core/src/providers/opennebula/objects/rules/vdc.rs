//! Virtual data centres.

use super::prelude::*;

pub static GROUPS: Rule = Rule {
    id: "opennebula/vdc-groups",
    title: "A VDC's groups are updated wrongly",
    seen: "`group_ids` of a VDC is edited.",
    why: "The provider works out the groups to add and remove with a faulty loop, which is right only when one group \
          replaces another.",
    apply: "Adds nothing to an empty set, and never empties one. With several groups it can fail, or drop a group \
            that should stay.",
    fix: "Make the change with `onevdc addgroup` and `onevdc delgroup`, so that the plan has nothing to change.",
    versions: "All releases",
    issues: &[],
};

const VANISHED: &str = "A member was taken out on the server, or was deleted, which takes it out too.";

pub fn groups(case: &Case, verdict: &mut Verdict) {
    let (object, part) = (case.object, case.part);
    if !case.is_planned() {
        if beyond(part.after, part.before).is_empty() {
            verdict.because(&plain::OUTSIDE, Cause::Drift, false, VANISHED);
        }
        return;
    }
    let (old, new) = (in_set_order(part.before), in_set_order(part.after));
    if part.after.holds_unknown() && !old.is_empty() {
        if old.len() > 1 || part.after.items().len() != 1 {
            verdict.does(
                &GROUPS,
                Effect::Unknown,
                "Whether apply works, fails or drops a group depends on an id that is not known yet.",
            );
        }
        return;
    }
    // The provider notes a group once for each group of the other set that comes before its match.
    let noted = |these: &[&'_ str], those: &[&str]| -> Vec<String> {
        these
            .iter()
            .flat_map(|id| {
                those
                    .iter()
                    .take_while(move |other| *other != id)
                    .map(move |_| (*id).to_owned())
            })
            .collect()
    };
    let mut members: rustc_hash::FxHashSet<String> = old.iter().map(|id| (*id).to_owned()).collect();
    verdict.calls.clear();
    let calls = noted(&old, &new)
        .into_iter()
        .map(|id| (id, "delgroup"))
        .chain(noted(&new, &old).into_iter().map(|id| (id, "addgroup")));
    let mut is_refused = false;
    for (id, verb) in calls {
        verdict.calls.push(object.call(verb));
        is_refused = !if verb == "delgroup" {
            members.remove(&id)
        } else {
            members.insert(id)
        };
        if is_refused {
            break;
        }
    }
    let dropped: Vec<_> = old
        .iter()
        .filter(|id| new.contains(id) && !members.contains(**id))
        .map(|id| format!("group {id}"))
        .collect();
    let is_done = members.len() == part.after.items().len() && new.iter().all(|id| members.contains(*id));
    verdict.recurs = !is_done || part.after.is_unknown();
    if is_refused {
        let first = if dropped.is_empty() {
            String::new()
        } else {
            format!(" By then it has removed {}, which should stay.", some(dropped))
        };
        verdict.does(
            &GROUPS,
            Effect::Fails,
            format!("The provider adds or removes a group twice, and apply fails.{first}"),
        );
    } else if !dropped.is_empty() {
        verdict.erases(
            &GROUPS,
            Loss::Settings,
            "drops a group from",
            format!("Apply removes {}, which should stay.", some(dropped)),
        );
    } else if verdict.recurs {
        verdict.does(
            &GROUPS,
            Effect::Ignored,
            "Apply reports success, but does not give the VDC these groups. Every plan will show the change again.",
        );
    } else {
        return;
    }
    let commands = |verb, ids: Vec<&str>| {
        ids.into_iter()
            .map(|id| format!("{} {}", object.command(verb), quote::shell(id)))
            .collect::<Vec<_>>()
    };
    let commands = [
        commands("addgroup", beyond(part.after, part.before)),
        commands("delgroup", beyond(part.before, part.after)),
    ]
    .concat();
    verdict.fixes.extend(
        (!part.after.holds_unknown())
            .then(|| Fix::shell("Make the change on the server, then plan again.", commands.join("\n"))),
    );
}

/// The ids in the order in which the provider meets them: by the decimal text of each one's CRC-32.
fn in_set_order(set: Value<'_>) -> Vec<&str> {
    let shift = |crc: u32, _| if crc & 1 == 1 { crc >> 1 ^ 0xEDB8_8320 } else { crc >> 1 };
    let crc = |id: &str| {
        !id.bytes()
            .chain([b';'])
            .fold(u32::MAX, |crc, byte| (0..8).fold(crc ^ u32::from(byte), shift))
    };
    let mut ids: Vec<_> = ids(set).collect();
    ids.sort_by_cached_key(|id| crc(id).to_string());
    ids
}

pub fn zones(case: &Case, verdict: &mut Verdict) {
    if case.is_planned() {
        verdict.consequence =
            "Apply removes every member of every zone and adds the configured ones back, so the VDC's \
                               groups lose their access for a moment."
                .to_owned();
    }
}
