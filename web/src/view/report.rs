//! A whole report, in the order in which a worried reader needs it.

use std::cell::RefCell;
use std::rc::Rc;

use plansift_core::report::Summary;
use plansift_render::presentation::{Listing, Tone, count, labels, number};
use web_sys::{HtmlDetailsElement, HtmlElement};
use yew::prelude::*;

use super::advice::{Needs, NextSteps, Warnings};
use super::filters::{filters, views};
use super::kept::Kept;
use super::list::List;
use super::summary::summary;
use super::widgets::{alert, paragraph, tone_class};
use crate::analysis::{Answered, use_answer};
use crate::protocol::{Matches, Overview, Page, Query, Request, RequestKind, Toggle, View};
use crate::shared::Shared;

#[derive(Properties, PartialEq, Clone)]
pub struct ReportProps {
    /// The revision of the inputs that it explains.
    pub revision: u32,
    pub overview: Shared<Overview>,
    /// Whether to bring the reader to the headline when it appears.
    pub take_focus: bool,
}

/// Shows each new report afresh, but for the search and the view.
#[component]
pub fn ReportView(report: &ReportProps) -> Html {
    let last_query = use_mut_ref(Query::default);
    html! { <>{for [html! { <OneReport key={report.revision} report={report.clone()} {last_query} /> }]}</> }
}

#[derive(Properties, PartialEq)]
struct OneReportProps {
    report: ReportProps,
    last_query: Rc<RefCell<Query>>,
}

#[component]
fn OneReport(OneReportProps { report, last_query }: &OneReportProps) -> Html {
    let overview = &report.overview;
    let (root, top) = (use_node_ref(), use_node_ref());
    let take_focus = report.take_focus;
    use_effect_with(top.clone(), move |top| {
        if take_focus && let Some(top) = top.cast::<HtmlElement>() {
            let _ = top.focus();
        }
    });
    let kept = use_memo((), |()| Kept::new(RefCell::default()));
    let query = use_state_eq(|| last_query.borrow().carried_over());
    last_query.replace((*query).clone());

    let given = use_memo((), |()| Shared::new(overview.list.clone()));
    let answer = use_answer::<Page>((*query != Query::default()).then(|| first_page(&query)));
    // Until the answer to a new query comes, the last list stays, together with the query that it is from.
    let (request, page) = answer.unwrap_or_else(|| (first_page(&Query::default()), Ok((*given).clone())));
    let is_stale = request.query != *query;
    let matches = page.as_ref().map_or(overview.list.matches, |page| page.matches);

    let totals = &overview.report.summary;
    let has_findings = totals.changes + totals.harmless > 0;
    let hidden_artefacts = match request.query.view {
        View::Plan { hides_artefacts: true } => overview.hidden_artefacts.as_deref(),
        _ => None,
    };
    html! {
        <ContextProvider<Shared<Overview>> context={overview}>
        <ContextProvider<Kept> context={(*kept).clone()}>
            <div class="ps-report" ref={&root}>
                <div class="ps-top" ref={top} tabindex="-1">{summary(overview, &root)}</div>
                <Warnings {overview} />
                if has_findings {
                    <div class="ps-heading">
                        <h2>{count(totals.changes, labels::CHANGE)}</h2>
                        {caption(&request.query, matches, totals)}
                        {views(&query)}
                    </div>
                    {filters(overview, &query)}
                }
                <div class={classes!("ps-list", is_stale.then_some("ps-stale"))}>{list(Some((request.clone(), page)))}</div>
                {for hidden_artefacts.map(|text| paragraph("ps-aside", text))}
                <NextSteps {overview} />
                <Needs {overview} />
                if matches.harmless > 0 && request.query.view == View::default() {
                    <Harmless query={request.query} {matches} />
                }
            </div>
        </ContextProvider<Kept>>
        </ContextProvider<Shared<Overview>>>
    }
}

/// What the filters leave. It says so when they hide a surprise.
fn caption(query: &Query, matches: Matches, totals: &Summary) -> Html {
    let hidden_surprises = totals.surprises.saturating_sub(matches.surprises);
    let text = match matches.changes {
        _ if !query.narrows() => String::new(),
        0 if matches.harmless > 0 => "Only harmless differences match the filters.".to_owned(),
        0 => "None matches the filters.".to_owned(),
        some => format!("{} of {} match the filters.", number(some), number(totals.changes)),
    };
    html! {
        <p aria-live="polite">
            {text}
            if hidden_surprises > 0 {
                {" "}<strong class={tone_class(Tone::Danger)}>{format!("They hide {}.", count(hidden_surprises, "surprise"))}</strong>
            }
        </p>
    }
}

fn first_page(query: &Query) -> Request {
    Request {
        query: query.clone(),
        ..Request::new(RequestKind::Page, 0)
    }
}

fn list(answer: Answered<Page>) -> Html {
    match answer {
        Some((request, Ok(first))) => html! { <List query={request.query} {first} /> },
        Some((_, Err(message))) => alert(&message),
        None => Html::default(),
    }
}

#[derive(Properties, PartialEq)]
struct HarmlessProps {
    query: Query,
    matches: Matches,
}

/// The harmless findings, folded into one line unless they are what the reader looks for.
#[component]
fn Harmless(HarmlessProps { query, matches }: &HarmlessProps) -> Html {
    let is_sought = query.only == Some(Toggle::Artefacts) || query.narrows() && matches.changes == 0;
    let open = use_state_eq(|| is_sought);
    let setter = open.setter();
    use_effect_with(is_sought, move |&is_sought| setter.set(is_sought));
    let listed = Query {
        view: View::Entries(Listing::Harmless),
        ..query.clone()
    };
    let answer = use_answer::<Page>(open.then(|| first_page(&listed)));
    let setter = open.setter();
    let ontoggle = move |event: Event| setter.set(event.target_unchecked_into::<HtmlDetailsElement>().open());
    html! {
        <details class="ps-fold ps-harmless" open={*open} {ontoggle}>
            <summary>
                <h2>{count(matches.harmless, labels::HARMLESS_DIFFERENCE)}</h2>
                <span>{labels::WHY_HARMLESS}</span>
            </summary>
            <div class={(*open && answer.is_none()).then_some("ps-stale")}>{list(answer)}</div>
        </details>
    }
}
