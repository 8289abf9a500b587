//! Explains the differences in a VM's `disk`, `nic` and `nic_alias` blocks.

mod edit;
mod from_text;
mod gather;
mod inventory;
mod next_apply;
mod on_server;
mod pairing;
mod picture;
mod refresh;
mod repair;
mod replay;
mod rules;
mod state_script;
mod unseen;
mod vetting;
mod words;
mod written;

pub(super) use self::edit::Found;
pub(super) use self::gather::{gather, within_limit};
pub(super) use self::inventory::Devices;
pub(super) use self::refresh::RULE as REFRESHED;
pub(super) use self::replay::{NextPlan, Replay};
pub(super) use self::rules::without_image::RULE as WITHOUT_IMAGE;
pub(super) use self::rules::{ENTRIES, explain};
pub(super) use self::unseen::RULE as UNSEEN;
