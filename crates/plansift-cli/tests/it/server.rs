//! A loopback stand-in for OpenNebula's XML-RPC API, which replays recorded records.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread;

use quick_xml::escape::escape;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::Project;

pub const USER: &str = "reader";
pub const PASSWORD: &str = "s3cr<t&:pass";

#[derive(Clone, Copy, PartialEq)]
pub enum Mood {
    Replay,
    /// Answers HTTP 503 to the first request.
    BusyOnce,
    Stall,
    /// Answers with a page that repeats the request.
    NotXml,
    /// Answers with a fault that repeats the password.
    Fault,
    Redirect,
    ForbidVms,
    NoPools,
}

pub struct Server {
    pub url: String,
    /// Each call's method and arguments, without the session.
    calls: Arc<Mutex<Vec<String>>>,
}

#[derive(Clone)]
struct Script {
    mood: Mood,
    /// By the object's word in the method's name, and its id.
    records: Arc<BTreeMap<(String, i32), String>>,
    calls: Arc<Mutex<Vec<String>>>,
}

/// The settings of an HTTPS server, whose certificate is written to the project's `ca.pem`.
pub fn tls(project: &Project) -> Arc<ServerConfig> {
    let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    project.write("ca.pem", made.cert.pem());
    let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
    #[allow(deprecated, reason = "the client uses ring too")]
    let config = ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = config.with_safe_default_protocol_versions().unwrap();
    let config = config
        .with_no_client_auth()
        .with_single_cert(vec![made.cert.into()], key.into());
    Arc::new(config.unwrap())
}

impl Server {
    /// Serves the project's `evidence/`, whose files have names such as `vm-786.xml`.
    pub fn start(project: &Project, mood: Mood) -> Self {
        Self::listen(project, mood, None)
    }

    /// Serves HTTPS, and writes the certificate to the project's `ca.pem`.
    pub fn start_with_tls(project: &Project) -> Self {
        Self::listen(project, Mood::Replay, Some(tls(project)))
    }

    pub fn calls(&self) -> Vec<String> {
        self.calls.lock().unwrap().clone()
    }

    fn listen(project: &Project, mood: Mood, tls: Option<Arc<ServerConfig>>) -> Self {
        let record = |name: String| {
            let (object, id) = name.strip_suffix(".xml")?.split_once('-')?;
            let xml = project.read(&format!("evidence/{name}"));
            Some(((object.replace("vnet", "vn"), id.parse().ok()?), xml.trim().to_owned()))
        };
        let records = Arc::new(project.files("evidence").into_iter().filter_map(record).collect());
        let script = Script {
            mood,
            records,
            calls: Arc::default(),
        };
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!(
            "http{}://{}/RPC2",
            if tls.is_some() { "s" } else { "" },
            listener.local_addr().unwrap()
        );
        let server = Self {
            url,
            calls: script.calls.clone(),
        };
        thread::spawn(move || {
            for stream in listener.incoming().map(Result::unwrap) {
                let (script, tls) = (script.clone(), tls.clone());
                thread::spawn(move || match tls {
                    Some(tls) => script.serve(StreamOwned::new(ServerConnection::new(tls).unwrap(), stream)),
                    None => script.serve(stream),
                });
            }
        });
        server
    }
}

impl Script {
    fn serve(&self, stream: impl Read + Write) -> io::Result<()> {
        let mut stream = BufReader::new(stream);
        loop {
            let head = (&mut stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty());
            let length = head.filter_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
            let Some(length) = length.last() else { return Ok(()) };
            let mut request = String::new();
            (&mut stream).take(length).read_to_string(&mut request)?;
            if let Some((status, body)) = self.answer(&request) {
                let reply = format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
                stream.get_mut().write_all(reply.as_bytes())?;
            }
        }
    }

    fn answer(&self, request: &str) -> Option<(&'static str, String)> {
        let elements = crate::xml::elements(request);
        let texts = elements.iter().map(|element| element.text.as_str());
        let mut words: Vec<_> = texts.filter(|text| !text.is_empty()).collect();
        let session = words.remove(1);
        let mut calls = self.calls.lock().unwrap();
        calls.push(words.join(" "));
        let number = |at: usize| words[at].parse::<i32>().unwrap();
        let body = match (self.mood, words[0]) {
            (Mood::Stall, _) => return None,
            (Mood::BusyOnce, _) if calls.len() == 1 => return Some(("503 Service Unavailable", String::new())),
            (Mood::Redirect, _) => return Some(("307 Temporary Redirect\r\nLocation: /elsewhere", String::new())),
            (Mood::NotXml, _) => format!("<!doctype html><p>Sign in, {session}<br>{request}"),
            (Mood::Fault, _) => fault(&format!("Cannot take {session}")),
            (Mood::NoPools, "one.vmpool.infoextended") => fault("Method 'one.vmpool.infoextended' not defined"),
            _ if session != format!("{USER}:{PASSWORD}") => {
                reply(0x100, "User couldn't be authenticated, aborting call.")
            }
            (Mood::ForbidVms, "one.vm.info") => {
                reply(0x200, "[one.vm.info] User [2] : Not authorized to perform USE VM.")
            }
            (_, "one.vmpool.infoextended") => {
                let vms = self
                    .records
                    .range(("vm".to_owned(), number(2))..=("vm".to_owned(), number(3)));
                reply(
                    0,
                    &format!(
                        "<VM_POOL>{}</VM_POOL>",
                        vms.map(|(_, xml)| xml.as_str()).collect::<String>()
                    ),
                )
            }
            (_, method) => match self
                .records
                .get(&(method.split('.').nth(1).unwrap().to_owned(), number(1)))
            {
                Some(xml) => reply(0, xml),
                None => reply(0x400, &format!("[{method}] Error getting the object [{}].", number(1))),
            },
        };
        Some(("200 OK", body))
    }
}

/// In the shape of a real server's reply.
fn reply(code: u32, text: &str) -> String {
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\r\n<methodResponse>\r\n<params>\r\n<param><value><array><data>\r\n\
         <value><boolean>{}</boolean></value>\r\n<value><string>{}</string></value>\r\n<value><i4>{code}</i4></value>\r\n\
         </data></array></value></param>\r\n</params>\r\n</methodResponse>\r\n",
        u8::from(code == 0),
        escape(text)
    )
}

fn fault(message: &str) -> String {
    format!(
        "<methodResponse><fault><value><struct><member><name>faultCode</name><value><i4>-506</i4></value></member>\
         <member><name>faultString</name><value><string>{}</string></value></member></struct></value></fault>\
         </methodResponse>",
        escape(message)
    )
}
