//! The XML of `virsh dumpxml` and `virsh vol-dumpxml`, joined to resources by UUID and by key.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::evidence::{Evidence, Record};
use crate::plan::Resource;
use crate::quote;
use crate::sheet::{Context, Missing, Sheet, WantedRecord};
use crate::value::Node;

const DOMAIN: &str = "domain";
const VOLUME: &str = "volume";

/// The record that a document is, if it is one.
pub(super) fn within(node: Node) -> Option<Record> {
    let (kind, label, id) = match node.name() {
        DOMAIN => (DOMAIN, "libvirt domain", node.str("uuid")),
        VOLUME => (VOLUME, "libvirt volume", node.str("key")),
        _ => return None,
    };
    Some(Record {
        kind,
        label,
        id: id.trim(),
        node,
        short: false,
    })
    .filter(|record| !record.id.is_empty())
}

/// The run's domains and volumes.
pub(super) struct Records<'a> {
    evidence: &'a Evidence<'a>,
    /// Plan text hides the UUID of a 0.9 domain, but shows its name. Two hosts can share a name, which then finds neither.
    by_name: OnceLock<FxHashMap<&'a str, Option<Node<'a>>>>,
}

impl<'a> Records<'a> {
    pub fn new(evidence: &'a Evidence<'a>) -> Self {
        Self {
            evidence,
            by_name: OnceLock::new(),
        }
    }

    pub fn domain(&self, resource: &Resource) -> Option<Node<'a>> {
        match uuid(resource) {
            Some(uuid) => self.evidence.get(DOMAIN, uuid).map(|record| record.node),
            None => *self
                .by_name
                .get_or_init(|| self.names())
                .get(resource.before.get("name").text()?)?,
        }
    }

    pub fn volume(&self, resource: &Resource) -> Option<Node<'a>> {
        self.evidence
            .get(VOLUME, resource.before.get("id").text()?)
            .map(|record| record.node)
    }

    fn names(&self) -> FxHashMap<&'a str, Option<Node<'a>>> {
        let mut names = FxHashMap::default();
        for record in self.evidence.records().iter().filter(|record| record.kind == DOMAIN) {
            names
                .entry(record.node.str("name"))
                .and_modify(|only| *only = None)
                .or_insert(Some(record.node));
        }
        names
    }
}

/// The record, unless it differs from what the plan read, in which case the user is told.
pub(super) fn unless_stale<'a>(
    cx: &Context,
    record: Node<'a>,
    misfit: Option<&str>,
    sheet: &mut Sheet,
) -> Option<Node<'a>> {
    let Some(what) = misfit else { return Some(record) };
    let (kind, name) = (record.name(), cx.show_text(record.str("name")));
    let message = format!(
        "The record of {kind} {name} differs from what the plan read, in its {what}, so it proves nothing. Dump it and \
         plan again, one right after the other."
    );
    sheet.warn("stale-record", message);
    None
}

/// What in a domain's XML is not as the plan read it. The running and the stored XML agree on all of these.
pub(super) fn domain_misfit(cx: &Context, resource: &Resource, xml: Node) -> Option<&'static str> {
    let before = resource.before;
    let differs = |read: Option<i64>, held: Option<i64>| read.zip(held).is_some_and(|(read, held)| read != held);
    let unit = before.get("memory_unit");
    let memory = before.get("memory").int().and_then(|amount| match unit.text() {
        _ if before.has("disk") => bytes(amount, "MiB"),
        Some(unit) => bytes(amount, unit),
        None => bytes(amount, "KiB").filter(|_| unit.is_null() && before.has("memory_unit")),
    });
    let mebibytes = |bytes: Option<i64>| bytes.map(|bytes| bytes >> 20);
    let disks = xml
        .child("devices")
        .all("disk")
        .filter(|disk| disk.str("serial") != "cloudinit")
        .count();
    let counts = |name, held: usize| {
        !cx.plan.from_text && before.has(name) && held > 0 && before.get(name).items().len() != held
    };
    if before.get("name").text().is_some_and(|name| name != xml.str("name")) {
        Some("name")
    } else if differs(mebibytes(memory), mebibytes(size(xml.child("memory"), "KiB"))) && !cx.plan.from_text {
        Some("memory")
    } else if differs(before.get("vcpu").int(), xml.int("vcpu")) {
        Some("number of CPUs")
    } else if differs(before.get("id").int(), xml.int("@id")) {
        Some("id, which changes at each start")
    } else if counts("disk", disks) || counts("network_interface", xml.child("devices").all("interface").count()) {
        Some("devices")
    } else {
        None
    }
}

/// An amount in bytes, with libvirt's units: `K` and `KiB` are 1024, and `KB` is 1000.
pub(super) fn bytes(amount: i64, unit: &str) -> Option<i64> {
    let unit = unit.to_ascii_lowercase();
    if ["b", "byte", "bytes"].contains(&unit.as_str()) {
        return Some(amount);
    }
    let (prefix, rest) = unit.split_at_checked(1)?;
    let base: i64 = match rest {
        "" | "ib" => 1024,
        "b" => 1000,
        _ => return None,
    };
    amount.checked_mul(base.checked_pow(u32::try_from("kmgtpe".find(prefix)?).ok()? + 1)?)
}

/// The bytes that an element such as `<memory unit='KiB'>` gives.
pub(super) fn size(element: Node, default_unit: &str) -> Option<i64> {
    let unit = Some(element.str("@unit")).filter(|unit| !unit.is_empty());
    bytes(element.text().trim().parse().ok()?, unit.unwrap_or(default_unit))
}

pub(super) fn wanted(resource: &Resource) -> Option<WantedRecord> {
    let (kind, verb, id) = match resource.type_name {
        "libvirt_domain" => (DOMAIN, "dumpxml --domain", uuid(resource)?),
        "libvirt_volume" => (VOLUME, "vol-dumpxml --vol", resource.before.get("id").text()?),
        _ => return None,
    };
    // A key is a path, so the file takes its last part, and a digest that keeps two pools apart.
    let plain = id
        .rsplit('/')
        .next()?
        .chars()
        .filter(|c| c.is_ascii_alphanumeric() || "-_.".contains(*c));
    // FNV-1a, because the hashers of maps give other values on a 32-bit target such as WASM.
    let digest = id.bytes().fold(0x811c_9dc5_u32, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    });
    let suffix = if kind == VOLUME {
        format!("-{:06x}", digest & 0xff_ffff)
    } else {
        String::new()
    };
    Some(WantedRecord {
        provider: "libvirt",
        kind,
        id: id.to_owned(),
        command: format!("virsh {verb} {}", quote::shell(id)),
        file: format!("{kind}-{}{suffix}.xml", plain.take(100).collect::<String>()),
    })
}

/// Asks for a domain's or a volume's record. `flags` follow the command.
pub(super) fn missing(resource: &Resource, flags: &str) -> Missing {
    let name = resource.before.get("name").str();
    let (kind, command) = match wanted(resource) {
        Some(record) => (record.kind, record.command),
        None => (DOMAIN, format!("virsh dumpxml --domain {}", quote::shell(name))),
    };
    let which = if flags.is_empty() { "XML" } else { "stored XML" };
    Missing::new(format!("the {which} of {kind} {name}"), format!("{command}{flags}"))
}

/// Up to 0.9.0 the UUID is the `id`. Since then the `id` is the number of the running domain.
fn uuid<'a>(resource: &Resource<'a>) -> Option<&'a str> {
    let before = resource.before;
    before
        .get("uuid")
        .text()
        .or(before.get("id").text().filter(|id| id.contains('-')))
}

#[cfg(test)]
mod tests {
    use super::bytes;

    #[test]
    fn units_are_read_as_libvirt_reads_them() {
        assert_eq!(
            [bytes(2, "KiB"), bytes(2, "k"), bytes(2, "KB")],
            [Some(2048), Some(2048), Some(2000)]
        );
        assert_eq!([bytes(1, "GiB"), bytes(7, "bytes")], [Some(1 << 30), Some(7)]);
        assert_eq!([bytes(1, "pages"), bytes(1, ""), bytes(i64::MAX, "EiB")], [None; 3]);
    }
}
