//! Volumes, which neither generation can change without deleting them.

use super::domain::attribute;
use super::generation::Generation;
use super::{Host, REPO, RULE, SMOOTH, others, records};
use crate::diff::Difference;
use crate::plan::Resource;
use crate::providers::generic::{edits, is_replaced_untold, planned_edit, replaces};
use crate::quote;
use crate::report::{Action, Cause, Effect, Fix, Loss, Outcome, Source};
use crate::sheet::{Context, Draft, Parties, Rule, Sheet};
use crate::value::{Node, Value};

pub(super) const RULES: &[&Rule] = &[&REPLACED, &ROUNDED, &ORIGIN];

static REPLACED: Rule = Rule {
    id: "libvirt/volume-replaced",
    title: "Any change to a volume deletes it",
    seen: "A volume must be replaced, even for a larger size.",
    why: "The provider can make and delete volumes, and nothing else.",
    apply: "It deletes the volume with its data, and makes a new one.",
    fix: "Grow the volume with `virsh vol-resize` or `virsh blockresize`, then plan again.",
    issues: &[(REPO, 1017)],
    ..RULE
};

static ROUNDED: Rule = Rule {
    id: "libvirt/size-rounded",
    title: "libvirt rounds a volume's size up",
    seen: "The size goes down by less than a block, to the number in the configuration.",
    why: "A volume is a whole number of blocks, and the provider compares its capacity with the request exactly.",
    apply: "Up to 0.8, it deletes the volume with its data, on every run. From 0.9, it fails.",
    fix: "Write the rounded size.",
    issues: &[(REPO, 741)],
    ..RULE
};

static ORIGIN: Rule = Rule {
    id: "libvirt/volume-origin",
    title: "State does not know where a volume came from",
    seen: "`source` or a `base_volume_` argument goes from nothing to a value, and forces a replacement.",
    why: "An import cannot read these.",
    apply: "It deletes the volume with its data, and makes a fresh copy.",
    fix: "Ignore the attribute.",
    versions: "Up to 0.8",
    ..RULE
};

/// The blocks to which libvirt rounds in any pool, and the larger ones of LVM and ZFS.
const SMALL_BLOCKS: [i64; 3] = [512, 1 << 10, 1 << 12];
const LARGE_BLOCKS: [i64; 2] = [1 << 20, 1 << 22];

struct Volume<'v, 'a> {
    cx: &'v Context<'a>,
    resource: &'a Resource<'a>,
    record: Option<Node<'a>>,
}

pub(super) fn explain<'a>(host: &Host<'a>, resource: &'a Resource<'a>, sheet: &mut Sheet) {
    let cx = &host.cx;
    sheet.modelled = true;
    let name = [resource.stored(), resource.after]
        .iter()
        .find_map(|side| side.get("name").text());
    sheet.object = name.map(|name| format!("volume {}", cx.show_text(name)));
    let record = host.records.volume(resource).and_then(|xml| {
        let sizes = capacity(resource.before).zip(records::size(xml.child("capacity"), "bytes"));
        records::unless_stale(
            cx,
            xml,
            sizes.filter(|(read, held)| read != held).map(|_| "capacity"),
            sheet,
        )
    });
    let volume = Volume { cx, resource, record };

    match resource.action {
        Action::Create => volume.create(sheet),
        Action::Delete | Action::Replace => volume.destroy(sheet),
        Action::Update if host.generation == Generation::Rewrite => {
            others::refuse(cx, resource, sheet, |edit, sheet| {
                volume.cause(&others::NO_UPDATE, edit, sheet)
            });
            if sheet.outcome.fails == Some(true) {
                sheet.backups.extend(volume.backup());
            }
        }
        _ => {}
    }
    others::refresh(cx, resource, sheet);
}

/// Whether the volume that apply makes will be replaced again, since libvirt will round its size.
pub(super) fn comes_back(resource: &Resource) -> bool {
    let is_raw = resource.after.get("format").str() == "raw";
    let rounded = |edit: Difference| rounding(&edit).is_some();
    resource
        .after
        .get("size")
        .int()
        .is_some_and(|size| size % SMALL_BLOCKS[1] != 0 && !is_raw)
        || rounded(Difference::at(
            path!["size"],
            resource.before.get("size"),
            resource.after.get("size"),
        )) && resource.stored().get("size") == resource.before.get("size")
}

impl Volume<'_, '_> {
    fn create(&self, sheet: &mut Sheet) {
        sheet.outcome = Outcome {
            recurs: Some(comes_back(self.resource)),
            ..SMOOTH
        };
        let asked = self.resource.after.get("size");
        let Some(size) = asked
            .int()
            .filter(|_| comes_back(self.resource))
            .and_then(|size| round_up(size, SMALL_BLOCKS[1]))
        else {
            return;
        };
        let rounded = size.to_string();
        let draft = Draft::new(&ROUNDED, Source::Plan, path!["size"])
            .likely(Cause::Computed)
            .effect(Effect::Ignored)
            .title("The volume will not get exactly this size")
            .values(
                self.cx,
                Parties {
                    configuration: Some(asked),
                    server: Some(Value::Number(&rounded)),
                    ..Parties::default()
                },
            )
            .why(ROUNDED.why)
            .consequence(
                "This apply is safe, but every later one deletes the volume and its data to correct the size.",
            );
        sheet.add(draft.fix(Fix::hcl("Ask for a whole number of blocks.", format!("size = {size}"))));
    }

    fn destroy(&self, sheet: &mut Sheet) {
        let (resource, replaced) = (self.resource, self.resource.action == Action::Replace);
        let size = capacity(resource.before).map(|bytes| format!(", up to {}", quote::mebibytes((bytes >> 20).max(1))));
        let cost = format!("All the data on the volume is lost{}.", size.unwrap_or_default());
        sheet.outcome = Outcome {
            destroys: Some(true),
            recurs: Some(replaced && comes_back(resource)),
            ..SMOOTH
        };
        sheet.step(Effect::Destructive, format!("Deletes the volume. {cost}"));
        sheet.cost = Some((Loss::Data, cost));
        sheet.backups.extend(self.backup());
        if !replaced {
            return;
        }
        sheet.step(
            Effect::Create,
            "Makes a new volume, which is empty or a fresh copy of its source.",
        );
        if resource.creates_first
            && ["name", "pool"]
                .iter()
                .all(|name| resource.before.get(name) == resource.after.get(name))
        {
            (sheet.outcome.fails, sheet.outcome.recurs) = (None, Some(true));
            let note = "With `create_before_destroy` and the same name, the new volume is the old one, so none is left afterwards.";
            sheet.notes.push(note.to_owned());
        }
        let forces = |edit: &Difference| {
            (resource.is_forced_by(attribute(edit)) || is_replaced_untold(resource)) && !edit.after.is_unknown()
        };
        for edit in edits(resource.before, resource.after).into_iter().filter(forces) {
            let mut draft = self.cause(&REPLACED, &edit, sheet).harm("deletes the data of");
            draft.finding.title.push_str(", which replaces the volume");
            sheet.add(replaces(draft, resource, sheet));
        }
    }

    /// The finding for one edit, with its cause and its fix.
    fn cause(&self, rule: &'static Rule, edit: &Difference, sheet: &mut Sheet) -> Draft {
        let name = attribute(edit);
        let draft = planned_edit(self.cx, self.resource, rule, edit);
        match name {
            "size" | "capacity" => self.size(draft, edit),
            "source" | "base_volume_id" | "base_volume_name" | "base_volume_pool" if edit.before.is_empty() => {
                self.origin(edit, sheet).unwrap_or(draft)
            }
            _ => draft,
        }
    }

    fn size(&self, draft: Draft, edit: &Difference) -> Draft {
        let (cx, name) = (self.cx, attribute(edit));
        let line = self.record.and_then(|xml| cx.quote(xml.child("capacity"), &[]));
        let (Some(has), Some(wants)) = (edit.before.int(), capacity(self.resource.after)) else {
            return draft;
        };
        let keep = |summary| Fix::hcl(summary, format!("{name} = {has}"));
        let in_bytes = capacity(self.resource.before) == Some(has);
        match rounding(edit).filter(|_| in_bytes && draft.finding.cause != Cause::Drift) {
            Some(proven) => planned_edit(cx, self.resource, &ROUNDED, edit)
                .cause(Cause::Computed, proven)
                .title("The size differs only by libvirt's rounding")
                .why(format!("You asked for {wants} bytes, and libvirt rounded that up to {has}. The provider compares them exactly."))
                .fix(keep("Write the size that the volume has."))
                .evidence(line),
            None if draft.finding.cause == Cause::Drift || capacity(self.resource.before) > Some(wants) => {
                draft.evidence(line).fix(keep("To keep the volume and its data, write the size that it has."))
            }
            None => {
                let key = quote::shell(self.resource.id().unwrap_or_default());
                let command = format!("virsh vol-resize --vol {key} --capacity {wants}B");
                let fix = Fix::shell("To keep the data, grow the volume yourself, then plan again.", command);
                draft.evidence(line).fix(fix.caution("Shut its domain down first, or use `virsh blockresize` while it runs."))
            }
        }
    }

    /// Nothing where the argument seems to be really new.
    fn origin(&self, edit: &Difference, sheet: &mut Sheet) -> Option<Draft> {
        let name = attribute(edit);
        let backing = self.record.map(|xml| xml.at("backingStore/path"));
        let is_base = |path: Node| match name {
            "base_volume_id" => path.text() == edit.after.str(),
            "base_volume_name" => path.text().rsplit('/').next() == edit.after.text(),
            _ => false,
        };
        let proven = backing.is_some_and(is_base);
        if backing.is_none() && name.starts_with("base_") {
            sheet.need(
                records::missing(self.resource, ""),
                "whether the volume already has that base",
            );
        }
        (proven || self.resource.importing).then(|| {
            planned_edit(self.cx, self.resource, &ORIGIN, edit)
                .cause(Cause::Provider, proven)
                .title(format!("`{name}` is only missing from state"))
                .why("The volume was imported, and an import cannot read where it came from.")
                .evidence(backing.and_then(|path| self.cx.quote(path, &[])))
                .fix(Fix::ignore_changes(&[name], "a later change of the volume's origin"))
        })
    }

    fn backup(&self) -> Option<Fix> {
        let record = records::wanted(self.resource)?;
        let file = format!("{}.backup", record.file.trim_end_matches(".xml"));
        let command = format!(
            "virsh vol-download --vol {} --file {}",
            quote::shell(&record.id),
            quote::shell(&file)
        );
        let fix = Fix::shell(
            format!("Before the volume of `{}` is deleted, save it.", self.resource.address),
            command,
        );
        Some(
            fix.caution("Shut its domain down first, or the copy will be inconsistent. A base volume is not included."),
        )
    }
}

/// A volume's size in bytes, in either generation.
fn capacity(volume: Value) -> Option<i64> {
    let unit = volume.get("capacity_unit").text().unwrap_or("bytes");
    volume
        .get("size")
        .int()
        .or_else(|| records::bytes(volume.get("capacity").int()?, unit))
}

/// Whether the old size is the new one rounded up, and if so, whether to a block too small for anyone to mean it.
fn rounding(edit: &Difference) -> Option<bool> {
    let (has, wants) = edit
        .before
        .int()
        .zip(edit.after.int())
        .filter(|(has, wants)| has > wants && *wants > 0)?;
    let fits = |blocks: &[i64]| blocks.iter().any(|block| round_up(wants, *block) == Some(has));
    (fits(&SMALL_BLOCKS) || fits(&LARGE_BLOCKS)).then(|| fits(&SMALL_BLOCKS))
}

fn round_up(size: i64, block: i64) -> Option<i64> {
    Some(size.checked_add(block - 1)? / block * block)
}
