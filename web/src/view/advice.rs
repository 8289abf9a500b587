//! The parts of a report that are about the whole run: warnings, what to do now, and what is missing.

use plansift_core::report::Fix;
use plansift_render::presentation::{Tone, by_hand_text, labels, ordered_warnings};
use yew::prelude::*;

use super::widgets::{button, code, paragraph, prose, tone_class, use_limit};
use crate::analysis::use_host;
use crate::protocol::Overview;
use crate::shared::Shared;

#[derive(Properties, PartialEq)]
pub struct AdviceProps {
    pub overview: Shared<Overview>,
}

/// A piece of advice, with its code and what it costs.
pub fn fix(fix: &Fix) -> Html {
    html! { <>{paragraph("", &fix.summary)}{caution_and_code(fix)}</> }
}

/// A second-best fix, whose code shows on request, and never without what it costs.
pub fn folded_fix(other: &Fix) -> Html {
    if other.code.is_none() {
        return fix(other);
    }
    html! { <details class="ps-other"><summary>{prose(&other.summary)}</summary>{caution_and_code(other)}</details> }
}

/// The caution comes first, so that it is read before the code is pasted.
fn caution_and_code(fix: &Fix) -> Html {
    html! {
        <>
            if let Some(caution) = &fix.caution {
                <p class={classes!("ps-fix-caution", tone_class(Tone::FIX_CAUTION))}>{prose(caution)}</p>
            }
            {for fix.code.as_deref().map(code)}
            if let Some(patch) = &fix.patch {
                <Patch diff={patch.clone()} />
            }
            {paragraph("", &by_hand_text(fix).unwrap_or_default())}
        </>
    }
}

#[derive(Properties, PartialEq)]
struct PatchProps {
    diff: AttrValue,
}

/// A fix as a diff of the user's files, to copy or to download.
#[component]
fn Patch(PatchProps { diff }: &PatchProps) -> Html {
    let (host, text) = (use_host(), diff.clone());
    let download = move || host.save("plansift.patch", &text.as_str().into());
    html! {
        <div class="ps-patch">
            {paragraph("", labels::PATCH)}
            {code(diff)}
            {button("ps-link", "Download patch", download)}
        </div>
    }
}

#[component]
pub fn Warnings(AdviceProps { overview }: &AdviceProps) -> Html {
    let limit = use_limit(5);
    let warnings = &overview.report.warnings;
    let shown = ordered_warnings(&overview.report).take(*limit.shown);
    html! {
        if !warnings.is_empty() {
            <div class={classes!("ps-warnings", tone_class(Tone::WARNING))}>
                <h2>{"Problems with the inputs"}</h2>
                <ul>for warning in shown { <li>{prose(&warning.message)}</li> }</ul>
                {limit.more(warnings.len())}
            </div>
        }
    }
}

#[component]
pub fn NextSteps(AdviceProps { overview }: &AdviceProps) -> Html {
    let (steps, limit) = (&overview.report.next_steps, use_limit(8));
    html! {
        if !steps.is_empty() {
            <div class="ps-section ps-next" tabindex="-1">
                <h2>{labels::NEXT_STEPS}</h2>
                <div class="ps-panel">
                    <ol class="ps-steps">for step in steps.iter().take(*limit.shown) { <li>{fix(step)}</li> }</ol>
                    {limit.more(steps.len())}
                </div>
            </div>
        }
    }
}

#[component]
pub fn Needs(AdviceProps { overview }: &AdviceProps) -> Html {
    let (report, limit) = (&overview.report, use_limit(6));
    let needs = report.needs.iter().take(*limit.shown).map(|need| {
        html! {
            <li>
                <strong>{prose(&need.what)}</strong>
                {paragraph("", &need.why)}
                if report.needs_command.is_none() {
                    {code(&need.command)}
                }
            </li>
        }
    });
    html! {
        if !report.needs.is_empty() {
            <div class="ps-section ps-needs" tabindex="-1">
                <h2>{labels::NEEDS}</h2>
                <div class="ps-panel">
                    <ul>{for needs}</ul>
                    {limit.more(report.needs.len())}
                    if let Some(command) = &report.needs_command {
                        {paragraph("", labels::RUN_NEEDS_COMMAND)}
                        {code(command)}
                    }
                </div>
            </div>
        }
    }
}
