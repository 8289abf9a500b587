//! Fetches the records of vSphere by running `govc`, which only reads. The login goes in its environment, since any user
//! of the machine can see a command's arguments.

use std::io::ErrorKind;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use plansift_core::WantedRecord;
use rayon::prelude::*;
use serde_json::Value;

use super::environment::{flag, variable};
use super::fetcher::{Deliver, Fetched, Fetcher, ServerKind};
use super::gaps::Reason;

pub const SERVER: ServerKind = ServerKind {
    can_fetch: |record| record.provider == "vsphere",
    is_record_file: |name| {
        let id = name.strip_prefix("vm-").and_then(|rest| rest.strip_suffix(".json"));
        id.is_some_and(|id| id.len() == UUID_LENGTH)
    },
    connect,
};

const COMMAND: &str = "govc";
const UUID_LENGTH: usize = 36;
/// Each run of govc logs in, so at most this many sessions are open at once.
const AT_ONCE: usize = 4;

const NO_SUCH_VM: &str = "no such VM";
const FORBIDDEN: &str = "Permission to perform this operation was denied";

fn connect(timeout: Duration) -> Result<Box<dyn Fetcher>> {
    let probe = duct::cmd!(COMMAND, "version").stdin_null().stdout_null().stderr_null();
    if probe
        .unchecked()
        .run()
        .is_err_and(|error| error.kind() == ErrorKind::NotFound)
    {
        return Ok(Box::new(NotInstalled));
    }
    Ok(Box::new(Govc {
        login: login()?,
        timeout,
    }))
}

/// govc's variables, from the provider's. Without `VSPHERE_SERVER`, govc's own are left as they are.
fn login() -> Result<Vec<(&'static str, String)>> {
    let Some(server) = variable("VSPHERE_SERVER") else {
        if variable("GOVC_URL").is_some() {
            return Ok(Vec::new());
        }
        bail!("set VSPHERE_SERVER, VSPHERE_USER and VSPHERE_PASSWORD, as for the provider, or use `collect --print`");
    };
    if server.contains(['/', '@']) {
        bail!("VSPHERE_SERVER must be a host name, with a port if need be, as in vcenter.example.com");
    }
    let required = |name| variable(name).with_context(|| format!("VSPHERE_SERVER is set, so set {name} too"));
    Ok(vec![
        ("GOVC_URL", format!("https://{server}/sdk")),
        ("GOVC_USERNAME", required("VSPHERE_USER")?),
        ("GOVC_PASSWORD", required("VSPHERE_PASSWORD")?),
        ("GOVC_INSECURE", flag("VSPHERE_ALLOW_UNVERIFIED_SSL")?.to_string()),
        ("GOVC_PERSIST_SESSION", "false".to_owned()),
    ])
}

struct NotInstalled;

impl Fetcher for NotInstalled {
    fn fetch(&self, wanted: Vec<WantedRecord>, deliver: Deliver) -> Result<()> {
        for record in wanted {
            deliver(record, Err(Reason::NoCommand));
        }
        Ok(())
    }
}

struct Govc {
    login: Vec<(&'static str, String)>,
    timeout: Duration,
}

impl Fetcher for Govc {
    fn fetch(&self, wanted: Vec<WantedRecord>, deliver: Deliver) -> Result<()> {
        // One run comes first, so that a wrong password is tried only once.
        let datacenters = self.datacenters()?;
        for batch in wanted.chunks(AT_ONCE) {
            let fetch = |record| self.record(record, &datacenters);
            let results: Vec<_> = batch.par_iter().map(fetch).collect();
            for (record, result) in batch.iter().zip(results) {
                deliver(record.clone(), result?);
            }
        }
        Ok(())
    }
}

impl Govc {
    /// govc searches one datacenter at a time, and a plan does not say which holds a VM.
    fn datacenters(&self) -> Result<Vec<String>> {
        let listed = match self.run(&["find", "/", "-type", "d"])? {
            Ok(listed) => listed,
            Err(message) => bail!(
                "could not list the datacenters ({message}). Check the server's name, the user and the password, and \
                 that the server's certificate is trusted"
            ),
        };
        if listed.trim().is_empty() {
            bail!("govc finds no datacenter. Grant the user the Read-only role on those that hold the VMs");
        }
        Ok(listed.lines().map(str::to_owned).collect())
    }

    fn record(&self, record: &WantedRecord, datacenters: &[String]) -> Result<Fetched> {
        let mut reason = Reason::Missing;
        for datacenter in datacenters {
            match self.run(&["vm.info", "-json", "-dc", datacenter, "-vm.uuid", &record.id])? {
                Ok(text) => return Ok(Ok(text)),
                Err(message) if message.contains(NO_SUCH_VM) => {}
                Err(message) if message.contains(FORBIDDEN) => reason = Reason::Forbidden,
                Err(message) => reason = Reason::Refused(message),
            }
        }
        Ok(Err(reason))
    }

    /// What govc prints, or its error.
    fn run(&self, arguments: &[&str]) -> Result<Result<String, String>> {
        let mut command = duct::cmd(COMMAND, arguments)
            .stdin_null()
            .stdout_capture()
            .stderr_capture();
        for (name, value) in &self.login {
            command = command.env(name, value);
        }
        let running = command.unchecked().start().context("could not run govc")?;
        let Some(output) = running.wait_timeout(self.timeout)? else {
            running.kill()?;
            let timeout = humantime::format_duration(self.timeout);
            bail!("govc got no answer in {timeout}. Check the server's address, or raise --timeout");
        };
        if output.status.success() {
            return Ok(Ok(String::from_utf8_lossy(&output.stdout).into_owned()));
        }
        Ok(Err(error_message(&String::from_utf8_lossy(&output.stderr))))
    }
}

/// One line, without a password. With `-json`, govc prints the server's fault as JSON.
fn error_message(printed: &str) -> String {
    let fault: Value = serde_json::from_str(printed).unwrap_or_default();
    let mut message = fault["Fault"]["String"].as_str().unwrap_or(printed).to_owned();
    for password in ["VSPHERE_PASSWORD", "GOVC_PASSWORD"].into_iter().filter_map(variable) {
        message = message.replace(&password, "***");
    }
    let line = message.lines().find(|line| !line.trim().is_empty());
    line.unwrap_or("it gave no reason").replace(char::is_control, " ")
}
