//! What only `prior_state` holds: the data sources that were read, and the resources that the plan leaves out.

use rustc_hash::FxHashSet;

use super::change::{Builder, identify};
use crate::plan::{Plan, Resource};
use crate::syntax::Fault;
use crate::value::Value;

/// Adds what a module and its children hold beyond the `listed` addresses, and counts the managed resources among that.
/// Those are added as unchanged if the plan `is_refresh_only`, so that they are still held to their records.
pub(super) fn add_unlisted<'a>(
    module: Value<'a>,
    listed: &FxHashSet<&str>,
    is_refresh_only: bool,
    builder: &mut Builder<'a>,
    plan: &mut Plan<'a>,
) -> Result<usize, Fault> {
    let mut left_out = 0;
    for &entry in module.get("resources").items() {
        let address = full_address(module.get("address").str(), entry, builder);
        if listed.contains(address) {
            continue;
        }
        let values = builder.stored(entry)?;
        let mode = entry.get("mode").str();
        left_out += usize::from(mode == "managed");
        if mode == "data" || is_refresh_only && !entry.has("deposed_key") {
            plan.resources.push(Resource {
                before: values,
                after: values,
                ..identify(entry, address)
            });
        } else {
            plan.unlisted.push(values);
        }
    }
    for &child in module.get("child_modules").items() {
        left_out += add_unlisted(child, listed, is_refresh_only, builder, plan)?;
    }
    Ok(left_out)
}

/// 0.12 leaves the module and the instance key out of an address in the state.
fn full_address<'a>(module: &str, entry: Value<'a>, builder: &Builder<'a>) -> &'a str {
    let address = entry.get("address").str();
    let prefix = if module.is_empty() || address.starts_with("module.") {
        String::new()
    } else {
        format!("{module}.")
    };
    let key = match entry.get("index") {
        _ if address.ends_with(']') => String::new(),
        Value::Number(index) => format!("[{index}]"),
        Value::Text(key) => format!("[{key:?}]"),
        _ => String::new(),
    };
    if prefix.is_empty() && key.is_empty() {
        address
    } else {
        builder.arena.alloc_str(&format!("{prefix}{address}{key}"))
    }
}
