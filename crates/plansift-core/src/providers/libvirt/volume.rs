//! Volumes, which neither generation can change without deleting them.

use super::records;
use super::releases::{REPO, REWRITTEN};
use super::storage::{FIXED, NO_UPDATE, REFUSAL, USAGE};
use crate::engine::{
    Attribute, Change, Compared, Context, Diagnosis, Does, Harm, LostData, Read, Recognition, ResourceSpec, Rule, Step,
    Version, Write, Written,
};
use crate::plan::Resource;
use crate::quote;
use crate::report::{Action, Cause, Effect, Fix, Loss};
use crate::rules::SERVER_VALUE;
use crate::value::{Node, Value};

pub(super) static CLASSIC: ResourceSpec = ResourceSpec {
    releases: Version::FIRST..REWRITTEN,
    attributes: &[&[
        argument("size").rules(&[&ROUNDED]),
        argument("source").rules(&[&ORIGIN]),
        argument("base_volume_id").rules(&[&ORIGIN]),
        argument("base_volume_name").rules(&[&ORIGIN]),
        argument("base_volume_pool").rules(&[&ORIGIN]),
    ]],
    ..VOLUME
};

pub(super) static REWRITE: ResourceSpec = ResourceSpec {
    releases: REWRITTEN..Version::NEVER,
    attributes: &[
        USAGE,
        &[Attribute::new("capacity", Read::Loosely, Write::In(&REFUSAL))
            .special(left_to_libvirt)
            .rules(&[&READ_AGAIN, &ROUNDED])],
    ],
    afterwards: |steps, cx| {
        steps
            .iter()
            .any(Step::stops)
            .then(|| Step::remark().backups(backup(cx)))
    },
    ..VOLUME
};

const VOLUME: ResourceSpec = ResourceSpec {
    type_name: "libvirt_volume",
    noun: "volume",
    recognition: Recognition::BY_NAME,
    otherwise: &FIXED,
    rules: &[&REPLACED, &NOT_UPDATED],
    more_changes: rounded_on_create,
    stages: &[&REFUSAL],
    create,
    delete,
    record: Some(&records::VOLUME),
    mismatch,
    ..ResourceSpec::PLAIN
};

const fn argument(name: &'static str) -> Attribute {
    Attribute::new(name, Read::Loosely, Write::Never)
}

static REPLACED: Rule = Rule {
    id: "libvirt/volume-replaced",
    title: "Any change to a volume deletes it",
    seen: "A volume must be replaced, even for a larger size.",
    why: "The provider can make and delete volumes, and nothing else.",
    apply: "It deletes the volume with its data, and makes a new one.",
    fix: "Grow the volume with `virsh vol-resize` or `virsh blockresize`, then plan again.",
    issues: &[(REPO, 1017)],
    check: |change, cx| change.replaces().then(|| edited(change, cx)),
    ..Rule::PLAIN
};

static NOT_UPDATED: Rule =
    NO_UPDATE.checked_by(|change, cx| (change.applied.effect == Effect::Fails).then(|| edited(change, cx)));

static READ_AGAIN: Rule = SERVER_VALUE.checked_by(read_again);

static ROUNDED: Rule = Rule {
    id: "libvirt/size-rounded",
    title: "libvirt rounds a volume's size up",
    seen: "The size goes down by less than a block, to the number in the configuration.",
    why: "A volume is a whole number of blocks, and the provider compares its capacity with the request exactly.",
    apply: "Up to 0.8, it deletes the volume with its data, on every run. From 0.9, it fails.",
    fix: "Write the rounded size.",
    issues: &[(REPO, 741)],
    check: rounded,
    ..Rule::PLAIN
};

static ORIGIN: Rule = Rule {
    id: "libvirt/volume-origin",
    title: "State does not know where a volume came from",
    seen: "`source` or a `base_volume_` argument goes from nothing to a value, and forces a replacement.",
    why: "An import cannot read these.",
    apply: "It deletes the volume with its data, and makes a fresh copy.",
    fix: "Ignore the attribute.",
    versions: "Up to 0.8",
    check: origin,
    ..Rule::PLAIN
};

/// The blocks to which libvirt rounds in any pool, and the larger ones of LVM and ZFS.
const SMALL_BLOCKS: [i64; 3] = [512, 1 << 10, 1 << 12];
const LARGE_BLOCKS: [i64; 2] = [1 << 20, 1 << 22];

/// Whether the volume that apply makes will be replaced again, since libvirt will round its size.
pub(super) fn comes_back(volume: &Resource) -> bool {
    let (held, asked) = (volume.before.get("size"), volume.after.get("size"));
    let is_raw = volume.after.get("format").str() == "raw";
    let is_uneven = asked.int().is_some_and(|size| size % SMALL_BLOCKS[1] != 0);
    let was_rounded = rounding(held, asked).is_some() && volume.stored().get("size") == held;
    is_uneven && !is_raw || was_rounded
}

fn mismatch(xml: Node, cx: &Context) -> Option<String> {
    let differs = capacity(cx.resource.before)? != records::size(xml.child("capacity"), "bytes")?;
    differs.then(|| "its capacity differs".to_owned())
}

fn create(cx: &Context) -> Vec<Step> {
    let recurs = comes_back(cx.resource);
    if cx.resource.action == Action::Replace {
        return vec![Step::create("Makes a new volume, which is empty or a fresh copy of its source.").recurs(recurs)];
    }
    let mut steps = vec![Step::create("").recurs(recurs)];
    let consequence = "This apply is safe, but every later one deletes the volume and its data to correct the size.";
    steps.extend(
        cx.edits()
            .map(|size| Step::unlisted(Does::Ignore, consequence).of([size])),
    );
    steps
}

fn delete(cx: &Context) -> Vec<Step> {
    let lost = capacity(cx.resource.before).map(|bytes| LostData {
        mebibytes: (bytes >> 20).max(1),
        is_exact: false,
    });
    let size = lost.map(|lost| format!(", up to {}", quote::mebibytes(lost.mebibytes)));
    let cost = format!("All the data on the volume is lost{}.", size.unwrap_or_default());
    let harm = match cx.resource.action {
        Action::Replace => Harm::DeletePart {
            part: "the data".to_owned(),
            loss: Loss::Data,
        },
        _ => Harm::Delete(Loss::Data),
    };
    let step = Step::harm(harm, format!("Deletes the volume. {cost}"))
        .consequence(cost)
        .deleting(lost)
        .backups(backup(cx));
    if cx.resource.creates_first && ["name", "pool"].iter().all(|name| cx.before(name) == cx.after(name)) {
        let note = "With `create_before_destroy` and the same name, the new volume is the old one, so none is left afterwards.";
        return vec![step.may_fail().recurs(true).note(note)];
    }
    vec![step]
}

fn backup(cx: &Context) -> Option<Fix> {
    let record = records::VOLUME.wanted(cx.resource.id()?)?;
    let file = format!("{}.backup", record.file.trim_end_matches(".xml"));
    let command = format!(
        "virsh vol-download --vol {} --file {}",
        cx.shell_id(),
        quote::shell(&file)
    );
    let summary = format!("Before the volume of `{}` is deleted, save it.", cx.resource.address);
    let caution = "Shut its domain down first, or the copy will be inconsistent. A base volume is not included.";
    Some(Fix::shell(summary, command).caution(caution))
}

/// A volume's capacity is the user's to set, but when it is not set, a plan leaves it to libvirt.
fn is_left_to_libvirt(change: &Change, cx: &Context) -> bool {
    change.after.is_unknown() && !matches!(cx.written(change), Written::As(_))
}

fn left_to_libvirt(change: &Change, cx: &Context) -> Option<Step> {
    is_left_to_libvirt(change, cx).then(|| Step::unlisted(Does::Nothing, "Nothing is sent for it."))
}

fn read_again(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let why = "The configuration does not set it, so libvirt reports it.";
    is_left_to_libvirt(change, cx).then(|| Diagnosis::proven(Cause::Computed, why).derived().echo(true))
}

/// The size of a new volume, if libvirt will round it.
fn rounded_on_create<'a>(cx: &Context<'a>) -> Vec<Change<'a>> {
    if cx.resource.action != Action::Create || !comes_back(cx.resource) {
        return Vec::new();
    }
    vec![cx.implied_change(path!["size"], Value::Null, cx.after("size"))]
}

fn rounded(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if cx.resource.action == Action::Create {
        let size = round_up(change.after.int()?, SMALL_BLOCKS[1])?.to_string();
        let compared = Compared {
            configuration: Some(change.after),
            server: Some(Value::Number(&size)),
            ..Compared::default()
        };
        let diagnosis =
            Diagnosis::likely(Cause::Computed, ROUNDED.why).title("The volume will not get exactly this size");
        let ask_evenly = Fix::set_argument("Ask for a whole number of blocks.", &path!["size"], size.as_str());
        return Some(diagnosis.values(change, cx, compared).fix(ask_evenly));
    }
    let (has, wants) = (change.before.int()?, capacity(cx.resource.after)?);
    if !change.is_planned() || change.is_drift() || capacity(cx.resource.before) != Some(has) {
        return None;
    }
    let why = format!(
        "You asked for {wants} bytes, and libvirt rounded that up to {has}. The provider compares them exactly."
    );
    let diagnosis = Diagnosis::new(Cause::Computed, rounding(change.before, change.after)?, why)
        .title("The size differs only by libvirt's rounding")
        .evidence(cx.quote_all(cx.elements("capacity")))
        .fixes(Fix::keep_value("Write the size that the volume has.", change, cx));
    Some(diagnosis)
}

/// A real edit. For the size, there is a way that keeps the data.
fn edited(change: &Change, cx: &Context) -> Diagnosis {
    let diagnosis = Diagnosis::plain(change, cx);
    let name = change.attribute();
    let (Some(_), Some(wants), "size" | "capacity") = (change.before.int(), capacity(cx.resource.after), name) else {
        return diagnosis;
    };
    let fix = if change.is_drift() || capacity(cx.resource.before) > Some(wants) {
        Fix::keep_value_or_advise(
            "To keep the volume and its data, write the size that it has.",
            change,
            cx,
        )
    } else {
        let command = format!("virsh vol-resize --vol {} --capacity {wants}B", cx.shell_id());
        Fix::shell("To keep the data, grow the volume yourself, then plan again.", command)
            .caution("Shut its domain down first, or use `virsh blockresize` while it runs.")
    };
    diagnosis.evidence(cx.quote_all(cx.elements("capacity"))).fix(fix)
}

fn origin(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || !change.before.is_empty() {
        return None;
    }
    let name = change.attribute();
    let backing = cx.record_or_empty().at("backingStore/path");
    let is_proven = backing.exists()
        && match name {
            "base_volume_id" => backing.text() == change.after.str(),
            "base_volume_name" => backing.text().rsplit('/').next() == change.after.text(),
            _ => false,
        };
    if !is_proven && !cx.resource.importing {
        return None;
    }
    let why = "The volume was imported, and an import cannot read where it came from.";
    let record = if name == "source" { None } else { cx.missing_record() };
    let diagnosis = Diagnosis::new(Cause::Provider, is_proven, why)
        .title(format!("`{name}` is only missing from state"))
        .evidence(cx.quote(backing, &[]))
        .wants(record, "whether the volume already has that base");
    Some(diagnosis.fix(Fix::ignore_changes(&[name], "a later change of the volume's origin")))
}

/// A volume's size in bytes, in either generation.
fn capacity(volume: Value) -> Option<i64> {
    let unit = volume.get("capacity_unit").text().unwrap_or("bytes");
    volume
        .get("size")
        .int()
        .or_else(|| records::bytes(volume.get("capacity").int()?, unit))
}

/// Nothing unless the held size is the asked one rounded up. Then true for a small block, which proves the rounding,
/// and false for a large one, where somebody may have meant the difference.
fn rounding(held: Value, asked: Value) -> Option<bool> {
    let (held, asked) = (held.int()?, asked.int()?);
    if asked <= 0 || held <= asked {
        return None;
    }
    let fits = |blocks: &[i64]| blocks.iter().any(|block| round_up(asked, *block) == Some(held));
    (fits(&SMALL_BLOCKS) || fits(&LARGE_BLOCKS)).then(|| fits(&SMALL_BLOCKS))
}

fn round_up(size: i64, block: i64) -> Option<i64> {
    Some(size.checked_add(block - 1)? / block * block)
}
