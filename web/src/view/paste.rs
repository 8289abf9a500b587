//! Pasting, into a box or anywhere else. A document that is pasted never lands inside another.

use gloo::events::{EventListener, EventListenerOptions};
use js_sys::{Array, JsString, Reflect, RegExp};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, ClipboardEvent, Element, FileList, HtmlTextAreaElement};
use yew::prelude::*;

use super::keys::TAKES_TEXT;
use crate::host::Host;
use crate::inputs::{Attachment, Change, PasteTarget, TextBox};

/// Longer text stays out of the boxes: a browser takes seconds to lay out megabytes in one.
const BOX_LIMIT: u32 = 64 * 1024;

/// Matches text that opens XML or JSON, or has several lines. Anything else is a word or a value, for an edit.
const DOCUMENT: &str = r"^\s*([<{[]|\S.*[\r\n]\s*\S)";

/// The change for a paste into a box; nothing if the browser should put the text there.
pub fn into_box(which: TextBox, event: &Event) -> Option<Change<Blob>> {
    let text = match clipboard(event)? {
        Pasted::Files(files) => return Some(Change::Add(files)),
        Pasted::Text(text) => text,
    };
    let area: HtmlTextAreaElement = event.target_unchecked_into();
    let held = JsString::from(area.value());
    let start = area.selection_start().ok().flatten().unwrap_or_default();
    let end = area.selection_end().ok().flatten().unwrap_or_default();
    let is_over_all = held.slice(start, end).trim().length() == held.trim().length();
    let is_edit = start < end || text.search(&RegExp::new(DOCUMENT, "")) < 0;
    if text.length() <= BOX_LIMIT && (is_over_all || is_edit) {
        return None;
    }
    let target = if is_over_all {
        PasteTarget::Over(which)
    } else {
        PasteTarget::Beside
    };
    Some(Change::Paste(blob_of(&text)?, target))
}

/// The change for a box whose text has changed. Text that came by dragging can be too long for it, too.
pub fn typed(which: TextBox, area: &HtmlTextAreaElement) -> Change<Blob> {
    let text: JsString = Reflect::get(area, &"value".into()).unwrap_or_default().unchecked_into();
    if text.length() > BOX_LIMIT
        && let Some(blob) = blob_of(&text)
    {
        area.set_value("");
        return Change::Paste(blob, PasteTarget::Over(which));
    }
    Change::Type(which, text.into())
}

/// Takes what is pasted on the host's drop zone, outside the boxes. The first input goes into the plan's box.
#[hook]
pub fn use_paste_anywhere(host: &Host, change: Option<Callback<Change<Blob>>>, is_first: bool) {
    let zone = host.drop_zone();
    use_effect_with((change, is_first), move |(change, _)| {
        let listener = change.clone().map(|change| {
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(&zone, "paste", options, move |event| {
                if let Some(pasted) = onto_page(event, is_first) {
                    event.prevent_default();
                    change.emit(pasted);
                }
            })
        });
        || drop(listener)
    });
}

fn onto_page(event: &Event, is_first: bool) -> Option<Change<Blob>> {
    let target = event.target_dyn_into::<Element>();
    if target.is_some_and(|target| matches!(target.closest(TAKES_TEXT), Ok(Some(_)))) {
        return None;
    }
    Some(match clipboard(event)? {
        Pasted::Files(files) => Change::Add(files),
        Pasted::Text(text) if is_first && text.length() <= BOX_LIMIT => Change::Type(TextBox::Plan, text.into()),
        Pasted::Text(text) => Change::Paste(blob_of(&text)?, PasteTarget::Page),
    })
}

enum Pasted {
    Files(Vec<Attachment<Blob>>),
    /// It stays a JavaScript string, so that megabytes are not copied on the main thread.
    Text(JsString),
}

#[wasm_bindgen]
extern "C" {
    /// A `DataTransfer`.
    type Clipboard;
    #[wasm_bindgen(method, js_name = getData)]
    fn text(this: &Clipboard, format: &str) -> JsString;
}

fn clipboard(event: &Event) -> Option<Pasted> {
    let data = event.unchecked_ref::<ClipboardEvent>().clipboard_data()?;
    let files = attachments(data.files());
    if !files.is_empty() {
        return Some(Pasted::Files(files));
    }
    let text = data.unchecked_ref::<Clipboard>().text("text/plain");
    (text.length() > 0).then_some(Pasted::Text(text))
}

fn blob_of(text: &JsString) -> Option<Blob> {
    Blob::new_with_str_sequence(&Array::of1(text)).ok()
}

pub fn attachments(files: Option<FileList>) -> Vec<Attachment<Blob>> {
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
