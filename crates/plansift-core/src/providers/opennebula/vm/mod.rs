//! `opennebula_virtual_machine` and `opennebula_virtual_router_instance`.

mod configure;
mod devices;
mod facts;
mod lifecycle;
mod model;
mod recognition;
mod record;
mod server;
mod settings;
mod simulator;
mod since;
mod template;
mod update;

use self::facts::{ROUTER_INSTANCE, VIRTUAL_MACHINE};
use self::model::Kind;
use super::records::VM;
use super::{clues, errors};
use crate::engine::{Context, Entry, ResourceSpec, Step};

pub(super) static SPECS: &[&ResourceSpec] = &[
    &MACHINE,
    &ResourceSpec {
        type_name: ROUTER_INSTANCE,
        releases: MACHINE.releases.start..MACHINE.releases.end,
        ..MACHINE
    },
];

pub(super) static OTHER_RULES: &[&Entry] = devices::ENTRIES;
pub(super) static NEW_BLOCK_RULES: &[&Entry] = &[&lifecycle::REFUSED];

static MACHINE: ResourceSpec = ResourceSpec {
    type_name: VIRTUAL_MACHINE,
    noun: "VM",
    name_object,
    is_machine: true,
    recognition: recognition::RECOGNITION,
    attributes: &[settings::ATTRIBUTES, lifecycle::ATTRIBUTES],
    more_arguments: device_arguments,
    rules: settings::RULES,
    more_changes: |cx| {
        [
            settings::unseen(cx),
            settings::reserved_in_new(cx),
            lifecycle::new_devices(cx),
        ]
        .concat()
    },
    simulator: simulator::start,
    narrow: record::narrow,
    stages: &[
        &settings::REPLAN,
        &update::UNLOCK,
        &update::RENAME,
        &update::CHMOD,
        &update::CHOWN,
        &update::NOTES,
        &update::DISKS,
        &update::NICS,
        &update::RESIZE,
        &configure::STAGE,
        &update::LOCK,
    ],
    call_prefix: "one.vm.",
    guard: update::refuse_if_locked,
    create: lifecycle::create,
    delete: lifecycle::terminate,
    afterwards,
    record: Some(&VM),
    record_clues: clues::of_vm,
    errors: errors::ALL,
    mismatch: record::mismatch,
    related_records: record::related,
    needs_record: true,
    ..ResourceSpec::PLAIN
};

fn device_arguments() -> Vec<(&'static str, &'static str)> {
    let mut arguments = vec![
        ("disk", "disk_id"),
        ("nic", "nic_id"),
        ("nic", "network"),
        ("nic_alias", "nic_id"),
    ];
    for kind in Kind::ALL {
        let names = kind
            .fields()
            .iter()
            .flat_map(|field| [field.argument(), field.computed()]);
        arguments.extend(names.map(|name| (kind.attribute(), name)));
    }
    arguments
}

fn name_object(cx: &Context) -> Option<String> {
    let name = cx.resource.existing().get("name");
    let name = [name, cx.after("name")].into_iter().find(|name| name.text().is_some());
    let name = name.map(|name| format!(" ({})", cx.show(name))).unwrap_or_default();
    Some(match cx.resource.id() {
        Some(id) => format!("VM {}{name}", cx.show_text(id)),
        None if cx.resource.existing().is_null() => format!("a new VM{name}"),
        None => format!("a VM{name}"),
    })
}

fn afterwards(steps: &[Step], cx: &Context) -> Option<Step> {
    let mut remark = update::doubts(steps, cx);
    if !devices::within_limit(cx) {
        remark = remark.note(
            "This VM lists more devices than plansift's model takes, so what apply does to them is not predicted.",
        );
    }
    if template::Template::of(cx).is_one_of_several {
        remark = remark.note(
            "A template without an id was given, and it could be this VM's or another's, so it is not used. Give the \
             output of `onetemplate show -x ID`.",
        );
    }
    if settings::may_be_stale(cx) {
        remark = remark.wants(
            cx.missing_record(),
            "whether the VM has the sections that state says it has",
        );
    }
    Some(remark)
}
