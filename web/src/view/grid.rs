//! The grid of cause against effect.

use plansift_core::report::Cause;
use plansift_render::presentation::{Impact, Kind, Tone, count, labels, number};
use yew::prelude::*;

use super::widgets::tone_class;
use crate::protocol::{Overview, Query};

/// The causes that occur, and the effects with the worst first.
pub fn axes(overview: &Overview) -> (Vec<Cause>, Vec<Impact>) {
    let mut causes = Vec::new();
    let mut impacts = Vec::new();
    for cell in &overview.grid {
        if let Err(at) = causes.binary_search(&cell.cause) {
            causes.insert(at, cell.cause);
        }
        if !impacts.contains(&cell.impact) {
            impacts.push(cell.impact);
        }
    }
    (causes, impacts)
}

/// The number of changes for each cause and effect. Pressing a number shows just those, and pressing it again shows all.
pub fn grid(overview: &Overview, query: &UseStateHandle<Query>) -> Html {
    if overview.grid.len() < 2 {
        return Html::default();
    }
    let (causes, impacts) = axes(overview);
    let cell = |cause: Cause, impact: Impact| {
        let Some(cell) = overview
            .grid
            .iter()
            .find(|cell| cell.cause == cause && cell.impact == impact)
        else {
            return html! { <td /> };
        };
        let pressed = (query.cause, query.impact) == (Some(cause), Some(impact));
        let query = query.clone();
        let onclick = move |_| {
            query.set(Query {
                cause: (!pressed).then_some(cause),
                impact: (!pressed).then_some(impact),
                ..(*query).clone()
            });
        };
        let name = format!(
            "{}: {}, {}",
            count(cell.changes, labels::CHANGE),
            cause.label(),
            impact.label()
        );
        let class = tone_class(Tone::of_effect(impact.effect));
        html! {
            <td>
                <button type="button" {class} aria-label={name} aria-pressed={pressed.to_string()} {onclick}>
                    {number(cell.changes)}
                </button>
            </td>
        }
    };
    html! {
        <details class="ps-grid">
            <summary>{"By cause and effect"}</summary>
            <table>
                <thead>
                    <tr>
                        <th scope="col">{"Cause, and what apply does"}</th>
                        for impact in &impacts { <th scope="col">{impact.label()}</th> }
                    </tr>
                </thead>
                <tbody>
                    for &cause in &causes {
                        <tr>
                            <th scope="row">{cause_heading(cause)}</th>
                            {for impacts.iter().map(|&impact| cell(cause, impact))}
                        </tr>
                    }
                </tbody>
            </table>
        </details>
    }
}

/// A cause in words, led by whether it is genuine.
fn cause_heading(cause: Cause) -> Html {
    match Kind::of(cause) {
        Kind::Unexplained => html! { <strong>{cause.label()}</strong> },
        kind => html! { <><strong>{kind.label()}{": "}</strong>{cause.label()}</> },
    }
}
