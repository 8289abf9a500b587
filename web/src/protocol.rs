//! What the page asks of the worker, and what it gets back. Both travel as JSON.

use plansift_core::report::{Cause, Effect, Finding, Report, Resource};
use serde::{Deserialize, Serialize};

/// How many cards are fetched, rendered and dropped together.
pub const CHUNK: usize = 2;

/// A question about the last report.
#[derive(Serialize, Deserialize, Clone, PartialEq)]
pub struct Request {
    pub want: Want,
    pub query: Query,
    /// The first card of a [`Want::Page`], or the resource of a [`Want::Card`] or [`Want::Issue`].
    pub index: usize,
}

/// The kinds of [`Request`].
#[derive(Serialize, Deserialize, Clone, Copy, PartialEq, Eq)]
pub enum Want {
    /// A [`Page`] of the cards that match the query.
    Page,
    /// The [`Card`] of one resource.
    Card,
    /// The text of an issue for the provider, about one resource.
    Issue,
    /// The report as Markdown.
    Markdown,
    /// The report as one HTML file.
    Html,
    /// The report as JSON.
    Json,
}

impl Request {
    /// A request that no query narrows.
    pub fn new(want: Want, index: usize) -> Self {
        Self {
            want,
            query: Query::default(),
            index,
        }
    }
}

/// Which findings to list. An empty field lets everything through.
#[derive(Serialize, Deserialize, Clone, Default, PartialEq, Eq)]
pub struct Query {
    /// The harmless findings, in place of those that stand out.
    pub harmless: bool,
    /// Words that must all occur, in any case.
    pub search: String,
    pub cause: Option<Cause>,
    pub effect: Option<Effect>,
    /// A module as [`Overview::modules`] names it.
    pub module: Option<String>,
    pub type_name: Option<String>,
}

/// All of a report that does not grow with the number of findings.
#[derive(Serialize, Deserialize)]
pub struct Overview {
    /// The report without its findings and resources.
    pub report: Report,
    /// How many findings stand out, for each cause and effect that has any.
    pub grid: Vec<(Cause, Effect, usize)>,
    /// The modules that have findings, the one with most first.
    pub modules: Vec<String>,
    /// The resource types that have findings, the one with most first.
    pub types: Vec<String>,
    /// The unfiltered list, when it is short enough to appear together with the headline.
    pub list: Option<Page>,
}

/// A run of cards, and the size of the list that it is from.
#[derive(Serialize, Deserialize, Clone)]
pub struct Page {
    /// The number of cards in the whole list.
    pub length: usize,
    /// How many findings that stand out match the query.
    pub changes: usize,
    /// How many harmless findings match the query.
    pub harmless: usize,
    /// [`CHUNK`] cards, or the whole of a short list.
    pub cards: Vec<Card>,
}

/// A resource with its findings that match the query.
#[derive(Serialize, Deserialize, Clone)]
pub struct Card {
    /// The resource's place in the report.
    pub index: usize,
    pub resource: Resource,
    pub findings: Vec<Finding>,
    /// How many more of its findings the query hides.
    pub hidden: usize,
    /// When the card stands for several resources with the same findings: the place and address of each.
    pub members: Vec<(usize, String)>,
}
