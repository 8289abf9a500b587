//! Every OpenNebula resource that is not a VM or a router instance.
//!
//! [`types`] holds a table for each resource type: where each attribute lives in the server's record, whether a refresh
//! reads it, and what an update does with it, release by release. The cause, the effect and the outcome of a change
//! follow from its row. A row may name a check in [`rules`], which knows a situation and amends that verdict.

mod fixes;
mod links;
mod object;
mod parts;
mod refresh;
mod removal;
mod rules;
mod table;
mod types;
mod update;
mod verdict;

use std::cell::OnceCell;

use bumpalo::Bump;

use self::links::Links;
use self::object::Object;
use self::table::Type;
use super::{Cloud, records};
use crate::plan::Resource;
use crate::report::Action;
use crate::sheet::{Rule, Sheet, WantedRecord};

pub(super) fn rules() -> Vec<&'static Rule> {
    rules::ALL.to_vec()
}

/// The model of one plan's objects.
pub(super) struct Objects<'a> {
    links: Links<'a>,
}

impl<'a> Objects<'a> {
    pub fn new(cloud: &Cloud<'a>) -> Self {
        Self {
            links: Links::new(cloud.cx.plan),
        }
    }

    pub fn explain(&self, cloud: &Cloud<'a>, resource: &'a Resource<'a>, sheet: &mut Sheet) {
        let Some(model) = types::find(resource.type_name).filter(|_| !resource.is_data) else {
            return;
        };
        sheet.modelled = true;
        if resource.before.is_null() {
            return;
        }
        let (arena, id) = (Bump::new(), record_id(model, resource).unwrap_or_default());
        let (links, rules) = (&self.links, OnceCell::new());
        let mut object = Object {
            cloud,
            links,
            resource,
            model,
            id,
            record: None,
            arena: &arena,
            rules,
        };
        object.find_record(sheet);
        sheet.object = resource.id().map(|_| object.title());

        sheet.cost = Some((model.loses, format!("{}.", removal::cost(model))));

        let outside = refresh::drift(&object, sheet);
        match resource.action {
            Action::Update => update::explain(&object, &update::changes(&object, &outside), sheet),
            Action::Replace => removal::explain(&object, &update::changes(&object, &outside), sheet),
            Action::Delete => removal::explain(&object, &[], sheet),
            _ => {}
        }
        if object.record.is_some() && matches!(resource.action, Action::Update | Action::NoOp) {
            refresh::unseen(&object, sheet);
        }
    }

    pub fn wanted(&self, _cloud: &Cloud<'a>, resource: &'a Resource<'a>) -> Vec<WantedRecord> {
        let Some(model) = types::find(resource.type_name).filter(|_| !resource.is_data) else {
            return Vec::new();
        };
        let own = record_id(model, resource).and_then(|id| model.kind.wanted(id));
        let network = resource
            .before
            .get("network_id")
            .text()
            .and_then(|id| records::VNET.wanted(id));
        own.into_iter().chain(network).collect()
    }
}

/// The id of the record that holds a resource.
fn record_id<'a>(model: &Type, resource: &Resource<'a>) -> Option<&'a str> {
    model
        .inside
        .map_or(resource.id(), |(owner, ..)| resource.before.get(owner).text())
}
