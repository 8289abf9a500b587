//! The top of the app: the inputs, and what came of them.

use plansift_render::presentation::number;
use web_sys::Blob;
use yew::prelude::*;

use super::gallery::gallery;
use super::intake::{Intake, use_drop_zone};
use super::keys;
use super::records_hint::RecordsHint;
use super::report::ReportView;
use super::rules::RuleReference;
use super::sources::Sources;
use super::widgets::{alert, button};
use crate::analysis::{Outcome, Progress, use_analysis};
use crate::host::Host;
use crate::inputs::{Attachment, Change, Inputs};

#[derive(Properties, PartialEq)]
pub struct AppProps {
    pub host: Host,
    /// A saved report, to show in place of the paste tool.
    pub saved: Option<Blob>,
}

#[component]
pub fn App(AppProps { host, saved }: &AppProps) -> Html {
    let inputs = use_reducer(|| {
        let files = saved.iter().map(|blob| Attachment {
            name: "saved report".into(),
            content: blob.clone(),
        });
        Inputs::with(files.collect())
    });
    let is_tool = saved.is_none();
    let change = use_callback(inputs.dispatcher(), |change, dispatcher| dispatcher.dispatch(change));
    let dragging = use_drop_zone(host, is_tool.then(|| change.clone()));
    let (outcome, progress) = use_analysis(host, &inputs);
    let root = use_node_ref();
    keys::use_keys(&root);

    let overview = match &outcome {
        Outcome::Explained(_, overview) => Some(overview.clone()),
        _ => None,
    };
    let records = RecordsHint::for_types(overview.as_ref().map_or(&[], |overview| &overview.types));
    let announcement = match (&overview, progress) {
        (Some(overview), None) => format!(
            "The report is ready. Verdict: {}.",
            overview.report.summary.verdict.label()
        ),
        _ => String::new(),
    };
    let result = match outcome {
        Outcome::Empty => Html::default(),
        Outcome::Explained(revision, overview) => {
            let take_focus = is_tool && !inputs.in_box;
            html! { <ReportView key={revision} {overview} {take_focus} /> }
        }
        Outcome::Failed(message) => alert(&message),
        Outcome::Cancelled => {
            let change = change.clone();
            html! {
                <p class="ps-cancelled">
                    {"Cancelled, so there is no answer yet. Your inputs are kept. "}
                    {button("ps-button", "Run again", move || change.emit(Change::Again))}
                </p>
            }
        }
    };
    html! {
        <ContextProvider<Host> context={host.clone()}>
            <div ref={root} tabindex="-1" class={classes!("ps-app", (!inputs.is_empty()).then_some("ps-filled"))}>
                if is_tool {
                    <div class="ps-inputs">
                        <Intake inputs={(*inputs).clone()} change={&change} {records} />
                        <Sources inputs={(*inputs).clone()} change={&change} {overview} />
                        {gallery(&inputs, &change)}
                    </div>
                }
                if let Some(progress) = progress {
                    {progress_bar(host, progress)}
                }
                <p class="ps-hidden" aria-live="polite">{announcement}</p>
                <div class="ps-result" aria-busy={progress.is_some().to_string()}>{for [result]}</div>
                if is_tool {
                    <RuleReference />
                }
                if dragging {
                    <div class="ps-drop"><p>{"Drop files or a folder"}</p></div>
                }
            </div>
        </ContextProvider<Host>>
    }
}

fn progress_bar(host: &Host, (done, total): Progress) -> Html {
    let host = host.clone();
    let text = match total {
        0 => "Reading the inputs".to_owned(),
        _ => format!(
            "Checked {} of {} resources",
            number(done as usize),
            number(total as usize)
        ),
    };
    html! {
        <div class="ps-working">
            <span>{text}</span>
            <progress aria-label="Progress" max={total.max(1).to_string()} value={(total > 0).then(|| done.to_string())} />
            {button("ps-button", "Cancel", move || host.stop())}
        </div>
    }
}
