//! The lines that name a resource and say what happens to it.

use bumpalo::Bump;

use super::literal::{Sign, name, quoted, split_sign};
use crate::plan::{Resource, address};
use crate::report::Action;
use crate::syntax::lines::Lines;

/// A resource, with no values yet.
pub(super) struct Header<'a> {
    pub resource: Resource<'a>,
    pub kind: EntryKind,
}

/// What an entry tells of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum EntryKind {
    Change,
    Drift,
    Invocation,
    /// A block with no header and no sign, which may be configuration.
    Unsigned,
    /// Lines from the middle of a resource.
    Fragment,
}

/// What a header says of its resource.
#[derive(Clone, Copy)]
enum Statement {
    Planned(Action),
    /// It is replaced, with the `action_reason` that the JSON gives.
    ReplacedBecause(&'static str),
    Drifted(Action),
    Imported,
    /// The new address follows.
    Moved,
    Deferred,
    Invoked,
}

/// How each header goes on after its address. The first that fits is taken.
const PHRASES: [(&str, Statement); 20] = {
    use Statement::*;
    [
        ("has changed", Drifted(Action::Update)),
        ("has been changed", Drifted(Action::Update)),
        ("has been deleted", Drifted(Action::Delete)),
        ("will be created", Planned(Action::Create)),
        ("will be updated in-place", Planned(Action::Update)),
        ("will be destroyed", Planned(Action::Delete)),
        ("will be read during apply", Planned(Action::Read)),
        ("is tainted, so", ReplacedBecause("replace_because_tainted")),
        ("will be replaced, as requested", ReplacedBecause("replace_by_request")),
        (
            "will be replaced due to changes in replace_triggered_by",
            ReplacedBecause("replace_by_triggers"),
        ),
        ("must be replaced", Planned(Action::Replace)),
        ("will be replaced", Planned(Action::Replace)),
        ("will no longer be managed", Planned(Action::Forget)),
        ("will be removed from the", Planned(Action::Forget)),
        ("will be imported", Imported),
        ("has moved to", Moved),
        ("will be opened", Planned(Action::NoOp)),
        ("was deferred", Deferred),
        ("will be invoked", Invoked),
        ("will be", Planned(Action::Other)),
    ]
};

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

const IMPORT_REMARKS: [&str; 3] = [
    "(imported from",
    "(will be imported",
    "imported using resource identity",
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
    let mut ahead = *lines;
    let first = ahead.take_line()?;
    let mut header = parse(comment(first).unwrap_or(first.trim()))?;
    let resource = &mut header.resource;
    // OpenTofu prints the reason for a forget without a `#`.
    let is_remark = |line: &str| match comment(line) {
        Some(_) => !is_header(line),
        None => line.trim().is_empty() || line.trim_start().starts_with('('),
    };
    while let Some(line) = ahead.take_if(is_remark) {
        let remark = comment(line).unwrap_or(line.trim());
        if let Some(previous) = remark.strip_prefix("(moved from ") {
            resource.previous_address = previous.strip_suffix(')');
        } else if IMPORT_REMARKS.iter().any(|start| remark.starts_with(start)) {
            resource.importing = true;
        } else if let Some((_, reason)) = REASONS.iter().find(|(words, _)| remark.contains(words)) {
            let gone = address::resource(address::split(remark.trim_start_matches("(because ")).0);
            let is_module = gone.address.starts_with("module.") && gone.name.is_empty() || gone.type_name == "module";
            resource.reason = Some(if is_module { "delete_because_no_module" } else { reason });
        }
    }
    // Markdown makes a heading of a header, and takes its `#`. Prose may have the same words, but no block under them.
    if comment(first).is_none() && !ahead.peek().is_some_and(is_opening_line) {
        return None;
    }
    *lines = ahead;
    Some(header)
}

pub(super) fn is_header(line: &str) -> bool {
    comment(line).and_then(parse).is_some()
}

/// The text of a comment line.
pub(super) fn comment(line: &str) -> Option<&str> {
    split_sign(line).1.strip_prefix('#').map(str::trim_start)
}

fn parse(text: &str) -> Option<Header<'_>> {
    let (own, rest) = address::split(text);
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
    let &(phrase, statement) = PHRASES.iter().find(|(phrase, _)| rest.starts_with(phrase))?;
    let mut kind = EntryKind::Change;
    match statement {
        Statement::Planned(action) => resource.action = action,
        Statement::ReplacedBecause(reason) => {
            resource.action = Action::Replace;
            resource.reason = Some(reason);
        }
        Statement::Drifted(action) => {
            resource.action = action;
            return Some(Header {
                resource,
                kind: EntryKind::Drift,
            });
        }
        Statement::Imported => {
            resource.action = Action::NoOp;
            resource.importing = true;
        }
        Statement::Moved => {
            let (new_address, _) = address::split(rest[phrase.len()..].trim_start());
            resource = address::resource(new_address);
            resource.action = Action::NoOp;
            resource.previous_address = Some(own);
        }
        Statement::Deferred => {
            resource.action = Action::Other;
            resource.deferred = Some("unknown");
        }
        Statement::Invoked => {
            resource.action = Action::Other;
            kind = EntryKind::Invocation;
        }
    }
    resource.forgets_old = resource.action == Action::Replace && rest.contains("not be destroyed");
    Some(Header { resource, kind })
}

/// A line such as `~ resource "type" "name" {`.
struct OpeningLine<'a> {
    sign: Sign,
    /// What the block's keyword puts before the type in an address.
    address_prefix: &'static str,
    is_invocation: bool,
    type_name: &'a str,
    name: &'a str,
}

impl<'a> OpeningLine<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (sign, rest) = split_sign(line);
        let (keyword, rest) = name(rest)?;
        let (address_prefix, is_invocation) = match keyword {
            "resource" => ("", false),
            "data" => ("data.", false),
            "ephemeral" => ("ephemeral.", false),
            "action" => ("action.", true),
            _ => return None,
        };
        let (type_name, rest) = quoted(rest)?;
        let (name, rest) = quoted(rest)?;
        if !rest.starts_with('{') {
            return None;
        }
        Some(Self {
            sign,
            address_prefix,
            is_invocation,
            type_name,
            name,
        })
    }
}

pub(super) fn is_opening_line(line: &str) -> bool {
    OpeningLine::parse(line).is_some()
}

/// The header that an opening line implies, for a paste that starts there. Its module and instance key are lost.
pub(super) fn of_opening_line<'a>(line: &'a str, arena: &'a Bump) -> Option<Header<'a>> {
    let opening = OpeningLine::parse(line)?;
    let address = format!("{}{}.{}", opening.address_prefix, opening.type_name, opening.name);
    let mut resource = address::resource(arena.alloc_str(&address));
    resource.action = action(opening.sign);
    let kind = if opening.is_invocation {
        EntryKind::Invocation
    } else if opening.sign == Sign::Same {
        EntryKind::Unsigned
    } else {
        EntryKind::Change
    };
    Some(Header { resource, kind })
}

/// What an entry's opening line is like.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Opening {
    WithBody,
    /// It ends in `{}`.
    WithoutBody,
    Missing,
}

/// Takes the opening line, and adds what its sign says to the header.
pub(super) fn take_opening_line(lines: &mut Lines, header: &mut Header) -> Opening {
    let Some(line) = lines.take_if(is_opening_line) else {
        return Opening::Missing;
    };
    let (sign, _) = split_sign(line);
    let resource = &mut header.resource;
    resource.creates_first = sign == Sign::Replaced { creates_first: true };
    resource.forgets_old |= ["./+", "+/."]
        .iter()
        .any(|symbol| line.trim_start().starts_with(symbol));
    if resource.action == Action::Other && sign != Sign::Same {
        resource.action = action(sign);
    }
    if line.trim_end().ends_with("{}") {
        Opening::WithoutBody
    } else {
        Opening::WithBody
    }
}

fn action(sign: Sign) -> Action {
    match sign {
        Sign::Added => Action::Create,
        Sign::Removed => Action::Delete,
        Sign::Same | Sign::Changed => Action::Update,
        Sign::Replaced { .. } => Action::Replace,
        Sign::Read => Action::Read,
        Sign::Forgotten => Action::Forget,
        Sign::Bullet => Action::Other,
    }
}
