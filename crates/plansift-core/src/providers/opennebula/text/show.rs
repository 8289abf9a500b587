//! What `onevm show` and `onetemplate show` print above an object's template.

use bumpalo::Bump;

use super::syntax;
use crate::syntax::lines::Lines;
use crate::value::Node;

/// A VM's states, each at the position of its number.
#[rustfmt::skip]
const STATES: [&str; 12] = [
    "INIT", "PENDING", "HOLD", "ACTIVE", "STOPPED", "SUSPENDED", "DONE", "FAILED", "POWEROFF", "UNDEPLOYED", "CLONING",
    "CLONING_FAILURE",
];
/// The states within `ACTIVE` that a VM stays in.
const LCM_STATES: [(&str, &str); 6] = [
    ("LCM_INIT", "0"),
    ("RUNNING", "3"),
    ("UNKNOWN", "16"),
    ("BOOT_FAILURE", "36"),
    ("PROLOG_FAILURE", "39"),
    ("EPILOG_FAILURE", "40"),
];
const LOCKS: [&str; 5] = ["None", "Use", "Manage", "Admin", "All"];

/// The part above the template.
pub(super) struct Heading<'a> {
    pub is_vm: bool,
    /// What it shows, as the elements that the XML has for the same.
    pub elements: Vec<Node<'a>>,
}

/// Takes the lines from a title such as `VIRTUAL MACHINE 13 INFORMATION` to the start of the template.
pub(super) fn take<'a>(lines: &mut Lines<'a>, arena: &'a Bump) -> Option<Heading<'a>> {
    if !lines.rest().trim_start_matches(' ').starts_with(['V', 'T']) {
        return None;
    }
    let (noun, id) = title(lines.take_line()?)?;
    let last_heading = match noun {
        "VIRTUAL MACHINE" => "VIRTUAL MACHINE TEMPLATE",
        "TEMPLATE" => "TEMPLATE CONTENTS",
        _ => return None,
    };
    let mut elements = vec![Node::new("ID", id, &[])];
    let (mut section, mut rights) = ("", Vec::new());
    loop {
        let line = lines.take_if(|line| title(line).is_none())?.trim();
        match (line.split_once(':'), section) {
            _ if line == last_heading => break,
            _ if line == "USER TEMPLATE" => {
                let attributes = syntax::take(lines, usize::MAX, arena);
                if !attributes.is_cut {
                    elements.push(Node::holding("USER_TEMPLATE", "", &attributes.nodes, arena));
                }
            }
            (Some((key, value)), "") => elements.extend(element(key.trim(), value.trim(), arena)),
            (Some((who, letters)), "PERMISSIONS") => rights.extend(bits(who.trim(), letters.trim(), arena)),
            (None, _) if !line.is_empty() => section = line,
            _ => {}
        }
    }
    if rights.len() == 9 {
        elements.push(Node::holding("PERMISSIONS", "", &rights, arena));
    }
    lines.skip_while(|line| line.trim().is_empty());
    Some(Heading {
        is_vm: noun == "VIRTUAL MACHINE",
        elements,
    })
}

/// The noun and the id in a title.
fn title(line: &str) -> Option<(&str, &str)> {
    line.trim().strip_suffix(" INFORMATION")?.rsplit_once(' ')
}

fn element<'a>(key: &str, value: &'a str, arena: &'a Bump) -> Option<Node<'a>> {
    let position = |names: &[&str]| {
        let at = names.iter().position(|name| name.eq_ignore_ascii_case(value))?;
        Some(&*arena.alloc_str(&at.to_string()))
    };
    Some(match key {
        "NAME" => Node::new("NAME", value, &[]),
        "USER" => Node::new("UNAME", value, &[]),
        "GROUP" => Node::new("GNAME", value, &[]),
        "STATE" => Node::new("STATE", position(&STATES)?, &[]),
        "LCM_STATE" => Node::new("LCM_STATE", LCM_STATES.iter().find(|(name, _)| *name == value)?.1, &[]),
        "LOCK" => Node::holding("LOCK", "", &[Node::new("LOCKED", position(&LOCKS)?, &[])], arena),
        _ => return None,
    })
}

/// `OWNER : um-` as `OWNER_U`, `OWNER_M` and `OWNER_A`.
fn bits<'a>(who: &str, letters: &str, arena: &'a Bump) -> [Node<'a>; 3] {
    ['U', 'M', 'A'].map(|right| {
        let is_given = letters.contains(right.to_ascii_lowercase());
        let name = arena.alloc_str(&format!("{who}_{right}"));
        Node::new(name, if is_given { "1" } else { "0" }, &[])
    })
}
