//! The log of an apply.

mod assign;
mod read;

pub(super) use assign::assign;
pub(super) use read::Reader;
