//! VM templates, of which the provider updates only a part.

use super::links::ids;
use super::lock::{self, LOCK};
use super::object::{OWNED, object};
use super::plain::{self, perpetual, plain_if};
use super::prelude::*;
use super::steps::{self, UPDATE};
use super::tags::TAGS;
use super::{fixes, outdated};
use crate::providers::opennebula::clues;

pub(super) static SPEC: ResourceSpec = ResourceSpec {
    attributes: &[OWNED, SETTINGS, TAGS, LOCK],
    more_arguments: device_arguments,
    record_clues: |_| clues::in_template(),
    guard: |turn, steps, cx| lock::refuse_in_silence(turn, steps, cx).or_else(|| damage_aliases(turn, cx)),
    ..object("opennebula_template", "template", &records::VMTEMPLATE, "one.template.")
};

pub(super) static FOR_ROUTERS: ResourceSpec = ResourceSpec {
    attributes: SPEC.attributes,
    guard: |turn, steps, cx| lock::refuse(turn, steps, cx).or_else(|| damage_aliases(turn, cx)),
    ..object(
        "opennebula_virtual_router_instance_template",
        "router template",
        &records::VMTEMPLATE,
        "one.template.",
    )
};

const BEFORE_CAPACITY: &[(Version, Write)] = &[(Version(0, 5, 0), Never)];
const BEFORE_PLACEMENT: &[(Version, Write)] = &[(Version(0, 4, 2), Along(&UPDATE))];
const BEFORE_DEVICES: &[(Version, Write)] = &[(Version(1, 4, 1), Never)];
const NIC_SPELLINGS: &[(&str, &str)] = &[("physical_device", "PHYDEV"), ("network_mode_auto", "NETWORK_MODE")];

static SETTINGS: &[Attribute] = &[
    section("features", "TEMPLATE/FEATURES", In(&UPDATE)).read_since(Version(1, 2, 1)),
    blocks("raw", "TEMPLATE/RAW", IfStated, In(&UPDATE)).formerly(&[(Version(1, 3, 0), Along(&UPDATE))]),
    placement("sched_requirements", "TEMPLATE/SCHED_REQUIREMENTS"),
    placement("sched_ds_requirements", "TEMPLATE/SCHED_DS_REQUIREMENTS"),
    placement("description", "TEMPLATE/DESCRIPTION"),
    capacity("cpu", "TEMPLATE/CPU").story(Story::AlwaysSet),
    capacity("vcpu", "TEMPLATE/VCPU"),
    capacity("memory", "TEMPLATE/MEMORY").story(Story::AlwaysSet),
    keys("user_inputs", "TEMPLATE/USER_INPUTS", IfPresent, In(&UPDATE))
        .label("user input")
        .formerly(BEFORE_PLACEMENT)
        .rules(&[&INPUT_CASE]),
    section("cpumodel", "TEMPLATE/CPU_MODEL", Along(&UPDATE))
        .formerly(BEFORE_CAPACITY)
        .rules(&[&NOT_SENT]),
    device("disk", "TEMPLATE/DISK")
        .block_label("disk", &["target"])
        .spellings(&[("volatile_type", "TYPE"), ("volatile_format", "FORMAT")])
        .rules(&[&NOT_SENT]),
    device("nic", "TEMPLATE/NIC")
        .block_label("NIC", &["name"])
        .spellings(NIC_SPELLINGS)
        .rules(&[&PHANTOM_GROUP, &NOT_SENT]),
    blocks("nic_alias", "TEMPLATE/NIC_ALIAS", Loosely, Along(&UPDATE))
        .block_label("NIC alias", &["name"])
        .rules(&[&ALIASES]),
    keys("context", "TEMPLATE/CONTEXT", UNREAD, Never)
        .label("context key")
        .rules(&[&NEVER_WRITTEN]),
    blocks("graphics", "TEMPLATE/GRAPHICS", Loosely, Never)
        .unread_if(lacks_port)
        .rules(&[&UNREAD_PASSWORD, &NEVER_WRITTEN]),
    section("os", "TEMPLATE/OS", Never).rules(&[&NEVER_WRITTEN]),
    blocks("vmgroup", "TEMPLATE/VMGROUP", IfStated, Never).rules(&[&NEVER_WRITTEN]),
    row("template", Loosely, In(&UPDATE)),
    text("reg_time", "REGTIME", Always, ReadOnly),
];

fn device_arguments() -> Vec<(&'static str, &'static str)> {
    let disk = ["image_id", "size", "driver", "dev_prefix", "cache", "discard", "io"];
    let nic = [
        "network_id",
        "network",
        "ip",
        "mac",
        "model",
        "virtio_queues",
        "security_groups",
        "method",
        "gateway",
        "dns",
        "sched_requirements",
        "sched_rank",
    ];
    let mut arguments = Vec::from(disk.map(|name| ("disk", name)));
    arguments.extend(nic.map(|name| ("nic", name)));
    arguments.extend(nic.map(|name| ("nic_alias", name)));
    arguments
}

const fn placement(name: &'static str, element: &'static str) -> Attribute {
    text(name, element, Always, In(&UPDATE)).formerly(BEFORE_PLACEMENT)
}

const fn capacity(name: &'static str, element: &'static str) -> Attribute {
    text(name, element, Always, In(&UPDATE))
        .absent("-1")
        .read_since(Version(0, 5, 0))
        .formerly(BEFORE_CAPACITY)
}

const fn device(name: &'static str, element: &'static str) -> Attribute {
    blocks(name, element, Always, Along(&UPDATE))
        .read_since(Version(0, 3, 0))
        .formerly(BEFORE_DEVICES)
}

static NEVER_WRITTEN: Rule = Rule {
    id: "opennebula/template-never-written",
    title: "A template setting that is never updated",
    seen: "A template's `context`, `graphics`, `os` or `vmgroup` is edited.",
    why: "The provider sends these only when it creates the template.",
    apply: "Reports success, and leaves the template as it was. For `context`, and for `graphics` without a port, the \
            next plan is clean all the same.",
    fix: "Make the same edit with `onetemplate update`. Replacing the template rebuilds the VMs that refer to it.",
    versions: "All releases",
    check: plain::unwritten,
    ..Rule::PLAIN
};

static NOT_SENT: Rule = Rule {
    id: "opennebula/template-change-not-sent",
    title: "A template's disks, NICs or CPU model are not sent by themselves",
    seen: "Only `disk`, `nic` or `cpumodel` of a template is edited.",
    why: "The provider prepares the change, but sends the template only if its capacity, description, placement, \
          tags, features, `raw`, user inputs or sections change too.",
    apply: "Reports success, and leaves the template as it was. Every plan shows the change again.",
    fix: "Change a tag in the same apply.",
    versions: "All releases; before 1.4.1, `disk` and `nic` are never sent",
    issues: &[(REPO, 491)],
    check: plain::unwritten,
};

static ALIASES: Rule = Rule {
    id: "opennebula/template-nic-alias",
    title: "Editing a template's NIC aliases damages it",
    seen: "A template's `nic_alias` is edited.",
    why: "The provider deletes the aliases, and then adds the NICs where it should add the aliases.",
    apply: "Nothing by itself. Along with a change that sends the template, the aliases are lost and every NIC is \
            doubled.",
    fix: "Edit the aliases with `onetemplate update` first.",
    versions: "1.5.0",
    check: aliases,
    ..Rule::PLAIN
};

static INPUT_CASE: Rule = Rule {
    id: "opennebula/user-input-case",
    title: "A user input's name is in lower case",
    seen: "Every plan removes a key of `user_inputs` and adds it again in lower case.",
    why: "The name is stored in upper case, and the provider reads it back like that.",
    apply: "Writes the same inputs again.",
    fix: "Write the names in upper case.",
    versions: "0.4.0 and later",
    check: input_case,
    ..Rule::PLAIN
};

static PHANTOM_GROUP: Rule = outdated::TEMPLATES.checked_by(phantom_group);
static UNREAD_PASSWORD: Rule = plain::ALREADY_THERE.checked_by(unread_password);

fn damage_aliases(turn: &Turn, cx: &Context) -> Option<Step> {
    let mut edits = turn.changes.to_vec();
    edits.retain(|edit| edit.attribute() == "nic_alias");
    if edits.is_empty() {
        return None;
    }
    let step = if !cx.before("nic_alias").is_empty() {
        Step::new(steps::erases("the NIC aliases"), "Deletes the NIC aliases.")
            .consequence("Apply deletes all of the template's aliases, adds none, and writes each NIC twice.")
            .unasked(true)
    } else if cx.after("nic").is_empty() {
        Step::new(Does::Ignore, "Writes no NIC alias.")
            .consequence("Apply reports success, but the provider never writes an alias.")
    } else {
        let part = "each NIC".to_owned();
        Step::harm(Harm::Duplicate { part }, "Writes each NIC twice.")
            .consequence("Apply adds no alias, and writes each of the template's NICs twice.")
    };
    Some(step.without_calls().recurs(true).of(edits))
}

fn aliases(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let warning = "Do not change a tag to force this through: the aliases are then lost and the NICs doubled.";
    let mut diagnosis = plain_if(
        change.is_planned() && change.applied.effect >= Effect::Ignored,
        change,
        cx,
    )?;
    diagnosis.avoid.extend(fixes::against_replacing(cx));
    Some(diagnosis.fixes(fixes::by_hand(change, cx)).avoid(warning))
}

fn phantom_group(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let mended = Version(0, 4, 0);
    let drops_zero = change.leaf() == "security_groups" && ids(change.before) == ["0"] && change.after.is_empty();
    if !change.is_planned() || !drops_zero || cx.release.since(mended) {
        return None;
    }
    if cx
        .elements("TEMPLATE/NIC/SECURITY_GROUPS")
        .iter()
        .any(|list| list.text() == "0")
    {
        return None;
    }
    let why = "This release reads a NIC without security groups as having group 0.";
    Some(perpetual(change, Cause::Provider, cx.record.is_some(), why).fix(Fix::upgrade(mended)))
}

/// `graphics` is read back only while the template has a port.
fn lacks_port(row: &Attribute, cx: &Context) -> bool {
    cx.on_server(row)
        .unwrap_or(cx.before(row.name))
        .at(0)
        .get("port")
        .is_zero()
}

fn unread_password(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let is_unread = change.is_planned() && change.leaf() == "passwd" && change.before.is_empty();
    if !is_unread || lacks_port(change.row, cx) || change.server_has_planned() == Some(false) {
        return None;
    }
    let ignore = Fix::ignore_changes(
        &["graphics[0].passwd"],
        "a new password, which apply would not write anyway",
    );
    let why = "The provider never reads the password back.";
    Some(perpetual(change, Cause::Provider, change.server.is_some(), why).fix(ignore))
}

fn input_case(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() {
        return None;
    }
    let key = change.leaf();
    let upper = key.to_ascii_uppercase();
    let mut inputs = cx.after("user_inputs").entries().iter();
    let (written, value) = inputs.find(|(name, _)| *name != upper && name.eq_ignore_ascii_case(key))?;
    let is_same = cx.before("user_inputs").get(&upper) == *value && (key == *written || change.after.is_null());
    let diagnosis = if is_same {
        perpetual(
            change,
            Cause::Computed,
            true,
            "It is the same input: the server keeps its name in upper case.",
        )
    } else {
        Diagnosis::plain(change, cx).recurs(true)
    };
    let (lower, upper) = (cx.show_text(written), cx.show_text(&upper));
    let advice = format!("Write `{lower}` as `{upper}`, or every plan will show it again.");
    Some(diagnosis.echo(key != *written).fix(Fix::advice(advice)))
}
