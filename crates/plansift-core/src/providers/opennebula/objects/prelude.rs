//! The names that every table and rule is written in.

pub(super) use super::table::{UNREAD, blocks, keys, members, row, section, text};
pub(super) use crate::diff::Identity;
pub(super) use crate::engine::Read::{Always, IfPresent, IfStated, Loosely};
pub(super) use crate::engine::Write::{Along, Crash, In, Local, Lost, Never, ReadOnly};
pub(super) use crate::engine::{
    Answer, Attribute, Change, ChangeKind, Context, Diagnosis, Does, Harm, Inputs, LostData, Origin, Place, Read,
    Recognition, RecordKind, Refusal, Releases, ResourceSpec, Rule, Stage, Step, Story, Turn, Version, Write, Written,
    json_document, local,
};
pub(super) use crate::plan::Resource;
pub(super) use crate::providers::opennebula::records;
pub(super) use crate::providers::opennebula::releases::REPO;
pub(super) use crate::quote;
pub(super) use crate::report::{Action, Cause, Effect, Fix, Loss, Source};
pub(super) use crate::value::{Map, Node, PathStep, Value};
