//! How the provider reads the permissions and the lock of any object.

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
