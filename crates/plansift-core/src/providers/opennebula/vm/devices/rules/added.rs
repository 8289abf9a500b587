use super::Case;
use crate::providers::opennebula::REPO;
use crate::providers::opennebula::vm::devices::repair::Trial;
use crate::providers::opennebula::vm::model::{Device, Field, Fields, Kind, Run, free_target};
use crate::report::{Cause, Fix};
use crate::sheet::{Draft, Rule};

pub(super) static RULE: Rule = Rule {
    id: "opennebula/added-device",
    title: "A disk, NIC or alias is added",
    seen: "The plan adds a block, and the VM has no such device.",
    why: "The configuration asks for it, or the device was detached on the server. Provider 0.5.0 also left NICs out when it made a VM.",
    apply: "Attaches it. The provider crashes if another `disk` block differs from the new one only in its image. It attaches \
            nothing for a block that repeats another but for its size, and grows the first disk instead. Of two new NICs that \
            differ only in their network, it attaches one twice. It fails after attaching a NIC with several security groups.",
    fix: "Give a new disk a `target` of its own. Attach look-alike NICs one apply at a time.",
    versions: "0.3.0 and later; the crash on NICs is fixed in 1.2.1",
    issues: &[(REPO, 289), (REPO, 423)],
};

pub(super) fn recognise(case: &Case) -> Option<Draft> {
    let (devices, change) = (case.devices, case.change);
    let (block, kind) = (change.new?, change.kind);
    let was_there = devices.stored[kind]
        .iter()
        .map(|entry| Device::inferred(kind, entry, -1))
        .find(|device| device.has_source_of(&block) && super::super::entry_of(&devices.before, device).is_none());
    let draft = case.about_device(&RULE);
    let draft = match was_there {
        Some(device) => {
            let draft = draft.title(format!(
                "{} was detached outside Terraform",
                crate::quote::capitalised(&devices.label(&device))
            ));
            let lost = if kind == Kind::Disk {
                " It does not have the old one's data, unless the image is persistent."
            } else {
                ""
            };
            draft.cause(Cause::Drift, case.has_record()).why(format!(
                "State had this {} until the refresh, and the plan attaches another.{lost}",
                kind.noun()
            ))
        }
        None => draft
            .title(format!("New {}", devices.block_label(kind, &block)))
            .cause(Cause::Requested, case.has_record())
            .why("The configuration asks for it."),
    };
    let as_planned: Vec<_> = case.blocks_with(Some(block));
    let trouble =
        case.others == 0 && devices.sees_every_block() && devices.try_blocks(kind, &as_planned) != Trial::Settles;
    let fix = trouble
        .then(|| with_target(case, &block).or_else(|| by_hand(case, &block, &as_planned)))
        .flatten();
    Some(devices.scene.asks_for_record(draft.fixes(fix)))
}

/// Tells a new disk from its look-alikes by a free target.
fn with_target<'a>(case: &Case<'_, 'a>, block: &Fields<'a>) -> Option<Fix> {
    let devices = case.devices;
    let prefix = devices
        .machine
        .of(Kind::Disk)
        .map(|disk| disk.has[Field::DevPrefix])
        .find(|prefix| !prefix.is_empty())?;
    let target = devices.scene.arena.alloc_str(&free_target(&devices.machine, prefix));
    let blocks = case.blocks_with(Some(block.with(Field::Target, target)));
    let works = case.change.kind == Kind::Disk
        && case.has_record()
        && devices.try_blocks(Kind::Disk, &blocks) == Trial::Settles;
    devices
        .blocks_fix(Kind::Disk, &blocks, "Give the new disk a `target` of its own.")
        .filter(|_| works)
}

/// Attaches a plain disk on the server, where one of the blocks that are there will claim it.
fn by_hand<'a>(case: &Case<'_, 'a>, block: &Fields<'a>, blocks: &[Fields<'a>]) -> Option<Fix> {
    let devices = case.devices;
    let image: u32 = block[Field::Image]
        .parse()
        .ok()
        .filter(|_| case.has_record() && !devices.secret.contains(&Field::Image))?;
    let none = devices.before.with(Kind::Disk, []);
    let mut run = Run::new(&devices.setting(), devices.machine.clone());
    run.disks(
        &none,
        &none.with(Kind::Disk, [Fields::default().with(Field::Image, block[Field::Image])]),
    )
    .ok()?;
    (devices.try_after(Kind::Disk, &devices.stored, blocks, &run.machine) == Trial::Settles).then(|| {
        let summary = "Attach the disk on the server, and keep the block. The next refresh takes it into state.";
        Fix::shell(
            summary,
            format!("onevm disk-attach {} --image {image}", devices.scene.shell_id()),
        )
    })
}
