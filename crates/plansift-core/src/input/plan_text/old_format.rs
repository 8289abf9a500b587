//! The lines that give away a plan from Terraform 0.11 or older, which is refused.

use super::literal::{Sign, quoted};
use crate::plan::address;

/// Whether this is how 0.11 starts an entry: `~ aws_instance.web`.
pub(super) fn is_entry(sign: Sign, rest: &str) -> bool {
    let (own, rest) = address::split(rest);
    sign != Sign::Same && address::resource(own).type_name.contains('_') && (rest.is_empty() || rest.starts_with(" ("))
}

/// Whether this is how 0.11 prints an attribute: `disk.0.size: "1" => "2"`.
pub(super) fn is_attribute(line: &str) -> bool {
    let Some((key, value)) = line.split_once(": ") else {
        return false;
    };
    let value = value.trim_start();
    let has_arrow = quoted(value).is_some_and(|(_, rest)| rest.starts_with("=> "));
    !key.contains([' ', '"']) && (has_arrow || value.starts_with("<computed>"))
}
