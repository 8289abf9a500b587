//! Spreads reading over the machine's cores, with one arena for each thread.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use bumpalo::Bump;

/// Work on fewer bytes than this is done before a thread would have started.
const WORTH_A_THREAD: usize = 1 << 20;
const MOST_THREADS: usize = 4;

/// The memory of one run. Every value and tree borrows from it or from the inputs.
#[derive(Default)]
pub(crate) struct Arenas {
    main: Bump,
    spare: [Bump; 2 * MOST_THREADS],
}

impl Arenas {
    pub(super) fn split(&mut self) -> (&Bump, Workers<'_>) {
        (&self.main, Workers { spare: Mutex::new(self.spare.iter_mut()) })
    }
}

/// Lends each spare arena to one thread, for good. Once they run out, work stays on the thread that has it.
pub(crate) struct Workers<'a> {
    spare: Mutex<std::slice::IterMut<'a, Bump>>,
}

impl<'a> Workers<'a> {
    /// The result of `work` on each job, in order. `bytes` is the size of all the jobs together.
    pub fn map<J: Sync, R: Send>(
        &self,
        jobs: &[J],
        bytes: usize,
        arena: &'a Bump,
        work: impl Fn(&J, &'a Bump) -> R + Sync,
    ) -> Vec<R> {
        if cfg!(target_family = "wasm") || bytes < WORTH_A_THREAD || jobs.len() < 2 {
            return jobs.iter().map(|job| work(job, arena)).collect();
        }
        let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS).min(jobs.len());
        let next = AtomicUsize::new(0);
        let drain = |arena: &'a Bump| -> Vec<(usize, R)> {
            let claimed = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            claimed.map_while(|at| Some((at, work(jobs.get(at)?, arena)))).collect()
        };
        let mut done = thread::scope(|scope| {
            let spawn = |_| {
                let own = self.spare.lock().ok()?.next()?;
                let drain = &drain;
                thread::Builder::new().spawn_scoped(scope, move || drain(own)).ok()
            };
            let helpers: Vec<_> = (1..threads).map_while(spawn).collect();
            let mut done = drain(arena);
            for helper in helpers {
                done.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            done
        });
        done.sort_unstable_by_key(|(at, _)| *at);
        done.into_iter().map(|(_, result)| result).collect()
    }
}
