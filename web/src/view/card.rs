//! One entry of the list: a line that opens, or a resource's findings.

use plansift_render::presentation::{Form, Listing, Tone, count, line_tags, outcome_tags, resource_facts};
use web_sys::HtmlDetailsElement;
use yew::prelude::*;

use super::apply::what_apply_does;
use super::export::IssueButton;
use super::finding::{finding, json_name};
use super::kept::{Place, use_kept};
use super::members::{chooser, names};
use super::widgets::{Limit, alert, badges, paragraph, prose, tone_class, use_limit};
use crate::analysis::use_answer;
use crate::protocol::{Card, Item, Overview, Page, Query, Request, RequestKind, View};
use crate::shared::Shared;

#[derive(Properties, PartialEq)]
pub struct CardProps {
    pub query: Query,
    pub page: Shared<Page>,
    /// Which of the page's items.
    pub at: usize,
}

#[component]
pub fn CardView(CardProps { query, page, at }: &CardProps) -> Html {
    let Item::Card(first) = &page.items[*at] else {
        unreachable!("the list makes a card only of a card")
    };
    let overview: Shared<Overview> = use_context().expect("the report provides its overview");
    let (findings_limit, members_limit) = (use_limit(12), use_limit(8));
    let (opened, set_opened) = use_kept(Place::Line(first.entry));
    let (chosen, choose) = use_kept(Place::Member(query.view, first.entry));
    let is_other_member = |chosen: &usize| first.members[1..].iter().any(|member| member.index == *chosen);
    let chosen = chosen.filter(is_other_member);
    let answer = use_answer::<Card>(chosen.map(|resource| Request {
        query: query.clone(),
        ..Request::new(RequestKind::Card { resource }, first.entry)
    }));
    let card = match &answer {
        Some((_, Ok(card))) if chosen.is_some() => card,
        Some((_, Err(message))) => return alert(message),
        _ => &**first,
    };

    // Until the chosen member's answer comes, the last one's holds its place unseen: its fixes name another machine.
    let shown = chosen.unwrap_or(first.index);
    let is_waiting = card.index != shown;
    let resource = &card.resource;
    let content = || {
        html! {
            <>
                <h3 class="ps-card-name">{&resource.address}</h3>
                <div class="ps-card-head">
                    <p>{resource_facts(&overview.report, resource)}</p>
                    if card.form != Form::Findings {
                        <p class="ps-badges">{badges(&outcome_tags(resource))}</p>
                    }
                </div>
                {chooser(&first.members, shown, &choose, &members_limit)}
                {body(card, &overview, &findings_limit)}
                if resource.modelled && query.view == View::Entries(Listing::Changes) {
                    <div class="ps-card-foot"><IssueButton key={card.index} index={card.index} /></div>
                }
            </>
        }
    };
    let class = classes!("ps-card", is_waiting.then_some("ps-waiting"));
    if card.form != Form::Line {
        return html! { <article {class}>{content()}</article> };
    }
    let is_open = opened.is_some();
    let ontoggle = set_opened.reform(|event: Event| {
        let details: HtmlDetailsElement = event.target_unchecked_into();
        details.open().then_some(0)
    });
    html! {
        <details class={classes!(class, "ps-line")} open={is_open} {ontoggle}>
            {line(first, is_open)}
            if is_open {
                <article>{content()}</article>
            }
        </details>
    }
}

/// While the line is closed, it is the finding on show.
fn line(card: &Card, is_open: bool) -> Html {
    let only = &card.findings[0];
    let tone = Tone::of_entry(Form::Line, &card.resource, &[only]);
    let if_closed = |value: String| (!is_open).then_some(value);
    html! {
        <summary class={classes!("ps-stop", tone_class(tone))} data-address={if_closed(only.address.clone())}
            data-cause={if_closed(json_name(&only.cause))} data-effect={if_closed(json_name(&only.effect))}>
            <strong>{prose(&only.title)}</strong>{" "}
            <span class="ps-badges">{badges(&line_tags(&card.resource, only))}</span>{" "}
            {names(&card.members)}
        </summary>
    }
}

fn body(card: &Card, overview: &Overview, limit: &Limit) -> Html {
    let findings = card.findings.iter().take(*limit.shown);
    html! {
        <>
            <div>
                for (at, it) in findings.enumerate() {
                    <div key={at}>{finding(it, overview.report.rule(&it.rule))}</div>
                }
            </div>
            if card.findings.len() > *limit.shown {
                <div class="ps-further">{limit.more(card.findings.len())}</div>
            }
            if card.hidden > 0 {
                {paragraph("ps-aside", &format!("The filters hide {} here.", count(card.hidden, "more finding")))}
            }
            if card.form != Form::Findings {
                {what_apply_does(&card.resource)}
            }
        </>
    }
}
