//! What every OpenNebula object shares: how the provider reads permissions, locks and keys from a record, and how one
//! value is judged from what the configuration, the state and the server hold.

use crate::report::Cause;
use crate::value::Node;

/// The record's permissions as three digits, such as `640`.
pub(super) fn permissions(record: Node) -> Option<String> {
    let bits = record.child("PERMISSIONS");
    let bit = |who: &str, right: char| {
        bits.children().any(|bit| {
            bit.name().strip_prefix(who).is_some_and(|rest| rest.ends_with(right)) && bit.text().trim() == "1"
        })
    };
    let digit =
        |who| char::from(b'0' + 4 * u8::from(bit(who, 'U')) + 2 * u8::from(bit(who, 'M')) + u8::from(bit(who, 'A')));
    bits.is_section()
        .then(|| ["OWNER", "GROUP", "OTHER"].into_iter().map(digit).collect())
}

/// The record's lock level in the provider's words; `""` when it is not locked.
pub(super) fn lock(record: Node) -> &'static str {
    match record.int("LOCK/LOCKED") {
        Some(1) => "USE",
        Some(2) => "MANAGE",
        Some(3) => "ADMIN",
        Some(4) => "ALL",
        _ => "",
    }
}

/// A key of a template as the provider looks it up: in upper case, and absent if it occurs twice.
pub(super) fn key<'a>(template: Node<'a>, name: &str) -> Node<'a> {
    let mut found = template
        .children()
        .filter(|child| child.name().eq_ignore_ascii_case(name));
    match (found.next(), found.next()) {
        (Some(only), None) => only,
        _ => Node::default(),
    }
}

/// Whether two values are the same to the server, which prints `0.5` as `0.500000`.
pub(super) fn same_number(a: &str, b: &str) -> bool {
    a == b || matches!((a.parse::<f64>(), b.parse::<f64>()), (Ok(a), Ok(b)) if a == b)
}

/// The cause of a planned change to a value that the provider reads back faithfully, and whether it is proven.
///
/// `drifted` says that the refresh changed the value. `server_has_planned` says whether the server's record already
/// holds the planned value, where there is a record.
pub(super) fn judge(drifted: bool, server_has_planned: Option<bool>) -> (Cause, bool) {
    match server_has_planned {
        // The read is faithful, so the record was taken at another time than the plan, and proves nothing.
        Some(true) if drifted => (Cause::Drift, false),
        Some(true) => (Cause::Requested, false),
        _ if drifted => (Cause::Drift, true),
        known => (Cause::Requested, known.is_some()),
    }
}
