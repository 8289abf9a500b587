//! The rules for any provider, one situation to a file, and the order in which they are tried.

mod blank;
mod bookkeeping;
mod builtin;
mod edit;
mod errors;
mod existence;
mod invisible;
mod json;
mod likelier;
mod lookup;
mod mistyped;
mod order;
pub(crate) mod outputs;
mod policy;
mod quantity;
mod rename;
mod replacement;
mod sensitivity;
mod spelling;
mod tags;
mod timeouts;
mod unknown;
mod unmodelled;
mod volatile;

pub(crate) use edit::{CHANGE, DRIFT, SERVER_VALUE};
pub(crate) use lookup::RULE as POSTPONED_LOOKUP;
pub(crate) use rename::RULE as RENAMED;
pub(crate) use timeouts::ROW as TIMEOUTS;
pub(crate) use unknown::{COMPUTED as RECOMPUTED, FOLLOWS};

use crate::engine::GeneralRules;

const TERRAFORM: &str = "hashicorp/terraform";
const AWS: &str = "hashicorp/terraform-provider-aws";

pub(crate) static GENERAL: GeneralRules = GeneralRules {
    bookkeeping: &[
        &mistyped::RULE,
        &sensitivity::RULE,
        &bookkeeping::MOVE,
        &bookkeeping::IMPORT,
        &bookkeeping::DEFERRED,
        &rename::RULE,
    ],
    objects: &[
        &existence::GONE,
        &existence::CREATE,
        &existence::DEPOSED,
        &existence::DELETE,
        &replacement::RULE,
        &lookup::POSTPONED,
        &bookkeeping::FORGET,
        &invisible::RULE,
        &invisible::UNKNOWN_ACTION,
    ],
    blanks: &[&blank::RULE],
    waiting: &[
        &replacement::RULE,
        &tags::MIRROR,
        &lookup::RULE,
        &volatile::RULE,
        &unknown::COMPUTED,
        &unknown::FOLLOWS,
    ],
    unlisted: &[
        &timeouts::RULE,
        &tags::DEFAULT,
        &order::RULE,
        &policy::RULE,
        &json::RULE,
        &spelling::CASE,
        &spelling::ENDING,
        &quantity::RULE,
    ],
    plain: &[&edit::SERVER_VALUE, &edit::DRIFT, &edit::CHANGE],
    likelier: likelier::ALL,
    errors: errors::ALL,
    otherwise: &edit::CHANGE,
    specs: &[
        &outputs::OUTPUTS,
        &outputs::ACTIONS,
        &builtin::SPEC,
        &unmodelled::MACHINE,
        &unmodelled::OBJECT,
    ],
};
