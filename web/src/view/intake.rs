//! The two text boxes, and the file chooser.

use web_sys::{Blob, HtmlInputElement};
use yew::prelude::*;

use super::paste;
use super::records_hint::RecordsHint;
use super::widgets::{code, icon, prose};
use crate::inputs::{Change, Inputs, TextBox};

const UPLOAD: &str = "M8 10.5v-8M5 5.5l3-3 3 3M2.5 10v3.5h11V10";
const OTHER_WAYS: &str = "or drop files or a folder, or paste, anywhere here. Your `.tf` files, `.terraform.lock.hcl`, \
                          `plansift.toml` and saved reports work too.";

/// What a box says of itself.
struct Labels {
    name: &'static str,
    hint: &'static str,
    command: &'static str,
    placeholder: &'static str,
    /// The placeholder for a box of one line.
    prompt: &'static str,
}

/// `records` says how to get the records for the plan that is loaded.
pub fn intake(inputs: &Inputs<Blob>, records: RecordsHint, is_folded: bool, change: &Callback<Change<Blob>>) -> Html {
    let add = change.reform(Change::Add);
    let chosen = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let files = paste::attachments(input.files());
        // Otherwise choosing the same file again, after a new plan, would go unnoticed.
        input.set_value("");
        if !files.is_empty() {
            add.emit(files);
        }
    };
    let boxes =
        TextBox::ALL.map(|which| text_box(which, inputs.text(which), labels(which, records), is_folded, change));
    html! {
        <>
            <div class="ps-boxes">{for boxes}</div>
            <div class="ps-choose">
                <label class="ps-button">
                    {icon(UPLOAD)}{"Choose files"}<input type="file" multiple=true onchange={chosen} />
                </label>
                <span>{prose(OTHER_WAYS)}</span>
            </div>
        </>
    }
}

fn labels(which: TextBox, records: RecordsHint) -> Labels {
    match which {
        TextBox::Plan => Labels {
            name: "Plan",
            hint: "saved with `terraform plan -out=tfplan`",
            command: "terraform show -json tfplan",
            placeholder: "Paste the output of this command, or the plan's printed text",
            prompt: "Paste a new plan",
        },
        TextBox::Records => Labels {
            name: "Server records",
            hint: "optional: they turn guesses into proof",
            command: records.command,
            placeholder: records.placeholder,
            prompt: "Paste a record",
        },
    }
}

fn text_box(which: TextBox, text: AttrValue, labels: Labels, is_folded: bool, change: &Callback<Change<Blob>>) -> Html {
    let oninput = change.reform(move |event: InputEvent| paste::typed(which, &event.target_unchecked_into()));
    let change = change.clone();
    let onpaste = move |event: Event| {
        if let Some(pasted) = paste::into_box(which, &event) {
            event.prevent_default();
            change.emit(pasted);
        }
    };
    let placeholder = if is_folded { labels.prompt } else { labels.placeholder };
    html! {
        <div class="ps-box">
            <p class="ps-box-name"><strong>{labels.name}</strong><span>{prose(labels.hint)}</span></p>
            {code(labels.command)}
            <textarea aria-label={labels.name} {placeholder} value={text} {oninput} {onpaste}
                spellcheck="false" autocomplete="off" autocapitalize="off" />
        </div>
    }
}
