//! Shell commands that copy a disk or an image, and wait until the copy is whole.
//!
//! Both calls return while the server still copies, and it refuses another copy of the same VM until then. An image's
//! name is taken only once, so each name carries the time: a second run makes a fresh copy, and trusts no older one.

use crate::report::Fix;

/// `LCM_STATE` while a disk is saved, for a VM that is running, off, suspended, undeployed or stopped.
const SAVING: &str = "26|27|28|67|68";
/// An image's `STATE`.
const READY: u8 = 1;
const LOCKED: u8 = 4;

/// Commands that save one disk as an image, whose name they leave in `$copy`. They fail unless the image is ready.
pub(super) fn save_disk(vm: i64, disk: i64, name: &str) -> String {
    let is_saving = format!("onevm show -x {vm} | grep -Eq '<LCM_STATE>({SAVING})<'");
    let command = format!("onevm disk-saveas {vm} {disk}");
    copy(&command, name, &format!("{} ||\n  {is_saving}", copy_is(LOCKED)))
}

/// The same for a whole image.
pub(super) fn clone_image(id: i64, name: &str) -> String {
    copy(&format!("oneimage clone {id}"), name, &copy_is(LOCKED))
}

/// A fix that makes the copies one after the other, and stops at the first that fails.
pub(super) fn backup(summary: String, subject: &str, copies: &[String]) -> Fix {
    let complaint = format!("{{ echo '{subject} is NOT saved. Do not apply.' >&2; false; }}");
    Fix::shell(summary, format!("{} ||\n{complaint}", copies.join(" &&\n")))
}

fn copy(command: &str, name: &str, is_busy: &str) -> String {
    format!(
        "copy=\"{name}-$(date +%Y%m%d-%H%M%S)\" &&\n\
         {command} \"$copy\" &&\n\
         while {is_busy}; do sleep 5; done &&\n\
         {}",
        copy_is(READY)
    )
}

fn copy_is(state: u8) -> String {
    format!("oneimage show -x \"$copy\" | grep -q '<STATE>{state}<'")
}
