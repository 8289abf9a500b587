//! Hooks that keep what is shown in step with the worker.

use std::cell::Cell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use serde::de::DeserializeOwned;
use wasm_bindgen_futures::spawn_local;
use web_sys::Blob;
use yew::prelude::*;

use crate::host::{Host, NoAnswer};
use crate::inputs::{Attachment, Inputs};
use crate::protocol::{Overview, Request, RequestKind};
use crate::shared::Shared;

/// How long typing must pause before it is analysed.
const TYPING_PAUSE_MS: u32 = 150;

/// How the last analysis ended.
#[derive(Clone, PartialEq)]
pub enum Outcome {
    /// There is nothing to analyse.
    Empty,
    /// A report, with the revision of the inputs that it explains.
    Explained(u32, Shared<Overview>),
    Failed(AttrValue),
    Cancelled,
}

/// How many resources of how many are done, or two zeros while the inputs are being read.
pub type Progress = (u32, u32);

/// Analyses the inputs whenever they change. While there is a [`Progress`], the [`Outcome`] is that of earlier inputs.
#[hook]
pub fn use_analysis(host: &Host, inputs: &Inputs<Blob>) -> (Outcome, Option<Progress>) {
    let outcome = use_state(|| Outcome::Empty);
    let progress = use_state(|| None);
    let (set_outcome, set_progress) = (outcome.setter(), progress.setter());
    let (host, inputs) = (host.clone(), inputs.clone());
    use_effect_with(inputs.revision, move |&revision| {
        let current = Rc::new(Cell::new(true));
        let (is_current, pause) = (Rc::clone(&current), if inputs.in_box { TYPING_PAUSE_MS } else { 0 });
        if !inputs.is_empty() {
            set_progress.set(Some((0, 0)));
        }
        let run = async move {
            let outcome = if inputs.is_empty() {
                if revision > 0 {
                    // The worker still holds what was cleared.
                    host.stop();
                }
                Outcome::Empty
            } else {
                let set_progress = set_progress.clone();
                let answer = host
                    .explain(&blobs(&inputs), move |done, total| {
                        set_progress.set(Some((done, total)))
                    })
                    .await;
                match answer.parse() {
                    Ok(overview) => Outcome::Explained(revision, Shared::new(overview)),
                    Err(NoAnswer::Failed(message)) => Outcome::Failed(message.into()),
                    Err(NoAnswer::Cancelled) => Outcome::Cancelled,
                }
            };
            if is_current.get() {
                if matches!(outcome, Outcome::Explained(..)) {
                    host.announce(&Request::new(RequestKind::Json, 0));
                }
                set_outcome.set(outcome);
                set_progress.set(None);
            }
        };
        let start = Timeout::new(pause, || spawn_local(run));
        move || {
            current.set(false);
            drop(start);
        }
    });
    ((*outcome).clone(), *progress)
}

/// The worker's latest answer, with the request that it answers. It stays until the answer to a newer request comes.
pub type Answered<T> = Option<(Request, Result<Shared<T>, AttrValue>)>;

/// Puts a request to the worker whenever it changes. With no request, the last answer is dropped.
#[hook]
pub fn use_answer<T: DeserializeOwned + 'static>(request: Option<Request>) -> Answered<T> {
    let host = use_host();
    let answer = use_state(|| None);
    let (set_answer, has_answer) = (answer.setter(), answer.is_some());
    use_effect_with(request, move |request| {
        let current = Rc::new(Cell::new(true));
        let is_current = Rc::clone(&current);
        match request.clone() {
            Some(request) => spawn_local(async move {
                let answer = host.ask(&request).await;
                if !is_current.get() {
                    return;
                }
                match answer.parse() {
                    Ok(value) => set_answer.set(Some((request, Ok(Shared::new(value))))),
                    Err(NoAnswer::Failed(message)) => set_answer.set(Some((request, Err(message.into())))),
                    Err(NoAnswer::Cancelled) => {}
                }
            }),
            None if has_answer => set_answer.set(None),
            None => {}
        }
        move || current.set(false)
    });
    (*answer).clone()
}

#[hook]
pub fn use_host() -> Host {
    use_context().expect("the app provides its host")
}

/// Text as the worker takes it.
pub fn blob_of(text: &str) -> Blob {
    gloo::file::Blob::new(text).into()
}

fn blobs(inputs: &Inputs<Blob>) -> Vec<Attachment<Blob>> {
    let boxes = inputs.filled().map(|(which, text)| Attachment {
        name: which.input_name().into(),
        content: blob_of(text),
    });
    boxes.chain(inputs.attachments.iter().cloned()).collect()
}
