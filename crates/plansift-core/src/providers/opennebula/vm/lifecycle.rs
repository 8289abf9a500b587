//! Making, destroying and replacing a VM.

use super::devices::{self, NextPlan, WITHOUT_IMAGE};
use super::facts::{has_failed, is_blind, is_router, machine_template};
use super::model::{Failure, Field, Kind, Refusal, Run};
use super::settings::{self, CHANGED_OUTSIDE};
use super::since;
use super::template::Template;
use super::update::failure;
use crate::diff::equal_but_for_zeros;
use crate::engine::{Answer, Attribute, Change, Compared, Context, Diagnosis, Does, Harm, Read, Rule, Step, Write};
use crate::providers::opennebula::lock;
use crate::quote;
use crate::report::{Action, Cause, Fix, Loss, Source};
use crate::value::Value;

pub(super) static ATTRIBUTES: &[Attribute] = &[
    Attribute::new("template_id", Read::IfStated, Write::Unknown)
        .replaces()
        .rules(&[&IMPORTED, &TEMPLATE_CHANGED, &CHANGED_OUTSIDE]),
    Attribute::new("lcmstate", Read::Loosely, Write::Unknown).rules(&[
        &BOOT_FAILURE,
        &settings::PLANNED_STATUS,
        &CHANGED_OUTSIDE,
    ]),
];

/// The rows of the two things that can be wrong with a new VM's blocks.
static NO_IMAGE: Attribute = Attribute::new("disk", Read::Never, Write::Unknown).rules(&[&NEW_WITHOUT_IMAGE]);
static REFUSED_BLOCK: Attribute = Attribute::new("disk", Read::Never, Write::Unknown).rules(&[&REFUSED]);

static TEMPLATE_CHANGED: Rule = Rule {
    id: "opennebula/template-changed",
    title: "Another template replaces the VM",
    seen: "`template_id` goes from one template to another.",
    why: "The configuration asks for it. A VM is made from its template once, and cannot be moved to another.",
    apply: "Terminates the VM, with its disks, and makes a new one.",
    fix: "Save the disks first, or ignore `template_id` so that only new VMs take the new template.",
    check: template_changed,
    ..Rule::PLAIN
};

static IMPORTED: Rule = Rule {
    id: "opennebula/imported-vm",
    title: "An imported VM is replaced for its own template",
    seen: "After an import, `template_id` goes from unset to the template that the VM was made from.",
    why: "The read fills in `template_id` only where state already has one.",
    apply: "Terminates the VM, with its disks, and makes a new one. Imported state has a `timeout` of 0, so this can also fail part-way.",
    fix: "Ignore `template_id`, and the blocks that an import does not read: with only the first ignored, apply attaches every device again.",
    versions: "All but 1.1.1 to 1.4.0",
    check: imported,
    ..Rule::PLAIN
};

static BOOT_FAILURE: Rule = Rule {
    id: "opennebula/boot-failure",
    title: "A VM that failed to boot is replaced",
    seen: "`lcmstate` goes from 36 to 3, and forces a replacement.",
    why: "The provider takes BOOT_FAILURE for a broken VM.",
    apply: "Fails before it terminates the VM. Before 0.4.0, it terminates the VM with its disks and makes a new one.",
    fix: "Mend the cause and run `onevm recover --retry`, then plan again.",
    check: boot_failure,
    ..Rule::PLAIN
};

pub(super) static REFUSED: Rule = Rule {
    id: "opennebula/refused-device",
    title: "The server will refuse a new VM's disk or NIC",
    seen: "A block of a VM that is to be made does not fit its image or network, or repeats a `target`.",
    why: "The provider does not check blocks when it plans.",
    apply: "Fails. In a replacement, the old VM is gone by then.",
    fix: "Correct the block.",
    check: |_, _| Some(Diagnosis::proven(Cause::Requested, "The configuration asks for it.").title(REFUSED.title)),
    ..Rule::PLAIN
};

static NEW_WITHOUT_IMAGE: Rule = WITHOUT_IMAGE.checked_by(without_image);

/// The blocks that an import does not read.
#[rustfmt::skip]
const UNREAD: [&str; 11] = [
    "disk", "nic", "nic_alias", "context", "tags", "vmgroup", "os", "graphics", "cpumodel", "raw", "template_section",
];

pub(super) fn terminate(cx: &Context) -> Vec<Step> {
    if has_failed(cx) && cx.release.since(since::DELETE_WAITS) {
        let reason = "the VM is in a failure state, and the provider gives up on such a VM before it terminates it";
        let recover = Fix::shell(
            "To be rid of the VM and all its disks that are not persistent, terminate it by hand, then plan again.",
            format!("onevm terminate --hard {}", cx.shell_id()),
        );
        let recover = recover
            .caution("The server saves no disk of a VM in this state, so recover it first if you need its data.");
        return vec![failure(reason).recurs(true).fixes([recover])];
    }
    let devices = devices::within_limit(cx).then(|| devices::gather(cx));
    let (mut lost, mut backup, mut size) = (Vec::new(), None, None);
    if let Some(devices) = &devices {
        let disks = devices.machine.of(Kind::Disk);
        lost.extend(
            disks
                .clone()
                .filter(|disk| !disk.is_persistent())
                .map(|disk| devices.label(disk)),
        );
        size = devices.lost_data(disks.clone());
        backup = devices.backup(disks);
        // Plan text hides the blocks that a replacement leaves as they are.
        if is_blind(cx) && cx.resource.hidden_blocks > 0 {
            size = None;
        }
    }
    if has_failed(cx) {
        backup = Some(Fix::advice(
            "The server saves no disk of a VM in a failure state, so recover the VM first.",
        ));
    }
    let disks = if lost.is_empty() {
        "every disk that is not persistent".to_owned()
    } else {
        quote::list(&lost)
    };
    let call = if cx.before("hard_shutdown").is_true() {
        "one.vm.action terminate-hard"
    } else {
        "one.vm.action terminate"
    };
    let text = format!("Terminate the VM. That deletes {disks}, and gives its addresses back.");
    let step = Step::harm(Harm::Delete(Loss::Data), text).consequence(format!("That deletes {disks}."));
    let mut step = step.calls([call]).deleting(size).backups(backup);
    if lock::is_blocking(cx.before("lock").str()) {
        step = step
            .probably()
            .may_fail()
            .note("The VM is locked, so the server refuses to terminate it until it is unlocked.");
    }
    // Imported state has a `timeout` of 0.
    if cx.resource.importing || cx.before("timeout").is_null() {
        step = step.may_fail();
    }
    vec![step]
}

pub(super) fn create(cx: &Context) -> Vec<Step> {
    if template_comes_late(cx) {
        let text = "Stop with \"inconsistent final plan\": the provider planned `template_id` as -1, and now learns its \
                    value. No new VM is made until the next apply.";
        return vec![Step::error(text).consequence(text).recurs(true)];
    }
    let template = Template::find(cx, cx.resource.after, None);
    let (call, text) = if is_router(cx) {
        ("one.vrouter.instantiate", "Make a VM for the router.".to_owned())
    } else if template.is_absent {
        ("one.vm.allocate", "Make a VM, without a template.".to_owned())
    } else {
        (
            "one.template.instantiate",
            format!(
                "Make a VM from template {}.",
                cx.show(template.id.map_or(Value::Unknown, Value::Text))
            ),
        )
    };
    let with_row = |row| cx.edits().filter(move |change| std::ptr::eq(change.row, row));
    let mut make = Step::create(text).calls([call]);
    for note in never_settling(&template, cx) {
        make = make.note(note).recurs(true);
    }
    let mut steps = vec![make];
    let consequence = "The VM gets the template's disk as it is. Every later plan shows the block again, or, if the disk \
                       happens to fit it, detaches the disk.";
    steps.extend(with_row(&NO_IMAGE).map(|change| Step::unlisted(Does::Ignore, consequence).recurs(true).of([change])));
    let has_block_without_image = steps.len() > 1;
    steps.extend(settings::applied_once(cx));
    if !sees_new_blocks(cx) {
        // Plan text also hides whether a `template_id` of -1 stands for one that comes late.
        let unknown = Step::remark().recurs(Answer::Unknown);
        steps.push(if cx.after("template_id").str() == "-1" {
            unknown.may_fail()
        } else {
            unknown
        });
        return steps;
    }
    let devices = devices::gather(cx);
    match Run::instantiate(&devices.conditions, &devices.after) {
        Ok(_) if has_block_without_image => {}
        Ok(run) => steps.push(match devices.next_plan(&run.machine) {
            NextPlan::Harms(harm) => devices.setting_up(&harm, &run.machine),
            next => Step::remark().recurs(next != NextPlan::Empty),
        }),
        Err(refusal) if is_final(&refusal) => {
            steps.push(
                failure(&devices.refusal(&refusal))
                    .recurs(true)
                    .of(with_row(&REFUSED_BLOCK)),
            );
        }
        Err(_) if cx.resource.action == Action::Replace && !cx.resource.creates_first => {}
        Err(_) => steps.push(Step::remark().may_fail()),
    }
    steps
}

/// An address or an image that is in use may belong to a VM that the same apply terminates.
fn is_final(failure: &Failure) -> bool {
    !matches!(failure.refusal, Refusal::Leased(_) | Refusal::ImageInUse)
}

fn sees_new_blocks(cx: &Context) -> bool {
    devices::within_limit(cx) && !(cx.plan.from_text && cx.resource.action == Action::Replace)
}

/// The blocks of a new VM that name no image, or that the server will refuse.
pub(super) fn new_devices<'a>(cx: &Context<'a>) -> Vec<Change<'a>> {
    if !matches!(cx.resource.action, Action::Create | Action::Replace)
        || !devices::within_limit(cx)
        || template_comes_late(cx)
    {
        return Vec::new();
    }
    let devices = devices::gather(cx);
    let mut changes = Vec::new();
    for (index, block) in devices.after[Kind::Disk]
        .iter()
        .enumerate()
        .filter(|(_, block)| block.set.lacks_image())
    {
        let field = if block.set.is_set(Field::Size) {
            Field::Size
        } else {
            Field::Image
        };
        let path = path!["disk", index, field.argument()];
        let asked = cx.resource.after.walk(&path);
        changes.push(Change::new(Source::Plan, path, &NO_IMAGE, Value::Hidden, asked));
    }
    if sees_new_blocks(cx)
        && let Err(failure) = Run::instantiate(&devices.conditions, &devices.after)
        && is_final(&failure)
    {
        changes.push(Change::new(
            Source::Plan,
            path![failure.kind.attribute()],
            &REFUSED_BLOCK,
            Value::Hidden,
            Value::Hidden,
        ));
    }
    changes
}

/// Notes on the settings of a new VM that every later plan will show again.
fn never_settling(template: &Template, cx: &Context) -> Vec<String> {
    let mut notes = Vec::from_iter(settings::unnamed_machine_type(template, cx));
    if cx.after("lock").str() == "ALL" {
        notes.push(
            "The server stores `lock = \"ALL\"` as `\"USE\"`, so every later plan shows the difference.".to_owned(),
        );
    }
    if settings::never_read_password(template, cx) {
        notes.push("The provider never reads `graphics.passwd` back, so later plans show it as added.".to_owned());
    }
    for name in cx
        .resource
        .after
        .texts_at("template_section.name")
        .into_iter()
        .filter(|name| settings::is_reserved(name) && cx.resource.action == Action::Replace)
    {
        notes.push(format!(
            "The section `{name}` is applied now, but never read back. The next plan shows it as added, and later edits \
             to it do nothing."
        ));
    }
    notes
}

/// In a replacement, the provider plans a `template_id` that is not known yet as its default.
fn template_comes_late(cx: &Context) -> bool {
    let is_object = |reference: &&str| {
        !["var.", "local.", "each.", "count."]
            .iter()
            .any(|prefix| reference.starts_with(prefix))
    };
    let falls_to_default = cx.after("template_id").str() == "-1" && cx.before("template_id").int() >= Some(0);
    falls_to_default
        && cx
            .expressions()
            .texts_at("template_id.references")
            .iter()
            .any(is_object)
}

/// Warns of a block that names no image while it can still be mended by naming one.
fn without_image(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let template = Template::find(cx, cx.resource.after, None);
    let element = template
        .body
        .all("DISK")
        .nth(change.path.get(1)?.index()?)
        .unwrap_or_default();
    let line = cx.quote(element, &["IMAGE", "IMAGE_ID", "IMAGE_UNAME", "SIZE"]);
    let diagnosis = Diagnosis::proven(
        Cause::Requested,
        "Its `image_id` is -1, so the provider never sends the block.",
    )
    .title("The `disk` block names no image")
    .evidence(line.map(|line| format!("{line} <!-- in the template -->")));
    let name = element.str("IMAGE");
    let fix = if let Some(id) = element.int("IMAGE_ID") {
        Fix::set_argument(
            "Name the template's image in the block, before the VM is made.",
            &[&change.path[..2], &path!["image_id"]].concat(),
            id.to_string(),
        )
    } else if !name.is_empty() {
        let summary = format!(
            "The template's image is `{}`. Get its id, and write that as `image_id` in the block before the VM is made.",
            cx.show_text(name)
        );
        Fix::shell(
            summary,
            format!(
                "oneimage list --list ID,USER,NAME --filter {}",
                quote::shell(&format!("NAME={name}"))
            ),
        )
    } else if let Some(id) = template.id {
        let summary =
            "Get the id of the template's image, and write it as `image_id` in the block before the VM is made.";
        Fix::shell(summary, format!("onetemplate show -x --extended {id} | grep IMAGE_ID"))
    } else {
        Fix::advice("Give the block an `image_id` or a `volatile_type`, before the VM is made.")
    };
    let caution =
        "One block with an image takes the place of all the template's disks, so declare each that the VM needs.";
    Some(diagnosis.fix(fix.caution(caution)))
}

fn boot_failure(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.replaces() {
        return None;
    }
    let retry = Fix::shell(
        "Mend the cause, retry the boot, and plan again.",
        format!("onevm recover --retry {}", cx.shell_id()),
    );
    let why = "It is in BOOT_FAILURE, and the provider replaces such a VM.";
    Some(
        Diagnosis::proven(Cause::Drift, why)
            .title("The VM failed to boot")
            .fix(retry),
    )
}

/// Whether the VM was made from the planned template, where the record tells. Nothing for an id that is not known yet,
/// which the general rules trace to the change that it waits for.
fn has_planned_template(change: &Change, cx: &Context) -> Option<Answer> {
    let planned = change.after.text()?;
    if !change.replaces() || planned == "-1" && (cx.plan.from_text || template_comes_late(cx)) {
        return None;
    }
    let held = machine_template(cx).child("TEMPLATE_ID");
    let is_same = held.text() == planned || !held.exists() && planned == "-1";
    Some(if cx.record.is_some() {
        is_same.into()
    } else {
        Answer::Unknown
    })
}

fn with_held_template(diagnosis: Diagnosis, change: &Change, cx: &Context) -> Diagnosis {
    let held = machine_template(cx).child("TEMPLATE_ID");
    let compared = Compared::planned(change.before, change.after).server(cx.record.map(|_| Value::Text(held.text())));
    diagnosis.values(change, cx, compared).evidence(cx.quote(held, &[]))
}

fn template_changed(change: &Change, cx: &Context) -> Option<Diagnosis> {
    has_planned_template(change, cx)?;
    let why = "The configuration asks for another template, and a VM cannot be moved to one.";
    let diagnosis = Diagnosis::proven(Cause::Requested, why)
        .title(format!(
            "Template: from {} to {}",
            cx.show(change.before),
            cx.show(change.after)
        ))
        .fix(if change.before.is_null() {
            keep_imported(cx)
        } else {
            Fix::ignore_changes(
                &["template_id"],
                "every later change of template for this VM; new VMs still take the new one",
            )
        });
    Some(with_held_template(diagnosis, change, cx))
}

fn imported(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let is_same = has_planned_template(change, cx)?;
    if !change.before.is_null() || is_same == Answer::No {
        return None;
    }
    let why = "An import leaves `template_id` out of state, so the provider takes the VM's own template for a new one.";
    let diagnosis = Diagnosis::new(Cause::Provider, is_same == Answer::Yes, why)
        .title("The import did not read `template_id`")
        .wants(cx.missing_record(), "what the VM really has")
        .fix(keep_imported(cx));
    Some(with_held_template(diagnosis, change, cx))
}

/// With only `template_id` ignored, apply would attach each of an imported VM's devices a second time.
fn keep_imported(cx: &Context) -> Fix {
    let differs = |name: &&str| !equal_but_for_zeros(cx.before(name), cx.after(name)) && !cx.after(name).is_unknown();
    let mut ignored = vec!["template_id"];
    ignored.extend(UNREAD.into_iter().filter(differs));
    Fix::ignore_changes(
        &ignored,
        "every later edit to them, in the configuration or on the server",
    )
}
