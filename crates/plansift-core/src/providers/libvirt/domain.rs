//! What both generations do alike with a domain: its record, its replacement, and its CPU mode.

use super::records::{self, bytes};
use super::releases::REPO;
use crate::engine::{
    Answer, Change, Context, Diagnosis, Harm, Inputs, Mark, Missing, Recognition, ResourceSpec, Rule, Step,
};
use crate::plan::Resource;
use crate::quote;
use crate::report::{Action, Cause, Fix, Loss};
use crate::value::{Node, Value};

/// The rest of either generation's table.
pub(super) const SPEC: ResourceSpec = ResourceSpec {
    type_name: "libvirt_domain",
    noun: "domain",
    is_machine: true,
    recognition: Recognition {
        marks,
        name_is_label: true,
    },
    create,
    delete,
    record: Some(&records::DOMAIN),
    record_id: uuid,
    mismatch,
    ..ResourceSpec::PLAIN
};

pub(super) static REPLACED: Rule = Rule {
    id: "libvirt/domain-replaced",
    title: "An edit replaces the domain",
    seen: "A domain must be replaced. Up to 0.8 nearly any edit does that, `memory` and `description` included; from \
           0.9, only `name` and `type`.",
    why: "The provider cannot make this change to a domain that exists.",
    apply: "It cuts the domain's power, undefines it with its NVRAM, and makes a new one. The volumes stay. Generated \
            MAC addresses change, and DHCP leases with them.",
    fix: "Shut the guest down first, and write each NIC's MAC address in the configuration.",
    issues: &[(REPO, 751)],
    check: replaced,
    ..Rule::PLAIN
};

pub(super) static HOST_MODEL: Rule = Rule {
    id: "libvirt/host-model",
    title: "CPU mode `host-model` reads back as `custom`",
    seen: "The CPU's mode goes from `custom` to `host-model`.",
    why: "libvirt expands `host-model` when the domain starts, and the provider reads the running domain's XML.",
    apply: "Up to 0.8, nothing, and the change returns. From 0.9, it restarts the domain.",
    fix: "Upgrade to 0.9.3 or later, or ignore `cpu`.",
    versions: "Up to 0.9.2",
    issues: &[(REPO, 1269)],
    check: host_model,
};

/// The record's devices of one kind.
pub(super) fn devices<'a>(cx: &Context<'a>, element: &'static str) -> impl Iterator<Item = Node<'a>> + use<'a> {
    cx.record_or_empty().child("devices").all(element)
}

pub(super) fn is_cloud_init_drive(disk: &Node) -> bool {
    disk.str("serial") == "cloudinit"
}

/// Only the XML of a running domain has an `id`.
pub(super) fn is_running(xml: Node) -> bool {
    xml.child("@id").exists()
}

/// Asks for the domain's XML, by its name where the plan hides its UUID. Nothing if the run has it.
pub(super) fn missing_xml(cx: &Context) -> Option<Missing> {
    cx.record.is_none().then(|| xml_request(cx, "XML", ""))
}

fn xml_request(cx: &Context, which: &str, flags: &str) -> Missing {
    let name = cx.before("name").str();
    let mut missing = records::DOMAIN.missing(uuid(cx.resource).unwrap_or(name));
    missing.what = format!("the {which} of domain {name}");
    missing.command += flags;
    missing
}

/// Whether a new definition gives any NIC another MAC address.
pub(super) fn macs_change(cx: &Context) -> bool {
    let classic = cx.after("network_interface").items();
    let rewritten = cx.after("devices").get("interfaces").items();
    classic.iter().any(|nic| nic.get("mac").is_unknown())
        || rewritten.iter().any(|nic| nic.get("mac").get("address").is_null())
}

/// Up to 0.9.0 the UUID is the `id`. Since then the `id` is the number of the running domain.
fn uuid<'a>(resource: &Resource<'a>) -> Option<&'a str> {
    let before = resource.before;
    before
        .get("uuid")
        .text()
        .or(before.get("id").text().filter(|id| id.contains('-')))
}

/// The running and the stored XML agree on everything that is compared here.
fn mismatch(xml: Node, cx: &Context) -> Option<String> {
    let before = cx.resource.before;
    let differs = |read: Option<i64>, held: Option<i64>| read.zip(held).is_some_and(|(read, held)| read != held);
    let memory_unit = match before.get("memory_unit").text() {
        _ if cx.plan.from_text => None,
        _ if before.has("disk") => Some("MiB"),
        None if before.has("memory_unit") => Some("KiB"),
        unit => unit,
    };
    let memory = before
        .get("memory")
        .int()
        .zip(memory_unit)
        .and_then(|(amount, unit)| bytes(amount, unit));
    let mebibytes = |bytes: Option<i64>| bytes.map(|bytes| bytes >> 20);
    let count_differs = |attribute, element| {
        let held = devices(cx, element)
            .filter(|device| !is_cloud_init_drive(device))
            .count();
        !cx.plan.from_text && before.has(attribute) && held > 0 && before.get(attribute).items().len() != held
    };
    let checks = [
        (
            "name",
            before.get("name").text().is_some_and(|name| name != xml.str("name")),
        ),
        (
            "memory",
            differs(mebibytes(memory), mebibytes(records::size(xml.child("memory"), "KiB"))),
        ),
        ("number of CPUs", differs(before.get("vcpu").int(), xml.int("vcpu"))),
        (
            "id, which changes at each start,",
            differs(before.get("id").int(), xml.int("@id")),
        ),
        (
            "list of devices",
            count_differs("disk", "disk") || count_differs("network_interface", "interface"),
        ),
    ];
    let (what, _) = checks.into_iter().find(|(_, differs)| *differs)?;
    Some(format!("its {what} differs"))
}

fn new_macs(cx: &Context) -> &'static str {
    let is_replaced = cx.resource.action == Action::Replace;
    if is_replaced && macs_change(cx) {
        " Its MAC addresses change, and any DHCP lease with them."
    } else {
        ""
    }
}

fn create(cx: &Context) -> Vec<Step> {
    if cx.resource.action != Action::Replace {
        return vec![Step::create("")];
    }
    if cx.resource.creates_first && cx.before("name") == cx.after("name") {
        return vec![Step::clash("domain", "name")];
    }
    vec![Step::create(format!(
        "Defines a new domain, with a new UUID.{}",
        new_macs(cx)
    ))]
}

pub(super) fn delete(cx: &Context) -> Vec<Step> {
    let step = Step::harm(
        Harm::Delete(Loss::Connectivity),
        "Cuts the domain's power and undefines it. Its volumes stay.",
    );
    let cost = "The guest loses power without a shutdown, and its NVRAM is deleted. Its volumes stay.";
    vec![step.consequence(format!("{cost}{}", new_macs(cx)))]
}

/// libvirt refuses a second domain of one name, and lets two have one MAC address.
fn marks(domain: Value, _: &Inputs) -> Vec<Mark> {
    let mut marks = Vec::from_iter(Mark::name(domain, Answer::Unknown));
    for path in ["network_interface.mac", "devices.interfaces.mac.address"] {
        marks.extend(Mark::at(domain, path, "MAC address", Answer::No));
    }
    marks.extend(Mark::at(
        domain,
        "network_interface.addresses",
        "fixed address",
        Answer::No,
    ));
    marks
}

fn replaced(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.replaces() {
        return None;
    }
    let mut diagnosis = Diagnosis::plain(change, cx);
    if ["memory", "vcpu", "name", "description"].contains(&change.attribute()) {
        diagnosis = diagnosis.evidence(cx.quote_all(cx.elements(change.attribute())));
    }
    let is_device = ["disk", "network_interface"].contains(&change.attribute());
    if cx.plan.from_text && is_device && change.removes_block() && !change.is_drift() {
        diagnosis = Diagnosis::removed_in_text();
    }
    if change.is_drift() {
        diagnosis = diagnosis.fix(keep(change, cx));
    }
    if cx.literal(cx.before("name")).is_some() {
        let command = format!("virsh shutdown --domain {}", quote::shell(cx.before("name").str()));
        diagnosis = diagnosis.fix(Fix::shell(
            "To go ahead without cutting the power, shut the guest down first.",
            command,
        ));
    }
    Some(diagnosis)
}

/// Advice to write what the server has into the configuration.
fn keep(change: &Change, cx: &Context) -> Fix {
    let summary = "To keep the domain as it is, write this in its block.";
    if change.path.len() == 1
        && let Some(fix) = Fix::keep_value(summary, change, cx)
    {
        return fix;
    }
    let source = ["volume_id", "file", "block_device", "url"]
        .into_iter()
        .find(|key| !change.before.get(key).is_empty());
    if change.attribute() == "disk"
        && change.removes_block()
        && let Some(key) = source
        && let Some(value) = cx.literal(change.before.get(key))
    {
        let mut arguments = vec![(key, value)];
        if change.before.get("scsi").is_true() {
            arguments.push(("scsi", "true".to_owned()));
        }
        return Fix::hcl(summary, quote::block("disk", &arguments))
            .caution("Keep the `disk` blocks in the order of the domain's XML.");
    }
    Fix::advice("To keep the domain, make the configuration match it, or undo the change with `virsh`.")
}

fn host_model(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !change.is_planned() || change.attribute() != "cpu" || change.texts()? != ("custom", "host-model") {
        return None;
    }
    let cpu = cx.record_or_empty().child("cpu");
    let is_host_model = cpu.str("@mode") == "host-model";
    let is_stored_form = cpu.exists() && !cx.record.is_some_and(is_running);
    // A running domain with no mode of its own has QEMU's default model.
    if cpu.str("model").starts_with("qemu") || is_stored_form && !is_host_model {
        return None;
    }
    let was_stored = cx.resource.stored().walk(&change.path) == change.after;
    let diagnosis = if was_stored || cpu.exists() {
        Diagnosis::new(Cause::Provider, is_host_model, HOST_MODEL.why).equivalent()
    } else {
        Diagnosis::likely(Cause::Unexplained, HOST_MODEL.why)
    };
    let diagnosis = diagnosis
        .evidence(cx.quote(cpu, &["model"]))
        .fix(Fix::ignore_changes(&["cpu"], "every real change to the CPU's mode"))
        .wants(
            xml_request(cx, "stored XML", " --inactive"),
            "which CPU mode the domain is defined with",
        );
    Some(diagnosis)
}
