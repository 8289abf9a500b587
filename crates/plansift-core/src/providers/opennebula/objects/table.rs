//! The kinds of row that the tables are made of.

use crate::engine::{Attribute, Context, Place, Read, Write};

pub(super) const UNREAD: Read = Read::Never;

/// An attribute that is not looked up in the record.
pub(super) const fn row(name: &'static str, read: Read, write: Write) -> Attribute {
    Attribute::new(name, read, write)
}

pub(super) const fn text(name: &'static str, element: &'static str, read: Read, write: Write) -> Attribute {
    row(name, read, write).at(Place::Text, element)
}

pub(super) const fn members(name: &'static str, element: &'static str, read: Read, write: Write) -> Attribute {
    row(name, read, write).at(Place::Members, element)
}

pub(super) const fn keys(name: &'static str, element: &'static str, read: Read, write: Write) -> Attribute {
    row(name, read, write).at(Place::Keys, element)
}

pub(super) const fn blocks(name: &'static str, element: &'static str, read: Read, write: Write) -> Attribute {
    row(name, read, write).at(Place::Blocks, element)
}

/// A single block, which is read only while the server has its section.
pub(super) const fn section(name: &'static str, element: &'static str, write: Write) -> Attribute {
    blocks(name, element, Read::Loosely, write).unread_if(is_absent)
}

fn is_absent(row: &Attribute, cx: &Context) -> bool {
    cx.on_server(row).unwrap_or(cx.before(row.name)).is_zero()
}
