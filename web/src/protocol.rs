//! What the page asks of the worker, and what it gets back. Both travel as JSON.

use plansift_core::report::{Cause, Finding, Report, Resource};
use plansift_render::presentation::{Form, Impact, Kind, Listing, PlanRow, Tone};
use serde::{Deserialize, Serialize};

/// A question about the last report.
#[derive(Serialize, Deserialize, Clone, PartialEq)]
pub struct Request {
    pub kind: RequestKind,
    pub query: Query,
    /// Which one is asked for, as the kind says.
    pub index: usize,
    /// Whether an export leaves out all free text from the inputs.
    pub hide_values: bool,
}

/// The kinds of [`Request`].
#[derive(Serialize, Deserialize, Clone, Copy, PartialEq, Eq)]
pub enum RequestKind {
    /// The [`Page`] that starts at this item of those that match the query.
    Page,
    /// The [`Card`] of this entry, for the member that is this resource.
    Card { resource: usize },
    /// This finding.
    Finding,
    /// The text of an issue for the provider, about this resource.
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
    pub view: View,
    /// Words that must all occur, in any case.
    pub search: String,
    pub only: Option<Toggle>,
    pub cause: Option<Cause>,
    pub impact: Option<Impact>,
    /// A module as [`Overview::modules`] names it.
    pub module: Option<String>,
    pub type_name: Option<String>,
}

/// What a list is made of.
#[derive(Serialize, Deserialize, Clone, Copy, PartialEq, Eq)]
pub enum View {
    Entries(Listing),
    /// The annotated plan. Of a query, only the search narrows it.
    Plan {
        hides_artefacts: bool,
    },
}

impl Default for View {
    fn default() -> Self {
        Self::Entries(Listing::Changes)
    }
}

/// The findings that one of the page's toggles shows.
#[derive(Serialize, Deserialize, Clone, Copy, PartialEq, Eq)]
pub enum Toggle {
    Genuine,
    Artefacts,
    Surprises,
}

impl Toggle {
    pub const ALL: [Self; 3] = [Self::Genuine, Self::Artefacts, Self::Surprises];

    pub fn shows(self, finding: &Finding) -> bool {
        match self {
            Self::Genuine => Kind::of(finding.cause) == Kind::Genuine,
            Self::Artefacts => Kind::of(finding.cause) == Kind::Artefact,
            Self::Surprises => finding.surprise,
        }
    }
}

impl Query {
    /// The same view with nothing narrowed.
    pub fn reset(&self) -> Self {
        Self {
            view: self.view,
            ..Self::default()
        }
    }

    /// What still makes sense for another report.
    pub fn carried_over(&self) -> Self {
        Self {
            search: self.search.clone(),
            ..self.reset()
        }
    }

    pub fn narrows(&self) -> bool {
        match self.view {
            View::Entries(_) => *self != self.reset(),
            View::Plan { .. } => !self.search.is_empty(),
        }
    }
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
    /// How many findings each of [`Toggle::ALL`] shows, harmless ones included.
    pub toggles: [usize; 3],
    /// What the annotated plan says when it hides the harmless artefacts.
    pub hidden_artefacts: Option<String>,
    /// The modules that have findings, the one with most first.
    pub modules: Vec<String>,
    /// The resource types that have findings, the one with most first.
    pub types: Vec<String>,
    /// The start of the unfiltered list, so that it appears together with the headline.
    pub list: Page,
}

/// How many findings stand out with one cause and effect.
#[derive(Serialize, Deserialize)]
pub struct GridCell {
    pub cause: Cause,
    pub impact: Impact,
    pub changes: usize,
}

/// A screenful of a list, and the size of the whole.
#[derive(Serialize, Deserialize, Clone)]
pub struct Page {
    /// The number of items in the whole list.
    pub length: usize,
    /// The item at which each later page starts. Only the first page says.
    pub later_pages: Vec<usize>,
    pub matches: Matches,
    pub items: Vec<Item>,
}

/// How many findings match a query.
#[derive(Serialize, Deserialize, Clone, Copy, Default, PartialEq)]
pub struct Matches {
    /// Those that stand out.
    pub changes: usize,
    /// How many of `changes` are surprises.
    pub surprises: usize,
    pub harmless: usize,
}

#[derive(Serialize, Deserialize, Clone)]
pub enum Item {
    Card(Box<Card>),
    /// One resource of the annotated plan, with its position in the report.
    Plan(usize, Vec<PlanRow>),
}

/// An entry as one of its resources has it, with the findings that match the query.
#[derive(Serialize, Deserialize, Clone)]
pub struct Card {
    /// The entry's position in the unfiltered list.
    pub entry: usize,
    pub form: Form,
    /// The resource's position in the report.
    pub index: usize,
    pub resource: Resource,
    pub findings: Vec<Finding>,
    /// How many more of its findings the query hides.
    pub hidden: usize,
    /// Every resource of the entry that matches the query.
    pub members: Vec<Member>,
}

/// One of the resources that a card stands for.
#[derive(Serialize, Deserialize, Clone)]
pub struct Member {
    /// The resource's position in the report.
    pub index: usize,
    /// Its short address.
    pub name: String,
    /// Its findings' titles, where they are not the first member's.
    pub titles: Option<String>,
}
