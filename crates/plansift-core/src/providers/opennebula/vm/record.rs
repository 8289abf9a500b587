//! Which records a VM needs, whether its own fits the plan, and what its blocks say of the provider's release.

use super::model::Kind;
use super::since;
use crate::engine::{Context, Inputs, Releases, Version, WantedRecord};
use crate::plan::Resource;
use crate::providers::opennebula::permissions::permissions;
use crate::providers::opennebula::records::{IMAGE, VM, VMTEMPLATE, VNET};
use crate::value::{Node, Value};

/// Plan text says little of the provider. Without a sign of an older one, it is read as from this release or a later.
const RECENT: Version = Version(1, 3, 0);

/// The records of the VM's template, and of the images and networks that its blocks name.
pub(super) fn related(resource: &Resource, inputs: &Inputs) -> Vec<WantedRecord> {
    let record = resource.id().and_then(|id| inputs.evidence.get(VM.name, id));
    let recorded = record.map(|record| record.node.str("TEMPLATE/TEMPLATE_ID"));
    let objects = [resource.stored(), resource.before, resource.after];
    let templates = objects
        .iter()
        .map(|object| object.get("template_id").str())
        .chain(recorded);
    let mut wanted: Vec<_> = templates.filter_map(|id| VMTEMPLATE.wanted(id)).collect();
    for kind in Kind::ALL {
        let records = if kind == Kind::Disk { &IMAGE } else { &VNET };
        let lists = objects
            .iter()
            .flat_map(|object| [object.get(kind.attribute()), object.get(kind.snapshot())]);
        let blocks = lists.flat_map(Value::items);
        wanted.extend(blocks.filter_map(|block| records.wanted(block.get(kind.source().argument()).str())));
    }
    wanted
}

/// In plan text, a block that is removed shows all that the provider had read into it, which dates the provider.
pub(super) fn narrow(resource: &Resource, inputs: &Inputs, releases: &mut Releases) {
    if !inputs.plan.from_text {
        return;
    }
    let removed = |attribute| {
        resource
            .before
            .get(attribute)
            .items()
            .iter()
            .skip(resource.after.get(attribute).items().len())
    };
    let lacks_prefix =
        |disk: &Value| !disk.get("computed_size").is_empty() && disk.get("computed_dev_prefix").text().is_none();
    let lists_group_zero = |nic: &Value| nic.texts_at("computed_security_groups").contains(&"0");
    let range = if removed("disk").any(lacks_prefix) {
        since::HOT_PLUG..since::TEMPLATE_TAGS
    } else if removed("nic").any(lists_group_zero) {
        since::HOT_PLUG..since::GROUP_ZERO_HIDDEN
    } else {
        RECENT..Version::NEVER
    };
    releases.keep(|version| range.contains(&version));
}

/// Whether two values are the same to the server, which prints `0.5` as `0.500000`.
pub(super) fn same_number(a: &str, b: &str) -> bool {
    a == b || matches!((a.parse::<f64>(), b.parse::<f64>()), (Ok(a), Ok(b)) if a == b)
}

/// Whether state and the record both have a value, and not the same.
fn differs(read: Value, held: &str) -> bool {
    !["", "-1"].contains(&read.str()) && !held.is_empty() && !same_number(read.str(), held)
}

/// The first value that the provider reads faithfully, and that the record and the refreshed state disagree on.
pub(super) fn mismatch(record: Node, cx: &Context) -> Option<String> {
    let template = record.child("TEMPLATE");
    let rights = permissions(record).unwrap_or_default();
    let mut values = vec![
        ("name", record.str("NAME")),
        ("template_id", template.str("TEMPLATE_ID")),
        ("state", record.str("STATE")),
        ("permissions", &rights),
    ];
    if cx.release.since(since::RESIZE) {
        values.extend([
            ("memory", template.str("MEMORY")),
            ("cpu", template.str("CPU")),
            ("vcpu", template.str("VCPU")),
        ]);
    }
    if let Some((attribute, _)) = values
        .iter()
        .find(|(attribute, held)| differs(cx.before(attribute), held))
    {
        return Some(format!("its `{attribute}` differs"));
    }
    for (tag, value) in cx.before("tags").entries() {
        let held = record.child("USER_TEMPLATE").only_child(tag).text();
        // The provider damages backslashes on the way in and out.
        if !held.contains('\\') && differs(*value, held) {
            return Some("one of its tags differs".to_owned());
        }
    }
    Kind::ALL
        .into_iter()
        .find_map(|kind| device_mismatch(kind, template, cx))
}

fn device_mismatch(kind: Kind, template: Node, cx: &Context) -> Option<String> {
    // An old provider keeps its last entry when no device is left.
    if cx.release.before(since::LAST_DISK) && !template.child(kind.element()).exists() {
        return None;
    }
    let id_name = kind.id_attribute();
    let compared = [
        (kind.source().argument(), kind.source().element()),
        ("computed_size", "SIZE"),
        ("computed_mac", "MAC"),
    ];
    cx.before(kind.attribute()).items().iter().find_map(|entry| {
        let id = entry.get(id_name).int()?;
        let mut devices = template.all(kind.element());
        let Some(device) = devices.find(|device| device.only_child(id_name).text().parse() == Ok(id)) else {
            return Some(format!("it has no {} {id}", kind.noun()));
        };
        let agrees =
            |(attribute, element): &(&str, &str)| ["", "-1", device.str(element)].contains(&entry.get(attribute).str());
        (!compared.iter().all(agrees)).then(|| format!("its {} {id} is not as the plan has it", kind.noun()))
    })
}
