//! Virtual data centres.

use rustc_hash::FxHashSet;

use super::links::{self, ids, some};
use super::object::{NAME, object};
use super::prelude::*;
use super::steps::{self, FAILS, calling};
use super::{fixes, plain};

pub(super) static SPEC: ResourceSpec = ResourceSpec {
    attributes: &[&[
        NAME,
        members("group_ids", "GROUPS/ID", Always, In(&ADD_GROUP))
            .special(change_groups)
            .rules(&[&VANISHED]),
        row("zones", Always, In(&ZONES))
            .paired(Identity::Arguments(&["id"]))
            .block_label("zone", &["id"]),
    ]],
    ..object("opennebula_virtual_data_center", "VDC", &records::VDC, "one.vdc.")
};

static ADD_GROUP: Stage = Stage::call("addgroup");
static ZONES: Stage = Stage::call("addcluster").words(
    "",
    "Apply removes every member of every zone and adds the configured ones back, so the VDC's groups lose their access \
     for a moment.",
);

pub(super) static GROUPS: Rule = Rule {
    id: "opennebula/vdc-groups",
    title: "A VDC's groups are updated wrongly",
    seen: "`group_ids` of a VDC is edited.",
    why: "The provider works out the groups to add and remove with a faulty loop, which is right only when one group \
          replaces another.",
    apply: "Adds nothing to an empty set, and never empties one. With several groups it can fail, or drop a group \
            that should stay.",
    fix: "Make the change with `onevdc addgroup` and `onevdc delgroup`, so that the plan has nothing to change.",
    versions: "All releases",
    ..Rule::PLAIN
};

static VANISHED: Rule = plain::OUTSIDE.checked_by(vanished);

fn vanished(change: &Change, _: &Context) -> Option<Diagnosis> {
    let why = "A member was taken out on the server, or was deleted, which takes it out too.";
    (change.source == Source::Refresh && links::added(change).is_empty()).then(|| Diagnosis::likely(Cause::Drift, why))
}

fn change_groups(change: &Change, cx: &Context) -> Option<Step> {
    let (old, new) = (in_set_order(change.before), in_set_order(change.after));
    if change.after.holds_unknown() && !old.is_empty() {
        let consequence = "Whether apply works, fails or drops a group depends on an id that is not known yet.";
        let is_swap = old.len() == 1 && change.after.items().len() == 1;
        return (!is_swap).then(|| Step::unlisted(Does::Unknown, consequence).told_by(&GROUPS));
    }
    let mut members: FxHashSet<_> = old.iter().copied().collect();
    let mut verbs = Vec::new();
    let mut is_refused = false;
    if selected(&old, &new).next().is_some() {
        verbs.push("delgroup");
        is_refused = !selected(&old, &new).all(|id| members.remove(id));
    }
    if !is_refused && selected(&new, &old).next().is_some() {
        verbs.push("addgroup");
        is_refused = !selected(&new, &old).all(|id| members.insert(id));
    }
    let dropped = old.iter().filter(|id| !members.contains(*id) && new.contains(id));
    let dropped = some(dropped.map(|id| format!("group {}", cx.show_text(id))));
    let is_done = !change.after.holds_unknown() && members == new.iter().copied().collect();

    let twice = "The provider adds or removes a group twice, and apply fails.";
    let (does, consequence) = match (is_refused, dropped.is_empty()) {
        (true, true) => (FAILS, twice.to_owned()),
        (true, false) => (
            FAILS,
            format!("{twice} By then it has removed {dropped}, which should stay."),
        ),
        (false, false) => (
            steps::erases("a group"),
            format!("Apply removes {dropped}, which should stay."),
        ),
        (false, true) if is_done => return Some(calling(Does::Update, &verbs, change, cx)),
        (false, true) => {
            let ignored = "Apply reports success, but does not give the VDC these groups. Every plan will show the \
                           change again.";
            (Does::Ignore, ignored.to_owned())
        }
    };
    let step = calling(does, &verbs, change, cx)
        .consequence(consequence)
        .unasked(!is_refused && !dropped.is_empty());
    Some(
        step.recurs(!is_done)
            .told_by(&GROUPS)
            .fixes(fixes::change_groups(change, cx)),
    )
}

/// The groups that the provider's faulty loop takes for missing from `those`: each one once for every group there that
/// comes before its match.
fn selected<'a>(these: &[&'a str], those: &[&str]) -> impl Iterator<Item = &'a str> {
    these
        .iter()
        .flat_map(move |id| those.iter().take_while(move |other| *other != id).map(move |_| *id))
}

/// The ids in the order in which the provider meets them: by the decimal text of each one's CRC-32.
fn in_set_order(set: Value<'_>) -> Vec<&str> {
    let mut ids = ids(set);
    ids.sort_by_cached_key(|id| crc32fast::hash(format!("{id};").as_bytes()).to_string());
    ids
}
