//! XML-RPC over HTTP, as OpenNebula speaks it.

use std::fmt::Write as _;
use std::time::Duration;

use anyhow::{Result, bail};
use quick_xml::escape::escape;
use ureq::Error;

use super::login::Login;
use super::xml::Element;
use crate::collect::http::{self, Http, Target};

/// The error code of the server's `Request::AUTHENTICATION`.
const AUTHENTICATION: i64 = 0x100;

const NOT_THE_API: &str =
    "Check that the address is that of OpenNebula's XML-RPC API, which usually ends in :2633/RPC2";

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
    http: Http,
    login: Login,
}

impl Client {
    pub fn new(login: Login, timeout: Duration) -> Result<Self> {
        let password = login.session.split_once(':').map_or("", |(_, password)| password);
        let target = Target {
            endpoint: login.endpoint.clone(),
            insecure: login.insecure,
            insecure_variable: "OPENNEBULA_INSECURE",
            not_the_api: NOT_THE_API,
            secrets: vec![escape(password).into_owned(), password.to_owned()],
        };
        let http = Http::new(target, timeout)?;
        Ok(Self { http, login })
    }

    /// Makes one call. It fails when no later call could succeed either.
    pub fn call(&self, method: &str, arguments: &[Argument]) -> Result<Reply> {
        let name = self.http.name();
        match parse_reply(&self.post(&request(method, &self.login.session, arguments))?) {
            Some(Reply::Refusal {
                code: AUTHENTICATION, ..
            }) => bail!(
                "{name} refused the user name or password. Check OPENNEBULA_USERNAME \
                 and OPENNEBULA_PASSWORD, or ONE_AUTH"
            ),
            Some(Reply::Refusal { code, message }) => Ok(Reply::Refusal {
                code,
                message: self.http.quote(&message),
            }),
            Some(xml) => Ok(xml),
            None => bail!("the reply from {name} is not XML-RPC. {NOT_THE_API}"),
        }
    }

    fn post(&self, body: &str) -> Result<String> {
        self.http.send(|agent| {
            let request = agent.post(&self.login.endpoint).content_type("text/xml");
            let mut response = request.send(body)?;
            match response.status().as_u16() {
                200 => http::text(&mut response),
                status => Err(Error::StatusCode(status)),
            }
        })
    }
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
