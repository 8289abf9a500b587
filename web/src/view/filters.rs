//! The choice of view, and the ways to narrow it: the toggles, search, and the menus.

use plansift_render::presentation::number;
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::grid::{axes, grid};
use super::widgets::button;
use crate::protocol::{Overview, Query, Toggle, View};

/// The two views, as buttons of which one is pressed.
pub fn views(query: &UseStateHandle<Query>) -> Html {
    let shows_plan = matches!(query.view, View::Plan { .. });
    let choice = |label: &str, view: View, is_pressed: bool| {
        let next = Query {
            view: if is_pressed { query.view } else { view },
            ..(**query).clone()
        };
        pressable(label, is_pressed, query, next)
    };
    html! {
        <div class="ps-views" role="group" aria-label="View">
            {choice("Findings", View::default(), !shows_plan)}
            {choice("Annotated plan", View::Plan { hides_artefacts: false }, shows_plan)}
        </div>
    }
}

pub fn filters(overview: &Overview, query: &UseStateHandle<Query>) -> Html {
    let oninput = {
        let query = query.clone();
        move |event: InputEvent| {
            query.set(Query {
                search: event.target_unchecked_into::<HtmlInputElement>().value(),
                ..(*query).clone()
            });
        }
    };
    let (choices, menus, grid) = match query.view {
        View::Plan { hides_artefacts } => (
            artefact_switch(hides_artefacts, query),
            Html::default(),
            Html::default(),
        ),
        View::Entries(_) => (toggles(overview, query), menus(overview, query), grid(overview, query)),
    };
    let (setter, reset) = (query.setter(), query.reset());
    html! {
        <div class="ps-filters">
            <div class="ps-toggles">{choices}</div>
            <input type="search" class="ps-search" aria-label="Search" placeholder="Search" value={query.search.clone()}
                {oninput} spellcheck="false" autocomplete="off" />
            {menus}
            if query.narrows() {
                {button("ps-link", "Reset filters", move || setter.set(reset.clone()))}
            }
            <p class="ps-keys"><kbd>{"j"}</kbd>{" "}<kbd>{"k"}</kbd>{" next and previous "}<kbd>{"/"}</kbd>{" search"}</p>
            {grid}
        </div>
    }
}

/// Pressing one shows just its findings, and pressing it again shows all.
fn toggles(overview: &Overview, query: &UseStateHandle<Query>) -> Html {
    let toggle = |(toggle, findings): (Toggle, usize)| {
        let name = match toggle {
            Toggle::Genuine => "Genuine",
            Toggle::Artefacts => "Artefacts",
            Toggle::Surprises => "Surprises",
        };
        let is_pressed = query.only == Some(toggle);
        let next = Query {
            only: (!is_pressed).then_some(toggle),
            ..(**query).clone()
        };
        pressable(&format!("{name} {}", number(findings)), is_pressed, query, next)
    };
    Toggle::ALL.into_iter().zip(overview.toggles).map(toggle).collect()
}

fn artefact_switch(hides_artefacts: bool, query: &UseStateHandle<Query>) -> Html {
    let query = query.clone();
    let view = View::Plan {
        hides_artefacts: !hides_artefacts,
    };
    let onchange = move |_| {
        query.set(Query {
            view,
            ..(*query).clone()
        })
    };
    html! { <label><input type="checkbox" role="switch" checked={hides_artefacts} {onchange} />{"Hide artefacts"}</label> }
}

/// A button that stays pressed, and makes `next` the query.
fn pressable(label: &str, is_pressed: bool, query: &UseStateHandle<Query>, next: Query) -> Html {
    let setter = query.setter();
    html! {
        <button type="button" class="ps-button" aria-pressed={is_pressed.to_string()} onclick={move |_| setter.set(next.clone())}>
            {label}
        </button>
    }
}

fn menus(overview: &Overview, query: &UseStateHandle<Query>) -> Html {
    let (causes, impacts) = axes(overview);
    let (modules, types) = (overview.modules.clone(), overview.types.clone());
    let menus = [
        menu("Cause", causes, |it| it.label(), query, |query| &mut query.cause),
        menu("Effect", impacts, |it| it.label(), query, |query| &mut query.impact),
        menu("Module", modules, String::as_str, query, |query| &mut query.module),
        menu("Type", types, String::as_str, query, |query| &mut query.type_name),
    ];
    menus.into_iter().collect()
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
