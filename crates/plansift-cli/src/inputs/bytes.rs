//! The content of one input.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;

use memmap2::MmapMut;
use plansift_core::Input;

/// The size of a huge page. A smaller file gains nothing from them.
const LARGE: usize = 2 << 20;

/// Bytes in the heap, or in memory of their own.
pub enum Bytes {
    Heap(Vec<u8>),
    /// Linux can back this with huge pages. Faulting in small ones takes several times as long as the read itself.
    Pages(MmapMut),
}

impl Bytes {
    pub fn read(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let length = usize::try_from(file.metadata()?.len()).unwrap_or_default();
        if length > Input::MAX_BYTES {
            // The core refuses it by its length alone, and pages that nobody writes to cost nothing.
            return MmapMut::map_anon(Input::MAX_BYTES + 1).map(Self::Pages);
        }
        if cfg!(target_os = "linux") && length >= LARGE {
            let mut pages = MmapMut::map_anon(length)?;
            // A kernel without huge pages refuses the advice, and gives small ones.
            #[cfg(target_os = "linux")]
            let _ = pages.advise(memmap2::Advice::HugePage);
            file.read_exact(&mut pages)?;
            // The file may have grown since its length was asked for.
            let rest = Self::take(file)?;
            return Ok(if rest.is_empty() {
                Self::Pages(pages)
            } else {
                Self::Heap([&pages[..], &rest].concat())
            });
        }
        Self::take(file)
    }

    /// Reads a stream, which may be endless, up to just past the core's limit.
    pub fn take(stream: impl Read) -> io::Result<Self> {
        let mut bytes = Vec::new();
        stream.take(Input::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(Self::Heap(bytes))
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Heap(bytes)
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Heap(bytes) => bytes,
            Self::Pages(pages) => pages,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Bytes, LARGE};

    #[test]
    fn a_file_of_any_size_is_read_exactly() {
        let path = std::env::temp_dir().join(format!("plansift-bytes-{}", std::process::id()));
        for length in [0, 1, LARGE + 1] {
            let content: Vec<_> = (1..=250).cycle().take(length).collect();
            std::fs::write(&path, &content).unwrap();
            assert!(*Bytes::read(&path).unwrap() == content, "{length} bytes");
        }
        std::fs::remove_file(path).unwrap();
    }
}
