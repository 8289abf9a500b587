//! Resource addresses. An instance key is a quoted string that may hold anything, so they are never simply split.

use super::Resource;

/// The address of a resource whose input does not name it.
pub(crate) const UNKNOWN: &str = "(unnamed resource)";

/// An unchanged resource with everything that its address tells.
pub(crate) fn resource(address: &str) -> Resource<'_> {
    let mut dots = outside_keys(address).filter(|(_, c)| *c == '.').map(|(at, _)| at);
    let (mut start, mut module) = (0, None);
    while address[start..].starts_with("module.")
        && let Some(end) = dots.nth(1)
    {
        (start, module) = (end + 1, Some(&address[..end]));
    }
    let own = address[start..].split('[').next().unwrap_or_default();
    let (type_name, name) = own
        .strip_prefix("data.")
        .unwrap_or(own)
        .split_once('.')
        .unwrap_or_default();
    Resource {
        module,
        is_data: own.starts_with("data."),
        ..Resource::new(address, type_name, name)
    }
}

/// Splits a text that starts with an address at the address's end.
pub(crate) fn split(text: &str) -> (&str, &str) {
    text.split_at(
        outside_keys(text)
            .find(|(_, c)| c.is_whitespace())
            .map_or(text.len(), |(at, _)| at),
    )
}

/// For each module of an address, and then for its resource, the string between the quotes of its instance key.
pub(crate) fn instance_keys(address: &str) -> Vec<Option<&str>> {
    let mut keys = Vec::new();
    let mut start = 0;
    let dots = outside_keys(address).filter(|(_, c)| *c == '.').map(|(at, _)| at);
    for end in dots.skip(1).step_by(2).chain([address.len()]) {
        let key = address[start..end].split_once("[\"");
        keys.push(key.and_then(|(_, key)| key.strip_suffix("\"]")));
        start = end;
    }
    keys
}

/// The characters that are not part of an instance key, with their offsets.
pub(crate) fn outside_keys(address: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut in_key, mut quoted, mut escaped) = (false, false, false);
    address.char_indices().filter(move |(_, c)| {
        match c {
            _ if escaped => escaped = false,
            '\\' if quoted => escaped = true,
            '"' if in_key => quoted = !quoted,
            _ if quoted => {}
            '[' => in_key = true,
            ']' => in_key = false,
            _ => return !in_key,
        }
        false
    })
}
