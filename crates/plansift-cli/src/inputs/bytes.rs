//! The content of one input, up to just past the core's limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use plansift_core::Input;

/// The core refuses an input of this length.
const TOO_LARGE: usize = Input::MAX_BYTES + 1;

pub fn of_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    if length >= TOO_LARGE as u64 {
        // Only its length is looked at, and zeroed pages that nobody touches cost nothing.
        return Ok(vec![0; TOO_LARGE]);
    }
    of_stream(file, length as usize)
}

/// Reads a stream, which may be endless.
pub fn of_stream(stream: impl Read, expected_length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected_length);
    stream.take(TOO_LARGE as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
