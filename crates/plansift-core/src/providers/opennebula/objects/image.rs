//! Images.

use super::links::{self, some};
use super::lock::LOCK;
use super::object::{OWNED, TIMEOUTS, object};
use super::plain::{self, plain_if};
use super::prelude::*;
use super::steps::{FAILS, UPDATE, calling};
use super::tags::TAGS;
use super::{import, removal};
use crate::providers::opennebula::copies;

pub(super) static SPEC: ResourceSpec = ResourceSpec {
    attributes: &[OWNED, SETTINGS, TAGS, LOCK, TIMEOUTS],
    delete,
    cost: removal::DATA,
    recognition: Recognition::BY_NAME,
    ..object("opennebula_image", "image", &records::IMAGE, "one.image.")
};

static SETTINGS: &[Attribute] = &[
    text("persistent", "PERSISTENT", Always, In(&PERSISTENT)).special(refuse_in_use),
    row("type", UNREAD, In(&CHTYPE)).at(Place::By(image_type), "TYPE"),
    text("description", "TEMPLATE/DESCRIPTION", IfPresent, In(&UPDATE))
        .formerly(&[(Version(0, 4, 0), Never)])
        .rules(&[&CLONED_DESCRIPTION]),
    text("dev_prefix", "TEMPLATE/DEV_PREFIX", IfPresent, Never).rules(&[&NEVER_WRITTEN]),
    text("driver", "TEMPLATE/DRIVER", IfPresent, Never)
        .unchecked_if(|cx| has_format(cx.after("driver"), cx))
        .rules(FORMAT_RULES),
    text("format", "TEMPLATE/FORMAT", IfPresent, Never)
        .unchecked_if(|cx| has_format(cx.after("format"), cx))
        .rules(FORMAT_RULES),
    text("target", "TEMPLATE/TARGET", UNREAD, Never).rules(&[&NEVER_WRITTEN]),
    text("path", "PATH", Always, Never),
    // An image that is made from a file takes that file's size.
    text("size", "SIZE", UNREAD, Never)
        .unchecked_if(|cx| !cx.before("path").is_empty())
        .rules(&[&import::RULE, &RESIZED]),
    text("datastore_id", "DATASTORE_ID", UNREAD, Never).rules(&[&import::RULE]),
    row("clone_from_image", UNREAD, Never).rules(&[&import::RULE]),
    row("computed_size", Always, ReadOnly),
];

/// Where a VM's state holds the id of an image.
const HELD_AT: [&str; 2] = ["disk.image_id", "template_disk.image_id"];

static PERSISTENT: Stage = Stage::call("persistent");
static CHTYPE: Stage = Stage::call("chtype");

static NEVER_WRITTEN: Rule = Rule {
    id: "opennebula/image-never-written",
    title: "An image setting that is never updated",
    seen: "An image's `dev_prefix`, `driver`, `format` or `target` is edited.",
    why: "The provider sends these only when it creates the image.",
    apply: "Reports success, and leaves the image as it was. For `target`, the next plan is clean all the same.",
    fix: "Set it with `oneimage update`. Replacing the image loses its data.",
    versions: "All releases",
    check: plain::unwritten,
    ..Rule::PLAIN
};

const FORMAT_RULES: &[&Rule] = &[&FORMAT_EDITED, &FORMAT_UNSEEN];
static FORMAT_EDITED: Rule =
    NEVER_WRITTEN.checked_by(|change, cx| Some(without_relabelling(plain::unwritten(change, cx)?, change, cx)));
static FORMAT_UNSEEN: Rule =
    plain::UNSEEN.checked_by(|change, cx| Some(without_relabelling(plain::unseen(change, cx)?, change, cx)));
static CLONED_DESCRIPTION: Rule = plain::DERIVED.checked_by(cloned_description);
static RESIZED: Rule = plain::REPLACED.checked_by(resized);

fn image_type<'a>(_: &Attribute, cx: &Context<'a>) -> Option<Value<'a>> {
    const BY_NUMBER: [&str; 6] = ["OS", "CDROM", "DATABLOCK", "KERNEL", "RAMDISK", "CONTEXT"];
    let number = usize::try_from(cx.record?.int("TYPE")?).ok()?;
    Some(Value::Text(BY_NUMBER.get(number)?))
}

fn delete(cx: &Context) -> Vec<Step> {
    let mut steps = removal::delete_attached(cx, &[removal::vms("VMS/ID")], &HELD_AT);
    if steps[0].stops() {
        return steps;
    }
    let recorded = cx.record.and_then(|image| image.int("SIZE"));
    let lost = recorded.or(cx.before("size").int()).map(LostData::exactly);
    let lost = if cx.before("size").holds_secret() { None } else { lost };
    steps[0] = steps[0].clone().deleting(lost).backups(backup(cx));
    steps
}

/// The server does not clone a persistent image while a VM has it, so that one is saved as the VM's disk.
fn backup(cx: &Context) -> Option<Fix> {
    let id = cx.before("id").int()?;
    let (name, subject) = (format!("backup-of-image-{id}"), format!("Image {id}"));
    let Some(vm) = persistent_user(cx) else {
        let summary = format!("Before you apply, copy image {id}.");
        let fix = copies::backup(summary, &subject, &[copies::clone_image(id, &name)]);
        if cx.record.is_none() && cx.before("persistent").is_true() {
            return Some(fix.caution(format!(
                "Image {id} is persistent. If `oneimage show {id}` lists a VM, the server does not clone it: save it as \
                 that VM's disk, with `onevm disk-saveas`."
            )));
        }
        return Some(fix);
    };
    let summary = format!("Image {id} is persistent and in use, so save it first as a disk of VM {vm}.");
    let Some(disk) = disk_id(vm, id, cx) else {
        return Some(Fix::advice(format!(
            "{summary} `onevm show {vm}` lists the disk's id, and `onevm disk-saveas` copies it."
        )));
    };
    Some(copies::backup(summary, &subject, &[copies::save_disk(vm, disk, &name)]))
}

/// The VM that has the image attached, if it is persistent.
fn persistent_user(cx: &Context) -> Option<i64> {
    if let Some(record) = cx.record {
        return if record.str("PERSISTENT") == "1" {
            record.int("VMS/ID")
        } else {
            None
        };
    }
    if !cx.before("persistent").is_true() {
        return None;
    }
    let holders = |path| links::holding(links::VM, path, links::record_id(cx), cx);
    let mut vms = HELD_AT.into_iter().flat_map(holders);
    vms.next()?.id()?.parse().ok()
}

fn disk_id(vm: i64, image: i64, cx: &Context) -> Option<i64> {
    let vm = vm.to_string();
    if let Some(record) = cx.record_of(&records::VM, &vm) {
        let mut disks = record.all_at("TEMPLATE/DISK").into_iter();
        return disks.find(|disk| disk.int("IMAGE_ID") == Some(image))?.int("DISK_ID");
    }
    let state = cx.resource_with_id(links::VM, &vm)?.before;
    let mut disks = ["disk", "template_disk"]
        .into_iter()
        .flat_map(|list| state.get(list).items());
    disks
        .find(|disk| disk.get("image_id").int() == Some(image))?
        .get("disk_id")
        .int()
}

fn refuse_in_use(change: &Change, cx: &Context) -> Option<Step> {
    let mut users = cx.elements("VMS/ID");
    users.retain(|vm| links::vm_stays(vm.text(), cx));
    if users.is_empty() {
        return None;
    }
    let names = some(users.iter().map(|vm| format!("VM {}", cx.show_text(vm.text()))));
    let step = calling(FAILS, &["persistent"], change, cx).told_by(&removal::IN_USE);
    Some(step.consequence(format!("Apply fails, because the image is in use by {names}.")))
}

/// Whether the record shows the data to be in this format.
fn has_format(format: Value, cx: &Context) -> bool {
    cx.record.is_some_and(|record| record.str("FORMAT") == format.str())
}

/// A new label does not convert the data, so the usual advice is not safe for the format.
fn without_relabelling(mut diagnosis: Diagnosis, change: &Change, cx: &Context) -> Diagnosis {
    if has_format(change.after, cx) {
        return diagnosis;
    }
    let advice = "Keep the value that matches the data. For another format, convert the file and declare a new image.";
    diagnosis.fixes = vec![Fix::advice(advice)];
    diagnosis.avoid("Do not just set it on the server: that relabels the data without converting it.")
}

/// A clone starts with the description of its original, which its own configuration need not give.
fn cloned_description(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let original = cx.before("clone_from_image").str();
    let is_cleared = change.is_planned() && change.after.is_empty() && change.origin(cx) == Origin::Requested;
    if !is_cleared || original.is_empty() {
        return None;
    }
    let description = match cx.record_of(&records::IMAGE, original) {
        Some(record) => Some(record.str("TEMPLATE/DESCRIPTION")),
        None => cx
            .resource_with_id(SPEC.type_name, original)
            .and_then(|image| image.before.get("description").text()),
    };
    let Some(description) = description else {
        let why = "Either it was taken out of the configuration, or the image took it over from its original.";
        return Some(
            Diagnosis::likely(Cause::Requested, why)
                .wants(records::IMAGE.missing(original), "the original's description"),
        );
    };
    let why = "The image took it over from its original.";
    (description == change.before.str()).then(|| Diagnosis::likely(Cause::Template, why))
}

fn resized(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let advice = "To keep the data, take this edit back and grow the disk of the VM that uses the image instead.";
    let is_edit = change.replaces() && change.origin(cx) != Origin::AlreadyThere;
    Some(plain_if(is_edit, change, cx)?.fix(Fix::advice(advice)))
}
