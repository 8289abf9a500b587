//! Dropping files and folders.

use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Blob, DataTransfer};
use yew::prelude::*;

use crate::host::Host;
use crate::inputs::Change;

const EMPTY_FOLDER: &str = "That folder holds no .json, .xml, .txt or .tf file, so nothing was added.";
const UNREADABLE_FOLDER: &str =
    "The browser would not open that folder, so nothing was added. Drop the files in it instead.";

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
