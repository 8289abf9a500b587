//! Movement by keyboard. As a whole page, the app takes its keys from anywhere; in a host's page, only from inside it.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::future::TimeoutFuture;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, EventTarget, HtmlElement, ShadowRoot};
use yew::prelude::*;

/// Where the keys stop.
const STOP: &str = ".ps-stop";
/// A part of the list that is rendered only once it is near the screen.
const ABSENT: &str = ".ps-absent";
/// The button that makes a list longer.
const FURTHER: &str = ".ps-further > button";
/// A list that waits for the answer to a newer query.
const STALE: &str = ".ps-stale";
const SEARCH: &str = ".ps-search";
/// Where a key or a paste is the browser's business, or a box's.
pub(super) const TAKES_TEXT: &str = "textarea, input[type=search], dialog";

const RETRY_MS: u32 = 16;
/// A move gives up after about ten seconds.
const MOST_TRIES: usize = 600;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Move {
    Next,
    Previous,
    First,
}

/// The moves that are still to be made. One may have to wait for the worker, and the keys after it must not be lost.
type Queue = Rc<RefCell<VecDeque<Move>>>;

#[hook]
pub fn use_keys(root: &NodeRef) {
    use_effect_with(root.clone(), |root| {
        let listener = root.cast::<Element>().map(|root| {
            let target: EventTarget = match shadow_root(&root) {
                Some(_) => root.clone().into(),
                None => gloo::utils::document().into(),
            };
            let queue = Queue::default();
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&target, "keydown", options, move |event| {
                press(&root, event.unchecked_ref(), &queue);
            })
        });
        || drop(listener)
    });
}

/// Moves the focus to the first element under `root` that matches, and shows it.
pub fn jump(root: &Element, selector: &str) -> Option<()> {
    focus(&root.query_selector(selector).ok()??);
    Some(())
}

fn press(root: &Element, event: &KeyboardEvent, queue: &Queue) -> Option<()> {
    if event.ctrl_key() || event.meta_key() || event.alt_key() || event.is_composing() {
        return None;
    }
    // A host cannot see that the focus is in one of our boxes, and would take typing for its own shortcuts.
    event.stop_propagation();
    let target: Element = event.target()?.dyn_into().ok()?;
    let is_typing = target.closest(TAKES_TEXT).ok()?.is_some();
    let next = match event.key().as_str() {
        "Enter" if is(&target, SEARCH) => Move::First,
        _ if is_typing => return None,
        "/" => {
            jump(root, SEARCH)?;
            event.prevent_default();
            return None;
        }
        "j" => Move::Next,
        "k" => Move::Previous,
        "ArrowDown" if is(&target, STOP) => Move::Next,
        "ArrowUp" if is(&target, STOP) => Move::Previous,
        _ => return None,
    };
    event.prevent_default();
    queue.borrow_mut().push_back(next);
    if queue.borrow().len() == 1 {
        spawn_local(make_moves(root.clone(), Rc::clone(queue)));
    }
    Some(())
}

async fn make_moves(root: Element, queue: Queue) {
    loop {
        let Some(next) = queue.borrow().front().copied() else {
            return;
        };
        let mut from = root.query_selector(":focus").ok().flatten();
        if next == Move::First {
            from = root.query_selector(SEARCH).ok().flatten();
            // The last letter's query may not have been rendered yet.
            TimeoutFuture::new(RETRY_MS).await;
        }
        for _ in 0..MOST_TRIES {
            if try_move(&root, from.as_ref(), next) {
                break;
            }
            TimeoutFuture::new(RETRY_MS).await;
        }
        queue.borrow_mut().pop_front();
    }
}

/// Returns false if it had to ask for more of the list, and must be tried again.
fn try_move(root: &Element, from: Option<&Element>, next: Move) -> bool {
    if !all(root, STALE).is_empty() {
        return false;
    }
    let places = all(root, &format!("{STOP}, {ABSENT}, {FURTHER}"));
    let current = places
        .iter()
        .position(|place| is(place, STOP) && place.contains(from.map(AsRef::as_ref)));
    let position = match (next, current) {
        (Move::First, _) => Some(0),
        (Move::Next, Some(at)) => Some(at + 1),
        (Move::Previous, Some(at)) => at.checked_sub(1),
        (_, None) => {
            let top = visible_top(root);
            let first_in_view = places
                .iter()
                .position(|it| it.get_bounding_client_rect().bottom() > top);
            first_in_view.or(places.len().checked_sub(1))
        }
    };
    let Some(place) = position.and_then(|at| places.get(at)) else {
        return true;
    };
    if is(place, STOP) {
        focus(place);
        return true;
    }
    if is(place, FURTHER) {
        place.unchecked_ref::<HtmlElement>().click();
    } else {
        place.scroll_into_view_with_bool(next != Move::Previous);
    }
    false
}

/// The top of what can be seen of an element, within the window and every pane that it scrolls in.
fn visible_top(element: &Element) -> f64 {
    let parent = |child: &Element| child.parent_element().or_else(|| Some(shadow_root(child)?.host()));
    let panes = std::iter::successors(parent(element), parent).filter(|pane| pane.scroll_top() > 0);
    panes
        .map(|pane| pane.get_bounding_client_rect().top())
        .fold(0.0, f64::max)
}

fn shadow_root(element: &Element) -> Option<ShadowRoot> {
    element.get_root_node().dyn_into().ok()
}

fn all(root: &Element, selector: &str) -> Vec<Element> {
    let Ok(nodes) = root.query_selector_all(selector) else {
        return Vec::new();
    };
    let elements = (0..nodes.length()).filter_map(|at| Some(nodes.item(at)?.unchecked_into()));
    elements.collect()
}

fn is(element: &Element, selector: &str) -> bool {
    element.matches(selector).unwrap_or(false)
}

fn focus(element: &Element) {
    element.scroll_into_view();
    let _ = element.unchecked_ref::<HtmlElement>().focus();
}
