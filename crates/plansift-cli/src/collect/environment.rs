//! Reads the variables that name a server. Only the environment does that: a plan from a pull request must not be able
//! to send the password elsewhere.

use std::env;

use anyhow::{Result, bail};
use ureq::http::Uri;

pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// A variable that is true or false, and false if it is not set.
pub fn flag(name: &str) -> Result<bool> {
    match variable(name).unwrap_or_default().to_lowercase().as_str() {
        "1" | "t" | "true" => Ok(true),
        "" | "0" | "f" | "false" => Ok(false),
        _ => bail!("{name} must be true or false"),
    }
}

pub fn web_address(text: &str) -> Option<Uri> {
    let address: Uri = text.trim().parse().ok()?;
    matches!(address.scheme_str(), Some("http" | "https")).then_some(address)
}
