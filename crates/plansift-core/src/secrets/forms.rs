//! The ways in which a secret can turn up again, and how safely each can be looked for.

use std::fmt::Write as _;

use super::Signs;
use super::names::is_switch;
use crate::quote;

/// Nothing shorter is looked for outside its own attribute.
const SHORTEST: usize = 4;
/// Masking these wherever they occur would wreck a report, and the gaps would give them away.
const COMMON: [&str; 22] = [
    "admin",
    "administrator",
    "after",
    "apply",
    "basic",
    "bearer",
    "configuration",
    "default",
    "empty",
    "known",
    "localhost",
    "password",
    "postgres",
    "production",
    "provider",
    "resource",
    "root",
    "secret",
    "sensitive",
    "template",
    "terraform",
    "user",
];

/// What to look for.
#[derive(Default)]
pub(super) struct Forms {
    /// Masked wherever they occur.
    pub distinctive: Vec<String>,
    /// Words and short numbers, which are masked only where they stand alone.
    pub plain: Vec<String>,
    signs: Signs,
}

impl Forms {
    pub fn new(signs: Signs) -> Self {
        Self {
            signs,
            ..Self::default()
        }
    }

    pub fn add(&mut self, secret: &str) {
        let secret = secret.trim();
        self.add_spellings(secret);
        if secret.contains('\n') {
            // A first line such as `#!/bin/sh`, or a PEM marker, is in other texts too and tells nothing.
            let lines = secret
                .lines()
                .map(str::trim)
                .filter(|line| !line.starts_with("#!") && !line.starts_with("-----"));
            self.distinctive.extend(
                lines
                    .filter(|line| line.len() >= 8 && is_distinctive(line, self.signs))
                    .map(str::to_owned),
            );
        }
    }

    fn add_spellings(&mut self, secret: &str) {
        if secret.len() < SHORTEST || is_common(secret, self.signs) {
            return;
        }
        let list = if is_distinctive(secret, self.signs) {
            &mut self.distinctive
        } else {
            &mut self.plain
        };
        list.push(secret.to_owned());
        if secret.bytes().all(is_unreserved) {
            return;
        }
        let inside = |literal: String| literal[1..literal.len() - 1].to_owned();
        let json = inside(serde_json::Value::from(secret).to_string());
        let spellings = [
            json.replace('<', "\\u003c")
                .replace('>', "\\u003e")
                .replace('&', "\\u0026"),
            json,
            inside(quote::hcl(secret)),
            secret.replace('\'', r"'\''"),
            quick_xml::escape::escape(secret).into_owned(),
            quick_xml::escape::partial_escape(secret).into_owned(),
            percent_encoded(secret, "%20"),
            percent_encoded(secret, "+"),
        ];
        for spelling in spellings {
            if !list[list.len().saturating_sub(8)..].contains(&spelling) {
                list.push(spelling);
            }
        }
    }
}

/// Whether a text is unlikely to occur by chance, even inside a word.
pub(super) fn is_distinctive(text: &str, signs: Signs) -> bool {
    let is_plain = text.chars().all(char::is_alphabetic) || text.chars().all(|c| c.is_ascii_digit() || c == '.');
    text.len() >= if is_plain { 16 } else { 6 } && !is_common(text, signs)
}

fn is_common(text: &str, signs: Signs) -> bool {
    let is_among = |words: &[&str]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    is_switch(text) || is_among(&COMMON) || signs.any(|own| is_among(own.common_words))
}

fn is_unreserved(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.' | b'~')
}

fn percent_encoded(text: &str, space: &str) -> String {
    let mut encoded = String::with_capacity(text.len());
    for byte in text.bytes() {
        match byte {
            b' ' => encoded.push_str(space),
            _ if is_unreserved(byte) => encoded.push(char::from(byte)),
            _ => drop(write!(encoded, "%{byte:02X}")),
        }
    }
    encoded
}
