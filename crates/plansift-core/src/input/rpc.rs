//! OpenNebula's XML-RPC replies, which hold a record as an escaped string.

use super::Problem;
use crate::value::Node;

/// The XML inside a `methodResponse`, whose array holds a success flag, the record or a message, and an error code.
pub(super) fn payload(reply: Node<'_>) -> Result<&str, Problem> {
    // XML-RPC lets a string go without its `<string>`.
    let mut values = reply
        .at("params/param/value/array/data")
        .all("value")
        .map(|value| value.children().next().unwrap_or(value).text().trim());
    match (values.next(), values.next(), values.next()) {
        (Some("1"), Some(record), _) if record.starts_with('<') => Ok(record),
        (_, _, code) => Err(Problem::RpcError {
            code: code.and_then(|code| code.parse().ok()),
        }),
    }
}
