//! Pieces that several parts of the page use.

use gloo::timers::future::TimeoutFuture;
use plansift_render::presentation::{Span, Tag, Tone, number, spans};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::analysis::use_host;

/// Longer code is cut short until the reader asks for all of it. Copying always takes all.
const CODE_LINES: usize = 24;
const CODE_BYTES: usize = 1600;

/// How long a button shows what came of pressing it.
const FEEDBACK_MS: u32 = 2500;
pub const COPIED: &str = "Copied";
const NOT_COPIED: &str = "Select and copy by hand";

/// Prose from the report, in which backticks mark a name or a value.
pub fn prose(text: &str) -> Html {
    let span_html = |span| match span {
        Span::Text(text) => Html::from(text),
        Span::Code(code) => html! { <code>{code}</code> },
    };
    spans(text).map(span_html).collect()
}

/// A paragraph of prose, or nothing if there is none.
pub fn paragraph(class: &'static str, text: &str) -> Html {
    if text.is_empty() {
        Html::default()
    } else {
        html! { <p {class}>{prose(text)}</p> }
    }
}

/// The class that gives an element a tone's colours.
pub fn tone_class(tone: Tone) -> String {
    format!("ps-{}", tone.name())
}

/// Each tag in an outline of its tone.
pub fn badges(tags: &[Tag]) -> Html {
    let badge = |tag: &Tag| {
        let class = classes!("ps-badge", tone_class(tag.tone), tag.is_strong.then_some("ps-strong"));
        html! { <span {class}>{&tag.text}</span> }
    };
    tags.iter().map(badge).collect()
}

pub fn button(class: &'static str, text: &str, onclick: impl Fn() + 'static) -> Html {
    html! { <button type="button" {class} onclick={move |_| onclick()}>{text}</button> }
}

pub fn alert(message: &str) -> Html {
    html! { <div class="ps-failure" role="alert">{prose(message)}</div> }
}

/// A line drawing on a 16 by 16 grid. It only decorates: words beside it say the same.
pub fn icon(path: &'static str) -> Html {
    html! { <svg class="ps-icon" viewBox="0 0 16 16" aria-hidden="true"><path d={path} /></svg> }
}

/// How much of a list is rendered, since a list may have thousands of entries.
pub struct Limit {
    pub shown: UseStateHandle<usize>,
}

#[hook]
pub fn use_limit(first: usize) -> Limit {
    Limit {
        shown: use_state(|| first),
    }
}

impl Limit {
    /// The button that shows more of a list of this length, if there is more.
    pub fn more(&self, length: usize) -> Html {
        const SMALLEST_STEP: usize = 50;

        let rest = length.saturating_sub(*self.shown);
        if rest == 0 {
            return Html::default();
        }
        let shown = self.shown.clone();
        let step = (*shown).max(SMALLEST_STEP).min(rest);
        let mut label = format!("Show {} more", number(step));
        if step < rest {
            label += &format!(" of {}", number(rest));
        }
        button("ps-link ps-more", &label, move || shown.set(*shown + step))
    }
}

/// The label of a button, and the means to replace it for a moment with what came of pressing it.
#[hook]
pub fn use_button_feedback(label: &'static str) -> (&'static str, Callback<&'static str>) {
    let shown = use_state(|| label);
    let setter = shown.setter();
    let feedback = move |message| {
        let setter = setter.clone();
        setter.set(message);
        spawn_local(async move {
            TimeoutFuture::new(FEEDBACK_MS).await;
            setter.set(label);
        });
    };
    (*shown, feedback.into())
}

#[derive(Properties, PartialEq)]
pub struct CodeProps {
    pub text: AttrValue,
    /// Whether to show all of a long text from the start.
    #[prop_or_default]
    pub whole: bool,
}

/// Text to copy.
#[component]
pub fn Code(CodeProps { text, whole }: &CodeProps) -> Html {
    let host = use_host();
    let whole = use_state(|| *whole);
    let (label, feedback) = use_button_feedback("Copy");
    let copy = {
        let text = text.clone();
        move |_| {
            let (host, text, feedback) = (host.clone(), text.clone(), feedback.clone());
            spawn_local(async move {
                let copied = host.copy(&text.as_str().into()).await;
                feedback.emit(if copied { COPIED } else { NOT_COPIED });
            });
        }
    };
    let text = text.trim_end();
    let shown = if *whole { text } else { beginning(text) };
    html! {
        <div class="ps-code">
            <pre><code>{shown}</code></pre>
            <button type="button" class="ps-copy" aria-live="polite" onclick={copy}>{label}</button>
            if shown.len() < text.len() {
                {button("ps-link ps-more", "Cut short here. Show all that Copy takes", move || whole.set(true))}
            }
        </div>
    }
}

pub fn code(text: &str) -> Html {
    html! { <Code text={text.to_owned()} /> }
}

fn beginning(text: &str) -> &str {
    let end = text
        .match_indices('\n')
        .nth(CODE_LINES)
        .map_or(text.len(), |(at, _)| at);
    &text[..text.floor_char_boundary(end.min(CODE_BYTES))]
}
