//! One difference, and everything that is said about it.

use std::fmt::Write as _;
use std::ops::Not;

use super::{Cause, Confidence, Edit, Effect, Loss, Source, Standing};

published! {
    /// One difference, with its cause, what apply does about it, and the fix.
    pub struct Finding {
        /// The resource's address.
        pub address: String,
        /// The plan's number, when the run has several.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub plan: Option<usize>,
        /// The key of a deposed object.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub deposed: Option<String>,
        /// Where the difference is.
        pub source: Source,
        /// The attribute; empty for the whole resource. An index refers to `after`, or to `before` for a removal.
        pub path: Vec<Step>,
        /// The one disk or NIC that it is about, by the name that the resource's `devices` give it.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub device: Option<String>,
        /// Why the difference exists.
        pub cause: Cause,
        /// How far the inputs support the cause and the effect.
        pub confidence: Confidence,
        /// What applying it does.
        pub effect: Effect,
        /// What a destructive effect costs.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub loses: Option<Loss>,
        /// How much data is lost, where that is known, such as "100 GiB" or "up to 4 GiB".
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub lost: Option<String>,
        /// A proven artefact with no effect. Only these may be folded away.
        pub harmless: bool,
        /// Apply does harm here that nobody asked for, or does not do what was asked.
        #[serde(default, skip_serializing_if = "Not::not")]
        pub surprise: bool,
        /// Another finding on this resource tells of the same change, so views show and count only that one.
        #[serde(default, skip_serializing_if = "Not::not")]
        pub echo: bool,
        /// The id of the rule that made the finding.
        pub rule: String,
        /// What changes, in the user's terms.
        pub title: String,
        /// Why the difference exists, in a sentence or two.
        #[serde(default, skip_serializing_if = "String::is_empty")]
        pub why: String,
        /// What apply does about it, and what is lost.
        #[serde(default, skip_serializing_if = "String::is_empty")]
        pub consequence: String,
        /// The values side by side.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub values: Option<Values>,
        /// For a long or structured string, its changed lines or keys.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub diff: Vec<DiffLine>,
        /// The planned edits that it stands for. Empty for a whole object, and where the plan does not show it.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub lines: Vec<PlanLine>,
        /// The lines of the server's records that prove it.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub evidence: Vec<String>,
        /// Safe ways to settle it, the best first. Each is enough by itself.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub fixes: Vec<Fix>,
        /// Tempting fixes that do harm, each with what it would do.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub avoid: Vec<String>,
        /// The input that would settle a finding that is unexplained or only likely.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub settled_by: Option<String>,
        /// The reason with which `plansift.toml` accepts the finding.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub accepted: Option<String>,
        /// Where it is in the user's configuration, when that is among the inputs and fits the plan.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub location: Option<Box<Location>>,
    }

    /// A place in the user's configuration.
    pub struct Location {
        /// The file, by the name that its input has, with forward slashes.
        pub file: String,
        /// The line of the argument, or of the nearest block where the argument is absent, from 1.
        pub line: usize,
        /// Where the value comes from, and how many instances share the block.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub trail: Option<String>,
    }

    /// One step of a path into a resource's attributes.
    #[derive(Hash, PartialOrd, Ord)]
    #[serde(untagged)]
    pub enum Step {
        /// A position in a list.
        Index(usize),
        /// An attribute's name, or a map's key.
        Key(String),
    }

    /// What each party holds for one attribute. A party that is absent is not known, or does not apply.
    #[derive(Default)]
    pub struct Values {
        /// What the configuration asks for.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub configuration: Option<String>,
        /// What Terraform's state holds.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub state: Option<String>,
        /// What the server has.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub server: Option<String>,
        /// What the template gives.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub template: Option<String>,
        /// The one that disagrees with the others.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub odd: Option<Column>,
    }

    /// One party of [`Values`].
    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum Column {
        /// The configuration.
        Configuration,
        /// Terraform's state.
        State,
        /// The server.
        Server,
        /// The template.
        Template,
    }

    /// One line of a diff.
    pub struct DiffLine {
        /// What happens to the line.
        pub change: LineChange,
        /// The line.
        pub text: String,
    }

    /// What happens to a line of a diff.
    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum LineChange {
        /// It stays, and is shown for context.
        Kept,
        /// It is removed.
        Removed,
        /// It is added.
        Added,
        /// It stands for lines that are left out.
        Gap,
    }

    /// One planned edit, with its values in Terraform's notation. A long value is cut short.
    pub struct PlanLine {
        /// The attribute or block, as in a finding's `path`.
        pub path: Vec<Step>,
        /// The name of the nearest block that it is in, or is, such as a disk's target.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub block: Option<String>,
        /// The value now; absent where it is added.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub before: Option<String>,
        /// The planned value; absent where it is removed.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub after: Option<String>,
        /// For a block that is added or removed, the first 40 arguments that it sets.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub arguments: Vec<Argument>,
    }

    /// One argument of a block.
    pub struct Argument {
        /// Its name.
        pub name: String,
        /// Its value, in Terraform's notation.
        pub value: String,
    }

    /// A piece of advice, filled in with this plan's values.
    pub struct Fix {
        /// What to do.
        pub summary: String,
        /// Text to copy.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub code: Option<String>,
        /// The language of `code`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub language: Option<Language>,
        /// What it costs or hides.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub caution: Option<String>,
        /// It takes a step outside the configuration, such as on the state or the server, so it has no patch.
        #[serde(default, skip_serializing_if = "Not::not")]
        pub needs_step: bool,
        /// The fix as a unified diff of the user's files, for `patch -p1`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub patch: Option<String>,
        /// Why an edit has no patch although the configuration was given, and what to change instead.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub by_hand: Option<String>,
        /// Empty in a finished report.
        #[serde(skip)]
        pub(crate) edits: Vec<Edit>,
        /// The default in a finished report.
        #[serde(skip)]
        pub(crate) standing: Standing,
    }

    /// The language of a piece of code.
    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum Language {
        /// Terraform configuration.
        Hcl,
        /// Commands for a POSIX shell.
        Shell,
    }
}

impl Finding {
    /// Whether views list the finding by itself: it is neither folded away nor told by another.
    pub fn stands_out(&self) -> bool {
        !self.harmless && !self.echo
    }

    /// The path as it is written in HCL, such as `disk[1].target`.
    pub fn path_text(&self) -> String {
        Step::join(&self.path)
    }
}

impl Step {
    pub(crate) fn join(path: &[Step]) -> String {
        let is_name = |key: &str| !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-');
        let mut text = String::new();
        for step in path {
            let _ = match step {
                Self::Index(index) => write!(text, "[{index}]"),
                Self::Key(key) if !is_name(key) => write!(text, "[\"{key}\"]"),
                Self::Key(key) if text.is_empty() => write!(text, "{key}"),
                Self::Key(key) => write!(text, ".{key}"),
            };
        }
        text
    }
}

impl Values {
    /// The parties whose value is known, in the order in which views show them.
    pub fn columns(&self) -> impl Iterator<Item = (Column, &str)> {
        [
            (Column::Configuration, &self.configuration),
            (Column::State, &self.state),
            (Column::Server, &self.server),
            (Column::Template, &self.template),
        ]
        .into_iter()
        .filter_map(|(column, value)| Some((column, value.as_deref()?)))
    }
}

impl Column {
    /// The column's heading.
    pub fn label(self) -> &'static str {
        match self {
            Self::Configuration => "Configuration",
            Self::State => "State",
            Self::Server => "Server",
            Self::Template => "Template",
        }
    }
}
