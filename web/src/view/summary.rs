//! The answer in short.

use plansift_core::report::{Effect, Verdict};
use yew::prelude::*;

use super::export::Exports;
use super::keys::jump;
use super::widgets::{button, icon, prose};
use super::words::{counted, verdict_tone};
use crate::protocol::Overview;

const TICK: &str = "M14.5 8a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0zM5.2 8.2l2 2 3.7-4.1";
const TRIANGLE: &str = "M8 1.8l6.7 12H1.3zM8 6.3v3.4M8 11.7v.1";
const QUESTION: &str = "M14.5 8a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0zM6.2 6.3A1.8 1.8 0 1 1 8 8.2v.8M8 11.2v.1";

/// The verdict and the headline, with ways to the advice under `root`, and the grid below them.
pub fn summary(overview: &Overview, root: &NodeRef, grid: Html) -> Html {
    let (report, totals) = (&overview.report, &overview.report.summary);
    let worst = overview
        .grid
        .iter()
        .map(|(_, effect, _)| *effect)
        .max()
        .unwrap_or(Effect::None);
    let sign = match totals.verdict {
        Verdict::Clean | Verdict::AsPlanned => TICK,
        Verdict::Surprises => TRIANGLE,
        _ => QUESTION,
    };
    let count = |count, noun, rest| (count > 0).then(|| format!("{}{rest}", counted(count, noun)));
    let facts = [
        count(totals.changes, "change", ""),
        count(totals.surprises, "surprise", ""),
        count(totals.unmodelled, "change", " with no provider model"),
        count(totals.accepted, "change", " accepted in plansift.toml"),
        count(totals.harmless, "harmless difference", ""),
    ];
    let way = |text, selector: &'static str| {
        let root = root.clone();
        button("ps-link ps-way", text, move || {
            _ = root.cast().and_then(|root| jump(&root, selector))
        })
    };
    html! {
        <div class={classes!("ps-summary", verdict_tone(totals.verdict, worst))}>
            <div class="ps-answer">
                <h2 class="ps-verdict">{icon(sign)}{totals.verdict.label()}</h2>
                <p class="ps-headline" role="status">{prose(&totals.headline)}</p>
                <p class="ps-facts">
                    <span>{facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")}</span>
                    if !report.next_steps.is_empty() {
                        {way("What to do now", ".ps-next")}
                    }
                    if !report.needs.is_empty() {
                        {way("What is missing", ".ps-needs")}
                    }
                </p>
            </div>
            {grid}
            <Exports />
        </div>
    }
}
