//! `opennebula_virtual_machine` and `opennebula_virtual_router_instance`.
//!
//! Where the inputs leave room for several readings, each is worked out in full. The most harmful one is reported, and
//! only what all of them agree on counts as proven.

mod devices;
mod lifecycle;
mod model;
mod readings;
mod record;
mod scene;
mod settings;
mod since;
mod template;
mod update;

use bumpalo::Bump;

use self::devices::Devices;
use self::model::Kind;
use self::scene::Scene;
use self::template::Template;
use super::Cloud;
use super::records::{IMAGE, VM, VMTEMPLATE, VNET};
use crate::plan::Resource;
use crate::report::Action;
use crate::sheet::{Rule, Sheet, WantedRecord};

const VIRTUAL_MACHINE: &str = "opennebula_virtual_machine";
const ROUTER_INSTANCE: &str = "opennebula_virtual_router_instance";

pub(super) fn is_vm(resource: &Resource) -> bool {
    !resource.is_data && [VIRTUAL_MACHINE, ROUTER_INSTANCE].contains(&resource.type_name)
}

pub(super) fn rules() -> impl Iterator<Item = &'static Rule> {
    devices::rules().chain(settings::rules()).chain(lifecycle::RULES)
}

pub(super) fn explain(cloud: &Cloud, resource: &Resource, sheet: &mut Sheet) {
    sheet.modelled = true;
    let name = [resource.before, resource.after, resource.stored()]
        .map(|object| object.get("name"))
        .into_iter()
        .find(|name| name.text().is_some());
    let name = name
        .map(|name| format!(" ({})", cloud.cx.show(name)))
        .unwrap_or_default();
    sheet.object = Some(resource.id().map_or_else(
        || format!("a new VM{name}"),
        |id| format!("VM {}{name}", cloud.cx.show_text(id)),
    ));

    let record = if resource.before.is_null() {
        None
    } else {
        record::fitting(cloud, resource, sheet)
    };
    let arena = Bump::new();
    let made_from = if resource.before.is_null() {
        resource.after
    } else {
        resource.before
    };
    let scene = Scene {
        cloud,
        cx: &cloud.cx,
        resource,
        arena: &arena,
        record,
        template: Template::find(cloud, made_from, record),
        version: cloud.releases.newest(),
        supposes_hidden: false,
    };
    if devices::within_limit(&scene) {
        readings::merge(readings::scenes(scene).iter().map(reading).collect(), sheet);
    } else {
        sheet.notes.push(
            "This VM lists more devices than plansift's model takes, so what apply does to it is not predicted."
                .to_owned(),
        );
    }
}

/// Everything that follows from one reading of the inputs.
fn reading(scene: &Scene) -> Sheet {
    let mut sheet = Sheet {
        version: Some(scene.version.to_string()),
        ..Sheet::default()
    };
    let devices = Devices::gather(scene);
    match scene.resource.action {
        Action::Update | Action::NoOp => update::explain(&devices, &mut sheet),
        Action::Create | Action::Delete | Action::Replace => lifecycle::explain(&devices, &mut sheet),
        _ => {}
    }
    if !scene.resource.before.is_null() {
        sheet.drafts.extend(settings::refreshed(scene));
        sheet
            .drafts
            .extend(Kind::ALL.into_iter().flat_map(|kind| devices.refreshed(kind)));
    }
    sheet
}

/// The VM's own record, its template's, and those of the images and networks that its blocks name.
pub(super) fn wanted(cloud: &Cloud, resource: &Resource) -> Vec<WantedRecord> {
    let id = resource.id().filter(|_| !resource.before.is_null());
    let recorded = id
        .and_then(|id| cloud.record(&VM, id))
        .map(|record| record.node.str("TEMPLATE/TEMPLATE_ID"));
    let objects = [resource.stored(), resource.before, resource.after];
    let templates = objects
        .iter()
        .map(|object| object.get("template_id").str())
        .chain(recorded)
        .filter_map(|id| VMTEMPLATE.wanted(id));
    let sources = Kind::ALL.into_iter().flat_map(|kind| {
        let blocks = objects
            .into_iter()
            .flat_map(move |object| [kind.attribute(), kind.snapshot()].map(|list| object.get(list).items()))
            .flatten();
        blocks.filter_map(move |block| {
            if kind == Kind::Disk { IMAGE } else { VNET }.wanted(block.get(kind.source().argument()).str())
        })
    });
    id.and_then(|id| VM.wanted(id))
        .into_iter()
        .chain(templates)
        .chain(sources)
        .collect()
}
