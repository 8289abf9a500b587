//! Movement by keyboard. The keys work only while the focus is inside the app.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Next,
    Previous,
}

#[hook]
pub fn use_keys(root: &NodeRef) {
    use_effect_with(root.clone(), |root| {
        let listener = root.cast::<Element>().map(|root| {
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&root.clone(), "keydown", options, move |event| {
                press(&root, event.unchecked_ref());
            })
        });
        || drop(listener)
    });
}

/// Moves the focus to the first element under `root` that matches, and shows it.
pub fn jump(root: &Element, selector: &str) -> Option<()> {
    let element = root.query_selector(selector).ok()??;
    element.scroll_into_view();
    element.unchecked_ref::<HtmlElement>().focus().ok()
}

fn press(root: &Element, event: &KeyboardEvent) -> Option<()> {
    if event.ctrl_key() || event.meta_key() || event.alt_key() {
        return None;
    }
    // A host cannot see that the focus is in one of our boxes, and would take typing for its own shortcuts.
    event.stop_propagation();
    let target: Element = event.target()?.dyn_into().ok()?;
    if target.closest("textarea, input, select, dialog").ok()?.is_some() {
        return None;
    }
    let on_finding = target.matches(".ps-finding").ok()?;
    match event.key().as_str() {
        "/" => jump(root, "input[type=search]"),
        "j" => step(root, &target, Direction::Next),
        "k" => step(root, &target, Direction::Previous),
        "ArrowDown" if on_finding => step(root, &target, Direction::Next),
        "ArrowUp" if on_finding => step(root, &target, Direction::Previous),
        _ => None,
    }?;
    event.prevent_default();
    Some(())
}

/// Moves the focus to the next or previous finding: from the one that has it, or else from the top of the screen.
fn step(root: &Element, from: &Element, direction: Direction) -> Option<()> {
    let nodes = root.query_selector_all(".ps-finding").ok()?;
    let findings: Vec<Element> = (0..nodes.length())
        .filter_map(|at| Some(nodes.item(at)?.unchecked_into()))
        .collect();
    let next = match findings.iter().position(|finding| finding.contains(Some(from))) {
        Some(at) if direction == Direction::Next => at + 1,
        Some(at) => at.checked_sub(1)?,
        None => findings
            .iter()
            .position(|finding| finding.get_bounding_client_rect().bottom() > 0.0)?,
    };
    let finding = findings.get(next)?;
    finding.scroll_into_view();
    finding.unchecked_ref::<HtmlElement>().focus().ok()
}
