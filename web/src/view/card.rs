//! One resource, or several that have the same findings.

use plansift_core::report::Resource;
use yew::prelude::*;

use super::apply::what_apply_does;
use super::export::IssueButton;
use super::finding::finding;
use super::widgets::{Limit, alert, badge, paragraph, use_limit};
use super::words::{counted, number};
use crate::analysis::use_answer;
use crate::protocol::{Card, Overview, Page, Query, Request, Want};
use crate::shared::Shared;

#[derive(Properties, PartialEq)]
pub struct CardProps {
    pub query: Query,
    pub page: Shared<Page>,
    /// Which of the page's cards.
    pub at: usize,
}

#[component]
pub fn CardView(CardProps { query, page, at }: &CardProps) -> Html {
    let overview: Shared<Overview> = use_context().expect("the report provides its overview");
    let (findings_limit, members_limit) = (use_limit(12), use_limit(8));
    let first = &page.cards[*at];
    let chosen = use_state(|| None);
    let member = chosen.filter(|chosen| first.members.iter().any(|(index, _)| index == chosen));
    let answer = use_answer::<Card>(member.map(|index| Request {
        want: Want::Card,
        query: query.clone(),
        index,
    }));
    let card = match &answer {
        Some((_, Ok(card))) => card,
        Some((_, Err(message))) => return alert(message),
        None => first,
    };

    let resource = &card.resource;
    let plan = overview
        .report
        .plans
        .iter()
        .find(|plan| Some(plan.number) == resource.plan);
    let facts = [
        resource.object.clone(),
        Some(format!("plan says: {}", resource.action.label())),
        resource.deposed.as_ref().map(|key| format!("deposed object {key}")),
        plan.map(|plan| format!("in {}", plan.name)),
        Some(resource.provider.clone()).filter(|provider| !provider.is_empty()),
    ];
    let findings = card.findings.iter().take(*findings_limit.shown);
    html! {
        <article class="ps-card">
            <div class="ps-card-head">
                <div>
                    <h3>{&resource.address}</h3>
                    <p>{facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")}</p>
                </div>
                <p class="ps-badges">{outcome(resource)}</p>
            </div>
            if !first.members.is_empty() {
                {members(&first.members, card.index, &chosen, &members_limit)}
            }
            <div>{for findings.map(|it| finding(it, overview.report.rule(&it.rule)))}</div>
            {findings_limit.more(card.findings.len())}
            if card.hidden > 0 {
                {paragraph("ps-aside", &format!("The filters hide {} here.", counted(card.hidden, "more finding")))}
            }
            {what_apply_does(resource)}
            if resource.modelled && !query.harmless {
                <div class="ps-card-foot"><IssueButton index={card.index} /></div>
            }
        </article>
    }
}

fn outcome(resource: &Resource) -> Html {
    let outcome = resource.outcome;
    let badges = [
        (outcome.destroys, "ps-danger", "Destroys or detaches"),
        (outcome.fails, "ps-danger", "Apply fails"),
        (outcome.restarts, "ps-warning", "Restarts"),
        (outcome.recurs, "ps-quiet", "Comes back in the next plan"),
    ];
    badges
        .into_iter()
        .filter(|(is, ..)| *is == Some(true))
        .map(|(_, tone, text)| badge(tone, text))
        .collect()
}

/// The resources that a card stands for. Choosing one shows its own ids in the explanations and fixes.
fn members(members: &[(usize, String)], shown: usize, chosen: &UseStateHandle<Option<usize>>, limit: &Limit) -> Html {
    let buttons = members.iter().take(*limit.shown).map(|(index, address)| {
        let (chosen, index) = (chosen.clone(), *index);
        html! {
            <li>
                <button type="button" aria-current={(index == shown).then_some("true")} onclick={move |_| chosen.set(Some(index))}>
                    {address}
                </button>
            </li>
        }
    });
    html! {
        <details class="ps-members">
            <summary>
                <strong>{format!("The same on {} resources.", number(members.len()))}</strong>
                {" Open to choose whose ids and fixes are shown."}
            </summary>
            <ul>{for buttons}</ul>
            {limit.more(members.len())}
        </details>
    }
}
