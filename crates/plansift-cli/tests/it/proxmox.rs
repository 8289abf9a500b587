//! `collect` for Proxmox VE, against a loopback server that replays recorded replies.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread;

use rustls::{ServerConnection, StreamOwned};
use serde_json::{Value, json};

use crate::Project;
use crate::collect::collect;

const TOKEN_ID: &str = "reader@pve!plans";
const SECRET: &str = "s3cr-0000-4000";
const PASSWORD: &str = "s3cr pass&word";
const TICKET: &str = "PVE:reader@pve:s3cr-ticket";
const NODE: &str = "node-b";
const DETACHED: &str = "pve-bpg-inherited-disk-detached";

#[derive(Clone, Copy, PartialEq)]
enum Mood {
    Replay,
    /// The VMs are forbidden, and so are not listed. The templates are not.
    Forbid,
    /// It has no VMs at all.
    Empty,
    /// It cannot list its VMs.
    Unlisted,
    Stall,
    /// Answers for a VM with an error that repeats the request's headers.
    Echo,
}

#[derive(Clone)]
struct Server {
    url: String,
    mood: Mood,
    /// The recorded replies, by file name.
    replies: Arc<BTreeMap<String, String>>,
    /// Each request's method and path.
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    fn start(project: &Project, mood: Mood, has_tls: bool) -> Self {
        let files = project.files("evidence").into_iter();
        let replies = files.map(|name| (name.clone(), project.read(&format!("evidence/{name}"))));
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let scheme = if has_tls { "https" } else { "http" };
        let server = Self {
            url: format!("{scheme}://{}/", listener.local_addr().unwrap()),
            mood,
            replies: Arc::new(
                replies
                    .filter(|(name, _)| name.ends_with(".json") && mood != Mood::Empty)
                    .collect(),
            ),
            requests: Arc::default(),
        };
        let (script, tls) = (server.clone(), has_tls.then(|| crate::server::tls(project)));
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

    fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }

    fn serve(&self, stream: impl Read + Write) -> io::Result<()> {
        let mut stream = BufReader::new(stream);
        loop {
            let lines = (&mut stream).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let Some(first) = head.first() else { return Ok(()) };
            let length = head
                .iter()
                .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
            let mut body = String::new();
            (&mut stream).take(length.unwrap_or(0)).read_to_string(&mut body)?;
            let request = first.trim_end_matches(" HTTP/1.1").replace("/api2/json", "");
            self.requests.lock().unwrap().push(request.clone());
            if self.mood != Mood::Stall {
                let (status, reply) = self.answer(&request, &head, &body);
                let reply = reply.to_string();
                write!(
                    stream.get_mut(),
                    "HTTP/1.1 {status} X\r\nContent-Length: {}\r\n\r\n{reply}",
                    reply.len()
                )?;
            }
        }
    }

    fn answer(&self, request: &str, head: &[String], body: &str) -> (u16, Value) {
        if request == "POST /access/ticket" && body == "username=reader%40pve&password=s3cr+pass%26word" {
            return (200, json!({"data": {"ticket": TICKET}}));
        }
        let proofs = [
            format!("authorization: PVEAPIToken={TOKEN_ID}={SECRET}"),
            format!("cookie: PVEAuthCookie={TICKET}"),
        ];
        if !proofs.iter().any(|proof| head.contains(proof)) {
            return (401, json!({"data": null}));
        }
        if request == "GET /cluster/resources?type=vm" {
            if self.mood == Mood::Unlisted {
                return (500, json!({"data": null, "message": "no quorum"}));
            }
            return (200, json!({"data": self.guests()}));
        }
        let ["GET ", "nodes", node, "qemu", id, part] = request.split('/').collect::<Vec<_>>()[..] else {
            return (501, json!({"data": null}));
        };
        let config = self.recorded("vm", id).or(self.recorded("template", id));
        match config.filter(|_| node == NODE) {
            _ if self.mood == Mood::Forbid && self.recorded("vm", id).is_some() => (403, json!({"data": null})),
            _ if self.mood == Mood::Echo => (500, json!({"data": null, "message": head.join(" ")})),
            None => (
                500,
                json!({"data": null, "message": format!("Configuration file '{id}.conf' does not exist\n")}),
            ),
            Some(config) if part == "config" => (200, config),
            Some(config) => (
                200,
                self.recorded("pending", id).unwrap_or_else(|| nothing_pending(&config)),
            ),
        }
    }

    fn recorded(&self, kind: &str, id: &str) -> Option<Value> {
        serde_json::from_str(self.replies.get(&format!("{kind}-{id}.json"))?).ok()
    }

    fn guests(&self) -> Vec<Value> {
        let guest = |name: &String| {
            let (kind, id) = name.strip_suffix(".json")?.split_once('-')?;
            let name = &self.recorded(kind, id)?["data"]["name"];
            let is_listed = kind == "template" || kind == "vm" && self.mood != Mood::Forbid;
            is_listed.then(|| json!({"type": "qemu", "vmid": id.parse::<u32>().unwrap(), "node": NODE, "name": name}))
        };
        self.replies.keys().filter_map(guest).collect()
    }
}

fn nothing_pending(config: &Value) -> Value {
    let settings = config["data"].as_object().unwrap().iter();
    json!({"data": Vec::from_iter(settings.map(|(key, value)| json!({"key": key, "value": value})))})
}

fn with_token(case: &str, mood: Mood, has_tls: bool) -> (Project, Server) {
    let project = Project::of(case);
    let server = Server::start(&project, mood, has_tls);
    let project = project.with("PROXMOX_VE_ENDPOINT", &server.url);
    (
        project.with("PROXMOX_VE_API_TOKEN", format!("{TOKEN_ID}={SECRET}")),
        server,
    )
}

#[test]
fn collecting_gives_the_report_of_the_recorded_files() {
    for case in [
        DETACHED,
        "pve-telmate-size-corrected-after-failure",
        "pve-telmate-create-drops-boot-disk",
        "pve-telmate-old-namesake-taken-over",
    ] {
        let (project, _server) = with_token(case, Mood::Replay, false);
        collect(&project, "").ends_with(0);
        let recorded = project.report("plan.json evidence");
        assert_eq!(recorded["summary"]["verdict"], "surprises", "{case}");
        assert_eq!(project.report("plan.json got"), recorded, "{case}");
        assert_eq!(project.report("plan.json --collect"), recorded, "{case}");
    }
}

#[test]
fn a_token_sends_nothing_but_reads_to_the_node_of_each_vm() {
    let (project, server) = with_token(DETACHED, Mood::Replay, false);
    collect(&project, "").ends_with(0);
    let expected = [
        "GET /cluster/resources?type=vm",
        "GET /nodes/node-b/qemu/160/config",
        "GET /nodes/node-b/qemu/160/pending",
        "GET /nodes/node-b/qemu/9049/config",
    ];
    assert_eq!(server.requests(), expected);
    // The folder's own records are fetched anew.
    project
        .run("collect plan.json got -o got")
        .ends_with(0)
        .says("Collected 3 records");
}

#[test]
fn without_the_list_of_vms_none_is_taken_for_deleted() {
    let (project, _server) = with_token(DETACHED, Mood::Unlisted, false);
    let run = collect(&project, "").ends_with(0).says("no quorum");
    assert!(!run.stderr.contains("no such object"), "{}", run.stderr);
}

#[test]
fn either_provider_s_variables_serve_with_a_token_or_a_password() {
    let logins = [
        (
            "PM_API_URL",
            "api2/json",
            [("PM_API_TOKEN_ID", TOKEN_ID), ("PM_API_TOKEN_SECRET", SECRET)],
        ),
        (
            "PM_API_URL",
            "api2/json/",
            [("PM_USER", "reader@pve"), ("PM_PASS", PASSWORD)],
        ),
        (
            "PROXMOX_VE_ENDPOINT",
            "",
            [("PROXMOX_VE_USERNAME", "reader@pve"), ("PROXMOX_VE_PASSWORD", PASSWORD)],
        ),
    ];
    for (endpoint, path, [user, secret]) in logins {
        let project = Project::of(DETACHED);
        let server = Server::start(&project, Mood::Replay, false);
        let project = project
            .with(endpoint, server.url.clone() + path)
            .with(user.0, user.1)
            .with(secret.0, secret.1);
        collect(&project, "").ends_with(0).says("Collected 3 records");
    }
}

#[test]
fn credentials_go_only_to_their_own_provider_s_endpoint() {
    let project = Project::of(DETACHED);
    collect(&project, "").ends_with(1).says("no Proxmox server is named");
    let server = Server::start(&project, Mood::Replay, false);
    let project = project
        .with("PM_API_URL", &server.url)
        .with("PROXMOX_VE_API_TOKEN", SECRET);
    collect(&project, "")
        .ends_with(1)
        .says("no credentials are set. Set PM_API_TOKEN_ID");
    assert!(server.requests().is_empty());
}

#[test]
fn a_wrong_token_ends_the_run_and_trips_a_later_gate() {
    let (project, server) = with_token("pve-bpg-memory-edited", Mood::Replay, false);
    let project = project.with("PROXMOX_VE_API_TOKEN", format!("{TOKEN_ID}=s3cr-wrong"));
    collect(&project, "")
        .ends_with(1)
        .says("refused the token or password. Check PROXMOX_VE_API_TOKEN");
    assert_eq!(server.requests().len(), 1);
    project.run("explain plan.json got --fail-on surprise").ends_with(2);
}

#[test]
fn a_forbidden_or_missing_vm_leaves_the_report_incomplete() {
    for (mood, words) in [
        (Mood::Forbid, "grant VM.Audit"),
        (Mood::Empty, "The server has no such VM"),
    ] {
        let (project, _server) = with_token("pve-bpg-memory-edited", mood, false);
        collect(&project, "").ends_with(0).says("was not collected");
        let report = project.report("plan.json got");
        assert_eq!(report["summary"]["verdict"], "incomplete");
        assert!(report["warnings"].to_string().contains(words), "{}", report["warnings"]);
    }
}

#[test]
fn a_slow_reply_is_tried_three_times() {
    let (project, server) = with_token(DETACHED, Mood::Stall, false);
    collect(&project, "--timeout 0.5")
        .ends_with(1)
        .says("timed out")
        .says("in 3 tries");
    assert!(
        server
            .requests()
            .iter()
            .all(|request| request.starts_with("GET /cluster"))
    );
}

#[test]
fn an_error_that_repeats_the_token_is_masked() {
    let (project, _server) = with_token(DETACHED, Mood::Echo, false);
    collect(&project, "").ends_with(0).says("reader@pve!plans=***");
}

#[test]
fn the_certificate_is_checked_unless_the_provider_s_variable_says_not_to() {
    let (project, _server) = with_token(DETACHED, Mood::Replay, true);
    let other = Project::of(DETACHED);
    crate::server::tls(&other);
    let project = project.with("SSL_CERT_FILE", other.path("ca.pem").display().to_string());
    collect(&project, "").ends_with(1).says("PROXMOX_VE_INSECURE=true");
    let project = project.with("PROXMOX_VE_INSECURE", "true");
    collect(&project, "").ends_with(0).says("Collected 3 records");
}

#[test]
fn the_printed_commands_need_no_server() {
    collect(&Project::of(DETACHED), "--print")
        .ends_with(0)
        .prints("qm config 160 >")
        .prints("qm pending 160 >")
        .prints("qm config 9049 >");
}
