//! The plansift page. It lays a report out, with the labels, tones and groups of `plansift_render::presentation`.
//!
//! One WASM module runs twice. In a worker, [`worker::Engine`] explains the inputs and keeps the report. On the page,
//! the components in `view` ask it for just the part that is on screen, so that the size of a plan never slows them.
//! The scripts in `web/js` start both, and carry the messages of `protocol` between them.

mod analysis;
mod examples;
mod host;
mod inputs;
mod protocol;
mod rounds;
mod shared;
mod view;
mod worker;

use wasm_bindgen::prelude::*;
use web_sys::{Blob, Element};
use yew::{AppHandle, Renderer};

use host::Host;
use view::{App, AppProps};

/// A running copy of the app.
#[wasm_bindgen]
pub struct Mounted(AppHandle<App>);

#[wasm_bindgen]
impl Mounted {
    /// Ends the app, and empties its element.
    pub fn destroy(self) {
        self.0.destroy();
    }
}

/// Starts the app in `root`: as the paste tool, or as the view of one saved report.
#[wasm_bindgen]
pub fn mount(root: Element, host: Host, saved: Option<Blob>) -> Mounted {
    let app = Renderer::<App>::with_root_and_props(
        root,
        AppProps {
            host: host.clone(),
            saved,
        },
    )
    .render();
    host.report_panics();
    Mounted(app)
}
