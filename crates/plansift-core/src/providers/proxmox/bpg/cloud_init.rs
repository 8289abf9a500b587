//! The `initialization` block, from which the provider sends only what is set.

use super::releases::KEEPS_INHERITED;
use crate::engine::{Change, Context, Step};
use crate::providers::proxmox::common::template::Template;
use crate::providers::proxmox::server::steps;
use crate::value::Node;

/// The step for a value that is removed. A part of an address goes out with the rest of it, and so is not one.
pub(super) fn removed(change: &Change, cx: &Context) -> Option<Step> {
    let is_in_address = change.names().any(|name| matches!(name, "ipv4" | "ipv6"));
    if !change.after.is_empty() || is_in_address {
        return None;
    }
    // Of a clone, a refresh reads only the blocks that state has.
    let is_clone = Template::of(cx.resource.after).is_some();
    let is_forgotten = change.is_block() && is_clone && (change.path.len() == 2 || cx.release.since(KEEPS_INHERITED));
    let reason = "the provider sends nothing for a cloud-init value that is removed";
    Some(steps::never_cleared(reason, !is_forgotten, cx).in_call())
}

/// Whether a new clone gets a value from its template that a declared block lacks. Every plan then removes it.
pub(super) fn inherits_undeclared(template: Node, cx: &Context) -> bool {
    let values = [
        ("user_account", "keys", "sshkeys"),
        ("user_account", "username", "ciuser"),
        ("dns", "domain", "searchdomain"),
        ("dns", "servers", "nameserver"),
    ];
    values.into_iter().any(|(block, argument, key)| {
        let block = cx.after("initialization").at(0).get(block).at(0);
        !block.is_null() && block.get(argument).is_empty() && template.child(key).exists()
    })
}

/// Whether a planned SSH key will read back without its white space, and so differ in every plan.
pub(super) fn has_padded_key(cx: &Context) -> bool {
    let keys = cx.resource.after.texts_at("initialization.user_account.keys");
    keys.iter().any(|key| key.trim() != *key)
}
