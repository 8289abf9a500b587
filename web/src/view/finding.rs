//! One finding: what changes, the values, why, the evidence and the fix.

use plansift_core::report::{DiffLine, Finding, Rule, Values};
use plansift_render::presentation::{Tone, diff_mark, finding_parts, finding_tags, labels};
use serde::Serialize;
use yew::prelude::*;

use super::parts::{part, row};
use super::rules::{rule_body, rule_summary, upstream};
use super::widgets::{badges, prose, tone_class};

pub fn finding(finding: &Finding, rule: Option<&Rule>) -> Html {
    let class = classes!("ps-finding", "ps-stop", tone_class(Tone::of_finding(finding)));
    html! {
        <div {class} tabindex="-1" data-address={finding.address.clone()}
            data-cause={json_name(&finding.cause)} data-effect={json_name(&finding.effect)}>
            <h4>{prose(&finding.title)}</h4>
            <p class="ps-badges">
                {badges(&finding_tags(finding))}
                if !finding.path.is_empty() {
                    <code class="ps-path">{finding.path_text()}</code>
                }
            </p>
            {for finding.values.iter().map(values)}
            if !finding.diff.is_empty() {
                <pre class="ps-lines">{for finding.diff.iter().map(diff_line)}</pre>
            }
            <dl class="ps-rows">
                {for finding_parts(finding).iter().map(part)}
                {for rule.map(rule_row)}
            </dl>
        </div>
    }
}

fn rule_row(rule: &Rule) -> Html {
    let content = html! {
        <>
            <details class="ps-rule">
                {rule_summary(rule)}
                {rule_body(rule)}
            </details>
            {upstream(rule)}
        </>
    };
    row(labels::RULE, Tone::Plain, content)
}

fn values(values: &Values) -> Html {
    let columns = values.columns().map(|(column, value)| {
        let is_odd = values.odd == Some(column);
        let class = if is_odd {
            classes!("ps-odd", tone_class(Tone::ODD_VALUE))
        } else {
            Classes::new()
        };
        html! {
            <div {class}>
                <dt>{column.label()} if is_odd { {" "}<span>{labels::DIFFERS}</span> }</dt>
                <dd>{value}</dd>
            </div>
        }
    });
    html! { <dl class="ps-values">{for columns}</dl> }
}

fn diff_line(line: &DiffLine) -> Html {
    let (mark, tone) = diff_mark(line);
    html! { <span class={tone_class(tone)}>{format!("{mark} {}\n", line.text)}</span> }
}

/// An enum's value as the report's JSON spells it.
pub fn json_name(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default().replace('"', "")
}
