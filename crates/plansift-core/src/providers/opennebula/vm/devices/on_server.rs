//! Safe ways, through the server, to get a disk that the provider would not give, or would give only without its data.

use super::edit::DeviceChange;
use super::pairing::Paired;
use super::state_script;
use super::written::NEW_IMAGE;
use crate::providers::opennebula::copies;
use crate::providers::opennebula::vm::model::{Device, Field, Fields, Kind, Lists, Power, Run, read, settled};
use crate::quote;
use crate::report::Fix;

/// `LCM_STATE` while a disk is resized, for a VM that is running, off or undeployed.
const RESIZING: &str = "62|63|64";
/// `STATE` of a VM that is off.
const POWEROFF: u8 = 8;

impl<'a> DeviceChange<'_, 'a> {
    /// Grows every disk that a new block asks to be larger, where the provider would ignore the block or attach a copy.
    pub(super) fn grow_by_hand(&self) -> Option<Fix> {
        let (devices, kind) = (self.devices, Kind::Disk);
        let vm = devices.vm_id()?;
        let growing: Vec<_> = self.all.iter().filter_map(|paired| self.to_grow(paired)).collect();
        if growing.is_empty() || devices.secret.contains(&Field::Size) {
            return None;
        }
        let mut grown = devices.machine.clone();
        let (mut commands, mut names) = (Vec::new(), Vec::new());
        for (disk, block) in &growing {
            let is_it = |device: &&mut Device| (device.kind, device.id) == (kind, disk.id);
            grown.devices.iter_mut().find(is_it)?.has[Field::Size] = block[Field::Size];
            commands.push(format!("onevm disk-resize {vm} {} {}", disk.id, block.size()?));
            names.push(format!("{} to {}", devices.name(disk), self.show(Field::Size, block)));
        }
        // The server takes no call on a VM whose disk is still being resized.
        let wait = format!("while onevm show -x {vm} | grep -Eq '<LCM_STATE>({RESIZING})<'; do sleep 2; done");
        let mut script = commands.join(&format!(" &&\n{wait} &&\n"));
        let mut summary = format!("Grow {} on the server", quote::list(&names));
        let mut caution = "A disk cannot be made smaller again. The guest must then grow its file system.".to_owned();

        let mut blocks = devices.configured(kind);
        blocks.retain(|block| !block.lacks_image());
        if growing.iter().all(|(_, block)| block.lacks_image()) {
            if !devices.settles_after(kind, &devices.stored, &blocks, &grown) {
                return None;
            }
            summary += ", and remove each `disk` block that names no image.";
            caution += " A rebuilt VM starts at the template's sizes again, unless its blocks name their images.";
        } else {
            let state = devices.before.with(kind, blocks.iter().copied());
            if !devices.can_edit_state() || !devices.settles_after(kind, &state, &blocks, &grown) {
                return None;
            }
            script += &format!(" &&\n{}", devices.state_script(kind, &blocks)?);
            summary += ", and put the blocks in state.";
            caution += &format!(" {}", state_script::caution());
        }
        let summary = format!("{summary} {}", devices.difference(kind, &blocks));
        Some(devices.vetted(Fix::shell(summary, script).caution(caution), kind, &blocks))
    }

    fn to_grow(&self, paired: &Paired<'a>) -> Option<(Device<'a>, Fields<'a>)> {
        let (block, disk) = (paired.new?, paired.device?);
        let is_out_of_reach = block.lacks_image() || self.devices.inherited_entry(&disk).is_some();
        let is_larger = disk.kind == Kind::Disk && block.size()? > disk.has.size()?;
        (paired.old.is_none() && is_out_of_reach && is_larger).then_some((disk, block))
    }

    /// Gets an edit that replaces a disk, and keeps the data, by making the new disk from a copy of the old one.
    pub(super) fn edit_through_copy(&self) -> Option<Fix> {
        let (devices, kind) = (self.devices, self.kind());
        let (vm, disk, block) = (devices.vm_id()?, self.paired.device?, self.paired.new?);
        let can_be_saved = disk.holds_data() && disk.has.is_set(Field::Image) && disk.has_source_of(&block);
        let can_be_off = matches!(devices.machine.power, Power::Running | Power::Off);
        let shrinks = block.size().is_some() && block.size() < disk.has.size();
        // With this setting, another image in a block replaces the whole VM.
        let recreates = devices
            .cx
            .after("on_disk_change")
            .str()
            .eq_ignore_ascii_case("recreate");
        if !can_be_saved || !can_be_off || shrinks || recreates || !devices.can_edit_state() {
            return None;
        }
        let is_off = format!("onevm show -x {vm} | grep -q '<STATE>{POWEROFF}<'");
        let mut script = format!(
            "{{ {is_off} || onevm poweroff {vm}; }} &&\nuntil {is_off}; do sleep 5; done &&\n{} &&\n\
             oneimage show -x \"$copy\" | grep -m 1 '<ID>'",
            copies::save_disk(vm, disk.id, &format!("vm-{vm}-disk-{}", disk.id))
        );
        let mut caution = "The VM is off until you resume it, so apply nothing else to it meanwhile. The disk gets a \
                           new id: correct `os.boot` if that names it. Keep the new image: a rebuilt VM starts from it."
            .to_owned();

        let mut blocks = self.blocks_with(Some(block.with(Field::Image, NEW_IMAGE)));
        if !self.replaces_only(&disk, &devices.before, &blocks) {
            // An earlier block would claim the new disk, so every disk is told apart by its target.
            let (entries, placed) = self.placed(&blocks)?;
            blocks = placed;
            let state = devices.before.with(kind, entries.iter().copied());
            if !self.replaces_only(&disk, &read(&devices.conditions, &state, &devices.machine), &blocks) {
                return None;
            }
            script += &format!(" &&\n{}", devices.state_script(kind, &entries)?);
            caution += &format!(" {}", state_script::caution());
        }
        let summary = format!(
            "To get this and keep the data, power the VM off, copy {} to an image, and make the new disk from that.",
            devices.name(&disk)
        );
        let then = format!("apply, and run `onevm resume {vm}`");
        devices.script_fix(kind, Fix::shell(summary, script).caution(caution), &blocks, &then)
    }

    /// The entries of the state and these blocks, each with its disk's target unless it asks for one.
    fn placed(&self, blocks: &[Fields<'a>]) -> Option<(Vec<Fields<'a>>, Vec<Fields<'a>>)> {
        let state = &self.devices.before[Kind::Disk];
        if state.len() != blocks.len() {
            return None;
        }
        let pairs = state.iter().zip(blocks).map(|(entry, block)| {
            let target = entry.seen[Field::Target];
            let asked = if block.is_set(Field::Target) {
                block[Field::Target]
            } else {
                target
            };
            (entry.set.with(Field::Target, target), block.with(Field::Target, asked))
        });
        Some(pairs.unzip())
    }

    /// Whether an apply of the blocks replaces this disk and no other, and the next apply makes no call.
    fn replaces_only(&self, disk: &Device, state: &Lists<'a>, blocks: &[Fields<'a>]) -> bool {
        let (devices, conditions) = (self.devices, &self.devices.conditions);
        if !devices.takes_a_trial() {
            return false;
        }
        let planned = state.with(Kind::Disk, blocks.iter().copied());
        let mut run = Run::new(conditions, devices.machine.clone());
        let has_run = run.disks(state, &planned).is_ok();
        if !has_run || !run.detached().map(|old| old.id).eq([disk.id]) || run.attached().count() != 1 {
            return false;
        }
        let mut next = Run::new(conditions, run.machine.clone());
        next.disks(&settled(conditions, &planned, &run.machine), &planned)
            .is_ok()
            && next.acts.is_empty()
    }
}
