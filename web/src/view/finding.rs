//! One finding: what changes, the values, why, the proof and the fix.

use plansift_core::report::{DiffLine, Finding, LineChange, Rule, Source, Values};
use serde::Serialize;
use yew::prelude::*;

use super::advice::{fix, folded_fix};
use super::filters::cause_text;
use super::rules::{rule_body, upstream};
use super::widgets::{badge, paragraph, prose};
use super::words::{effect_tone, finding_tone};

pub fn finding(finding: &Finding, rule: Option<&Rule>) -> Html {
    let effect = match finding.loses {
        Some(loss) => format!("{}: {}", finding.effect.label(), loss.label()),
        None => finding.effect.label().to_owned(),
    };
    let fixes = finding.fixes.iter().enumerate().map(|(at, it)| {
        if at == 0 {
            row("Fix", fix(it))
        } else {
            row("Other fix", folded_fix(it))
        }
    });
    let text = |name, class, text: &str| {
        if text.is_empty() {
            Html::default()
        } else {
            row(name, paragraph(class, text))
        }
    };
    html! {
        <div class={classes!("ps-finding", finding_tone(finding))} tabindex="-1" data-address={finding.address.clone()}
            data-cause={wire_name(&finding.cause)} data-effect={wire_name(&finding.effect)}>
            <h4>{prose(&finding.title)}</h4>
            <p class="ps-badges">
                {badge(effect_tone(finding.effect), &effect)}
                <span class="ps-badge ps-cause">{cause_text(finding.cause)}</span>
                <span class="ps-tag">{finding.confidence.label()}</span>
                if finding.source != Source::Plan {
                    <span class="ps-tag">{finding.source.label()}</span>
                }
                if !finding.path.is_empty() {
                    <span class="ps-tag"><code>{finding.path_text()}</code></span>
                }
            </p>
            {for finding.values.iter().map(values)}
            if !finding.diff.is_empty() {
                <pre class="ps-lines">{for finding.diff.iter().map(diff_line)}</pre>
            }
            <dl class="ps-rows">
                {text("Accepted", "", finding.accepted.as_deref().unwrap_or_default())}
                {text("Why", "", &finding.why)}
                {text("On apply", "", &finding.consequence)}
                if !finding.evidence.is_empty() {
                    {row("Proof", html! { <pre class="ps-lines">{finding.evidence.join("\n")}</pre> })}
                }
                {text("Settled by", "", finding.settled_by.as_deref().unwrap_or_default())}
                {for fixes}
                {for finding.avoid.iter().map(|it| text("Avoid", "ps-avoid", it))}
                {for rule.map(|rule| row("Rule", help(rule)))}
            </dl>
        </div>
    }
}

/// One named part of a `ps-rows` list.
pub fn row(name: &'static str, content: Html) -> Html {
    html! { <div><dt>{name}</dt><dd>{content}</dd></div> }
}

fn help(rule: &Rule) -> Html {
    html! {
        <>
            <details class="ps-rule"><summary>{prose(&rule.title)}{" "}<code>{&rule.id}</code></summary>{rule_body(rule)}</details>
            {upstream(rule)}
        </>
    }
}

fn values(values: &Values) -> Html {
    let columns = values.columns().map(|(column, value)| {
        let is_odd = values.odd == Some(column);
        html! {
            <div class={is_odd.then_some("ps-odd")}>
                <dt>{column.label()} if is_odd { {" "}<span>{"differs"}</span> }</dt>
                <dd>{value}</dd>
            </div>
        }
    });
    html! { <dl class="ps-values">{for columns}</dl> }
}

fn diff_line(line: &DiffLine) -> Html {
    let (class, sign) = match line.change {
        LineChange::Added => ("ps-added", '+'),
        LineChange::Removed => ("ps-removed", '-'),
        _ => ("ps-kept", ' '),
    };
    html! { <span {class}>{format!("{sign} {}\n", line.text)}</span> }
}

/// An enum's value as the report's JSON spells it.
fn wire_name(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default().replace('"', "")
}
