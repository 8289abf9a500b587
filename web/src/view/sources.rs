//! The list of inputs, the newest first, each with what it turned out to be.

use plansift_render::presentation::Tone;
use web_sys::Blob;
use yew::prelude::*;

use super::size::size_text;
use super::widgets::{icon, tone_class, use_limit};
use crate::inputs::{Change, Content, Inputs, Source};
use crate::protocol::Overview;
use crate::shared::Shared;

const CROSS: &str = "M4.5 4.5l7 7M11.5 4.5l-7 7";

#[derive(Properties, PartialEq)]
pub struct SourcesProps {
    pub inputs: Inputs<Blob>,
    pub change: Callback<Change<Blob>>,
    pub overview: Option<Shared<Overview>>,
    /// How many to list until more are asked for.
    pub first: usize,
}

#[component]
pub fn Sources(props: &SourcesProps) -> Html {
    let limit = use_limit(0);
    let all: Vec<_> = props.inputs.sources().collect();
    // Inputs that came together keep their order, in which a folder's plan is first.
    let newest_first = all.chunk_by(|a, b| a.since == b.since).rev().flatten();
    let chips = newest_first
        .take(props.first + *limit.shown)
        .map(|source| chip(source, props));
    html! {
        <div class="ps-sources">
            <ul aria-label="Inputs">{for chips}</ul>
            {limit.more(all.len().saturating_sub(props.first))}
        </div>
    }
}

fn chip(source: &Source<Blob>, SourcesProps { change, overview, .. }: &SourcesProps) -> Html {
    let name = source.name.clone();
    let mut read = overview.iter().flat_map(|overview| &overview.report.inputs);
    let holds = read.find(|input| input.name == name).map(|input| &input.holds);
    let is_unused = holds.is_some_and(Vec::is_empty);
    let mut facts = Vec::new();
    if is_unused {
        facts.push("not used".to_owned());
    } else if let Some(holds) = holds {
        facts.push(holds.join(", "));
    }
    facts.push(size_text(match &source.content {
        Content::Typed(_, text) => text.len() as u64,
        Content::Pasted(blob) | Content::File(blob) => blob.size() as u64,
    }));
    let label = format!("Remove {name}");
    let change = change.clone();
    let onclick = move |click: MouseEvent| {
        // By the second click of a double click, the next input has moved under the pointer.
        if click.detail() < 2 {
            change.emit(Change::Remove(name.clone()));
        }
    };
    html! {
        <li class={classes!("ps-chip", is_unused.then(|| tone_class(Tone::WARNING)))}>
            <span><strong>{&source.name}</strong>{" "}<small>{facts.join(" · ")}</small></span>
            <button type="button" {onclick}>{icon(CROSS)}<span class="ps-hidden">{label}</span></button>
        </li>
    }
}
