//! Bytes to text, in the encodings that shells and editors write.

use bumpalo::Bump;

/// The characters of Windows-1252 from 0x80 to 0x9F. Every other byte is its own code point.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

pub(super) enum Decoded<'a> {
    Exact(&'a str),
    /// Some bytes were not Unicode, and were read as Windows-1252.
    Guessed(&'a str),
    Binary,
}

/// UTF-8 is borrowed. Windows PowerShell writes UTF-16 with `>`, and Windows-1252 with `Set-Content`.
pub(super) fn decode<'a>(bytes: &'a [u8], arena: &'a Bump) -> Decoded<'a> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0.iter().map(|pair| unit(*pair));
        let text: String = char::decode_utf16(units)
            .map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER))
            .collect();
        &*arena.alloc_str(&text)
    };
    let text = match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, _, 0, ..] => utf16(u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, 0, ..] => utf16(u16::from_be_bytes),
        _ => match str::from_utf8(bytes) {
            Ok(text) => text,
            // The input is cut in the middle of a character.
            Err(error) if error.error_len().is_none() => {
                str::from_utf8(&bytes[..error.valid_up_to()]).unwrap_or_default()
            }
            Err(_) if bytes.contains(&0) => return Decoded::Binary,
            Err(_) => return Decoded::Guessed(arena.alloc_str(&windows_1252(bytes))),
        },
    };
    Decoded::Exact(text)
}

fn windows_1252(bytes: &[u8]) -> String {
    let character = |&byte: &u8| match byte {
        0x80..=0x9F => WINDOWS_1252
            .chars()
            .nth(usize::from(byte - 0x80))
            .unwrap_or(char::REPLACEMENT_CHARACTER),
        _ => char::from(byte),
    };
    bytes
        .utf8_chunks()
        .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(character)))
        .collect()
}
