//! What the scripts in `web/js` do for the app: the worker, the clipboard and files.

use std::cell::RefCell;

use js_sys::Array;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, DataTransfer, EventTarget};

use crate::inputs::Attachment;
use crate::protocol::Request;

#[wasm_bindgen]
extern "C" {
    /// The object that `Runtime.mount` makes in `runtime.js`.
    #[derive(Clone, PartialEq)]
    pub type Host;
    #[wasm_bindgen(method, getter)]
    fn client(this: &Host) -> WorkerClient;
    /// Where files may be dropped.
    #[wasm_bindgen(method, getter, js_name = dropZone)]
    pub fn drop_zone(this: &Host) -> EventTarget;
    /// Whether the page is in a frame or a sandbox, where a download may fail without a sign.
    #[wasm_bindgen(method, getter, js_name = mayBeSandboxed)]
    pub fn may_be_sandboxed(this: &Host) -> bool;
    #[wasm_bindgen(method, js_name = droppedFiles)]
    fn dropped_files(this: &Host, transfer: &DataTransfer) -> js_sys::Promise;
    #[wasm_bindgen(method, js_name = copy)]
    async fn copy_text(this: &Host, text: &JsValue) -> JsValue;
    /// Offers text as a download.
    #[wasm_bindgen(method)]
    pub fn save(this: &Host, name: &str, text: &JsValue);
    #[wasm_bindgen(method)]
    fn reported(this: &Host, request: &str);
    #[wasm_bindgen(method)]
    fn crashed(this: &Host);

    type WorkerClient;
    #[wasm_bindgen(method, catch)]
    async fn explain(this: &WorkerClient, inputs: Array, on_progress: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn ask(this: &WorkerClient, request: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method)]
    fn stop(this: &WorkerClient);

    #[wasm_bindgen(js_name = Object)]
    type NamedBlob;
    #[wasm_bindgen(constructor, js_class = "Object")]
    fn new() -> NamedBlob;
    #[wasm_bindgen(method, getter)]
    fn name(this: &NamedBlob) -> String;
    #[wasm_bindgen(method, setter)]
    fn set_name(this: &NamedBlob, name: &str);
    #[wasm_bindgen(method, getter)]
    fn blob(this: &NamedBlob) -> Blob;
    #[wasm_bindgen(method, setter)]
    fn set_blob(this: &NamedBlob, blob: &Blob);
}

/// Why the worker gave no answer.
pub enum NoAnswer {
    /// With a message for the reader.
    Failed(String),
    Cancelled,
}

impl Host {
    /// Has the worker explain the inputs. The answer is an `Overview` and a `Round`.
    pub async fn explain(&self, inputs: &[Attachment<Blob>], progress: impl Fn(u32, u32) + 'static) -> Answer {
        let named = inputs.iter().map(|input| {
            let named = NamedBlob::new();
            named.set_name(&input.name);
            named.set_blob(&input.content);
            JsValue::from(named)
        });
        let progress = Closure::<dyn Fn(u32, u32)>::new(progress);
        Answer(self.client().explain(named.collect(), progress.as_ref()).await)
    }

    /// Asks the worker about the last report.
    pub async fn ask(&self, request: &Request) -> Answer {
        Answer(self.client().ask(&encode(request)).await)
    }

    /// Ends the worker, with its job and its report.
    pub fn stop(&self) {
        self.client().stop();
    }

    /// Tells the page around the app that there is a new report, and how to get it.
    pub fn announce(&self, request: &Request) {
        self.reported(&encode(request));
    }

    /// Puts text on the clipboard, and says whether that worked.
    pub async fn copy(&self, text: &JsValue) -> bool {
        self.copy_text(text).await.is_truthy()
    }

    /// The files of a drop, with folders opened. Call it during the event, and await it later.
    pub fn files(&self, transfer: &DataTransfer) -> impl Future<Output = Option<Vec<Attachment<Blob>>>> + use<> {
        let reading = wasm_bindgen_futures::JsFuture::from(self.dropped_files(transfer));
        async {
            let files = Array::from(&reading.await.ok()?);
            let files = files.iter().map(NamedBlob::unchecked_from_js);
            Some(
                files
                    .map(|file| Attachment {
                        name: file.name(),
                        content: file.blob(),
                    })
                    .collect(),
            )
        }
    }

    /// Has the host show a message if the app panics, since the app then shows nothing more.
    pub fn report_panics(self) {
        thread_local!(static HOST: RefCell<Option<Host>> = const { RefCell::new(None) });
        HOST.set(Some(self));
        std::panic::set_hook(Box::new(|_| HOST.take().iter().for_each(Host::crashed)));
    }
}

/// What the worker sent back.
pub struct Answer(Result<JsValue, JsValue>);

impl Answer {
    /// The text, still in JavaScript's hands, since it may be very long.
    pub fn text(self) -> Result<JsValue, NoAnswer> {
        self.0
            .map_err(|message| message.as_string().map_or(NoAnswer::Cancelled, NoAnswer::Failed))
    }

    /// The value that the text describes.
    pub fn parse<T: DeserializeOwned>(self) -> Result<T, NoAnswer> {
        let json = self.text()?.as_string().unwrap_or_default();
        serde_json::from_str(&json)
            .map_err(|error| NoAnswer::Failed(format!("plansift could not read its own report: {error}")))
    }
}

fn encode(request: &Request) -> String {
    serde_json::to_string_pretty(request).unwrap_or_default()
}
