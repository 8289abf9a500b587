//! Checks a VM's record against what the plan knows, before it may prove anything.

use super::model::Kind;
use super::since;
use crate::plan::Resource;
use crate::providers::opennebula::Cloud;
use crate::providers::opennebula::common::{key, permissions, same_number};
use crate::providers::opennebula::records::VM;
use crate::sheet::Sheet;
use crate::value::{Node, Value};

/// The VM's record, if the run has a whole one that fits the plan. Any other is warned of.
pub(super) fn fitting<'a>(cloud: &Cloud<'a>, resource: &Resource<'a>, sheet: &mut Sheet) -> Option<Node<'a>> {
    let id = resource.id()?;
    let record = cloud.record(&VM, id)?;
    if record.short {
        let message = "The list of VMs is the short one, which leaves out most of each VM, so it proves nothing. \
                       Run `onevm list -x --extended` instead.";
        sheet.warn("short-record", message);
        return None;
    }
    let Some(misfit) = misfit(cloud, resource.before, record.node) else {
        return Some(record.node);
    };
    let message = format!(
        "The record of VM {id} does not fit {}: {misfit}. It was taken at another time or on another server, so it \
         proves nothing. Make the plan and run `{}` again, one right after the other.",
        resource.address,
        VM.missing(id).command,
    );
    sheet.warn("stale-record", message);
    None
}

/// The first value that the provider reads faithfully, and that the record and the refreshed state disagree on.
fn misfit(cloud: &Cloud, state: Value, record: Node) -> Option<String> {
    let reads_capacity = cloud.releases.oldest() >= since::RESIZE;
    let rights = permissions(record).unwrap_or_default();
    let values = [
        ("name", record.str("NAME")),
        ("template_id", record.str("TEMPLATE/TEMPLATE_ID")),
        ("state", record.str("STATE")),
        ("permissions", &rights),
        (
            "memory",
            if reads_capacity {
                record.str("TEMPLATE/MEMORY")
            } else {
                ""
            },
        ),
        ("cpu", if reads_capacity { record.str("TEMPLATE/CPU") } else { "" }),
        (
            "vcpu",
            if reads_capacity {
                record.str("TEMPLATE/VCPU")
            } else {
                ""
            },
        ),
    ];
    let differs = |known: Value, recorded: &str| {
        known
            .text()
            .is_some_and(|known| known != "-1" && !recorded.is_empty() && !same_number(known, recorded))
    };
    if let Some((attribute, _)) = values
        .iter()
        .find(|(attribute, recorded)| differs(state.get(attribute), recorded))
    {
        return Some(format!("its `{attribute}` differs"));
    }
    for (tag, value) in state.get("tags").entries() {
        // The provider damages backslashes on the way in and out.
        let recorded = key(record.child("USER_TEMPLATE"), tag).text();
        if !recorded.contains('\\') && differs(*value, recorded) {
            return Some("one of its tags differs".to_owned());
        }
    }
    Kind::ALL
        .into_iter()
        .find_map(|kind| device_misfit(cloud, kind, state, record.child("TEMPLATE")))
}

fn device_misfit(cloud: &Cloud, kind: Kind, state: Value, template: Node) -> Option<String> {
    let id_name = if kind == Kind::Disk { "disk_id" } else { "nic_id" };
    // An old provider keeps its last entry when no device is left.
    if cloud.releases.oldest() < since::LAST_DISK && !template.child(kind.element()).exists() {
        return None;
    }
    state.get(kind.attribute()).items().iter().find_map(|entry| {
        let id = entry.get(id_name).int()?;
        let Some(device) = template
            .all(kind.element())
            .find(|device| key(*device, id_name).text().parse() == Ok(id))
        else {
            return Some(format!("it has no {} {id}", kind.noun()));
        };
        let source = kind.source();
        let compared = [
            (source.argument(), source.element()),
            ("computed_size", "SIZE"),
            ("computed_mac", "MAC"),
        ];
        let differs = |(attribute, element): (&str, &str)| {
            entry
                .get(attribute)
                .text()
                .is_some_and(|known| !["", "-1"].contains(&known) && known != device.str(element))
        };
        compared
            .into_iter()
            .any(differs)
            .then(|| format!("its {} {id} is not as the plan has it", kind.noun()))
    })
}
