//! The components. Text reaches the page only as text nodes, so nothing that was pasted is ever read as HTML.

mod advice;
mod app;
mod apply;
mod card;
mod download;
mod dropping;
mod export;
mod filters;
mod finding;
mod gallery;
mod grid;
mod input_panel;
mod intake;
mod kept;
mod keys;
mod list;
mod members;
mod parts;
mod paste;
mod plan;
mod records_hint;
mod reference;
mod report;
mod rules;
mod size;
mod sources;
mod summary;
mod widgets;

pub use app::{App, AppProps};
