//! Whether a deleted object and a new one are the same by their settings.

use crate::diff::equal_where;
use crate::plan::Resource;
use crate::secrets::{Decoded, decode};
use crate::value::Value;

/// With fewer equal settings than this, two objects with different names are no more alike than any two.
const FEWEST_SHARED: usize = 2;
/// Some providers keep only a SHA-1 digest of a machine's start script, which often holds the machine's name.
const DIGEST_LENGTH: usize = 40;

/// Whether all that is known of the new object holds for the old one, and there is something to go by.
pub(super) fn is_twin(old: &Resource, new: &Resource) -> bool {
    let has_text = new
        .after
        .any(&|part| matches!(part, Value::Text(text) if !text.is_empty()));
    has_text && equal_where(old.before, new.after, &says_nothing)
}

/// Whether the two differ only in their names, and in values that are made from their names or addresses.
pub(super) fn is_look_alike(old: &Resource, new: &Resource) -> bool {
    let swaps = swapped_words(old, new);
    let is_excused = |was: Value, is: Value| {
        // The server fills in values that the configuration leaves out.
        let is_left_out = is.is_null() && was.text().is_some();
        let is_derived = match (was.bare(), is.bare()) {
            (Value::Text(was), Value::Text(is)) => follows(was, is, &swaps),
            _ => false,
        };
        says_nothing(was, is) || is_left_out || is_derived
    };
    let is_shared = |(key, value): &&(&str, Value)| {
        !value.is_zero() && !value.is_unknown() && equal_where(old.before.get(key), *value, &says_nothing)
    };
    let shared = new.after.entries().iter().filter(is_shared).count();
    let fits = |was: Value| equal_where(was, new.after, &is_excused);
    shared >= FEWEST_SHARED && (fits(old.before) || fits(old.stored()))
}

fn says_nothing(was: Value, is: Value) -> bool {
    is.is_unknown() || was.is_hidden() || is.is_hidden() || was.is_zero() && is.is_zero()
}

/// Each word of the old name and address, with a word of the new ones that may have taken its place.
fn swapped_words(old: &Resource, new: &Resource) -> Vec<(String, String)> {
    let (old_words, new_words) = (words(old.address), words(new.address));
    let mut swaps = Vec::new();
    for was in old_words.iter().filter(|word| !new_words.contains(word)) {
        for is in new_words.iter().filter(|word| !old_words.contains(word)) {
            swaps.push((was.to_string(), is.to_string()));
            // Names often count from 1.
            if let (Ok(was), Ok(is)) = (was.parse::<u32>(), is.parse::<u32>()) {
                swaps.push(((u64::from(was) + 1).to_string(), (u64::from(is) + 1).to_string()));
            }
        }
    }
    let name = |object: Value| {
        let names = [object.get("name"), object.get("tags").get("Name")];
        names.into_iter().find_map(|name| name.text().map(str::to_owned))
    };
    if let (Some(was), Some(is)) = (name(old.before), name(new.after)) {
        swaps.push((was, is));
    }
    swaps.retain(|(was, _)| !was.is_empty());
    swaps
}

/// The names and instance keys in an address.
fn words(address: &str) -> Vec<&str> {
    /// More than any real address has, so that a made-up one costs no more.
    const MOST_WORDS: usize = 32;
    let parts = address.rsplit(['.', '[', ']', '"']);
    parts.filter(|word| !word.is_empty()).take(MOST_WORDS).collect()
}

/// Whether one swap turns the old text into the new.
fn follows(was: &str, is: &str, swaps: &[(String, String)]) -> bool {
    let is_digest = |text: &str| text.len() == DIGEST_LENGTH && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_swapped = |was: &str, is: &str| swaps.iter().any(|(from, to)| was.replace(from, to) == is);
    if was == is || is_swapped(was, is) || is_digest(was) && is_digest(is) {
        return true;
    }
    match (decode(was), decode(is)) {
        (Decoded::Text(was), Decoded::Text(is)) => is_swapped(&was, &is),
        _ => false,
    }
}
