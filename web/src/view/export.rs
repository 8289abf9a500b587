//! Taking a report away.

use plansift_render::presentation::{Tone, labels};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::download::use_downloads;
use super::widgets::{COPIED, Code, alert, button, paragraph, tone_class, use_button_feedback};
use crate::analysis::use_host;
use crate::host::{Host, NoAnswer};
use crate::protocol::{Request, RequestKind};

/// Text to read before it is copied, or the reason that there is none.
type DialogText = Option<Result<String, String>>;

#[component]
pub fn Exports() -> Html {
    let host = use_host();
    let shown = use_state(|| None);
    let hides_values = use_state(|| false);
    let downloads = use_downloads();
    let request = |kind| Request {
        hide_values: *hides_values,
        ..Request::new(kind, 0)
    };
    let (label, feedback) = use_button_feedback("Copy as Markdown");
    let cuts = use_state_eq(|| None);
    let copy = {
        let (host, shown, set_cuts) = (host.clone(), shown.clone(), cuts.setter());
        let request = request(RequestKind::Markdown);
        move |_| {
            let (host, shown, feedback) = (host.clone(), shown.clone(), feedback.clone());
            let (request, set_cuts) = (request.clone(), set_cuts.clone());
            spawn_local(async move {
                let Some(text) = fetch(&host, &request, &shown).await else {
                    return;
                };
                set_cuts.set(note_of_cuts(&text.as_string().unwrap_or_default()));
                // Some browsers allow copying only straight after a click, which the dialog's own button gives.
                if host.copy(&text).await {
                    feedback.emit(COPIED)
                } else {
                    shown.set(text.as_string().map(Ok))
                }
            });
        }
    };
    let download = |label, kind, name| {
        let (host, shown, downloads) = (host.clone(), shown.clone(), downloads.clone());
        let request = request(kind);
        button("ps-button", label, move || {
            let (host, shown, request) = (host.clone(), shown.clone(), request.clone());
            let downloads = downloads.clone();
            spawn_local(async move {
                if let Some(text) = fetch(&host, &request, &shown).await {
                    downloads.save(name, text);
                }
            });
        })
    };
    let switch = {
        let (hides_values, downloads) = (hides_values.clone(), downloads.clone());
        move |_| {
            hides_values.set(!*hides_values);
            downloads.withdraw();
        }
    };
    let note = if *hides_values {
        "All three hold only addresses, paths, numbers and verdicts."
    } else {
        "Secrets are masked in all three. Hide the values before you publish one."
    };
    html! {
        <div class="ps-exports">
            <button type="button" class="ps-button" aria-live="polite" onclick={copy}>{label}</button>
            {download("Download HTML", RequestKind::Html, "plansift-report.html")}
            {download("Download JSON", RequestKind::Json, "plansift-report.json")}
            <label><input type="checkbox" checked={*hides_values} onchange={switch} />{"Hide values"}</label>
            <span>{note}</span>
            {downloads.offer()}
            <p class={classes!("ps-cuts", tone_class(Tone::WARNING))} aria-live="polite">{(*cuts).clone()}</p>
            if shown.is_some() {
                <Dialog title="The report" note="" {shown} />
            }
        </div>
    }
}

/// The last line of Markdown that was cut, which says what is left out.
fn note_of_cuts(markdown: &str) -> Option<String> {
    let last = markdown.lines().next_back()?.replace("**", "");
    last.starts_with(labels::CUT_TO_FIT)
        .then(|| format!("The Markdown is not the whole report. {last}"))
}

#[derive(Properties, PartialEq)]
pub struct IssueProps {
    /// The resource's place in the report.
    pub index: usize,
}

/// Shows the text of an issue about one resource. Nothing is sent: the reader checks it, and posts it.
#[component]
pub fn IssueButton(&IssueProps { index }: &IssueProps) -> Html {
    let host = use_host();
    let shown = use_state(|| None);
    let open = {
        let shown = shown.clone();
        move || {
            let (host, shown) = (host.clone(), shown.clone());
            spawn_local(async move {
                if let Some(text) = fetch(&host, &Request::new(RequestKind::Issue, index), &shown).await {
                    shown.set(text.as_string().map(Ok));
                }
            });
        }
    };
    let note =
        "Names, addresses and secrets are replaced. Read it through, then paste it into the provider's issue tracker.";
    html! {
        <>
            {button("ps-link", "Report this to the provider", open)}
            if shown.is_some() {
                <Dialog title="An issue for the provider" {note} {shown} />
            }
        </>
    }
}

/// Gets text from the worker, or shows why there is none.
async fn fetch(host: &Host, request: &Request, shown: &UseStateHandle<DialogText>) -> Option<JsValue> {
    match host.ask(request).await.text() {
        Ok(text) => return Some(text),
        Err(NoAnswer::Failed(message)) => shown.set(Some(Err(message))),
        Err(NoAnswer::Cancelled) => shown.set(None),
    }
    None
}

#[derive(Properties, PartialEq)]
struct DialogProps {
    title: &'static str,
    note: &'static str,
    shown: UseStateHandle<DialogText>,
}

#[component]
fn Dialog(DialogProps { title, note, shown }: &DialogProps) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        drop(node.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal()))
    });
    let close = {
        let node = node.clone();
        move || node.cast().iter().for_each(HtmlDialogElement::close)
    };
    let content = match &**shown {
        Some(Ok(text)) => html! { <>{paragraph("", note)}<Code text={text.clone()} whole=true /></> },
        Some(Err(message)) => alert(message),
        None => Html::default(),
    };
    let shown = shown.setter();
    html! {
        <dialog ref={node} class="ps-dialog" aria-label={*title} onclose={move |_| shown.set(None)}>
            <div class="ps-heading"><h2>{*title}</h2>{button("ps-button", "Close", close)}</div>
            {content}
        </dialog>
    }
}
