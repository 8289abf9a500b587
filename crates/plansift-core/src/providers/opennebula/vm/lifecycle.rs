//! Making, destroying and replacing a VM. The general rules report the action; this adds what only the model knows.

use super::devices::{self, DISK_WITHOUT_IMAGE, Devices, Prediction};
use super::model::{Field, Kind, Refusal, Run};
use super::scene::Scene;
use super::settings;
use super::template::Template;
use crate::providers::opennebula::records::VMTEMPLATE;
use crate::quote;
use crate::report::{Action, Cause, Effect, Fix, Loss, Outcome, Source};
use crate::sheet::{Draft, Parties, Rule, Sheet};
use crate::value::Value;

pub(super) const RULES: [&Rule; 4] = [&TEMPLATE_CHANGED, &IMPORTED, &BOOT_FAILURE, &REFUSED];

static TEMPLATE_CHANGED: Rule = Rule {
    id: "opennebula/template-changed",
    title: "Another template replaces the VM",
    seen: "`template_id` goes from one template to another.",
    why: "The configuration asks for it. A VM is made from its template once, and cannot be moved to another.",
    apply: "Terminates the VM, with its disks, and makes a new one.",
    fix: "Save the disks first, or ignore `template_id` so that only new VMs take the new template.",
    versions: "",
    issues: &[],
};

static IMPORTED: Rule = Rule {
    id: "opennebula/imported-vm",
    title: "An imported VM is replaced for its own template",
    seen: "After an import, `template_id` goes from unset to the template that the VM was made from.",
    why: "The read fills in `template_id` only where state already has one.",
    apply: "Terminates the VM, with its disks, and makes a new one. Imported state has a `timeout` of 0, so this can also fail part-way.",
    fix: "Ignore `template_id`, and the blocks that an import does not read: with only the first ignored, apply attaches every device again.",
    versions: "All but 1.1.1 to 1.4.0",
    issues: &[],
};

static BOOT_FAILURE: Rule = Rule {
    id: "opennebula/boot-failure",
    title: "A VM that failed to boot is replaced",
    seen: "`lcmstate` goes from 36 to 3, and forces a replacement.",
    why: "The provider takes BOOT_FAILURE for a broken VM.",
    apply: "Tries to terminate the VM, with its disks, and to make a new one.",
    fix: "Mend the cause and run `onevm recover --retry`, then plan again.",
    versions: "",
    issues: &[],
};

static REFUSED: Rule = Rule {
    id: "opennebula/refused-device",
    title: "The server will refuse a new VM's disk or NIC",
    seen: "A block of a VM that is to be made does not fit its image or network, or repeats a `target`.",
    why: "The provider does not check blocks when it plans.",
    apply: "Fails. In a replacement, the old VM is gone by then.",
    fix: "Correct the block.",
    versions: "",
    issues: &[],
};

pub(super) fn explain(devices: &Devices, sheet: &mut Sheet) {
    let resource = devices.scene.resource;
    let (makes, destroys) = (
        resource.action != Action::Delete,
        resource.action != Action::Create && !resource.forgets_old,
    );
    sheet.outcome = Outcome {
        destroys: Some(destroys),
        restarts: Some(false),
        fails: Some(false),
        recurs: Some(false),
    };
    sheet.calls = Some(Vec::new());
    if resource.action == Action::Replace {
        explain_replacement(devices, sheet);
    }
    if makes && resource.creates_first {
        make(devices, sheet);
    }
    if destroys {
        terminate(devices, sheet);
    }
    if makes && !resource.creates_first {
        make(devices, sheet);
    }
}

fn step(sheet: &mut Sheet, call: &str, effect: Effect, text: String) {
    sheet.calls.iter_mut().for_each(|calls| calls.push(call.to_owned()));
    sheet.step(effect, text);
}

fn terminate(devices: &Devices, sheet: &mut Sheet) {
    let before = devices.scene.resource.before;
    let lost: Vec<_> = devices
        .machine
        .of(Kind::Disk)
        .filter(|disk| !disk.is_persistent())
        .map(|disk| devices.label(disk))
        .collect();
    let disks = if lost.is_empty() {
        "every disk that is not persistent".to_owned()
    } else {
        quote::list(&lost)
    };
    let call = if before.get("hard_shutdown").is_true() {
        "one.vm.action terminate-hard"
    } else {
        "one.vm.action terminate"
    };
    step(
        sheet,
        call,
        Effect::Destructive,
        format!("Terminate the VM. That deletes {disks}, and gives its addresses back."),
    );
    sheet.cost = Some((Loss::Data, format!("That deletes {disks}.")));
    sheet.backups.extend(devices.backup(devices.machine.of(Kind::Disk)));
    if ["USE", "MANAGE", "ALL"].contains(&before.get("lock").str()) {
        sheet
            .notes
            .push("The VM is locked, so the server refuses to terminate it until it is unlocked.".to_owned());
        (sheet.outcome.destroys, sheet.outcome.fails) = (None, None);
    }
    if devices.scene.resource.importing || before.get("timeout").is_null() {
        sheet.outcome.fails = None;
    }
}

fn make(devices: &Devices, sheet: &mut Sheet) {
    let scene = &devices.scene;
    if template_comes_late(scene) {
        sheet.step(Effect::Fails, "Stop with \"inconsistent final plan\": the provider planned `template_id` as -1, and now learns its value. No new VM is made until the next apply.");
        (sheet.outcome.fails, sheet.outcome.recurs) = (Some(true), Some(true));
        sheet.outcome.destroys = sheet
            .outcome
            .destroys
            .map(|destroys| destroys && !scene.resource.creates_first);
        return;
    }
    let template = Template::find(scene.cloud, scene.resource.after, None);
    match template.id {
        _ if scene.is_router() => step(
            sheet,
            "one.vrouter.instantiate",
            Effect::Create,
            "Make a VM for the router.".to_owned(),
        ),
        _ if template.is_absent() => step(
            sheet,
            "one.vm.allocate",
            Effect::Create,
            "Make a VM, without a template.".to_owned(),
        ),
        id => step(
            sheet,
            "one.template.instantiate",
            Effect::Create,
            format!(
                "Make a VM from template {}.",
                scene.cx.show(id.map_or(Value::Unknown, Value::Text))
            ),
        ),
    }
    let hollow = devices.after[Kind::Disk]
        .iter()
        .enumerate()
        .filter(|(_, block)| block.set.is_hollow());
    let hollow: Vec<_> = hollow
        .map(|(index, _)| without_image(devices, &template, index))
        .collect();
    let perpetual = settings::never_settling(scene, &template);
    sheet.outcome.recurs = Some(!hollow.is_empty() || !perpetual.is_empty());
    sheet.notes.extend(perpetual);
    sheet.drafts.extend(hollow);
    // Plan text hides blocks, and whether a `template_id` of -1 stands for one that comes late.
    if scene.cx.plan.from_text && scene.resource.action == Action::Replace {
        sheet.outcome.recurs = sheet.outcome.recurs.filter(|recurs| *recurs);
        sheet.outcome.fails = sheet
            .outcome
            .fails
            .filter(|_| scene.sides("template_id").1.str() != "-1");
        return;
    }

    match Run::instantiate(&devices.setting(), &devices.after) {
        Ok(run) => {
            let prediction = Prediction::of_new(run);
            if let Some(next) = prediction
                .next_state(devices)
                .filter(|_| sheet.outcome.recurs == Some(false))
            {
                sheet.outcome.recurs = Some(true);
                let harm = prediction.next_harm(devices, &next);
                sheet.notes.extend(harm.map(|harm| format!("The provider will misread the new VM: the next plan shows a change, and applying that one {harm}.")));
            }
        }
        // The address or image may belong to a VM that the same apply terminates.
        Err(failure) if matches!(failure.refusal, Refusal::Leased(_) | Refusal::ImageInUse) => {
            sheet.outcome.fails =
                (scene.resource.action == Action::Replace && !scene.resource.creates_first).then_some(false);
        }
        Err(failure) => {
            let reason = devices::refusal(devices, &failure);
            sheet.step(Effect::Fails, format!("Stop with an error: {reason}."));
            (sheet.outcome.fails, sheet.outcome.recurs) = (Some(true), Some(true));
            let draft = Draft::new(&REFUSED, Source::Plan, path![failure.kind.attribute()])
                .proven(Cause::Requested)
                .effect(Effect::Fails);
            sheet.add(
                draft
                    .why("The configuration asks for it.")
                    .consequence(format!("Apply fails: {reason}.")),
            );
        }
    }
}

/// In a replacement, the provider plans a `template_id` that is not known yet as its default.
fn template_comes_late(scene: &Scene) -> bool {
    let (before, after) = scene.sides("template_id");
    let references = scene
        .cx
        .plan
        .configuration
        .entry(scene.resource)
        .get("expressions")
        .get("template_id")
        .get("references");
    let names_an_object = |reference: &Value| {
        !["var.", "local.", "each.", "count."]
            .iter()
            .any(|prefix| reference.str().starts_with(prefix))
    };
    after.str() == "-1" && before.int() >= Some(0) && references.items().iter().any(names_an_object)
}

/// Warns of a block that names no image while it can still be mended by naming one.
fn without_image(devices: &Devices, template: &Template, index: usize) -> Draft {
    let scene = &devices.scene;
    let block = scene.resource.after.get("disk").at(index);
    let field = if devices.after[Kind::Disk][index].set.is_set(Field::Size) {
        Field::Size
    } else {
        Field::Image
    };
    let draft = Draft::new(&DISK_WITHOUT_IMAGE, Source::Plan, path!["disk", index, field.argument()])
        .proven(Cause::Requested)
        .effect(Effect::Ignored)
        .title("The `disk` block names no image")
        .values(scene.cx, Parties { configuration: Some(block.get(field.argument())), ..Parties::default() })
        .why("Its `image_id` is -1, so the provider never sends the block.")
        .consequence("The VM gets the template's disk as it is. Every later plan shows the block again, or, if the disk happens to fit it, detaches the disk.");
    let element = template.body.all("DISK").nth(index).unwrap_or_default();
    let draft = draft.evidence(
        scene
            .cx
            .quote(element, &["IMAGE", "IMAGE_ID", "IMAGE_UNAME", "SIZE"])
            .map(|line| format!("{line} <!-- in the template -->")),
    );
    let all_disks =
        "One block with an image takes the place of all the template's disks, so declare each that the VM needs.";
    let fix = match (element.int("IMAGE_ID"), element.str("IMAGE"), template.id) {
        (Some(id), ..) => Fix::hcl(
            "Name the template's image in the block, before the VM is made.",
            format!("image_id = {id}"),
        ),
        (_, name, _) if !name.is_empty() => Fix::shell(
            format!(
                "The template's image is `{}`. Get its id, and write that as `image_id` in the block before the VM is made.",
                scene.cx.show_text(name)
            ),
            format!(
                "oneimage list --list ID,USER,NAME --filter {}",
                quote::shell(&format!("NAME={name}"))
            ),
        ),
        (.., Some(id)) => {
            let summary =
                "Get the id of the template's image, and write it as `image_id` in the block before the VM is made.";
            let fix =
                Fix::shell(summary, format!("onetemplate show -x --extended {id} | grep IMAGE_ID")).caution(all_disks);
            return draft
                .fix(fix)
                .wants(VMTEMPLATE.missing(id), "which image the block should name");
        }
        _ => Fix::advice("Give the block an `image_id` or a `volatile_type`, before the VM is made."),
    };
    draft.fix(fix.caution(all_disks))
}

fn explain_replacement(devices: &Devices, sheet: &mut Sheet) {
    let (scene, resource) = (&devices.scene, devices.scene.resource);
    let replaces = |draft: Draft| {
        let draft = draft.destroys(Loss::Data).harm("replaces");
        draft.consequence("Apply terminates the VM and makes a new one. Every disk that is not persistent is deleted.")
    };
    if resource.is_forced_by("disk") {
        let prediction = Prediction::new(devices);
        let has_fate =
            |draft: &Draft| draft.finding.effect == Effect::Destructive || draft.finding.effect == Effect::Fails;
        sheet
            .drafts
            .extend(devices.planned(Kind::Disk, &prediction).into_iter().map(|mut draft| {
                match has_fate(&draft) {
                    true => {
                        draft
                            .finding
                            .why
                            .push_str(" With `on_disk_change = \"recreate\"`, that replaces the whole VM.");
                        replaces(draft).overshoots(false)
                    }
                    false => draft
                        .effect(Effect::Update)
                        .consequence("The new VM is made with the disks as configured."),
                }
            }));
    }
    if resource.is_forced_by("lcmstate") {
        let draft = Draft::new(&BOOT_FAILURE, Source::Plan, path!["lcmstate"])
            .proven(Cause::Drift)
            .title("The VM failed to boot");
        let retry = Fix::shell(
            "Mend the cause, retry the boot, and plan again.",
            format!("onevm recover --retry {}", scene.shell_id()),
        );
        sheet.add(replaces(
            draft
                .why("It is in BOOT_FAILURE, and the provider replaces such a VM.")
                .fix(retry),
        ));
        sheet.outcome.fails = None;
    }
    if resource.is_forced_by("template_id") {
        sheet.drafts.extend(template_finding(scene).map(replaces));
    }
}

fn template_finding(scene: &Scene) -> Option<Draft> {
    let (before, after) = scene.sides("template_id");
    // The general rules trace an id that is not known yet to the change that it waits for.
    let planned = after
        .text()
        .filter(|id| *id != "-1" || !scene.cx.plan.from_text && !template_comes_late(scene))?;
    let element = scene.machine_template().map(|template| template.child("TEMPLATE_ID"));
    let parties = Parties::planned(before, after).server(element.map(|element| Value::Text(element.text())));
    let start = |rule| {
        Draft::new(rule, Source::Plan, path!["template_id"])
            .values(scene.cx, parties)
            .evidence(element.and_then(|e| scene.cx.quote(e, &[])))
    };
    let same = element.map(|element| element.text() == planned || !element.exists() && planned == "-1");
    if !before.is_null() || same == Some(false) {
        let draft = start(&TEMPLATE_CHANGED).proven(Cause::Requested).title(format!(
            "Template: from {} to {}",
            scene.cx.show(before),
            scene.cx.show(after)
        ));
        let keep = Fix::ignore_changes(
            &["template_id"],
            "every later change of template for this VM; new VMs still take the new one",
        );
        return Some(
            draft
                .why("The configuration asks for another template, and a VM cannot be moved to one.")
                .fix(keep),
        );
    }
    let unread = [
        "disk",
        "nic",
        "nic_alias",
        "context",
        "tags",
        "vmgroup",
        "os",
        "graphics",
        "cpumodel",
        "raw",
        "template_section",
    ];
    let differing = unread
        .into_iter()
        .filter(|name| !crate::diff::equal_but_for_zeros(scene.sides(name).0, scene.sides(name).1));
    let ignored: Vec<_> = ["template_id"]
        .into_iter()
        .chain(differing.filter(|name| !scene.sides(name).1.is_unknown()))
        .collect();
    let draft = start(&IMPORTED)
        .cause(Cause::Provider, same.is_some())
        .title("The import did not read `template_id`");
    let draft = draft
        .why("An import leaves `template_id` out of state, so the provider takes the VM's own template for a new one.");
    let draft = draft.fix(Fix::ignore_changes(
        &ignored,
        "every later edit to them, in the configuration or on the server",
    ));
    Some(scene.asks_for_record(draft))
}
