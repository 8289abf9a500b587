//! Downloads, and their text for when the page's host forbids them.

use wasm_bindgen::JsValue;
use yew::prelude::*;

use super::widgets::{button, code};
use crate::analysis::use_host;
use crate::host::Host;

#[derive(Clone, PartialEq)]
struct File {
    name: &'static str,
    /// Still in JavaScript's hands, since it may be very long.
    text: JsValue,
}

/// Saves files. A sandbox stops a download without telling the page, so wherever there may be one, the text is offered too.
#[derive(Clone)]
pub struct Downloads {
    host: Host,
    offered: UseStateHandle<Option<File>>,
    is_open: UseStateHandle<bool>,
}

#[hook]
pub fn use_downloads() -> Downloads {
    Downloads {
        host: use_host(),
        offered: use_state(|| None),
        is_open: use_state(|| false),
    }
}

impl Downloads {
    pub fn save(&self, name: &'static str, text: JsValue) {
        self.host.save(name, &text);
        if self.host.may_be_sandboxed() {
            self.is_open.set(false);
            self.offered.set(Some(File { name, text }));
        }
    }

    /// Takes back the offer, when its text is no longer what a download would hold.
    pub fn withdraw(&self) {
        self.offered.set(None);
    }

    /// The offer of the last file's text, if there is one.
    pub fn offer(&self) -> Html {
        let Some(File { name, text }) = &*self.offered else {
            return Html::default();
        };
        let is_open = self.is_open.setter();
        html! {
            <div class="ps-download">
                if *self.is_open {
                    {format!("Copy this, and save it as {name}.")}
                    {code(&text.as_string().unwrap_or_default())}
                } else {
                    {"No download? The site around this page may forbid them. "}
                    {button("ps-link", &format!("Show the text of {name}"), move || is_open.set(true))}
                }
            </div>
        }
    }
}
