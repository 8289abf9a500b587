//! The ways in: two text boxes, a file chooser, and dropping.

use gloo::events::{EventListener, EventListenerOptions};
use js_sys::{Array, JsString, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Blob, ClipboardEvent, DataTransfer, FileList, HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::records_hint::RecordsHint;
use super::widgets::{code, icon, prose};
use crate::host::Host;
use crate::inputs::{Attachment, Change, Inputs, TextBox};

/// Longer text becomes an attachment: a browser takes seconds to lay out megabytes in a box.
const BOX_LIMIT: u32 = 64 * 1024;

const EMPTY_FOLDER: &str = "That folder holds no .json, .xml, .txt or .tf file, so nothing was added.";
const UNREADABLE_FOLDER: &str =
    "The browser would not open that folder, so nothing was added. Drop the files in it instead.";

const UPLOAD: &str = "M8 10.5v-8M5 5.5l3-3 3 3M2.5 10v3.5h11V10";

#[derive(Properties, PartialEq)]
pub struct IntakeProps {
    pub inputs: Inputs<Blob>,
    pub change: Callback<Change<Blob>>,
    /// How to get the records for the plan that is loaded.
    pub records: RecordsHint,
}

#[component]
pub fn Intake(
    IntakeProps {
        inputs,
        change,
        records,
    }: &IntakeProps,
) -> Html {
    let chosen = change.reform(|event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let files = attachments(input.files());
        // Otherwise choosing the same file again, after a new plan, would go unnoticed.
        input.set_value("");
        Change::Add(files)
    });
    html! {
        <>
            <div class="ps-boxes">{for TextBox::ALL.map(|which| text_box(which, inputs.text(which), *records, change))}</div>
            <div class="ps-choose">
                <label class="ps-button">
                    {icon(UPLOAD)}{"Choose files"}<input type="file" multiple=true onchange={chosen} />
                </label>
                <span>{prose("or drop files or a folder here. Your `.tf` files, `.terraform.lock.hcl`, `plansift.toml` and saved reports work too.")}</span>
            </div>
        </>
    }
}

fn text_box(which: TextBox, text: &AttrValue, records: RecordsHint, change: &Callback<Change<Blob>>) -> Html {
    let (name, hint, command, placeholder) = match which {
        TextBox::Plan => (
            "Plan",
            "saved with `terraform plan -out=tfplan`",
            "terraform show -json tfplan",
            "Paste the output of this command, or the plan's printed text",
        ),
        TextBox::Records => (
            "Server records",
            "optional: they turn guesses into proof",
            records.command,
            records.placeholder,
        ),
    };
    let oninput = {
        let change = change.clone();
        move |event: InputEvent| {
            let area: HtmlTextAreaElement = event.target_unchecked_into();
            // Text that came some other way than by pasting, such as by dragging, can be long too.
            let mut text = Reflect::get(&area, &"value".into()).unwrap_or_default();
            if let Some(blob) = long_text(&text) {
                area.set_value("");
                text = JsValue::UNDEFINED;
                change.emit(Change::Paste(blob));
            }
            change.emit(Change::Type(which, text.as_string().unwrap_or_default()));
        }
    };
    let onpaste = {
        let change = change.clone();
        move |event: Event| {
            let Some(data) = event.unchecked_ref::<ClipboardEvent>().clipboard_data() else {
                return;
            };
            let files = attachments(data.files());
            if !files.is_empty() {
                event.prevent_default();
                change.emit(Change::Add(files));
            } else if let Some(blob) = long_text(&data.unchecked_ref::<Clipboard>().text("text/plain")) {
                event.prevent_default();
                // A paste takes the place of what is selected, wherever it ends up.
                let area: HtmlTextAreaElement = event.target_unchecked_into();
                let _ = area.set_range_text("");
                change.emit(Change::Type(which, area.value()));
                change.emit(Change::Paste(blob));
            }
        }
    };
    html! {
        <div class="ps-box">
            <p class="ps-box-name"><strong>{name}</strong><span>{prose(hint)}</span></p>
            {code(command)}
            <textarea aria-label={name} {placeholder} value={text} {oninput} {onpaste}
                spellcheck="false" autocomplete="off" autocapitalize="off" />
        </div>
    }
}

#[wasm_bindgen]
extern "C" {
    /// A `DataTransfer` whose text stays a JavaScript string, so that megabytes are not copied on the main thread.
    type Clipboard;
    #[wasm_bindgen(method, js_name = getData)]
    fn text(this: &Clipboard, format: &str) -> JsValue;
}

fn long_text(text: &JsValue) -> Option<Blob> {
    let text = text.dyn_ref::<JsString>().filter(|text| text.length() > BOX_LIMIT)?;
    Blob::new_with_str_sequence(&Array::of1(text)).ok()
}

fn attachments(files: Option<FileList>) -> Vec<Attachment<Blob>> {
    let files = files
        .iter()
        .flat_map(|files| (0..files.length()).filter_map(|index| files.get(index)));
    files
        .map(|file| Attachment {
            name: file.name(),
            content: file.into(),
        })
        .collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Drag {
    Enter,
    Over,
    Leave,
    Drop,
}

impl Drag {
    fn event_name(self) -> &'static str {
        match self {
            Self::Enter => "dragenter",
            Self::Over => "dragover",
            Self::Leave => "dragleave",
            Self::Drop => "drop",
        }
    }
}

/// Takes the files that are dropped on the host's drop zone, and says whether some are being dragged over it.
#[hook]
pub fn use_drop_zone(host: &Host, change: Option<Callback<Change<Blob>>>) -> bool {
    // Entering a child comes before leaving its parent, so the drag has left when the two have evened out.
    let depth = use_mut_ref(|| 0_u32);
    let dragging = use_state_eq(|| false);
    let (host, set_dragging) = (host.clone(), dragging.setter());
    use_effect_with(change, move |change| {
        let listeners = change.as_ref().map(|change| {
            [Drag::Enter, Drag::Over, Drag::Leave, Drag::Drop].map(|kind| {
                let (host, change, depth, set_dragging) =
                    (host.clone(), change.clone(), depth.clone(), set_dragging.clone());
                let options = EventListenerOptions::enable_prevent_default();
                EventListener::new_with_options(&host.drop_zone(), kind.event_name(), options, move |event| {
                    let transfer = event.unchecked_ref::<DragEvent>().data_transfer();
                    let Some(transfer) = transfer.filter(|it| it.types().includes(&"Files".into(), 0)) else {
                        return;
                    };
                    event.prevent_default();
                    depth.replace_with(|depth| match kind {
                        Drag::Enter => *depth + 1,
                        Drag::Leave => depth.saturating_sub(1),
                        Drag::Over => *depth,
                        Drag::Drop => 0,
                    });
                    set_dragging.set(*depth.borrow() > 0);
                    if kind == Drag::Drop {
                        take_drop(&host, &transfer, change.clone());
                    }
                })
            })
        });
        || drop(listeners)
    });
    *dragging
}

fn take_drop(host: &Host, transfer: &DataTransfer, change: Callback<Change<Blob>>) {
    let files = host.files(transfer);
    spawn_local(async move {
        change.emit(match files.await {
            Some(files) if !files.is_empty() => Change::Add(files),
            Some(_) => Change::Notice(EMPTY_FOLDER),
            None => Change::Notice(UNREADABLE_FOLDER),
        });
    });
}
