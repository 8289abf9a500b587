//! The labelled parts of a finding or of a rule, as rows of a `ps-rows` list.

use plansift_render::presentation::{Content, Part, Tone};
use yew::prelude::*;

use super::advice::{fix, folded_fix};
use super::widgets::{paragraph, tone_class};

pub fn part(part: &Part) -> Html {
    let (tone, content) = match &part.content {
        Content::Prose(tone, text) => (*tone, paragraph("", text)),
        Content::Evidence(lines) => (Tone::Plain, html! { <pre class="ps-lines">{lines.join("\n")}</pre> }),
        Content::BestFix(best) => (Tone::Plain, fix(best)),
        Content::OtherFix(other) => (Tone::Plain, folded_fix(other)),
    };
    row(part.label, tone, content)
}

pub fn row(label: &'static str, tone: Tone, content: Html) -> Html {
    html! { <div><dt class={tone_class(tone)}>{label}</dt><dd>{content}</dd></div> }
}
