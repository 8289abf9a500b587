//! The components. Text reaches the page only as text nodes, so nothing that was pasted is ever read as HTML.

mod advice;
mod app;
mod apply;
mod card;
mod export;
mod filters;
mod finding;
mod gallery;
mod intake;
mod keys;
mod list;
mod parts;
mod records_hint;
mod report;
mod rules;
mod size;
mod sources;
mod summary;
mod widgets;

pub use app::{App, AppProps};
