//! The top of the app: the inputs, and what came of them.

use plansift_render::presentation::number;
use web_sys::{Blob, Element};
use yew::prelude::*;

use super::dropping::use_drop_zone;
use super::input_panel::InputPanel;
use super::keys;
use super::paste::use_paste_anywhere;
use super::reference::RuleReference;
use super::report::ReportView;
use super::widgets::{alert, button, tone_class};
use crate::analysis::{Outcome, Progress, use_analysis};
use crate::host::Host;
use crate::inputs::{Attachment, Change, Inputs};
use crate::rounds::Comparison;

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
    use_paste_anywhere(host, is_tool.then(|| change.clone()), !inputs.has_own());
    let (outcome, progress) = use_analysis(host, &inputs, &change);
    let root = use_node_ref();
    keys::use_keys(&root);

    // The page shrinks as the inputs fold, which can leave them and the comparison above the screen.
    let take_focus = is_tool && !inputs.is_in_box();
    use_effect_with((root.clone(), outcome.clone()), move |(root, outcome)| {
        if take_focus
            && matches!(outcome, Outcome::Explained(_))
            && let Some(root) = root.cast::<Element>()
            && root.get_bounding_client_rect().top() < 0.0
        {
            root.scroll_into_view();
        }
    });

    let (overview, comparison) = match &outcome {
        Outcome::Explained(explained) => (Some(explained.overview.clone()), explained.comparison.as_ref()),
        _ => (None, None),
    };
    let mut announcement = String::new();
    if let (Some(overview), None) = (&overview, progress) {
        let verdict = overview.report.summary.verdict.label();
        announcement = format!("The report is ready. Verdict: {verdict}.");
    }
    let result = match &outcome {
        Outcome::Empty => Html::default(),
        Outcome::Explained(explained) => {
            html! { <ReportView revision={explained.revision} overview={&explained.overview} {take_focus} /> }
        }
        Outcome::Failed(message) => alert(message),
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
                    <InputPanel inputs={(*inputs).clone()} change={&change} {overview} />
                }
                if let Some(progress) = progress {
                    {progress_bar(host, progress)}
                }
                <p class="ps-hidden" aria-live="polite">{announcement}</p>
                <div class="ps-result" aria-busy={progress.is_some().to_string()}>
                    <div aria-live="polite">{for comparison.map(since_last_plan)}</div>
                    <div>{for [result]}</div>
                </div>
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

fn since_last_plan(comparison: &Comparison) -> Html {
    html! {
        <div class={classes!("ps-since", tone_class(comparison.tone))}>
            <p>{"Against the plan before: "}<strong>{&comparison.summary}</strong></p>
            for caution in &comparison.cautions { <p>{*caution}</p> }
        </div>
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
