//! One Kubernetes quantity in two units.

use super::spelling::respell;
use crate::engine::{Change, Context, Diagnosis, Rule};
use crate::report::Cause;

pub(super) static RULE: Rule = Rule {
    id: "general/equal-quantity",
    title: "The same amount in another unit",
    seen: "A Kubernetes request, limit or capacity differs as text, such as `1000m` against `1`, and is the same amount.",
    why: "The API server rewrites each quantity in its canonical form.",
    apply: "It sends the amount that the server already has.",
    fix: "Write the quantity as the server returns it.",
    issues: &[("hashicorp/terraform-provider-kubernetes", 1857)],
    check,
    ..Rule::PLAIN
};

/// The fields that hold quantities. Elsewhere `1.10` and `1.1` may be two versions.
const HOLDERS: &[&str] = &[
    "limits",
    "requests",
    "hard",
    "capacity",
    "default",
    "default_request",
    "max",
    "min",
    "size_limit",
    "sizeLimit",
];

fn check(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !cx.resource.type_name.starts_with("kubernetes_") {
        return None;
    }
    let (before, after) = change.texts()?;
    let is_quantity = change.names().rev().take(2).any(|name| HOLDERS.contains(&name));
    let is_free_form = change
        .names()
        .any(|name| ["data", "labels", "annotations"].contains(&name));
    if !is_quantity || is_free_form || nanos(before)? != nanos(after)? {
        return None;
    }
    Some(
        Diagnosis::proven(Cause::Computed, RULE.why)
            .predicate("is the same amount in another unit")
            .equivalent()
            .fixes(respell(change, cx)),
    )
}

/// A quantity in exact billionths; nothing if it is finer than that, or no quantity.
fn nanos(text: &str) -> Option<u128> {
    let (number, unit) = text.split_at(text.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(text.len()));
    let power = |units: &[&str]| u32::try_from(units.iter().position(|name| *name == unit)?).ok();
    let scale = match power(&["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]) {
        Some(power) => 1000_u128.pow(power),
        None => 1024_u128.pow(power(&["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"])? + 1) * 1_000_000_000,
    };
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let scaled = format!("{whole}{fraction}").parse::<u128>().ok()?.checked_mul(scale)?;
    let divisor = 10_u128.checked_pow(fraction.len().try_into().ok()?)?;
    scaled.is_multiple_of(divisor).then(|| scaled / divisor)
}
