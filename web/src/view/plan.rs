//! One resource of the annotated plan. A marked line opens its finding.

use plansift_core::report::Finding;
use plansift_render::presentation::{Mark, PlanRow};
use yew::prelude::*;

use super::finding::finding;
use super::kept::{Place, use_kept};
use super::widgets::{alert, tone_class, use_limit};
use crate::analysis::use_answer;
use crate::protocol::{Item, Overview, Page, Request, RequestKind};
use crate::shared::Shared;

#[derive(Properties, PartialEq)]
pub struct PlanProps {
    pub page: Shared<Page>,
    /// Which of the page's items.
    pub at: usize,
}

#[component]
pub fn PlanResource(PlanProps { page, at }: &PlanProps) -> Html {
    let Item::Plan(resource, rows) = &page.items[*at] else {
        unreachable!("the list makes a resource only of a resource")
    };
    let limit = use_limit(200);
    let (opened, open) = use_kept(Place::PlanResource(*resource));
    // A finding may have several lines. It opens under the last.
    let is_opened = |row: &PlanRow| row.mark.as_ref().is_some_and(|mark| Some(mark.finding) == opened);
    let shown = &rows[..rows.len().min(*limit.shown)];
    let last_opened = shown.iter().rposition(is_opened);
    let row_html = |(at, row): (usize, &PlanRow)| match &row.mark {
        Some(mark) => html! {
            <div key={at}>
                {marked(row, mark, is_opened(row), &open)}
                if last_opened == Some(at) {
                    <Opened index={mark.finding} />
                }
            </div>
        },
        None => {
            html! { <div key={at} class={classes!("ps-row", (at == 0).then_some("ps-row-name"))}>{text(row)}</div> }
        }
    };
    html! {
        <div class="ps-plan">
            <div>{for shown.iter().enumerate().map(row_html)}</div>
            if rows.len() > shown.len() {
                <div class="ps-further">{limit.more(rows.len())}</div>
            }
        </div>
    }
}

fn marked(row: &PlanRow, mark: &Mark, is_open: bool, open: &Callback<Option<usize>>) -> Html {
    let next = (!is_open).then_some(mark.finding);
    let kind = mark.kind.label();
    html! {
        <button type="button" class={classes!("ps-row", "ps-stop", tone_class(mark.tone))} data-kind={kind}
            aria-expanded={is_open.to_string()} onclick={open.reform(move |_| next)}>
            <span class="ps-row-kind">{kind}</span>{" "}
            {text(row)}{" "}
            <span class="ps-row-effect">{&mark.effect}</span>
        </button>
    }
}

fn text(row: &PlanRow) -> Html {
    let class = classes!("ps-row-text", row.is_comment.then_some("ps-row-comment"));
    let indent = " ".repeat(row.indent);
    html! { <span {class}><span>{indent}</span><span>{&row.text}</span></span> }
}

#[derive(Properties, PartialEq)]
struct OpenedProps {
    /// The finding's position in the report.
    index: usize,
}

#[component]
fn Opened(OpenedProps { index }: &OpenedProps) -> Html {
    let overview: Shared<Overview> = use_context().expect("the report provides its overview");
    let answer = use_answer::<Finding>(Some(Request::new(RequestKind::Finding, *index)));
    match answer.filter(|(request, _)| request.index == *index) {
        Some((_, Ok(it))) => html! {
            <div class="ps-card">
                <h3 class="ps-hidden">{&it.address}</h3>
                {finding(&it, overview.report.rule(&it.rule))}
            </div>
        },
        Some((_, Err(message))) => alert(&message),
        None => Html::default(),
    }
}
