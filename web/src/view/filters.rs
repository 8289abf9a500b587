//! The ways to narrow the list: the grid of cause against effect, search, and the menus.

use plansift_core::report::{Cause, Effect};
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::widgets::button;
use super::words::{counted, effect_tone, kind, number};
use crate::protocol::{Overview, Query};

/// The causes that occur, and the effects with the worst first.
fn axes(overview: &Overview) -> (Vec<Cause>, Vec<Effect>) {
    fn distinct<T: Ord>(values: impl Iterator<Item = T>) -> Vec<T> {
        values.fold(Vec::new(), |mut sorted, value| {
            if let Err(at) = sorted.binary_search(&value) {
                sorted.insert(at, value);
            }
            sorted
        })
    }
    let mut effects = distinct(overview.grid.iter().map(|cell| cell.1));
    effects.reverse();
    (distinct(overview.grid.iter().map(|cell| cell.0)), effects)
}

/// The number of changes for each cause and effect. Pressing a number shows just those, and pressing it again shows all.
pub fn grid(overview: &Overview, query: &UseStateHandle<Query>) -> Html {
    if overview.grid.len() < 2 {
        return Html::default();
    }
    let (causes, effects) = axes(overview);
    let cell = |cause: Cause, effect: Effect| {
        let Some(&(.., count)) = overview.grid.iter().find(|cell| (cell.0, cell.1) == (cause, effect)) else {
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
        let name = format!("{}: {}, {}", counted(count, "change"), cause.label(), effect.label());
        html! {
            <td>
                <button type="button" class={effect_tone(effect)} aria-label={name} aria-pressed={pressed.to_string()} {onclick}>
                    {number(count)}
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
                            <th scope="row">{cause_text(cause)}</th>
                            {for effects.iter().map(|&effect| cell(cause, effect))}
                        </tr>
                    }
                </tbody>
            </table>
        </div>
    }
}

/// A cause in words, led by whether it is genuine.
pub fn cause_text(cause: Cause) -> Html {
    match kind(cause) {
        Some(kind) => html! { <><strong>{kind}{": "}</strong>{cause.label()}</> },
        None => html! { <strong>{"Unexplained"}</strong> },
    }
}

pub fn filters(overview: &Overview, query: &UseStateHandle<Query>) -> Html {
    let (causes, effects) = axes(overview);
    let (modules, types) = (overview.modules.clone(), overview.types.clone());
    let menus = [
        menu(
            "Cause",
            causes.iter().map(|it| (it.label(), query.cause == Some(*it))).collect(),
            query,
            {
                let causes = causes.clone();
                Box::new(move |query, at| query.cause = causes.get(at).copied())
            },
        ),
        menu(
            "Effect",
            effects
                .iter()
                .map(|it| (it.label(), query.effect == Some(*it)))
                .collect(),
            query,
            {
                let effects = effects.clone();
                Box::new(move |query, at| query.effect = effects.get(at).copied())
            },
        ),
        menu(
            "Module",
            names(&overview.modules, query.module.as_ref()),
            query,
            Box::new(move |query, at| query.module = modules.get(at).cloned()),
        ),
        menu(
            "Type",
            names(&overview.types, query.type_name.as_ref()),
            query,
            Box::new(move |query, at| query.type_name = types.get(at).cloned()),
        ),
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

fn names<'a>(all: &'a [String], chosen: Option<&String>) -> Vec<(&'a str, bool)> {
    all.iter().map(|name| (name.as_str(), chosen == Some(name))).collect()
}

/// Narrows a query to the choice at an index. An index past the last choice means "any".
type Choose = Box<dyn Fn(&mut Query, usize)>;

fn menu(name: &'static str, choices: Vec<(&str, bool)>, query: &UseStateHandle<Query>, choose: Choose) -> Html {
    if choices.len() < 2 {
        return Html::default();
    }
    let query = query.clone();
    let onchange = move |event: Event| {
        let index = event.target_unchecked_into::<HtmlSelectElement>().selected_index();
        let mut next = (*query).clone();
        choose(&mut next, usize::try_from(index - 1).unwrap_or(usize::MAX));
        query.set(next);
    };
    let any = format!("Any {}", name.to_lowercase());
    let options = [(any.as_str(), choices.iter().all(|(_, chosen)| !chosen))]
        .into_iter()
        .chain(choices);
    html! {
        <select aria-label={name} {onchange}>
            // The key remakes an option that changes, because `selected` stops counting once the reader has chosen it.
            for (text, chosen) in options { <option key={format!("{text}{chosen}")} selected={chosen}>{text}</option> }
        </select>
    }
}
