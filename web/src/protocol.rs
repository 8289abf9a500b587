//! What the page asks of the worker, and what it gets back. Both travel as JSON.

use plansift_core::report::{Cause, Effect, Finding, Report, Resource};
use plansift_render::presentation::{Listing, Tone};
use serde::{Deserialize, Serialize};

/// How many cards are fetched, rendered and dropped together.
pub const CARDS_PER_CHUNK: usize = 2;

/// A question about the last report.
#[derive(Serialize, Deserialize, Clone, PartialEq)]
pub struct Request {
    pub kind: RequestKind,
    pub query: Query,
    /// The first card of a [`RequestKind::Page`], or the resource of a [`RequestKind::Card`] or [`RequestKind::Issue`].
    pub index: usize,
    /// Whether an export leaves out all free text from the inputs.
    pub hide_values: bool,
}

/// The kinds of [`Request`].
#[derive(Serialize, Deserialize, Clone, Copy, PartialEq, Eq)]
pub enum RequestKind {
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
    pub fn new(kind: RequestKind, index: usize) -> Self {
        Self {
            kind,
            query: Query::default(),
            index,
            hide_values: false,
        }
    }
}

/// Which findings to list. An empty field lets everything through.
#[derive(Serialize, Deserialize, Clone, Default, PartialEq, Eq)]
pub struct Query {
    pub listing: Listing,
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
    /// The tone of the verdict, which takes the whole report to tell.
    pub tone: Tone,
    /// The most harmful first.
    pub grid: Vec<GridCell>,
    /// The modules that have findings, the one with most first.
    pub modules: Vec<String>,
    /// The resource types that have findings, the one with most first.
    pub types: Vec<String>,
    /// The unfiltered list, when it is short enough to appear together with the headline.
    pub list: Option<Page>,
}

/// How many findings stand out with one cause and effect.
#[derive(Serialize, Deserialize)]
pub struct GridCell {
    pub cause: Cause,
    pub effect: Effect,
    pub changes: usize,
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
    /// [`CARDS_PER_CHUNK`] cards, or the whole of a short list.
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
    /// A resource with a card in both listings shows what apply does only beside its changes.
    pub shows_apply: bool,
    /// Empty unless the card stands for several resources with the same findings.
    pub members: Vec<Member>,
}

/// One of the resources that a card stands for.
#[derive(Serialize, Deserialize, Clone)]
pub struct Member {
    /// The resource's place in the report.
    pub index: usize,
    pub address: String,
}
