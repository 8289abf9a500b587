//! The lines that name a resource and say what happens to it.

use bumpalo::Bump;

use super::literal::{Sign, name, quoted, signed};
use crate::plan::{Resource, address};
use crate::report::Action;
use crate::syntax::lines::Lines;

/// A resource, with no values yet.
pub(super) struct Header<'a> {
    pub resource: Resource<'a>,
    pub subject: Subject,
}

/// What an entry tells of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject {
    Change,
    Drift,
    Invocation,
    /// A block with no header and no sign, which may be configuration.
    Unmarked,
}

/// How each header goes on after its address, with the action and its reason. The first that fits is taken.
const PHRASES: [(&str, Action, Option<&str>); 17] = [
    ("will be created", Action::Create, None),
    ("will be updated in-place", Action::Update, None),
    ("will be destroyed", Action::Delete, None),
    ("will be read during apply", Action::Read, None),
    ("is tainted, so", Action::Replace, Some("replace_because_tainted")),
    (
        "will be replaced, as requested",
        Action::Replace,
        Some("replace_by_request"),
    ),
    (
        "will be replaced due to changes in replace_triggered_by",
        Action::Replace,
        Some("replace_by_triggers"),
    ),
    ("must be replaced", Action::Replace, None),
    ("will be replaced", Action::Replace, None),
    ("will no longer be managed", Action::Forget, None),
    ("will be removed from the", Action::Forget, None),
    ("will be imported", Action::NoOp, None),
    ("has moved to", Action::NoOp, None),
    ("will be opened", Action::NoOp, None),
    ("was deferred", Action::Other, None),
    ("will be invoked", Action::Other, None),
    ("will be", Action::Other, None),
];

/// The remarks under a header, with the `action_reason` that the JSON gives for each.
const REASONS: [(&str, &str); 10] = [
    ("which is not in configuration", "delete_because_no_move_target"),
    ("is out of range for count", "delete_because_count_index"),
    ("is not in for_each map", "delete_because_each_key"),
    ("because resource uses", "delete_because_wrong_repetition"),
    ("because resource does not use", "delete_because_wrong_repetition"),
    ("is not in configuration", "delete_because_no_resource_config"),
    ("because enabled is false", "delete_because_enabled_false"),
    ("config refers to values not yet known", "read_because_config_unknown"),
    (
        "depends on a resource or a module with changes pending",
        "read_because_dependency_pending",
    ),
    (
        "config will be reloaded to verify a check block",
        "read_because_check_nested",
    ),
];

impl Header<'_> {
    /// The sign that the resource's values inherit.
    pub fn sign(&self) -> Sign {
        match self.resource.action {
            Action::Create | Action::Read => Sign::Added,
            Action::Delete => Sign::Removed,
            _ => Sign::Changed,
        }
    }
}

/// The header at the next line, with the remarks under it.
pub(super) fn take<'a>(lines: &mut Lines<'a>) -> Option<Header<'a>> {
    let mut header = parse(lines.peek()?)?;
    lines.take_line();
    while let Some(line) =
        lines.take_if(|line| line.trim().is_empty() || comment(line).is_some() && parse(line).is_none())
    {
        let (remark, resource) = (comment(line).unwrap_or_default(), &mut header.resource);
        if let Some(previous) = remark.strip_prefix("(moved from ") {
            resource.previous_address = previous.strip_suffix(')');
        } else if remark.starts_with("(imported from") || remark.starts_with("(will be imported") {
            resource.importing = true;
        } else if let Some((_, reason)) = REASONS.iter().find(|(words, _)| remark.contains(words)) {
            let gone = address::resource(address::split(remark.trim_start_matches("(because ")).0);
            let is_module = gone.address.starts_with("module.") && gone.name.is_empty() || gone.type_name == "module";
            resource.reason = Some(if is_module { "delete_because_no_module" } else { reason });
        }
    }
    Some(header)
}

pub(super) fn is_header(line: &str) -> bool {
    parse(line).is_some()
}

/// The text of a comment line.
pub(super) fn comment(line: &str) -> Option<&str> {
    signed(line).1.strip_prefix('#').map(str::trim_start)
}

fn parse(line: &str) -> Option<Header<'_>> {
    let (own, rest) = address::split(comment(line)?);
    let mut resource = address::resource(own);
    if resource.name.is_empty() || name(resource.type_name).is_none_or(|(_, rest)| !rest.is_empty()) {
        return None;
    }
    let mut rest = rest.trim_start();
    if let Some((key, after)) = rest
        .strip_prefix("(deposed object ")
        .and_then(|rest| rest.split_once(')'))
    {
        (resource.deposed, rest) = (Some(key), after.trim_start());
    }
    let drifted = [
        ("has changed", Action::Update),
        ("has been changed", Action::Update),
        ("has been deleted", Action::Delete),
    ];
    if let Some((_, action)) = drifted.iter().find(|(phrase, _)| rest.starts_with(phrase)) {
        return Some(Header {
            resource: Resource {
                action: *action,
                ..resource
            },
            subject: Subject::Drift,
        });
    }
    let &(phrase, action, reason) = PHRASES.iter().find(|(phrase, ..)| rest.starts_with(phrase))?;
    match phrase {
        "has moved to" => {
            let moved = address::resource(address::split(rest[phrase.len()..].trim_start()).0);
            resource = Resource {
                previous_address: Some(own),
                ..moved
            };
        }
        "will be imported" => resource.importing = true,
        "was deferred" => resource.deferred = Some("unknown"),
        _ => resource.forgets_old = action == Action::Replace && rest.contains("not be destroyed"),
    }
    let subject = if phrase == "will be invoked" {
        Subject::Invocation
    } else {
        Subject::Change
    };
    Some(Header {
        resource: Resource {
            action,
            reason,
            ..resource
        },
        subject,
    })
}

/// The sign, keyword, type and name of a line such as `~ resource "type" "name" {`.
fn opening_line(line: &str) -> Option<(Sign, &str, &str, &str)> {
    let (sign, rest) = signed(line);
    let (keyword, rest) =
        name(rest).filter(|(word, _)| matches!(*word, "resource" | "data" | "ephemeral" | "action"))?;
    let (type_name, rest) = quoted(rest)?;
    let (own, rest) = quoted(rest)?;
    rest.starts_with('{').then_some((sign, keyword, type_name, own))
}

pub(super) fn is_opening_line(line: &str) -> bool {
    opening_line(line).is_some()
}

/// The header that an opening line implies, for a paste that starts there. Its module and instance key are lost.
pub(super) fn of_opening_line<'a>(line: &'a str, arena: &'a Bump) -> Option<Header<'a>> {
    let (sign, keyword, type_name, own) = opening_line(line)?;
    let prefix = if keyword == "resource" {
        String::new()
    } else {
        format!("{keyword}.")
    };
    let resource = address::resource(arena.alloc_str(&format!("{prefix}{type_name}.{own}")));
    let subject = match sign {
        _ if keyword == "action" => Subject::Invocation,
        Sign::Same => Subject::Unmarked,
        _ => Subject::Change,
    };
    Some(Header {
        resource: Resource {
            action: action(sign),
            ..resource
        },
        subject,
    })
}

/// Takes the opening line, and says whether a body follows it. It is nothing if the line is missing.
pub(super) fn take_opening_line(lines: &mut Lines, header: &mut Header) -> Option<bool> {
    let line = lines.take_if(is_opening_line)?;
    let (sign, resource) = (signed(line).0, &mut header.resource);
    resource.creates_first = sign == Sign::Replaced { creates_first: true };
    resource.forgets_old |= ["./+", "+/."]
        .iter()
        .any(|symbol| line.trim_start().starts_with(symbol));
    if resource.action == Action::Other && sign != Sign::Same {
        resource.action = action(sign);
    }
    Some(!line.trim_end().ends_with("{}"))
}

fn action(sign: Sign) -> Action {
    match sign {
        Sign::Added => Action::Create,
        Sign::Removed => Action::Delete,
        Sign::Same | Sign::Changed => Action::Update,
        Sign::Replaced { .. } => Action::Replace,
        Sign::Read => Action::Read,
        Sign::Forgotten => Action::Forget,
    }
}

/// Whether this is how 0.11 starts an entry: `~ aws_instance.web`.
pub(super) fn is_old_entry(sign: Sign, rest: &str) -> bool {
    let (own, rest) = address::split(rest);
    sign != Sign::Same && address::resource(own).type_name.contains('_') && (rest.is_empty() || rest.starts_with(" ("))
}

/// Whether this is how 0.11 prints an attribute: `disk.0.size: "1" => "2"`.
pub(super) fn is_old_attribute(line: &str) -> bool {
    let value = line
        .split_once(": ")
        .filter(|(key, _)| !key.contains([' ', '"']))
        .map(|(_, value)| value.trim_start());
    value.is_some_and(|value| {
        value.starts_with("<computed>") || quoted(value).is_some_and(|(_, rest)| rest.starts_with("=> "))
    })
}
