//! A whole report, in the order in which a worried reader needs it.

use plansift_render::presentation::{Listing, count, labels, number};
use web_sys::{HtmlDetailsElement, HtmlElement};
use yew::prelude::*;

use super::advice::{Needs, NextSteps, Warnings};
use super::filters::{filters, grid};
use super::list::List;
use super::summary::summary;
use super::widgets::alert;
use crate::analysis::{Answered, use_answer};
use crate::protocol::{Overview, Page, Query, Request, RequestKind};
use crate::shared::Shared;

#[derive(Properties, PartialEq)]
pub struct ReportProps {
    pub overview: Shared<Overview>,
    /// Whether to bring the reader to the headline when it appears.
    pub take_focus: bool,
}

#[component]
pub fn ReportView(ReportProps { overview, take_focus }: &ReportProps) -> Html {
    let (root, top) = (use_node_ref(), use_node_ref());
    let take_focus = *take_focus;
    use_effect_with(top.clone(), move |top| {
        if take_focus && let Some(top) = top.cast::<HtmlElement>() {
            let _ = top.focus();
        }
    });

    let query = use_state_eq(Query::default);
    let given = use_memo((), |()| overview.list.clone().map(Shared::new));
    let needs_asking = *query != Query::default() || given.is_none();
    let answer = use_answer::<Page>(needs_asking.then(|| first_page(&query, Listing::Changes)));
    // Until the answer to a new query comes, the last list stays, together with the query that it is from.
    let shown = answer.or_else(|| Some((first_page(&Query::default(), Listing::Changes), Ok((*given).clone()?))));

    let totals = &overview.report.summary;
    let page = shown.as_ref().and_then(|(_, page)| page.as_ref().ok());
    let (changes, harmless) = page.map_or((totals.changes, totals.harmless), |page| (page.changes, page.harmless));
    let caption = list_caption(&query, changes, totals.changes);
    html! {
        <ContextProvider<Shared<Overview>> context={overview}>
            <div class="ps-report" ref={&root}>
                <div class="ps-top" ref={top} tabindex="-1">{summary(overview, &root, grid(overview, &query))}</div>
                <Warnings {overview} />
                if totals.changes > 0 {
                    <div class="ps-heading">
                        <h2>{count(totals.changes, labels::CHANGE)}</h2>
                        <p aria-live="polite">{caption}</p>
                    </div>
                }
                if totals.changes > 0 && totals.changes + totals.harmless > 1 {
                    {filters(overview, &query)}
                }
                <div>{list(shown)}</div>
                <NextSteps {overview} />
                <Needs {overview} />
                if harmless > 0 {
                    <Harmless query={(*query).clone()} findings={harmless} />
                }
            </div>
        </ContextProvider<Shared<Overview>>>
    }
}

fn list_caption(query: &Query, matching: usize, all: usize) -> String {
    if *query == Query::default() {
        return "most dangerous first".to_owned();
    }
    if matching == 0 {
        return "None matches the filters".to_owned();
    }
    format!("{} of {} match the filters", number(matching), number(all))
}

fn first_page(query: &Query, listing: Listing) -> Request {
    Request {
        query: Query {
            listing,
            ..query.clone()
        },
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
    findings: usize,
}

/// The harmless findings, folded into one line.
#[component]
fn Harmless(HarmlessProps { query, findings }: &HarmlessProps) -> Html {
    let open = use_state_eq(|| false);
    let answer = use_answer::<Page>(open.then(|| first_page(query, Listing::Harmless)));
    let ontoggle = move |event: Event| open.set(event.target_unchecked_into::<HtmlDetailsElement>().open());
    html! {
        <details class="ps-fold ps-harmless" {ontoggle}>
            <summary>
                <h2>{count(*findings, labels::HARMLESS_DIFFERENCE)}</h2>
                <span>{labels::WHY_HARMLESS}</span>
            </summary>
            {list(answer)}
        </details>
    }
}
