//! One resource, or several that have the same findings.

use plansift_render::presentation::{Listing, count, number, outcome_tags, resource_facts};
use yew::prelude::*;

use super::apply::what_apply_does;
use super::export::IssueButton;
use super::finding::finding;
use super::widgets::{Limit, alert, badges, paragraph, use_limit};
use crate::analysis::use_answer;
use crate::protocol::{Card, Member, Overview, Page, Query, Request, RequestKind};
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
    let member = chosen.filter(|chosen| first.members.iter().any(|member| member.index == *chosen));
    let answer = use_answer::<Card>(member.map(|index| Request {
        query: query.clone(),
        ..Request::new(RequestKind::Card, index)
    }));
    let card = match &answer {
        Some((_, Ok(card))) => card,
        Some((_, Err(message))) => return alert(message),
        None => first,
    };

    let resource = &card.resource;
    let hidden_note = format!("The filters hide {} here.", count(card.hidden, "more finding"));
    let findings = card.findings.iter().take(*findings_limit.shown);
    html! {
        <article class="ps-card">
            <div class="ps-card-head">
                <div>
                    <h3>{&resource.address}</h3>
                    <p>{resource_facts(&overview.report, resource)}</p>
                </div>
                if card.shows_apply {
                    <p class="ps-badges">{badges(&outcome_tags(resource))}</p>
                }
            </div>
            if !first.members.is_empty() {
                {members(&first.members, card.index, &chosen, &members_limit)}
            }
            <div>{for findings.map(|it| finding(it, overview.report.rule(&it.rule)))}</div>
            {findings_limit.more(card.findings.len())}
            if card.hidden > 0 {
                {paragraph("ps-aside", &hidden_note)}
            }
            if card.shows_apply {
                {what_apply_does(resource)}
            }
            if resource.modelled && query.listing == Listing::Changes {
                <div class="ps-card-foot"><IssueButton index={card.index} /></div>
            }
        </article>
    }
}

/// The resources that a card stands for. Choosing one shows its own ids in the explanations and fixes.
fn members(members: &[Member], shown: usize, chosen: &UseStateHandle<Option<usize>>, limit: &Limit) -> Html {
    let buttons = members.iter().take(*limit.shown).map(|Member { index, address }| {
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
