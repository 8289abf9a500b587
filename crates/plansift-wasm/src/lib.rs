//! The WASM behind the npm package: conversions around the core, and nothing else.
//!
//! The JavaScript in `package/` checks its arguments and loads this module.

use js_sys::{Reflect, Uint8Array};
use plansift_core::{Input, Options};
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// Explains the inputs, whose names and contents come in the same order, and gives the report as plain objects.
///
/// # Errors
/// An `Error` whose message gives the cause and the next step, and whose `code` names the kind.
#[wasm_bindgen]
pub fn explain(
    names: Vec<String>,
    contents: Vec<Uint8Array>,
    today: &str,
    hide_values: bool,
) -> Result<JsValue, JsValue> {
    let contents: Vec<_> = contents.iter().map(Uint8Array::to_vec).collect();
    let inputs: Vec<_> = names
        .iter()
        .zip(&contents)
        .map(|(name, bytes)| Input::new(name, bytes))
        .collect();
    match plansift_core::explain_with(&inputs, &Options::default().today(today)) {
        Ok(mut report) => {
            if hide_values {
                report = plansift_core::hide_values(&report);
            }
            Ok(report.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
        }
        Err(error) => {
            let thrown = js_sys::Error::new(&error.to_string());
            Reflect::set(&thrown, &"code".into(), &error.code().into())?;
            Err(thrown.into())
        }
    }
}
