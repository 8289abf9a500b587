//! The JSON API of Proxmox VE.

use std::time::Duration;

use anyhow::{Result, bail};
use serde_json::Value;
use ureq::http::Response;
use ureq::{Body, Error};

use super::login::{Credentials, Login};
use crate::collect::gaps::Reason;
use crate::collect::http::{self, Http, Target};

const NOT_THE_API: &str = "Check that the address is that of Proxmox VE, which usually ends in :8006/";

pub struct Api {
    http: Http,
    /// The address up to `/api2/json`.
    root: String,
    /// The name and value of the header that proves who asks.
    authorisation: (&'static str, String),
    /// The variables to check when the server refuses that.
    credentials: &'static str,
}

impl Api {
    /// Logs in, unless there is a token.
    pub fn open(login: Login, timeout: Duration) -> Result<Self> {
        // Telmate's address ends in the API's path, and bpg's does not.
        let address = login.endpoint.to_string();
        let root = format!(
            "{}/api2/json",
            address.trim_end_matches('/').trim_end_matches("/api2/json")
        );
        let target = Target {
            secrets: login.secrets(),
            endpoint: login.endpoint,
            insecure: login.insecure,
            insecure_variable: login.variables.insecure,
            not_the_api: NOT_THE_API,
        };
        let mut api = Self {
            http: Http::new(target, timeout)?,
            root,
            authorisation: Default::default(),
            credentials: login.variables.credentials,
        };
        api.authorisation = match login.credentials {
            Credentials::Token(token) => ("Authorization", format!("PVEAPIToken={token}")),
            Credentials::Password(form) => ("Cookie", format!("PVEAuthCookie={}", api.ticket(&form)?)),
        };
        Ok(api)
    }

    fn ticket(&mut self, form: &[(&str, String)]) -> Result<String> {
        let address = format!("{}/access/ticket", self.root);
        let fields = || form.iter().map(|(name, value)| (*name, value.as_str()));
        let reply = self
            .http
            .send(|agent| read(agent.post(&address).send_form(fields())?))?;
        let reply = self.interpret(reply)?.unwrap_or_default();
        let Some(ticket) = reply["data"]["ticket"].as_str() else {
            bail!(
                "{} gave no ticket for the login. Check {}",
                self.http.name(),
                self.credentials
            );
        };
        if !reply["data"]["NeedTFA"].is_null() {
            bail!(
                "{} asks for a second factor. Use an API token instead",
                self.http.name()
            );
        }
        self.http.hide(ticket.to_owned());
        Ok(ticket.to_owned())
    }

    /// The reply to a GET, or why the server gives none. It fails when no later request could succeed either.
    pub fn get(&self, path: &str) -> Result<Result<Value, Reason>> {
        let address = format!("{}/{path}", self.root);
        let (header, authorisation) = &self.authorisation;
        let reply = self
            .http
            .send(|agent| read(agent.get(&address).header(*header, authorisation).call()?))?;
        self.interpret(reply)
    }

    fn interpret(&self, (status, body): (u16, String)) -> Result<Result<Value, Reason>> {
        let name = self.http.name();
        let reply: Value = serde_json::from_str(&body).unwrap_or_default();
        let message = reply["message"].as_str().unwrap_or_default().trim();
        Ok(match status {
            200 if reply["data"].is_null() => bail!("the reply from {name} holds no data. {NOT_THE_API}"),
            200 => Ok(reply),
            401 => bail!("{name} refused the token or password. Check {}", self.credentials),
            403 => Err(Reason::Forbidden),
            _ if message.contains("does not exist") => Err(Reason::Missing),
            _ => Err(Reason::Refused(
                self.http.quote(format!("HTTP {status} {message}").trim_end()),
            )),
        })
    }
}

/// The status and body of a reply that is the API's own. It answers 500 to any error in a request, and 595 or 596
/// when the VM's node is down, so those are not tried again.
fn read(mut response: Response<Body>) -> Result<(u16, String), Error> {
    match response.status().as_u16() {
        status @ (200 | 401 | 403 | 500 | 595 | 596) => Ok((status, http::text(&mut response)?)),
        status => Err(Error::StatusCode(status)),
    }
}
