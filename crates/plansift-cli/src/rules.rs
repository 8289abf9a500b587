//! `plansift rules`.

use std::io::Write as _;

use anyhow::{Result, bail};
use clap::ColorChoice;
use plansift_render::{rule_list_text, rule_text};

use crate::output;

pub fn run(id: Option<&str>, color: ColorChoice) -> Result<()> {
    let options = output::text_options(None, color);
    let mut rules = plansift_core::rules();
    let id = id.unwrap_or_default().to_lowercase();
    let is_exact = rules.iter().any(|rule| rule.id == id);
    rules.retain(|rule| if is_exact { rule.id == id } else { rule.id.contains(&id) });
    let text = match rules.as_slice() {
        [] => bail!("no rule has `{id}` in its id. `plansift rules` lists them all"),
        [rule] => rule_text(rule, &options),
        several => rule_list_text(several, &options),
    };
    output::write(None, |out| out.write_all(text.as_bytes()))
}
