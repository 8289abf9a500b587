//! The half of the app that runs in the worker: it holds the report, and answers the page's requests.

mod choices;
mod index;
mod search;
#[cfg(test)]
mod tests;

use std::cell::Cell;

use js_sys::Function;
use plansift_core::{Coverage, Error, Input, Options, Report};
use plansift_render::MarkdownOptions;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::protocol::{Request, RequestKind};
use crate::rounds::{Covered, Round};
use index::ReportIndex;

/// One run of the analysis. Errors are thrown as plain strings, which is how the worker tells them from crashes.
#[wasm_bindgen]
#[derive(Default)]
pub struct Engine {
    inputs: Vec<(String, Vec<u8>)>,
    index: Option<ReportIndex>,
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes one input.
    pub fn add(&mut self, name: String, bytes: Vec<u8>) {
        self.inputs.push((name, bytes));
    }

    /// Explains the inputs, forgets them, and gives the `Overview` and the `Round`.
    pub fn explain(&mut self, today: &str, on_progress: &Function) -> Result<String, String> {
        let owned = std::mem::take(&mut self.inputs);
        let inputs: Vec<_> = owned.iter().map(|(name, bytes)| Input::new(name, bytes)).collect();
        let progress = |done: usize, total: usize| drop(on_progress.call2(&JsValue::NULL, &done.into(), &total.into()));
        let covered = Cell::default();
        let cover = |coverage: &Coverage| covered.set(Covered::of(coverage));
        let options = Options::default().today(today).progress(&progress).coverage(&cover);
        let report = explain_or_check(&inputs, &options).map_err(|error| error.to_string())?;
        let round = Round::of(&report, covered.take());
        let index = self.index.insert(ReportIndex::new(report));
        to_json(&(index.overview(), round))
    }

    /// Explains an example and forgets it. A browser optimises the code that has run, so the first real plan is quicker.
    #[wasm_bindgen(js_name = warmUp)]
    pub fn warm_up() {
        let files = crate::examples::EXAMPLES[0].files.iter();
        let inputs: Vec<_> = files.map(|(name, text)| Input::new(name, text.as_bytes())).collect();
        drop(plansift_core::explain(&inputs));
    }

    /// Answers a `Request`.
    pub fn ask(&mut self, request: &str) -> Result<String, String> {
        const GONE: &str = "The report is no longer there. Add the inputs again.";
        let request: Request = serde_json::from_str(request).map_err(|error| error.to_string())?;
        let index = self.index.as_mut().ok_or(GONE)?;
        let report = index.report();
        let hidden = request.hide_values.then(|| plansift_core::hide_values(report));
        let exported = hidden.as_ref().unwrap_or(report);
        match request.kind {
            RequestKind::Page => to_json(&index.page(&request.query, request.index)),
            RequestKind::Card { resource } => {
                to_json(&index.card(&request.query, request.index, resource).ok_or(GONE)?)
            }
            RequestKind::Finding => to_json(report.findings.get(request.index).ok_or(GONE)?),
            RequestKind::Issue => Ok(plansift_render::provider_issue(
                report,
                report.resources.get(request.index).ok_or(GONE)?,
            )),
            RequestKind::Markdown => Ok(plansift_render::markdown(exported, &MarkdownOptions::default())),
            RequestKind::Html => Ok(plansift_render::html(exported)),
            RequestKind::Json => Ok(plansift_render::json(exported)),
        }
    }
}

/// Configuration with no plan is checked for traps.
fn explain_or_check(inputs: &[Input], options: &Options) -> Result<Report, Error> {
    match plansift_core::explain_with(inputs, options) {
        Err(error) if error.code() == "configuration" => plansift_core::check(inputs, options).or(Err(error)),
        result => result,
    }
}

fn to_json(value: &impl Serialize) -> Result<String, String> {
    // Pretty, like `plansift_render::json`, so that the module holds the report's serialiser only once.
    serde_json::to_string_pretty(value).map_err(|error| error.to_string())
}
