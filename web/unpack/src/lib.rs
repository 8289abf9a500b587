//! A small module that unpacks the large one.
//!
//! LZMA makes the app a quarter smaller than gzip does, and gzip is the best that every browser unpacks by itself.

use std::io::Read as _;

use lzma_rust2::LzmaReader;
use wasm_bindgen::prelude::*;

/// The content of a `.lzma` file, or nothing if it is damaged.
#[wasm_bindgen]
pub fn unpack(packed: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(packed.len() * 5);
    LzmaReader::new_mem_limit(packed, u32::MAX, None)
        .ok()?
        .read_to_end(&mut bytes)
        .ok()?;
    Some(bytes)
}
