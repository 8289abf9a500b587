//! The list of cards. Only the chunks near the screen are rendered; the others are empty boxes of the same height.

use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{Element, IntersectionObserver, IntersectionObserverEntry, IntersectionObserverInit};
use yew::prelude::*;

use super::card::CardView;
use super::widgets::{alert, use_limit};
use crate::analysis::use_answer;
use crate::protocol::{CARDS_PER_CHUNK, Page, Query, Request, RequestKind};
use crate::shared::Shared;

/// A list of at most this many cards is rendered whole, so that the browser can print it and search it.
const PRINTABLE: usize = 40;

/// A longer list ends in a button, so that what follows it stays within reach.
const FIRST_STRETCH: usize = 200;

#[derive(Properties, PartialEq)]
pub struct ListProps {
    pub query: Query,
    pub first: Shared<Page>,
}

#[component]
pub fn List(ListProps { query, first }: &ListProps) -> Html {
    let limit = use_limit(FIRST_STRETCH);
    // Not while searching, where each key would render them all.
    let always = first.length == first.cards.len() || (first.length <= PRINTABLE && query.search.is_empty());
    let rest = (first.cards.len()..first.length.min(*limit.shown)).step_by(CARDS_PER_CHUNK);
    html! {
        <>
            if !always {
                <p class="ps-print-only">{"This list is too long to print from the page. Download the HTML report, and print that."}</p>
            }
            <div>{cards(query, first)}</div>
            <div>for from in rest { <Chunk query={query.clone()} {from} {always} /> }</div>
            {limit.more(first.length)}
        </>
    }
}

fn cards(query: &Query, page: &Shared<Page>) -> Html {
    let cards = page.cards.iter().enumerate();
    cards
        .map(|(at, card)| html! { <CardView key={card.index} query={query.clone()} {page} {at} /> })
        .collect()
}

#[derive(Properties, PartialEq)]
struct ChunkProps {
    query: Query,
    from: usize,
    /// Whether to render it even when it is far from the screen.
    always: bool,
}

#[component]
fn Chunk(ChunkProps { query, from, always }: &ChunkProps) -> Html {
    let node = use_node_ref();
    let is_wanted = use_nearness(&node) || *always;
    let answer = use_answer::<Page>(is_wanted.then(|| Request {
        query: query.clone(),
        ..Request::new(RequestKind::Page, *from)
    }));
    let (class, content) = match answer.filter(|(request, _)| request.query == *query) {
        Some((_, Ok(page))) => ("ps-chunk", cards(query, &page)),
        Some((_, Err(message))) => ("ps-chunk", alert(&message)),
        None => ("ps-chunk ps-absent", Html::default()),
    };
    html! { <div ref={node} {class}>{content}</div> }
}

/// Whether an element is on the screen or within a screen or two of it.
#[hook]
fn use_nearness(node: &NodeRef) -> bool {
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
        options.set_root_margin("150% 0px");
        // In a frame of another origin, a margin counts only if it is around the frame's own document.
        options.set_root(Some(gloo::utils::document().unchecked_ref()));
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
