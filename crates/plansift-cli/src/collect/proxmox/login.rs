//! Which Proxmox server to ask, and as whom, from the variables of either provider.

use anyhow::{Context, Result, bail};
use ureq::http::Uri;

use crate::collect::environment::{flag, variable, web_address};

/// The names of one provider's variables.
pub struct Variables {
    endpoint: &'static str,
    pub insecure: &'static str,
    user: &'static str,
    password: &'static str,
    one_time_password: &'static str,
    /// Reads `USER@REALM!NAME=SECRET`.
    token: fn() -> Option<String>,
    /// The variables of the credentials, for messages.
    pub credentials: &'static str,
}

const BPG: Variables = Variables {
    endpoint: "PROXMOX_VE_ENDPOINT",
    insecure: "PROXMOX_VE_INSECURE",
    user: "PROXMOX_VE_USERNAME",
    password: "PROXMOX_VE_PASSWORD",
    one_time_password: "PROXMOX_VE_OTP",
    token: || variable("PROXMOX_VE_API_TOKEN"),
    credentials: "PROXMOX_VE_API_TOKEN, or PROXMOX_VE_USERNAME and PROXMOX_VE_PASSWORD",
};

const TELMATE: Variables = Variables {
    endpoint: "PM_API_URL",
    insecure: "PM_TLS_INSECURE",
    user: "PM_USER",
    password: "PM_PASS",
    one_time_password: "PM_OTP",
    token: || {
        Some(format!(
            "{}={}",
            variable("PM_API_TOKEN_ID")?,
            variable("PM_API_TOKEN_SECRET")?
        ))
    },
    credentials: "PM_API_TOKEN_ID and PM_API_TOKEN_SECRET, or PM_USER and PM_PASS",
};

pub enum Credentials {
    Token(String),
    /// The fields of the login form.
    Password(Vec<(&'static str, String)>),
}

/// It has no `Debug`, so that no message can print it by accident.
pub struct Login {
    pub endpoint: Uri,
    pub insecure: bool,
    pub credentials: Credentials,
    pub variables: Variables,
}

impl Login {
    /// An endpoint goes only with the credentials of its own provider's variables.
    pub fn from_environment() -> Result<Self> {
        let mut named = [BPG, TELMATE]
            .into_iter()
            .filter_map(|own| Some((variable(own.endpoint)?, own)));
        let Some((address, variables)) = named.next() else {
            bail!(
                "no Proxmox server is named. Set PROXMOX_VE_ENDPOINT or PM_API_URL, or use `plansift collect --print` \
                 for commands to run on the VM's node"
            );
        };
        let endpoint = web_address(&address)
            .with_context(|| format!("{} is not an address such as https://HOST:8006/", variables.endpoint))?;
        let credentials = match (
            (variables.token)(),
            variable(variables.user),
            variable(variables.password),
        ) {
            (Some(token), ..) => Credentials::Token(token.trim().to_owned()),
            (None, Some(user), Some(password)) => {
                let mut form = vec![("username", user), ("password", password)];
                form.extend(variable(variables.one_time_password).map(|code| ("otp", code)));
                Credentials::Password(form)
            }
            _ => bail!("no credentials are set. Set {}", variables.credentials),
        };
        let insecure = flag(variables.insecure)?;
        Ok(Self {
            endpoint,
            insecure,
            credentials,
            variables,
        })
    }

    /// What no message may repeat.
    pub fn secrets(&self) -> Vec<String> {
        match &self.credentials {
            Credentials::Token(token) => {
                let secret = token.rsplit_once('=').map_or(token.as_str(), |(_, secret)| secret);
                vec![secret.to_owned()]
            }
            Credentials::Password(form) => {
                let fields = form.iter().filter(|(name, _)| *name != "username");
                fields.map(|(_, secret)| secret.clone()).collect()
            }
        }
    }
}
