//! The kinds of row in both tables. A row's element is the server's key for it.

use super::edit::FREE_TEXT;
use crate::engine::{Attribute, Change, Context, Does, Place, Read, Rule, Stage, Step, Write};
use crate::value::Node;

/// An attribute whose value is that of its key, and so is compared with the record.
pub(crate) const fn compared(name: &'static str, key: &'static str, stage: &'static Stage) -> Attribute {
    sent(name, key, stage).at(Place::Leaf(locate), key)
}

/// An attribute that its key holds in another form, or among others, and so is not compared.
pub(crate) const fn sent(name: &'static str, key: &'static str, stage: &'static Stage) -> Attribute {
    Attribute::new(name, Read::Loosely, Write::In(stage)).at(Place::Nowhere, key)
}

/// An attribute in which people keep secrets.
pub(crate) const fn free_text(name: &'static str, key: &'static str, stage: &'static Stage) -> Attribute {
    const RULES: &[&Rule] = &[&FREE_TEXT];
    sent(name, key, stage).rules(RULES)
}

/// An attribute whose update was never recorded, and which the source does not settle.
pub(crate) const fn unrecorded(name: &'static str, key: &'static str, stage: &'static Stage) -> Attribute {
    sent(name, key, stage).special(unknown_effect)
}

fn locate<'a>(change: &Change, cx: &Context<'a>) -> Node<'a> {
    cx.record_or_empty().child(change.row.element)
}

fn unknown_effect(_: &Change, _: &Context) -> Option<Step> {
    let consequence = "plansift has no recording of this kind of change, so it cannot rule out a failure or a loss.";
    Some(Step::unlisted(Does::Unknown, consequence).in_call())
}
