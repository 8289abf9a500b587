//! HTTP to one server: its certificate, the retries, and the words for each failure.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use ureq::http::{Response, Uri};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Body, Error};

/// How long to wait before each further try of a call that failed on the way.
const PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];
const LARGEST_REPLY: u64 = 256 << 20;

/// It has no `Debug`, so that no message can print it by accident.
pub struct Target {
    pub endpoint: Uri,
    /// Whether to skip checking the server's certificate.
    pub insecure: bool,
    /// The variable that sets `insecure`.
    pub insecure_variable: &'static str,
    /// What to check when something other than the API answers.
    pub not_the_api: &'static str,
    /// What no message may repeat, in each form in which it is sent.
    pub secrets: Vec<String>,
}

pub struct Http {
    agent: Agent,
    target: Target,
    timeout: Duration,
}

impl Http {
    pub fn new(target: Target, timeout: Duration) -> Result<Self> {
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but builds with only a C compiler"
        )]
        let cryptography = rustls::crypto::ring::default_provider();
        let mut tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(Arc::new(cryptography))
            .disable_verification(target.insecure);
        if target.endpoint.scheme_str() == Some("https") && !target.insecure {
            tls = tls.root_certs(system_roots()?);
        }
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .timeout_global(Some(timeout))
            // A request holds the password, so it goes to the named address and no other, and through no proxy.
            .max_redirects(0)
            .proxy(None)
            .http_status_as_error(false)
            .user_agent(concat!("plansift/", env!("CARGO_PKG_VERSION")));
        Ok(Self {
            agent: config.build().new_agent(),
            target,
            timeout,
        })
    }

    /// Makes an attempt, and repeats it while it fails in a way that may pass.
    pub fn send<T>(&self, attempt: impl Fn(&Agent) -> Result<T, Error>) -> Result<T> {
        let mut pauses = PAUSES.iter();
        loop {
            match (attempt(&self.agent), pauses.next()) {
                (Ok(reply), _) => return Ok(reply),
                (Err(error), Some(&pause)) if is_temporary(&error) => thread::sleep(pause),
                (Err(error), _) => return Err(self.describe(&error)),
            }
        }
    }

    /// Keeps a secret that the server has handed out from all later messages.
    pub fn hide(&mut self, secret: String) {
        self.target.secrets.push(secret);
    }

    /// The host and port, for messages. The rest of an address can hold credentials.
    pub fn name(&self) -> String {
        let host = self.target.endpoint.host().unwrap_or_default();
        match self.target.endpoint.port() {
            Some(port) => format!("{host}:{port}"),
            None => host.to_owned(),
        }
    }

    /// A short quotation of the server's words, without the secrets, in case it repeats the request.
    pub fn quote(&self, message: &str) -> String {
        let mut message = message.to_owned();
        for secret in self.target.secrets.iter().filter(|secret| !secret.is_empty()) {
            message = message.replace(secret, "***");
        }
        message.replace('\n', "\\n").chars().take(300).collect()
    }

    fn describe(&self, error: &Error) -> anyhow::Error {
        let (name, tries) = (self.name(), PAUSES.len() + 1);
        let (not_the_api, insecure) = (self.target.not_the_api, self.target.insecure_variable);
        let cause = self.quote(&error.to_string());
        match error {
            Error::Timeout(_) => anyhow!(
                "{name} timed out: no answer within {}, in {tries} tries. Check the server, or raise --timeout",
                humantime::format_duration(self.timeout)
            ),
            Error::StatusCode(status @ 300..400) => {
                anyhow!("{name} redirects (HTTP {status}), and the password is not sent on. Set the final address")
            }
            Error::StatusCode(status @ (429 | 500..)) => {
                anyhow!("{name} answered HTTP {status}, in {tries} tries. Try later")
            }
            Error::StatusCode(status) => anyhow!("{name} answered HTTP {status}. {not_the_api}"),
            Error::BodyExceedsLimit(_) => anyhow!(
                "the reply from {name} is over {} MiB. {not_the_api}",
                LARGEST_REPLY >> 20
            ),
            _ if is_bad_certificate(error) => anyhow!(
                "the certificate of {name} is not trusted ({cause}). Set SSL_CERT_FILE to its authority's certificate, \
                 or {insecure}=true to skip the check"
            ),
            _ => anyhow!("could not reach {name} ({cause}). Check the address, and whether it is http or https"),
        }
    }
}

/// The body of a reply.
pub fn text(response: &mut Response<Body>) -> Result<String, Error> {
    let bytes = response.body_mut().with_config().limit(LARGEST_REPLY).read_to_vec()?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn is_bad_certificate(error: &Error) -> bool {
    let tls_error = match error {
        Error::Rustls(error) => Some(error),
        // A failed handshake comes wrapped in an I/O error.
        Error::Io(error) => error.get_ref().and_then(|cause| cause.downcast_ref()),
        _ => None,
    };
    matches!(tls_error, Some(rustls::Error::InvalidCertificate(_)))
}

fn is_temporary(error: &Error) -> bool {
    match error {
        // TLS reports its refusals as invalid data, and they would only be repeated.
        Error::Io(error) => error.kind() != std::io::ErrorKind::InvalidData,
        Error::StatusCode(429 | 500..) | Error::Timeout(_) | Error::ConnectionFailed | Error::HostNotFound => true,
        _ => false,
    }
}

fn system_roots() -> Result<RootCerts> {
    let found = rustls_native_certs::load_native_certs().certs;
    ensure!(
        !found.is_empty(),
        "this system has no root certificates. Install them, or set SSL_CERT_FILE"
    );
    Ok(RootCerts::new_with_certs(
        &found
            .iter()
            .map(|der| Certificate::from_der(der).to_owned())
            .collect::<Vec<_>>(),
    ))
}
