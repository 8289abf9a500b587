//! Edits to a `disk` block in place, none of which the provider sends.

use super::misread::{GENERATED, OTHER_NAME};
use super::{VERSIONS, harmless_but_back, ignored, sides};
use crate::diff::Difference;
use crate::plan::Resource;
use crate::providers::libvirt::domain::{Domain, leaf};
use crate::providers::libvirt::{RULE, volume};
use crate::report::{Cause, Effect, Fix};
use crate::sheet::{Draft, Rule, Sheet};

pub(super) static FOLLOWS_VOLUME: Rule = Rule {
    id: "libvirt/disk-follows-volume",
    title: "A disk seems to change because its volume is replaced",
    seen: "A disk's `volume_id` turns unknown, and the plan makes that volume again.",
    why: "A volume's id is its path, which Terraform does not know until the new volume exists.",
    apply: "Nothing is sent to the domain. A running guest goes on using the deleted file, and finds the new, empty \
            volume when it is next started.",
    fix: "Look at the volume's own change, which is the one that loses data.",
    versions: VERSIONS,
    ..RULE
};

/// How the WWNs start that the provider makes up for SCSI disks.
const GENERATED_WWN: &str = "05abcd";

/// Explains the edits to one block.
pub(super) fn update(domain: &Domain, edits: &[Difference], sheet: &mut Sheet) {
    let (old, new) = sides(domain, &edits[0]);
    let file = new.get("file");
    if !file.is_empty() && old.get("volume_id") == file && new.get("volume_id").is_empty() {
        let edit = edits.iter().find(|edit| leaf(edit) == "file").unwrap_or(&edits[0]);
        let mut draft = domain.edit(&OTHER_NAME, edit).proven(Cause::Provider);
        draft = draft.why("The disk already has this file. The provider reads any file in a pool back as `volume_id`.");
        if let Some(path) = domain.cx.literal(file) {
            draft = draft.fix(Fix::hcl(
                "Write this in place of `file`.",
                format!("volume_id = {path}"),
            ));
        }
        let draft = harmless_but_back(draft, sheet);
        return sheet.add(draft);
    }
    for edit in edits {
        let remade = domain
            .host
            .resource("libvirt_volume", edit.before.str())
            .filter(|v| v.after.get("id").is_unknown());
        let draft = match (leaf(edit), remade) {
            ("volume_id", Some(volume)) if edit.after.is_unknown() => follows(domain, edit, volume, sheet),
            ("wwn", _) if edit.after.is_empty() => {
                let draft = domain
                    .edit(&GENERATED, edit)
                    .cause(Cause::Computed, edit.before.str().starts_with(GENERATED_WWN));
                let draft =
                    draft.why("The provider made this WWN up for the SCSI disk, and takes it for one of yours.");
                harmless_but_back(draft.fix(Fix::advice("Upgrade the provider to 0.8.0 or later.")), sheet)
            }
            _ => ignored(domain, edit, sheet),
        };
        sheet.add(draft);
    }
}

fn follows(domain: &Domain, edit: &Difference, volume: &Resource, sheet: &mut Sheet) -> Draft {
    let why = format!("It is the path of `{}`, which is made again.", volume.address);
    let same = |name| volume.stored().get(name) == volume.after.get(name);
    if !same("name") || !same("pool") {
        let mut draft = ignored(domain, edit, sheet).likely(Cause::Computed).why(why);
        draft.finding.consequence =
            "The volume gets another path, and the domain keeps the old one. It will not start again until that is put right."
                .to_owned();
        return draft;
    }
    if volume::comes_back(volume) {
        sheet.outcome.recurs = Some(true);
    }
    // The block may just as well have been pointed at another new volume.
    let written = domain
        .cx
        .plan
        .configuration
        .entry(domain.resource)
        .get("expressions")
        .walk(&edit.path);
    let name = format!("{}.{}", volume.type_name, volume.name);
    let refers = written
        .get("references")
        .items()
        .iter()
        .any(|reference| reference.str() == name);
    domain
        .edit(&FOLLOWS_VOLUME, edit)
        .cause(Cause::Computed, refers)
        .effect(Effect::None)
        .title("A disk's path is not known until its volume is made again")
        .why(why)
        .consequence(FOLLOWS_VOLUME.apply)
}
