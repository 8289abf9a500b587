//! A list of cards or of the plan's resources. Only the pages near the screen are rendered; the others are empty boxes.

use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{Element, IntersectionObserver, IntersectionObserverEntry, IntersectionObserverInit};
use yew::prelude::*;

use super::card::CardView;
use super::plan::PlanResource;
use super::widgets::{alert, use_limit};
use crate::analysis::use_answer;
use crate::protocol::{Item, Page, Query, Request, RequestKind};
use crate::shared::Shared;

/// A list of at most this many pages is rendered whole, so that the browser can print it and search it.
const PRINTABLE: usize = 20;

/// A list of more items ends in a button, so that what follows it stays within reach.
const FIRST_STRETCH: usize = 200;

#[derive(Properties, PartialEq)]
pub struct ListProps {
    pub query: Query,
    pub first: Shared<Page>,
}

#[component]
pub fn List(ListProps { query, first }: &ListProps) -> Html {
    let limit = use_limit(FIRST_STRETCH);
    let later = &first.later_pages;
    // Not while searching, where each key would render them all.
    let always = later.is_empty() || (later.len() < PRINTABLE && query.search.is_empty());
    // The pages are keyed, so that the one with the focus stays in place when the list grows.
    let is_shown = |from: &&usize| always || **from < *limit.shown;
    html! {
        <>
            if !always {
                <p class="ps-print-only">{"This list is too long to print from the page. Download the HTML report, and print that."}</p>
            }
            <div>{items(query, first)}</div>
            <div>for &from in later.iter().take_while(is_shown) { <Chunk key={from} query={query.clone()} {from} {always} /> }</div>
            if !later.last().iter().all(is_shown) {
                <div class="ps-further">{limit.more(first.length)}</div>
            }
        </>
    }
}

fn items(query: &Query, page: &Shared<Page>) -> Html {
    let item = |(at, item): (usize, &Item)| match item {
        Item::Card(card) => html! { <CardView key={card.entry} query={query.clone()} {page} {at} /> },
        Item::Plan(resource, _) => html! { <PlanResource key={*resource} {page} {at} /> },
    };
    page.items.iter().enumerate().map(item).collect()
}

#[derive(Properties, PartialEq)]
struct ChunkProps {
    query: Query,
    from: usize,
    /// Whether to render it even when it is far from the screen.
    always: bool,
}

/// One of the later pages.
#[component]
fn Chunk(ChunkProps { query, from, always }: &ChunkProps) -> Html {
    let node = use_node_ref();
    // Emptying it would drop the keyboard's place in the list.
    let has_focus = use_state_eq(|| false);
    let is_wanted = use_nearness(&node) || *always || *has_focus;
    let answer = use_answer::<Page>(is_wanted.then(|| Request {
        query: query.clone(),
        ..Request::new(RequestKind::Page, *from)
    }));
    let is_current = |request: &Request| request.query == *query && request.index == *from;
    let (class, content) = match answer.filter(|(request, _)| is_current(request)) {
        Some((_, Ok(page))) => ("ps-chunk", items(query, &page)),
        Some((_, Err(message))) => ("ps-chunk", alert(&message)),
        None => ("ps-chunk ps-absent", Html::default()),
    };
    let (gains, loses) = (has_focus.setter(), has_focus.setter());
    html! {
        <div ref={node} {class} onfocusin={move |_| gains.set(true)} onfocusout={move |_| loses.set(false)}>{content}</div>
    }
}

/// Whether an element is on the screen or within a screen or two of it.
#[hook]
fn use_nearness(node: &NodeRef) -> bool {
    const MARGIN: &str = "150% 0px";

    let near = use_state_eq(|| false);
    let set_near = near.setter();
    use_effect_with(node.clone(), move |node| {
        let changed = Closure::<dyn Fn(Array)>::new(move |entries: Array| {
            set_near.set(
                entries
                    .at(-1)
                    .unchecked_into::<IntersectionObserverEntry>()
                    .is_intersecting(),
            );
        });
        let options = IntersectionObserverInit::new();
        options.set_root_margin(MARGIN);
        // In a frame of another origin, a margin counts only if it is around the frame's own document.
        options.set_root(Some(gloo::utils::document().unchecked_ref()));
        // The same margin inside a scrolling pane. web-sys has no setter for it.
        let _ = js_sys::Reflect::set(&options, &"scrollMargin".into(), &MARGIN.into());
        let observer = IntersectionObserver::new_with_options(changed.as_ref().unchecked_ref(), &options).ok();
        if let (Some(observer), Some(element)) = (&observer, node.cast::<Element>()) {
            observer.observe(&element);
        }
        move || {
            observer.inspect(IntersectionObserver::disconnect);
            drop(changed);
        }
    });
    *near
}
