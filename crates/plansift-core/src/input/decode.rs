//! Bytes to text: UTF-8, unless a byte order mark says UTF-16, as Windows PowerShell writes with `>`.
//!
//! `Encoding::decode` would link the tables of every legacy encoding, which add over 100 KiB to the compressed WASM.
//! So `encoding_rs` reads the mark, and the standard library converts.

use bumpalo::Bump;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

pub(super) struct Decoded<'a> {
    /// Without its byte order mark. Valid UTF-8 is borrowed.
    pub text: &'a str,
    /// Some bytes were invalid, and U+FFFD stands in their place.
    pub has_invalid_bytes: bool,
}

pub(super) fn decode<'a>(bytes: &'a [u8], arena: &'a Bump) -> Decoded<'a> {
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let bytes = &bytes[mark_length..];
    if encoding == UTF_16LE {
        utf16(bytes, u16::from_le_bytes, arena)
    } else if encoding == UTF_16BE {
        utf16(bytes, u16::from_be_bytes, arena)
    } else {
        utf8(bytes, arena)
    }
}

fn utf8<'a>(bytes: &'a [u8], arena: &'a Bump) -> Decoded<'a> {
    let valid = str::from_utf8(bytes);
    Decoded {
        text: valid.unwrap_or_else(|_| arena.alloc_str(&String::from_utf8_lossy(bytes))),
        has_invalid_bytes: valid.is_err(),
    }
}

fn utf16<'a>(bytes: &[u8], unit: fn([u8; 2]) -> u16, arena: &'a Bump) -> Decoded<'a> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let units: Vec<_> = pairs.iter().copied().map(unit).collect();
    let valid = String::from_utf16(&units);
    Decoded {
        has_invalid_bytes: valid.is_err() || !odd_byte.is_empty(),
        text: arena.alloc_str(&valid.unwrap_or_else(|_| String::from_utf16_lossy(&units))),
    }
}
