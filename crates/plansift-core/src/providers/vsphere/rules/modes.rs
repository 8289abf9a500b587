//! `hv_mode` and `ept_rvi_mode`, which vCenter 8 accepts and never reports.

use crate::engine::{Change, Context, Diagnosis, Rule, Step, Written};
use crate::providers::vsphere::fixes;
use crate::providers::vsphere::machine::MODES;
use crate::providers::vsphere::releases::REPO;
use crate::report::{Cause, Effect, Fix};

pub(crate) static RULE: Rule = Rule {
    id: "vsphere/modes-unread",
    title: "vCenter does not report the virtualisation modes",
    seen: "`hv_mode` or `ept_rvi_mode` goes from empty to a value, in every plan.",
    why: "vCenter 8 drops both settings, so a refresh reads them as empty.",
    apply: "It restarts the VM, every time.",
    fix: "Ignore both. With a provider that has no default for them, drop them from the configuration.",
    versions: "Any release that is given a value. 2.8.1 gives one by default",
    issues: &[(REPO, 1902), (REPO, 2202)],
    check,
};

fn is_unreported(change: &Change) -> bool {
    change.is_planned() && change.before.is_empty() && !change.after.str().is_empty()
}

fn has_both(cx: &Context) -> bool {
    let is_set_anew = |mode: &&str| cx.before(mode).is_empty() && !cx.after(mode).str().is_empty();
    MODES.iter().all(is_set_anew)
}

pub(crate) fn restarts_again(change: &Change, _: &Context) -> Option<Step> {
    is_unreported(change).then(|| Step::remark().sets_up(Effect::Restart, "restarts the VM").in_call())
}

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() && change.after.is_empty() {
        return Some(Diagnosis::likely(Cause::Provider, RULE.why));
    }
    if !is_unreported(change) {
        return None;
    }
    // Any other mode is a request that vCenter will not meet.
    let is_automatic = matches!(change.after.str(), "hvAuto" | "automatic");
    let title = if has_both(cx) {
        "`hv_mode` and `ept_rvi_mode` are never read back".to_owned()
    } else {
        format!("{} is never read back", change.subject(cx))
    };
    let mut diagnosis = Diagnosis::new(Cause::Provider, is_automatic, RULE.why)
        .title(title)
        .echo(change.attribute() == "ept_rvi_mode" && has_both(cx))
        .recurs(true)
        .fix(fixes::ignore_modes());
    if is_automatic {
        diagnosis = diagnosis.equivalent();
    }
    if matches!(cx.written(change), Written::As(_)) {
        return Some(diagnosis.fix(Fix::advice("With provider 2.16.1, drop both from the configuration.")));
    }
    Some(diagnosis.avoid("Do not write the values in the configuration: every apply still restarts the VM."))
}
