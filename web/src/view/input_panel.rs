//! All that is above the report. Once there is a report, it folds to a line that still takes the next input.

use plansift_render::presentation::count;
use web_sys::Blob;
use yew::prelude::*;

use super::gallery::gallery;
use super::intake::intake;
use super::records_hint::RecordsHint;
use super::sources::Sources;
use super::widgets::button;
use crate::inputs::{Change, Inputs, Offer};
use crate::protocol::Overview;
use crate::shared::Shared;

#[derive(Properties, PartialEq)]
pub struct InputPanelProps {
    pub inputs: Inputs<Blob>,
    pub change: Callback<Change<Blob>>,
    pub overview: Option<Shared<Overview>>,
}

#[component]
pub fn InputPanel(
    InputPanelProps {
        inputs,
        change,
        overview,
    }: &InputPanelProps,
) -> Html {
    let is_open = use_state_eq(|| false);
    let set_open = is_open.setter();
    use_effect_with((inputs.example(), inputs.is_empty()), move |_| set_open.set(false));
    let can_fold = overview.is_some() && !inputs.is_empty();
    let is_folded = can_fold && !*is_open;
    let toggle = move |_| is_open.set(is_folded);

    let mut toggle_label = count(inputs.sources().count(), "input");
    if inputs.example().is_some() {
        toggle_label += " and more examples";
    }
    let action = |label, make: fn() -> Change<Blob>| {
        let change = change.clone();
        button("ps-link", label, move || change.emit(make()))
    };
    let offer = inputs.offer.as_ref().map(|offer| match offer {
        Offer::KeepBoth(_) => "Keep both",
        Offer::KeepNewOnly(_) => "Keep only the new plan",
    });
    let records = RecordsHint::for_types(overview.as_ref().map_or(&[], |overview| &overview.types));
    // An example's files are of little interest, but the user's own show what became of each.
    let shows_sources = inputs.has_own() || !inputs.is_empty() && !is_folded;
    html! {
        <div class={classes!("ps-inputs", is_folded.then_some("ps-folded"))}>
            {intake(inputs, records, is_folded, change)}
            <div class="ps-tools">
                if can_fold {
                    <button type="button" class="ps-link" aria-expanded={(!is_folded).to_string()} onclick={toggle}>
                        {toggle_label}
                    </button>
                }
                if !inputs.is_empty() {
                    {action("Clear all", || Change::Clear)}
                }
                if inputs.can_undo() {
                    {action("Undo", || Change::Undo)}
                }
            </div>
            if shows_sources {
                <Sources inputs={inputs.clone()} {change} overview={overview.clone()} first={if is_folded { 3 } else { 12 }} />
            }
            <div class="ps-notice">
                <p aria-live="polite">{inputs.notice.clone()}</p>
                {for offer.map(|label| action(label, || Change::TakeOffer))}
            </div>
            if !is_folded && !inputs.has_own() {
                {gallery(inputs.example(), change)}
            }
        </div>
    }
}
