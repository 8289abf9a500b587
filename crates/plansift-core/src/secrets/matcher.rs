//! Finds any of a set of strings in a text, at a cost that does not depend on how long the strings are.

use std::ops::Range;

use aho_corasick::{AhoCorasick, Input, MatchKind};

/// How many bytes of each string the automaton knows. The rest is compared only where those match.
const PREFIX: usize = 8;
/// A copy that is cut short still counts once it is this long.
const ENOUGH: usize = 48;

#[derive(Default)]
pub(super) struct Matcher {
    prefixes: Option<AhoCorasick>,
    sorted: Vec<String>,
}

impl Matcher {
    pub fn new(mut strings: Vec<String>) -> Self {
        strings.sort_unstable();
        strings.dedup();
        let mut prefixes: Vec<_> = strings
            .iter()
            .map(|string| &string.as_bytes()[..string.len().min(PREFIX)])
            .collect();
        prefixes.dedup();
        // Building fails only past two thousand million states, which inputs within the limit cannot reach.
        let build = || {
            AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostFirst)
                .build(&prefixes)
                .expect("prefixes are short")
        };
        Self {
            prefixes: (!strings.is_empty()).then(build),
            sorted: strings,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.sorted.is_empty()
    }

    /// The longest match at each place where one starts. Matches may overlap.
    pub fn find(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let mut from = 0;
        std::iter::from_fn(move || {
            loop {
                let start = self.prefixes.as_ref()?.find(Input::new(text).range(from..))?.start();
                from = start + 1;
                if let Some(length) = self.longest(&text.as_bytes()[start..]) {
                    from = from.max((start + length).saturating_sub(ENOUGH));
                    return Some(text.floor_char_boundary(start)..text.ceil_char_boundary(start + length));
                }
            }
        })
    }

    /// The length of the longest string that the text starts with.
    fn longest(&self, mut text: &[u8]) -> Option<usize> {
        let shared = |string: &String, text: &[u8]| string.bytes().zip(text).take_while(|(a, b)| a == *b).count();
        loop {
            // The strings that share most with the text are its neighbours in the order.
            let at = self.sorted.partition_point(|string| string.as_bytes() <= text);
            let above = self.sorted.get(at).map_or(0, |string| shared(string, text));
            let (below, length) = at.checked_sub(1).map_or((0, usize::MAX), |at| {
                (shared(&self.sorted[at], text), self.sorted[at].len())
            });
            match below {
                _ if below.max(above) >= ENOUGH => return Some(below.max(above)),
                0 => return None,
                _ if below == length => return Some(below),
                _ => text = &text[..below],
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Matcher;

    #[test]
    fn a_string_is_found_behind_longer_ones_that_start_like_it() {
        let matcher = Matcher::new(
            ["abcdefgh1", "abcdefgh1-A", "abcdefgh1-B", "gh1-Zebra"]
                .map(str::to_owned)
                .to_vec(),
        );
        assert_eq!(
            matcher
                .find("é abcdefgh1-Zebra abcdefgh2 abcdefgh1-B")
                .collect::<Vec<_>>(),
            [3..12, 9..18, 29..40]
        );
    }
}
