//! Pieces that several parts of the page use.

use gloo::timers::future::TimeoutFuture;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::words::number;
use crate::analysis::use_host;

/// Longer code is cut short until the reader asks for all of it. Copying always takes all.
const CODE_LINES: usize = 24;
const CODE_BYTES: usize = 1600;

/// Prose from the report, in which backticks mark a name or a value.
pub fn prose(text: &str) -> Html {
    let mut rest = text;
    let mut parts = Vec::new();
    while let Some((before, (code, after))) = rest.split_once('`').and_then(|(a, b)| Some((a, b.split_once('`')?))) {
        parts.extend([Html::from(before), html! { <code>{code}</code> }]);
        rest = after;
    }
    parts.push(rest.into());
    parts.into_iter().collect()
}

/// A paragraph of prose, or nothing if there is none.
pub fn paragraph(class: &'static str, text: &str) -> Html {
    if text.is_empty() {
        Html::default()
    } else {
        html! { <p {class}>{prose(text)}</p> }
    }
}

/// A short label in a coloured outline.
pub fn badge(tone: &'static str, text: &str) -> Html {
    html! { <span class={classes!("ps-badge", tone)}>{text}</span> }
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
        let (shown, rest) = (self.shown.clone(), length.saturating_sub(*self.shown));
        let step = (*shown).max(50).min(rest);
        let of = if step < rest {
            format!(" of {}", number(rest))
        } else {
            String::new()
        };
        if rest == 0 {
            return Html::default();
        }
        button(
            "ps-link ps-more",
            &format!("Show {} more{of}", number(step)),
            move || shown.set(*shown + step),
        )
    }
}

/// The label of a button, and the means to replace it for a moment with what came of pressing it.
#[hook]
pub fn use_flash(label: &'static str) -> (&'static str, Callback<&'static str>) {
    let shown = use_state(|| label);
    let setter = shown.setter();
    let flash = move |message| {
        let setter = setter.clone();
        setter.set(message);
        spawn_local(async move {
            TimeoutFuture::new(2500).await;
            setter.set(label);
        });
    };
    (*shown, flash.into())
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
    let (label, flash) = use_flash("Copy");
    let copy = {
        let text = text.clone();
        move |_| {
            let (host, text, flash) = (host.clone(), text.clone(), flash.clone());
            spawn_local(async move {
                flash.emit(if host.copy(&text.as_str().into()).await {
                    "Copied"
                } else {
                    "Select and copy by hand"
                });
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
