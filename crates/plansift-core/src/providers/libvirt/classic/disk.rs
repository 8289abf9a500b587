//! A disk whose volume is made again.

use super::ignored::{by_hand, replace_it};
use crate::engine::{Change, Context, Diagnosis, Does, Rule, Step};
use crate::plan::Resource;
use crate::providers::libvirt::releases::CLASSIC;
use crate::providers::libvirt::volume;
use crate::report::Cause;

pub(super) static RULE: Rule = Rule {
    id: "libvirt/disk-follows-volume",
    title: "A disk seems to change because its volume is replaced",
    seen: "A disk's `volume_id` turns unknown, and the plan makes that volume again.",
    why: "A volume's id is its path, which Terraform does not know until the new volume exists.",
    apply: "Nothing is sent to the domain. A running guest goes on using the deleted file, and finds the new, empty \
            volume when it is next started.",
    fix: "Look at the volume's own change, which is the one that loses data.",
    versions: CLASSIC,
    check,
    ..Rule::PLAIN
};

fn remade_volume<'a>(change: &Change, cx: &Context<'a>) -> Option<&'a Resource<'a>> {
    let volume = cx.resource_with_id("libvirt_volume", change.before.str())?;
    (change.after.is_unknown() && volume.after.get("id").is_unknown()).then_some(volume)
}

fn keeps_its_path(volume: &Resource) -> bool {
    ["name", "pool"]
        .iter()
        .all(|name| volume.stored().get(name) == volume.after.get(name))
}

pub(super) fn follows_volume(change: &Change, cx: &Context) -> Option<Step> {
    let volume = remade_volume(change, cx)?;
    if keeps_its_path(volume) {
        return Some(Step::unlisted(Does::Nothing, RULE.apply).recurs(volume::comes_back(volume)));
    }
    let consequence = "The volume gets another path, and the domain keeps the old one. It will not start again until \
                       that is put right.";
    Some(
        Step::unlisted(Does::Ignore, consequence)
            .recurs(true)
            .fixes([by_hand(cx), replace_it(cx)]),
    )
}

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let volume = remade_volume(change, cx)?;
    // The block may just as well have been pointed at another new volume.
    let name = format!("{}.{}", volume.type_name, volume.name);
    let references = cx.expressions().walk(&change.path).get("references").items();
    let is_proven = keeps_its_path(volume) && references.iter().any(|reference| reference.str() == name);
    let why = format!("It is the path of `{}`, which is made again.", volume.address);
    Some(
        Diagnosis::new(Cause::Computed, is_proven, why)
            .title("A disk's path is not known until its volume is made again"),
    )
}
