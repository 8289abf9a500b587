//! Remembers texts that were searched and hold no secret, since an estate repeats them for every machine.

use std::cell::RefCell;

use rustc_hash::FxHashSet;
use thread_local::ThreadLocal;

const LONGEST: usize = 512;
/// Past this many it starts afresh, so that texts which never repeat do not pile up.
const MOST: usize = 4096;

/// One set for each thread, so that none waits for another.
#[derive(Default)]
pub(super) struct CleanTexts(ThreadLocal<RefCell<FxHashSet<String>>>);

impl CleanTexts {
    pub fn holds(&self, text: &str) -> bool {
        text.len() <= LONGEST && self.0.get_or_default().borrow().contains(text)
    }

    pub fn add(&self, text: &str) {
        if text.len() > LONGEST {
            return;
        }
        let mut texts = self.0.get_or_default().borrow_mut();
        if texts.len() == MOST {
            texts.clear();
        }
        texts.insert(text.to_owned());
    }
}
