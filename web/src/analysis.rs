//! Hooks that keep what is shown in step with the worker.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use serde::de::DeserializeOwned;
use wasm_bindgen_futures::spawn_local;
use web_sys::Blob;
use yew::prelude::*;

use crate::host::{Host, NoAnswer};
use crate::inputs::{Action, Attachment, Change, Content, Inputs};
use crate::protocol::{Overview, Request, RequestKind};
use crate::rounds::{Comparison, History, Round};
use crate::shared::Shared;

/// How long typing must pause before it is analysed.
const TYPING_PAUSE_MS: u32 = 150;

/// How the last analysis ended.
#[derive(Clone, PartialEq)]
pub enum Outcome {
    /// There is nothing to analyse.
    Empty,
    Explained(Shared<Explained>),
    Failed(AttrValue),
    Cancelled,
}

pub struct Explained {
    /// The revision of the inputs that it explains.
    pub revision: u32,
    pub overview: Shared<Overview>,
    /// How it differs from the plan that it has replaced.
    pub comparison: Option<Comparison>,
}

/// How many resources of how many are done, or two zeros while the inputs are being read.
pub type Progress = (u32, u32);

/// Analyses the inputs whenever they change. While there is a [`Progress`], the [`Outcome`] is that of earlier inputs.
#[hook]
pub fn use_analysis(
    host: &Host,
    inputs: &Inputs<Blob>,
    change: &Callback<Change<Blob>>,
) -> (Outcome, Option<Progress>) {
    let outcome = use_state(|| Outcome::Empty);
    let progress = use_state(|| None);
    let run = Run {
        host: host.clone(),
        inputs: inputs.clone(),
        change: change.clone(),
        history: use_mut_ref(History::default),
        set_progress: progress.setter(),
        is_current: Rc::new(Cell::new(true)),
    };
    let set_outcome = outcome.setter();
    use_effect_with(inputs.revision, move |_| {
        let is_current = Rc::clone(&run.is_current);
        let is_typing = matches!(run.inputs.last_action, Action::Typed(_));
        if !run.inputs.is_empty() {
            run.set_progress.set(Some((0, 0)));
        }
        if run.inputs.example().is_some() || run.inputs.last_action == Action::Cleared {
            run.history.take();
        }
        let finish = async move {
            let outcome = run.outcome().await;
            if run.is_current.get() {
                set_outcome.set(outcome);
                run.set_progress.set(None);
            }
        };
        let start = Timeout::new(if is_typing { TYPING_PAUSE_MS } else { 0 }, || spawn_local(finish));
        move || {
            is_current.set(false);
            drop(start);
        }
    });
    ((*outcome).clone(), *progress)
}

/// The analysis of one revision of the inputs.
struct Run {
    host: Host,
    inputs: Inputs<Blob>,
    change: Callback<Change<Blob>>,
    history: Rc<RefCell<History>>,
    set_progress: UseStateSetter<Option<Progress>>,
    /// No newer revision has come.
    is_current: Rc<Cell<bool>>,
}

impl Run {
    async fn outcome(&self) -> Outcome {
        if self.inputs.is_empty() {
            if self.inputs.revision > 0 {
                // The worker still holds what was cleared.
                self.host.stop();
            }
            return Outcome::Empty;
        }
        let (overview, round) = match self.explain().await {
            Ok(answer) => answer,
            Err(NoAnswer::Failed(message)) => return Outcome::Failed(message.into()),
            Err(NoAnswer::Cancelled) => return Outcome::Cancelled,
        };
        self.host.announce(&Request::new(RequestKind::Json, 0));
        let mut comparison = None;
        if self.inputs.has_own() {
            comparison = self.history.borrow_mut().record(round, &self.inputs);
        }
        Outcome::Explained(Shared::new(Explained {
            revision: self.inputs.revision,
            overview: Shared::new(overview),
            comparison,
        }))
    }

    /// Only the worker can tell whether a new input is a plan, so it first gets the inputs without the old plan. If the
    /// new one is a record, that ends as soon as it is read.
    async fn explain(&self) -> Result<(Overview, Round), NoAnswer> {
        let history = self.history.borrow().clone();
        let old = history.replaceable(&self.inputs);
        if !old.is_empty() {
            match self.explain_without(&old).await {
                Ok((overview, round)) if history.is_replaced_by(&round, &self.inputs) => {
                    self.change.emit(Change::Replaced(old));
                    return Ok((overview, round));
                }
                Err(NoAnswer::Cancelled) => return Err(NoAnswer::Cancelled),
                _ => {}
            }
        }
        let (overview, round) = self.explain_without(&[]).await?;
        let joined = history.joined_by(&round, &self.inputs);
        if !joined.is_empty() {
            self.change.emit(Change::Joined(joined));
        }
        Ok((overview, round))
    }

    async fn explain_without(&self, names: &[String]) -> Result<(Overview, Round), NoAnswer> {
        let mut files = Vec::new();
        for source in self.inputs.sources().filter(|source| !names.contains(&source.name)) {
            let content = match &source.content {
                Content::Typed(_, text) => blob_of(text),
                Content::Pasted(blob) | Content::File(blob) => blob.clone(),
            };
            let name = source.name.clone();
            files.push(Attachment { name, content });
        }
        let set_progress = self.set_progress.clone();
        let progress = move |done, total| set_progress.set(Some((done, total)));
        let answer = self.host.explain(&files, progress).await;
        if !self.is_current.get() {
            return Err(NoAnswer::Cancelled);
        }
        answer.parse()
    }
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
