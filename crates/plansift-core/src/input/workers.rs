//! Spreads reading over the machine's cores, with one arena for each thread.

use std::sync::Mutex;

use bumpalo::Bump;

use crate::threads::{self, Threads};

/// The memory of one run. Every value and tree borrows from it or from the inputs.
#[derive(Default)]
pub(crate) struct Arenas {
    main: Bump,
    /// Enough to share out the inputs, then a plan's sections, then its resources.
    spare: [Bump; 3 * threads::MOST],
}

impl Arenas {
    pub(super) fn split(&mut self) -> (&Bump, Workers<'_>) {
        (
            &self.main,
            Workers {
                spare: Mutex::new(self.spare.iter_mut()),
            },
        )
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
        let work = &work;
        let work_in = move |arena: &'a Bump| move |job| work(job, arena);
        Threads::for_bytes(bytes).map_with(jobs.iter(), work_in(arena), || {
            let lent = self.spare.lock().ok()?.next()?;
            Some(move || {
                // Moved out, since a borrow of the closure's copy would end with the call.
                let own = lent;
                work_in(own)
            })
        })
    }
}
