//! XML-RPC over HTTP, as OpenNebula speaks it.

use std::fmt::Write as _;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use quick_xml::escape::escape;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Error};

use super::server::Server;
use super::xml::Element;

/// How long to wait before each further try of a call that failed on the way.
const PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];
const LARGEST_REPLY: u64 = 256 << 20;
/// The error code of the server's `Request::AUTHENTICATION`.
const AUTHENTICATION: i64 = 0x100;

/// An argument after the session.
pub enum Argument {
    Int(i32),
    /// Every flag of an `info` call asks for more: to decrypt, or to expand. None is ever set.
    False,
}

/// The server's answer to a call that reached it.
pub enum Reply {
    Xml(String),
    Refusal { code: i64, message: String },
}

pub struct Client {
    agent: Agent,
    server: Server,
    timeout: Duration,
}

impl Client {
    pub fn new(server: Server, timeout: Duration) -> Result<Self> {
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but builds with only a C compiler"
        )]
        let cryptography = rustls::crypto::ring::default_provider();
        let mut tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(Arc::new(cryptography))
            .disable_verification(server.insecure);
        if server.endpoint.scheme_str() == Some("https") && !server.insecure {
            tls = tls.root_certs(system_roots()?);
        }
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .timeout_global(Some(timeout))
            // The body holds the password, so it goes to the named address and no other.
            .max_redirects(0)
            // The provider uses no proxy, so whoever can plan can reach the server without one.
            .proxy(None)
            .http_status_as_error(false)
            .user_agent(concat!("plansift/", env!("CARGO_PKG_VERSION")));
        Ok(Self {
            agent: config.build().new_agent(),
            server,
            timeout,
        })
    }

    /// Makes one call. It fails when no later call could succeed either.
    pub fn call(&self, method: &str, arguments: &[Argument]) -> Result<Reply> {
        let name = self.server.name();
        match parse_reply(&self.post(&request(method, &self.server.session, arguments))?) {
            Some(Reply::Refusal {
                code: AUTHENTICATION, ..
            }) => bail!(
                "{name} refused the user name or password. Check OPENNEBULA_USERNAME and OPENNEBULA_PASSWORD, or ONE_AUTH"
            ),
            Some(Reply::Refusal { code, message }) => Ok(Reply::Refusal {
                code,
                message: self.server.quote(&message),
            }),
            Some(xml) => Ok(xml),
            None => bail!("the reply from {name} is not XML-RPC. {NOT_THE_API}"),
        }
    }

    fn post(&self, body: &str) -> Result<String> {
        let mut pauses = PAUSES.iter();
        loop {
            let attempt = self
                .agent
                .post(&self.server.endpoint)
                .content_type("text/xml")
                .send(body);
            let attempt = attempt.and_then(|mut response| match response.status().as_u16() {
                200 => response.body_mut().with_config().limit(LARGEST_REPLY).read_to_vec(),
                status => Err(Error::StatusCode(status)),
            });
            match (attempt, pauses.next()) {
                (Ok(reply), _) => return Ok(String::from_utf8_lossy(&reply).into_owned()),
                (Err(error), Some(&pause)) if is_temporary(&error) => thread::sleep(pause),
                (Err(error), _) => return Err(self.describe(&error)),
            }
        }
    }

    fn describe(&self, error: &Error) -> anyhow::Error {
        let (name, tries) = (self.server.name(), PAUSES.len() + 1);
        let cause = self.server.quote(&error.to_string());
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
            Error::StatusCode(status) => anyhow!("{name} answered HTTP {status}. {NOT_THE_API}"),
            Error::BodyExceedsLimit(_) => {
                anyhow!(
                    "the reply from {name} is over {} MiB. {NOT_THE_API}",
                    LARGEST_REPLY >> 20
                )
            }
            _ if is_bad_certificate(error) => anyhow!(
                "the certificate of {name} is not trusted ({cause}). Set SSL_CERT_FILE to its authority's certificate, \
                 or OPENNEBULA_INSECURE=true to skip the check"
            ),
            _ => anyhow!("could not reach {name} ({cause}). Check the address, and whether it is http or https"),
        }
    }
}

const NOT_THE_API: &str =
    "Check that the address is that of OpenNebula's XML-RPC API, which usually ends in :2633/RPC2";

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

fn request(method: &str, session: &str, arguments: &[Argument]) -> String {
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<methodCall><methodName>{method}</methodName><params>\
         <param><value><string>{}</string></value></param>",
        escape(session)
    );
    for argument in arguments {
        let _ = match argument {
            Argument::Int(number) => write!(xml, "<param><value><i4>{number}</i4></value></param>"),
            Argument::False => write!(xml, "<param><value><boolean>0</boolean></value></param>"),
        };
    }
    xml + "</params></methodCall>\n"
}

/// A reply is an array of success, the XML or a message, and an error code. A fault means an unknown method or
/// arguments of the wrong type.
fn parse_reply(xml: &str) -> Option<Reply> {
    let root = Element::parse(xml)?;
    if root.name != "methodResponse" {
        return None;
    }
    if let Some(fault) = root.find("fault") {
        let message = fault.find("string").map(|string| string.text.clone());
        return Some(Reply::Refusal {
            code: 0,
            message: message.unwrap_or_default(),
        });
    }
    // XML-RPC lets a string go without its `<string>`.
    let values = root.find("data")?.children.iter();
    let mut values = values.map(|value| &value.children.first().unwrap_or(value).text);
    match (values.next()?.trim(), values.next()?) {
        ("1", xml) => Some(Reply::Xml(xml.clone())),
        ("0", message) => Some(Reply::Refusal {
            code: values.next()?.trim().parse().ok()?,
            message: message.clone(),
        }),
        _ => None,
    }
}
