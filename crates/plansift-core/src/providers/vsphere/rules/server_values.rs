//! Values that a configuration may set, and that the server or the provider fills in where it does not.

use crate::engine::{Change, Context, Diagnosis, Rule};
use crate::providers::vsphere::dropped::share_level;
use crate::report::{Cause, Source};
use crate::rules::SERVER_VALUE;

pub(crate) static SHARES: Rule = SERVER_VALUE.checked_by(shares);
pub(crate) static HOST: Rule = SERVER_VALUE.checked_by(host);
pub(crate) static FILE: Rule = SERVER_VALUE.checked_by(file);
pub(crate) static PLACEHOLDER: Rule = SERVER_VALUE.checked_by(placeholder);
pub(crate) static MAC_CASE: Rule = SERVER_VALUE.checked_by(mac_case);

fn mac_case(change: &Change, _: &Context) -> Option<Diagnosis> {
    let (held, wanted) = change.texts()?;
    let why = "It is the same address. vSphere only spells it in another case.";
    let diagnosis = Diagnosis::proven(Cause::Computed, why).equivalent().recurs(true);
    held.eq_ignore_ascii_case(wanted).then_some(diagnosis)
}

fn shares(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let (_, level) = share_level(change, cx);
    let is_left_open = change.source == Source::Refresh || change.comes_along(cx) && change.after.is_zero();
    if !is_left_open || level.str() == "custom" {
        return None;
    }
    let why = "Unless the level is `custom`, vSphere derives the count of shares from the level and the VM's size.";
    Some(Diagnosis::proven(Cause::Computed, why).derived())
}

fn host(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let is_pinned = cx.expressions().is_null() || cx.expressions().has("host_system_id");
    if change.source != Source::Refresh || is_pinned {
        return None;
    }
    let why = "The configuration names no host, so vSphere is free to move the VM.";
    Some(
        Diagnosis::proven(Cause::Computed, why)
            .title("The VM has moved to another host")
            .derived(),
    )
}

fn file(change: &Change, _: &Context) -> Option<Diagnosis> {
    let why = "vSphere names a disk's file, and names it anew with each snapshot or storage migration.";
    (change.source == Source::Refresh).then(|| Diagnosis::likely(Cause::Computed, why))
}

fn placeholder(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if change.after.str() != "<computed>" {
        return None;
    }
    let diagnosis = Diagnosis::proven(
        Cause::Computed,
        "The block names no datastore, so the disk goes with its VM.",
    );
    Some(if change.comes_along(cx) {
        diagnosis.derived()
    } else {
        diagnosis
    })
}
