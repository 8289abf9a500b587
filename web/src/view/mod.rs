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
mod report;
mod rules;
mod sources;
mod summary;
mod widgets;
mod words;

pub use app::{App, AppProps};
