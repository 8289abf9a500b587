//! A whole report, in the order in which a worried reader needs it.

use web_sys::{HtmlDetailsElement, HtmlElement};
use yew::prelude::*;

use super::advice::{Needs, NextSteps, Warnings};
use super::filters::{filters, grid};
use super::list::List;
use super::summary::summary;
use super::widgets::alert;
use super::words::{counted, number};
use crate::analysis::{Answered, use_answer};
use crate::protocol::{Overview, Page, Query, Request, Want};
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
        if let Some(top) = top.cast::<HtmlElement>().filter(|_| take_focus) {
            let _ = top.focus();
        }
    });

    let query = use_state_eq(Query::default);
    let given = use_memo((), |()| overview.list.clone().map(Shared::new));
    let needs_asking = *query != Query::default() || given.is_none();
    let answer = use_answer::<Page>(needs_asking.then(|| first_page(&query, false)));
    // Until the answer to a new query comes, the last list stays, together with the query that it is from.
    let shown = answer.or_else(|| Some((first_page(&Query::default(), false), Ok((*given).clone()?))));

    let totals = &overview.report.summary;
    let page = shown.as_ref().and_then(|(_, page)| page.as_ref().ok());
    let (changes, harmless) = page.map_or((totals.changes, totals.harmless), |page| (page.changes, page.harmless));
    let tally = match changes {
        _ if *query == Query::default() => "most dangerous first".to_owned(),
        0 => "None matches the filters".to_owned(),
        _ => format!("{} of {} match the filters", number(changes), number(totals.changes)),
    };
    html! {
        <ContextProvider<Shared<Overview>> context={overview}>
            <div class="ps-report" ref={&root}>
                <div class="ps-top" ref={top} tabindex="-1">{summary(overview, &root, grid(overview, &query))}</div>
                <Warnings {overview} />
                if totals.changes > 0 {
                    <div class="ps-heading">
                        <h2>{counted(totals.changes, "change")}</h2>
                        <p aria-live="polite">{tally}</p>
                    </div>
                }
                if totals.changes > 0 && totals.changes + totals.harmless > 1 {
                    {filters(overview, &query)}
                }
                <div>{list(shown)}</div>
                <NextSteps {overview} />
                <Needs {overview} />
                if harmless > 0 {
                    <Harmless query={(*query).clone()} count={harmless} />
                }
            </div>
        </ContextProvider<Shared<Overview>>>
    }
}

fn first_page(query: &Query, harmless: bool) -> Request {
    Request {
        want: Want::Page,
        query: Query {
            harmless,
            ..query.clone()
        },
        index: 0,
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
    count: usize,
}

/// The harmless findings, folded into one line.
#[component]
fn Harmless(HarmlessProps { query, count }: &HarmlessProps) -> Html {
    let open = use_state_eq(|| false);
    let answer = use_answer::<Page>(open.then(|| first_page(query, true)));
    let ontoggle = move |event: Event| open.set(event.target_unchecked_into::<HtmlDetailsElement>().open());
    html! {
        <details class="ps-fold ps-harmless" {ontoggle}>
            <summary>
                <h2>{counted(*count, "harmless difference")}</h2>
                <span>{"proven to be noise, and to change nothing on the server"}</span>
            </summary>
            {list(answer)}
        </details>
    }
}
