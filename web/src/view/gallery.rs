//! The examples.

use web_sys::Blob;
use yew::prelude::*;

use crate::analysis::blob_of;
use crate::examples::EXAMPLES;
use crate::inputs::{Attachment, Change, Inputs};

/// The examples, unless loading one would push out something of the user's own.
pub fn gallery(inputs: &Inputs<Blob>, change: &Callback<Change<Blob>>) -> Html {
    if !inputs.is_empty() && inputs.example.is_none() {
        return Html::default();
    }
    let buttons = EXAMPLES.iter().enumerate().map(|(index, example)| {
        let onclick = change.reform(move |_| {
            let files = example.files.iter().map(|(path, text)| Attachment {
                name: path.rsplit('/').next().unwrap_or(path).to_owned(),
                content: blob_of(text),
            });
            Change::Example(index, files.collect())
        });
        html! {
            <li>
                <button type="button" {onclick} aria-current={(inputs.example == Some(index)).then_some("true")}>
                    <strong>{example.title}</strong><span>{example.story}</span>
                </button>
            </li>
        }
    });
    html! {
        <div class="ps-gallery">
            <h2>{if inputs.is_empty() { "Or try a recorded example" } else { "Examples" }}</h2>
            <ul>{for buttons}</ul>
        </div>
    }
}
