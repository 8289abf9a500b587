use crate::engine::{Entry, ResourceSpec};

pub(super) static SPECS: &[&ResourceSpec] = &[];
pub(super) static OTHER_RULES: &[&Entry] = &[];
