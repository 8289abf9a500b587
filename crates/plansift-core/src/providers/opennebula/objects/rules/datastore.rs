//! Datastores.

use super::prelude::*;

pub static KEY_DELETED: Rule = Rule {
    id: "opennebula/datastore-option-lost",
    title: "A datastore option is deleted or not taken up",
    seen: "A datastore's `bridge_list`, `no_decompress`, `check_available_capacity` or `ceph` is edited.",
    why: "The provider deletes the old key, and then fails to add a value that is not a string or a number. It adds \
          the Ceph keys beside the old ones, which win.",
    apply: "Reports success. The datastore loses the key, or keeps its old Ceph settings. Removing the `ceph` block \
            crashes the provider.",
    fix: "Set the option with `onedatastore update` before you plan.",
    versions: "1.1.0 and later",
    issues: &[],
};

pub fn deleted(case: &Case, verdict: &mut Verdict) {
    let part = case.part;
    if !case.is_planned() || case.replaces() || !case.sent {
        return;
    }
    verdict.recurs = false;
    let is_held = !case.server.unwrap_or(part.before).is_zero();
    if part.after.is_zero() && is_held {
        verdict.does(&plain::CHANGE, Effect::Update, "Apply deletes the option, as asked.");
    } else if is_held {
        let consequence =
            "Apply deletes the option instead of changing it, and the next plan looks clean all the same.";
        verdict.erases(
            &KEY_DELETED,
            Loss::Settings,
            &format!("deletes `{}` of", case.name()),
            consequence,
        );
        // A refresh reads the list, so that a change by hand leaves nothing to apply. It does not read the flags.
        let is_read = case.name() == "bridge_list";
        let summary = if is_read {
            "Set it on the server, then plan again."
        } else {
            "Straight after the apply, set it again."
        };
        verdict.fixes.extend(fixes::by_hand(case).map(|fix| Fix {
            summary: summary.to_owned(),
            ..fix
        }));
    }
}

pub fn ceph(case: &Case, verdict: &mut Verdict) {
    if case.is_planned() && !case.replaces() && case.object.after("ceph").is_empty() {
        verdict.does(
            &KEY_DELETED,
            Effect::Fails,
            "The provider crashes when the `ceph` block is removed.",
        );
    }
}
