//! The memory of one run.

use bumpalo::Bump;
use thread_local::ThreadLocal;

/// One arena for each thread that reads. Every value and tree borrows from them or from the inputs.
#[derive(Default)]
pub(crate) struct Arenas(ThreadLocal<Bump>);

impl Arenas {
    /// The calling thread's arena.
    pub fn local(&self) -> &Bump {
        self.0.get_or_default()
    }
}
