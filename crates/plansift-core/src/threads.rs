//! Shares independent jobs among the machine's cores. Results keep the order of their jobs, so a report never depends on
//! which thread did what. Under WASM, everything stays on the calling thread.

use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;

/// Past this many, the steps that cannot be shared take most of the time.
pub(crate) const MOST: usize = 4;
/// Work on fewer bytes of input than this is done before a thread would have started.
const WORTH_A_THREAD: usize = 1 << 20;

/// How many threads a piece of work may use, the calling one included.
#[derive(Clone, Copy)]
pub(crate) struct Threads(usize);

impl Threads {
    /// As many as pay for work on this many bytes of input.
    pub fn for_bytes(bytes: usize) -> Self {
        static CORES: OnceLock<usize> = OnceLock::new();
        if cfg!(target_family = "wasm") || bytes < WORTH_A_THREAD {
            return Self(1);
        }
        Self(*CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from).min(MOST)))
    }

    pub fn is_single(self) -> bool {
        cfg!(target_family = "wasm") || self.0 == 1
    }

    /// The result of `work` on each job.
    pub fn map<J: Send, R: Send>(
        self,
        jobs: impl ExactSizeIterator<Item = J> + Send,
        work: impl Fn(J) -> R + Sync,
    ) -> Vec<R> {
        self.map_with(jobs, &work, || Some(|| &work))
    }

    /// As [`Threads::map`], for work that holds something that cannot be shared. The calling thread does `own`. Each
    /// further thread takes what `hire` gives, and calls that once for its own way of working.
    pub fn map_with<J: Send, R: Send, H: FnOnce() -> W + Send, W: Fn(J) -> R>(
        self,
        jobs: impl ExactSizeIterator<Item = J> + Send,
        own: impl Fn(J) -> R,
        mut hire: impl FnMut() -> Option<H>,
    ) -> Vec<R> {
        if self.is_single() || jobs.len() < 2 {
            return jobs.map(own).collect();
        }
        let threads = self.0.min(jobs.len());
        let queue = Mutex::new(jobs.enumerate());
        let drain = &|work: &dyn Fn(J) -> R| -> Vec<(usize, R)> {
            let claimed = std::iter::from_fn(|| queue.lock().unwrap_or_else(PoisonError::into_inner).next());
            claimed.map(|(at, job)| (at, work(job))).collect()
        };
        let mut done = thread::scope(|scope| {
            // A thread that cannot be had leaves its share to the others.
            let spawn = |_| {
                let helper = hire()?;
                thread::Builder::new()
                    .spawn_scoped(scope, move || drain(&helper()))
                    .ok()
            };
            let helpers: Vec<_> = (1..threads).map_while(spawn).collect();
            let mut done = drain(&own);
            for helper in helpers {
                done.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            done
        });
        done.sort_unstable_by_key(|(at, _)| *at);
        done.into_iter().map(|(_, result)| result).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::Threads;

    #[test]
    fn results_keep_the_order_of_their_jobs() {
        // No thread gets past a job until the other has one too, so each does every other job.
        let both = Barrier::new(2);
        let doubled = Threads(2).map(0..100, |job| (both.wait(), 2 * job).1);
        assert_eq!(doubled, (0..200).step_by(2).collect::<Vec<_>>());
    }
}
