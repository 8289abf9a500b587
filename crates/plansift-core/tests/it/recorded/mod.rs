//! The recordings of `tests/cases`, taken all together.
//!
//! `INSTA_UPDATE=always cargo test -p plansift-core --test it recorded` rewrites the known misses and the views.

mod annotated;
mod damaged;
mod harness;
mod hidden_values;
mod rounds;
mod truth;
mod views;

use std::sync::LazyLock;

use recordings::Recording;

pub static RECORDINGS: LazyLock<Vec<Recording>> =
    LazyLock::new(|| Recording::read_all(&recordings::folder()).expect("the recordings can be read"));

#[track_caller]
pub fn recording(name: &str) -> &'static Recording {
    let found = RECORDINGS.iter().find(|recording| recording.name == name);
    found.unwrap_or_else(|| panic!("tests/cases has no recording {name}"))
}
