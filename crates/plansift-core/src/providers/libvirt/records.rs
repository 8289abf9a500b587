//! The XML of `virsh dumpxml` and `virsh vol-dumpxml`, and libvirt's units.

use crate::engine::RecordKind;
use crate::evidence::Record;
use crate::value::Node;

pub(super) static DOMAIN: RecordKind = RecordKind {
    provider: "libvirt",
    name: "domain",
    noun: "domain",
    label: "libvirt domain",
    command: "virsh dumpxml --domain {id}",
    file: "domain-{id}.xml",
    is_id: |id| !id.is_empty(),
    // Plan text hides the UUID of a 0.9 domain, but shows its name.
    name_element: "name",
    volatile: &[],
    if_short: "",
    is_lines: false,
};

pub(super) static VOLUME: RecordKind = RecordKind {
    name: "volume",
    noun: "volume",
    label: "libvirt volume",
    command: "virsh vol-dumpxml --vol {id}",
    file: "volume-{id}.xml",
    name_element: "",
    ..DOMAIN
};

pub(super) fn read(document: Node) -> Vec<Record> {
    let record = match document.name() {
        "domain" => DOMAIN.record(document.str("uuid"), document),
        "volume" => VOLUME.record(document.str("key"), document),
        _ => return Vec::new(),
    };
    if record.id.is_empty() { Vec::new() } else { vec![record] }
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
