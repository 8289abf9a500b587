//! The list of inputs, each with what it turned out to be.

use plansift_render::presentation::Tone;
use web_sys::Blob;
use yew::prelude::*;

use super::size::size_text;
use super::widgets::{button, icon, tone_class, use_limit};
use crate::inputs::{Change, Inputs};
use crate::protocol::Overview;
use crate::shared::Shared;

const CROSS: &str = "M4.5 4.5l7 7M11.5 4.5l-7 7";

#[derive(Properties, PartialEq)]
pub struct SourcesProps {
    pub inputs: Inputs<Blob>,
    pub change: Callback<Change<Blob>>,
    pub overview: Option<Shared<Overview>>,
}

#[component]
pub fn Sources(
    SourcesProps {
        inputs,
        change,
        overview,
    }: &SourcesProps,
) -> Html {
    let limit = use_limit(6);
    let chip = |name: &str, bytes: u64, onclick: Callback<MouseEvent>| {
        let info = overview
            .as_ref()
            .and_then(|overview| overview.report.inputs.iter().find(|input| input.name == name));
        let is_unused = info.is_some_and(|info| info.holds.is_empty());
        let mut facts = Vec::new();
        if is_unused {
            facts.push("not used".to_owned());
        } else if let Some(info) = info {
            facts.push(info.holds.join(", "));
        }
        facts.push(size_text(bytes));
        html! {
            <li class={classes!("ps-chip", is_unused.then(|| tone_class(Tone::WARNING)))}>
                <span><strong>{name}</strong>{" "}<small>{facts.join(" · ")}</small></span>
                <button type="button" {onclick}>{icon(CROSS)}<span class="ps-hidden">{format!("Remove {name}")}</span></button>
            </li>
        }
    };
    let boxes = inputs.filled().map(|(which, text)| {
        chip(
            which.input_name(),
            text.len() as u64,
            change.reform(move |_| Change::Type(which, String::new())),
        )
    });
    let files = inputs
        .attachments
        .iter()
        .enumerate()
        .take(*limit.shown)
        .map(|(index, file)| {
            chip(
                &file.name,
                file.content.size() as u64,
                change.reform(move |_| Change::Remove(index)),
            )
        });
    let change = change.clone();
    html! {
        <>
            if !inputs.is_empty() {
                <div class="ps-sources">
                    <ul aria-label="Inputs">{for boxes.chain(files)}</ul>
                    {limit.more(inputs.attachments.len())}
                    {button("ps-link", "Clear all", move || change.emit(Change::Clear))}
                </div>
            }
            <p class="ps-notice" aria-live="polite">{inputs.notice.clone()}</p>
        </>
    }
}
