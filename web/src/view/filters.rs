//! The ways to narrow the list: the grid of cause against effect, search, and the menus.

use plansift_core::report::{Cause, Effect};
use plansift_render::presentation::{Tone, cause_kind, count, labels, number};
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::widgets::{button, tone_class};
use crate::protocol::{Overview, Query};

/// The causes that occur, and the effects with the worst first.
fn axes(overview: &Overview) -> (Vec<Cause>, Vec<Effect>) {
    let mut causes = Vec::new();
    let mut effects = Vec::new();
    for cell in &overview.grid {
        if let Err(at) = causes.binary_search(&cell.cause) {
            causes.insert(at, cell.cause);
        }
        if !effects.contains(&cell.effect) {
            effects.push(cell.effect);
        }
    }
    (causes, effects)
}

/// The number of changes for each cause and effect. Pressing a number shows just those, and pressing it again shows all.
pub fn grid(overview: &Overview, query: &UseStateHandle<Query>) -> Html {
    if overview.grid.len() < 2 {
        return Html::default();
    }
    let (causes, effects) = axes(overview);
    let cell = |cause: Cause, effect: Effect| {
        let Some(cell) = overview
            .grid
            .iter()
            .find(|cell| cell.cause == cause && cell.effect == effect)
        else {
            return html! { <td /> };
        };
        let pressed = (query.cause, query.effect) == (Some(cause), Some(effect));
        let query = query.clone();
        let onclick = move |_| {
            query.set(Query {
                cause: (!pressed).then_some(cause),
                effect: (!pressed).then_some(effect),
                ..(*query).clone()
            });
        };
        let name = format!(
            "{}: {}, {}",
            count(cell.changes, labels::CHANGE),
            cause.label(),
            effect.label()
        );
        let class = tone_class(Tone::of_effect(effect));
        html! {
            <td>
                <button type="button" {class} aria-label={name} aria-pressed={pressed.to_string()} {onclick}>
                    {number(cell.changes)}
                </button>
            </td>
        }
    };
    html! {
        <div class="ps-grid">
            <table>
                <thead>
                    <tr>
                        <th scope="col">{"Cause, and what apply does"}</th>
                        for effect in &effects { <th scope="col">{effect.label()}</th> }
                    </tr>
                </thead>
                <tbody>
                    for &cause in &causes {
                        <tr>
                            <th scope="row">{cause_heading(cause)}</th>
                            {for effects.iter().map(|&effect| cell(cause, effect))}
                        </tr>
                    }
                </tbody>
            </table>
        </div>
    }
}

/// A cause in words, led by whether it is genuine.
fn cause_heading(cause: Cause) -> Html {
    match cause_kind(cause) {
        Some(kind) => html! { <><strong>{kind}{": "}</strong>{cause.label()}</> },
        None => html! { <strong>{cause.label()}</strong> },
    }
}

pub fn filters(overview: &Overview, query: &UseStateHandle<Query>) -> Html {
    let (causes, effects) = axes(overview);
    let menus = [
        menu("Cause", causes, |cause| cause.label(), query, |query| &mut query.cause),
        menu(
            "Effect",
            effects,
            |effect| effect.label(),
            query,
            |query| &mut query.effect,
        ),
        menu("Module", overview.modules.clone(), String::as_str, query, |query| {
            &mut query.module
        }),
        menu("Type", overview.types.clone(), String::as_str, query, |query| {
            &mut query.type_name
        }),
    ];
    let oninput = {
        let query = query.clone();
        move |event: InputEvent| {
            query.set(Query {
                search: event.target_unchecked_into::<HtmlInputElement>().value(),
                ..(*query).clone()
            });
        }
    };
    let reset = query.setter();
    html! {
        <div class="ps-filters">
            <input type="search" aria-label="Search" placeholder="Search addresses, attributes, values" value={query.search.clone()}
                {oninput} spellcheck="false" autocomplete="off" />
            {for menus}
            if **query != Query::default() {
                {button("ps-link", "Reset filters", move || reset.set(Query::default()))}
            }
            <p class="ps-keys"><kbd>{"j"}</kbd>{" "}<kbd>{"k"}</kbd>{" next and previous "}<kbd>{"/"}</kbd>{" search"}</p>
        </div>
    }
}

/// A menu that sets one field of the query to one of the choices, or to nothing.
fn menu<T: Clone + PartialEq + 'static>(
    name: &'static str,
    choices: Vec<T>,
    label: fn(&T) -> &str,
    query: &UseStateHandle<Query>,
    field: fn(&mut Query) -> &mut Option<T>,
) -> Html {
    if choices.len() < 2 {
        return Html::default();
    }
    let current = field(&mut (**query).clone()).take();
    let mut options = vec![(format!("Any {}", name.to_lowercase()), current.is_none())];
    for choice in &choices {
        options.push((label(choice).to_owned(), current.as_ref() == Some(choice)));
    }
    let query = query.clone();
    let onchange = move |event: Event| {
        let selected = event.target_unchecked_into::<HtmlSelectElement>().selected_index();
        // The first option is "Any".
        let position = usize::try_from(selected - 1).ok();
        let mut next = (*query).clone();
        *field(&mut next) = position.and_then(|position| choices.get(position).cloned());
        query.set(next);
    };
    select(name, options, onchange.into())
}

/// Each option is its text, and whether it is chosen.
fn select(name: &'static str, options: Vec<(String, bool)>, onchange: Callback<Event>) -> Html {
    html! {
        <select aria-label={name} {onchange}>
            // The key remakes an option that changes, because `selected` stops counting once the reader has chosen it.
            for (text, chosen) in options { <option key={format!("{text}{chosen}")} selected={chosen}>{text}</option> }
        </select>
    }
}
