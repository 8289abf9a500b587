//! What the inputs say of one resource's VM on the server.

use super::drive::Drive;
use super::hotplug::Hotplug;
use super::keys;
use super::records::{self, PENDING};
use crate::engine::{Context, Missing};
use crate::plan::Resource;
use crate::value::Node;

/// The VM's number, which ends the resource's id in both providers: `139`, or `pve1/qemu/139`.
pub(crate) fn id<'a>(resource: &Resource<'a>) -> Option<&'a str> {
    resource.id()?.rsplit('/').next().filter(|id| (records::VM.is_id)(id))
}

/// The record's value for a key; empty without a record.
pub(crate) fn held<'a>(cx: &Context<'a>, key: &str) -> &'a str {
    cx.record_or_empty().child(key).text()
}

pub(crate) fn drives<'a>(cx: &Context<'a>) -> impl Iterator<Item = Drive<'a>> + use<'a> {
    Drive::all(cx.record_or_empty())
}

pub(crate) fn pending<'a>(cx: &Context<'a>) -> Option<Node<'a>> {
    cx.record_of(&PENDING, cx.record?.text())
}

pub(crate) fn missing_pending(cx: &Context) -> Option<Missing> {
    let id = id(cx.resource)?;
    let what = format!("the pending changes of VM {id}");
    pending(cx).is_none().then(|| Missing {
        what,
        ..PENDING.missing(id)
    })
}

/// The value that the running VM has for a key.
fn live<'a>(cx: &Context<'a>, key: &str) -> &'a str {
    let waiting = pending(cx).unwrap_or_default().child(key);
    if waiting.exists() {
        waiting.str("live")
    } else {
        held(cx, key)
    }
}

pub(crate) fn hotplug<'a>(cx: &Context<'a>) -> Hotplug<'a> {
    if cx.record.is_some() {
        return Hotplug(live(cx, "hotplug"));
    }
    Hotplug(cx.before("hotplug").str())
}

/// Whether the running VM booted with this slot among its boot devices. The server never unplugs such a disk.
pub(crate) fn boots_from(cx: &Context, slot: &str) -> bool {
    let devices = if cx.record.is_some() {
        keys::boot_devices(live(cx, "boot"), live(cx, "bootdisk"))
    } else if cx.resource.before.has("boot_order") {
        cx.resource.before.texts_at("boot_order")
    } else {
        keys::boot_devices(cx.before("boot").str(), cx.before("bootdisk").str())
    };
    !slot.is_empty() && devices.contains(&slot)
}

pub(crate) fn is_protected(cx: &Context) -> bool {
    cx.before("protection").is_true() || held(cx, "protection") == "1"
}
