//! The examples.

use web_sys::Blob;
use yew::prelude::*;

use crate::analysis::blob_of;
use crate::examples::EXAMPLES;
use crate::inputs::{Attachment, Change};

/// A button for each example. `loaded` is the one that is on show.
pub fn gallery(loaded: Option<usize>, change: &Callback<Change<Blob>>) -> Html {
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
                <button type="button" {onclick} aria-current={(loaded == Some(index)).then_some("true")}>
                    <strong>{example.title}</strong><span>{example.story}</span>
                </button>
            </li>
        }
    });
    html! {
        <div class="ps-gallery">
            <h2>{if loaded.is_none() { "Or try a recorded example" } else { "Examples" }}</h2>
            <ul>{for buttons}</ul>
        </div>
    }
}
