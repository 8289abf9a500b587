//! The Markdown view, made to fit a comment on a pull request.

mod cut;
pub(crate) mod syntax;

use plansift_core::report::Report;

use crate::document::{self, Detail};

/// How the Markdown view is cut.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct MarkdownOptions {
    /// The most characters to write, counted in UTF-16 units so that no forge counts more. The default is what a
    /// GitHub comment holds. A value below [`MarkdownOptions::SMALLEST`] is raised to it.
    pub max_chars: usize,
    /// Whether to explain every resource by itself, rather than each distinct change once.
    pub unfold: bool,
}

impl MarkdownOptions {
    /// The least room in which a headline and a note of the cuts make sense.
    pub const SMALLEST: usize = 1_000;
}

impl Default for MarkdownOptions {
    fn default() -> Self {
        Self {
            max_chars: 65_536,
            unfold: false,
        }
    }
}

/// The report as GitHub- or GitLab-flavoured Markdown. What does not fit is cut, the least important first, and the
/// last paragraph says what was cut.
pub fn markdown(report: &Report, options: &MarkdownOptions) -> String {
    let limit = options.max_chars.max(MarkdownOptions::SMALLEST);
    let detail = Detail::unfolded_if(options.unfold);
    let mut whole = String::new();
    let mut used = 0;
    for block in document::blocks(report, detail) {
        let text = syntax::write([block]);
        used += cut::length(&text);
        if used > limit {
            return cut::cut_to_fit(report, detail, limit);
        }
        whole += &text;
    }
    whole
}
