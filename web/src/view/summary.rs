//! The answer in short.

use plansift_core::report::Verdict;
use plansift_render::presentation::{Also, counts_text, labels, unmodelled_text};
use yew::prelude::*;

use super::export::Exports;
use super::keys::jump;
use super::widgets::{button, icon, paragraph, prose, tone_class};
use crate::protocol::Overview;

const TICK: &str = "M14.5 8a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0zM5.2 8.2l2 2 3.7-4.1";
const TRIANGLE: &str = "M8 1.8l6.7 12H1.3zM8 6.3v3.4M8 11.7v.1";
const QUESTION: &str = "M14.5 8a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0zM6.2 6.3A1.8 1.8 0 1 1 8 8.2v.8M8 11.2v.1";

/// The verdict and the headline, with links to the advice under `root`.
pub fn summary(overview: &Overview, root: &NodeRef) -> Html {
    let report = &overview.report;
    let summary = &report.summary;
    html! {
        <div class={classes!("ps-summary", tone_class(overview.tone))}>
            <div class="ps-answer">
                <h2 class="ps-verdict">{icon(verdict_icon(overview))}{summary.verdict.label()}</h2>
                <p class="ps-headline" role="status">{prose(&summary.headline)}</p>
                {also(Also::of(summary))}
                <p class="ps-facts">
                    <span>{counts_text(summary)}</span>
                    if !report.next_steps.is_empty() {
                        {jump_link(labels::NEXT_STEPS, root, ".ps-next")}
                    }
                    if !report.needs.is_empty() {
                        {jump_link(labels::NEEDS, root, ".ps-needs")}
                    }
                </p>
                {for unmodelled_text(summary).map(|text| paragraph("ps-aside", &text))}
            </div>
            <Exports />
        </div>
    }
}

fn also(Also { shown, folded }: Also) -> Html {
    html! {
        <>
            {paragraph("ps-also", &shown.unwrap_or_default())}
            if let Some((line, sentences)) = folded {
                <details class="ps-also"><summary>{line}</summary>{paragraph("", &sentences.join(" "))}</details>
            }
        </>
    }
}

fn verdict_icon(overview: &Overview) -> &'static str {
    if !overview.tone.is_alarming() {
        TICK
    } else if overview.report.summary.verdict == Verdict::Incomplete {
        QUESTION
    } else {
        TRIANGLE
    }
}

fn jump_link(text: &str, root: &NodeRef, selector: &'static str) -> Html {
    let root = root.clone();
    button("ps-link ps-jump", text, move || {
        if let Some(root) = root.cast() {
            jump(&root, selector);
        }
    })
}
