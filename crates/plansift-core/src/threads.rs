//! A parallel map. Results keep the order of their jobs, so a report never depends on which thread did what. Under
//! WASM, everything stays on the calling thread.

/// Work on fewer bytes of input than this is done before a thread would have started.
const MIN_PARALLEL_BYTES: usize = 1 << 20;

/// How many threads a piece of work may use.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Threads {
    One,
    All,
}

impl Threads {
    /// As many as pay for work on this many bytes of input.
    pub fn for_bytes(bytes: usize) -> Self {
        if bytes < MIN_PARALLEL_BYTES {
            Self::One
        } else {
            Self::All
        }
    }

    /// The result of `work` on each job.
    pub fn map<J: Send, R: Send>(self, jobs: impl Iterator<Item = J>, work: impl Fn(J) -> R + Sync) -> Vec<R> {
        #[cfg(not(target_family = "wasm"))]
        if self == Self::All {
            use rayon::prelude::*;
            // Jobs differ greatly in size, so none is tied to its neighbours.
            return Vec::from_iter(jobs)
                .into_par_iter()
                .with_max_len(1)
                .map(&work)
                .collect();
        }
        jobs.map(work).collect()
    }
}
