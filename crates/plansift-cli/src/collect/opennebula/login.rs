//! Which OpenNebula server to ask, and as whom.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use ureq::http::Uri;

use crate::collect::environment::{flag, variable, web_address};

/// It has no `Debug`, so that no message can print it by accident.
pub struct Login {
    pub endpoint: Uri,
    /// `user:password`, the first argument of every call.
    pub session: String,
    /// Whether to skip checking the server's certificate.
    pub insecure: bool,
}

impl Login {
    pub fn from_environment() -> Result<Self> {
        // Where both sets of variables are present, an endpoint goes with the credentials of its own set.
        let (name, endpoint, session) = match (variable("OPENNEBULA_ENDPOINT"), variable("ONE_XMLRPC")) {
            (Some(endpoint), _) => (
                "OPENNEBULA_ENDPOINT",
                endpoint,
                provider_session().or_else(tools_session),
            ),
            (None, Some(endpoint)) => ("ONE_XMLRPC", endpoint, tools_session().or_else(provider_session)),
            (None, None) => bail!(
                "no OpenNebula server is named. Set OPENNEBULA_ENDPOINT or ONE_XMLRPC to its XML-RPC address, or use \
                 `plansift collect --print` for commands to run on the front-end"
            ),
        };
        Ok(Self {
            endpoint: web_address(&endpoint)
                .with_context(|| format!("{name} is not an address such as https://HOST:2633/RPC2"))?,
            session: session.or_else(home_session).context(
                "no credentials are set. Set OPENNEBULA_USERNAME and OPENNEBULA_PASSWORD, or put USER:PASSWORD in \
                 ~/.one/one_auth or in a file that ONE_AUTH names",
            )??,
            insecure: flag("OPENNEBULA_INSECURE")?,
        })
    }
}

/// The credentials in the Terraform provider's variables.
fn provider_session() -> Option<Result<String>> {
    let user = variable("OPENNEBULA_USERNAME")?;
    let password = variable("OPENNEBULA_PASSWORD")?;
    Some(Ok(format!("{user}:{password}")))
}

/// The credentials of OpenNebula's own commands.
fn tools_session() -> Option<Result<String>> {
    variable("ONE_AUTH").map(|value| read_auth(&value))
}

/// The credentials that OpenNebula's own commands use when no variable gives any.
fn home_session() -> Option<Result<String>> {
    let path = Path::new(&variable("HOME")?).join(".one/one_auth");
    if !path.exists() {
        return None;
    }
    let text = fs::read_to_string(path).context("could not read ~/.one/one_auth");
    Some(text.and_then(|text| session_in(&text, "~/.one/one_auth")))
}

/// `ONE_AUTH` names a file. People also set it to what the file would hold, so its value is never quoted.
fn read_auth(value: &str) -> Result<String> {
    let is_windows_path = matches!(value.get(1..3), Some(":\\" | ":/"));
    let text = match fs::read_to_string(value) {
        Ok(text) => text,
        Err(_) if is_session(value) && !is_windows_path => value.to_owned(),
        Err(error) => bail!("could not read the file that ONE_AUTH names: {error}"),
    };
    session_in(&text, "ONE_AUTH's file")
}

fn session_in(text: &str, file: &str) -> Result<String> {
    let session = text.trim_start_matches('\u{feff}').trim();
    ensure!(is_session(session), "{file} must hold USER:PASSWORD");
    Ok(session.to_owned())
}

fn is_session(text: &str) -> bool {
    text.split_once(':')
        .is_some_and(|(user, password)| !user.is_empty() && !user.contains('/') && !password.is_empty())
}
