//! The parts of a report that are about the whole run: warnings, what to do now, and what is missing.

use plansift_core::report::Fix;
use yew::prelude::*;

use super::widgets::{code, paragraph, prose, use_limit};
use crate::protocol::Overview;
use crate::shared::Shared;

#[derive(Properties, PartialEq)]
pub struct AdviceProps {
    pub overview: Shared<Overview>,
}

/// A piece of advice, with its code and what it costs.
pub fn fix(fix: &Fix) -> Html {
    html! { <>{paragraph("", &fix.summary)}{particulars(fix)}</> }
}

/// A second-best fix, whose code shows on request, and never without what it costs.
pub fn folded_fix(other: &Fix) -> Html {
    if other.code.is_none() {
        return fix(other);
    }
    html! { <details class="ps-other"><summary>{prose(&other.summary)}</summary>{particulars(other)}</details> }
}

fn particulars(fix: &Fix) -> Html {
    html! { <>{for fix.code.as_deref().map(code)}{paragraph("ps-caution", fix.caution.as_deref().unwrap_or_default())}</> }
}

#[component]
pub fn Warnings(AdviceProps { overview }: &AdviceProps) -> Html {
    let (warnings, limit) = (&overview.report.warnings, use_limit(5));
    html! {
        if !warnings.is_empty() {
            <div class="ps-warnings ps-warning">
                <h2>{"Problems with the inputs"}</h2>
                <ul>for warning in warnings.iter().take(*limit.shown) { <li>{prose(&warning.message)}</li> }</ul>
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
                <h2>{"What to do now"}</h2>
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
                <h2>{"What is missing"}</h2>
                <div class="ps-panel">
                    <ul>{for needs}</ul>
                    {limit.more(report.needs.len())}
                    if let Some(command) = &report.needs_command {
                        {paragraph("", "Run this, then add the files that it writes to the inputs.")}
                        {code(command)}
                    }
                </div>
            </div>
        }
    }
}
