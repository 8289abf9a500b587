//! How the provider reads the permissions of any object.

use crate::engine::{Attribute, Context, Place, Read, Stage, Write};
use crate::value::{Node, Value};

pub(super) const fn row(read: Read, stage: &'static Stage) -> Attribute {
    Attribute::new("permissions", read, Write::In(stage)).at(Place::By(on_server), "PERMISSIONS")
}

fn on_server<'a>(_: &Attribute, cx: &Context<'a>) -> Option<Value<'a>> {
    Some(Value::Text(cx.arena.alloc_str(&permissions(cx.record?)?)))
}

/// The record's permissions as three digits, such as `640`.
pub(super) fn permissions(record: Node) -> Option<String> {
    let bits = record.child("PERMISSIONS");
    let mut digits = [0; 3];
    for bit in bits.children().filter(|bit| bit.text().trim() == "1") {
        let who = ["OWNER", "GROUP", "OTHER"]
            .iter()
            .position(|who| bit.name().starts_with(who));
        match (who, bit.name().chars().next_back()) {
            (Some(who), Some('U')) => digits[who] |= 4,
            (Some(who), Some('M')) => digits[who] |= 2,
            (Some(who), Some('A')) => digits[who] |= 1,
            _ => {}
        }
    }
    bits.is_section()
        .then(|| digits.iter().map(|digit| char::from(b'0' + digit)).collect())
}
