//! What can be told of a resource from a few of its lines, with no header above them.

use bumpalo::Bump;

use super::body::Body;
use super::literal::Sign;
use crate::input::types::{self, KnownType};
use crate::plan::{Resource, address};
use crate::quote;
use crate::report::{Action, Warning};

/// How many types a warning names.
const MOST_NAMED: usize = 16;

/// The resource of the plan's `number`th fragment, with no values yet.
pub(super) fn resource<'a>(body: &Body<'a>, number: usize, known: &[KnownType], arena: &'a Bump) -> Resource<'a> {
    let address = match number {
        1 => address::UNKNOWN,
        _ => arena.alloc_str(&format!("(unnamed resource {number})")),
    };
    let fitting = types::fitting(known, body.values);
    let type_name = if let [only] = fitting[..] { only.name } else { "" };
    Resource {
        action: action(body),
        possible_types: arena.alloc_slice_fill_iter(fitting.iter().map(|known| known.name)),
        ..Resource::new(address, type_name, "")
    }
}

/// Only an object that is made or destroyed has its id changed.
fn action(body: &Body) -> Action {
    let id_sign = body.signs.iter().find(|(name, _)| *name == "id").map(|(_, sign)| *sign);
    let all_have = |wanted| id_sign == Some(wanted) && body.signs.iter().all(|(_, sign)| *sign == wanted);
    let gets_new_id = body.values[1].get("id").is_unknown();
    if !body.replace_paths.is_empty() || id_sign == Some(Sign::Changed) && gets_new_id {
        Action::Replace
    } else if all_have(Sign::Added) && gets_new_id {
        Action::Create
    } else if all_have(Sign::Removed) {
        Action::Delete
    } else {
        Action::Update
    }
}

/// Says which type a fragment was taken for, or which it could have.
pub(super) fn warning(resource: &Resource, input: &str, known: &[KnownType]) -> Option<Warning> {
    let listed = |names: &[&str]| quote::few(names.iter().map(|name| format!("`{name}`")), MOST_NAMED);
    let lead = format!("In {input}, the lines of `{}` have no header.", resource.address);
    let message = match resource.possible_types {
        [] => return None,
        [only] => {
            let twins = &known.iter().find(|known| known.name == *only)?.twins;
            let but = match twins[..] {
                [] => String::new(),
                _ => format!(", apart from the similar {},", listed(twins)),
            };
            format!(
                "{lead} They are read as those of `{only}`, since no other type that plansift models{but} has these \
                 attributes. If that is wrong, add the `resource` line above them."
            )
        }
        several => format!(
            "{lead} Their attributes fit {}, so nothing is said that depends on the type. Add the `resource` line \
             above them.",
            listed(several)
        ),
    };
    Some(Warning::new("fragment-type", message))
}
