//! Every OpenNebula resource that is not a VM or a router instance.

use std::marker::PhantomData;

use super::Cloud;
use crate::plan::Resource;
use crate::sheet::{Rule, Sheet, WantedRecord};

pub(super) fn rules() -> Vec<&'static Rule> {
    Vec::new()
}

/// The links between one plan's objects.
pub(super) struct Objects<'a>(PhantomData<&'a ()>);

impl<'a> Objects<'a> {
    pub fn new(_cloud: &Cloud<'a>) -> Self {
        Self(PhantomData)
    }

    pub fn explain(&self, _cloud: &Cloud<'a>, _resource: &'a Resource<'a>, _sheet: &mut Sheet) {}

    pub fn wanted(&self, _cloud: &Cloud<'a>, _resource: &'a Resource<'a>) -> Vec<WantedRecord> {
        Vec::new()
    }
}
