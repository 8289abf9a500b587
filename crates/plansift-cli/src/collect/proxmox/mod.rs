//! Fetches the records of Proxmox VE. Apart from the login, every request is a GET, and each is named in this file.

mod api;
mod login;

use std::collections::HashMap;

use anyhow::Result;
use plansift_core::WantedRecord;
use serde_json::Value;

use self::api::Api;
use self::login::Login;
use super::fetcher::{Deliver, Fetched, Fetcher, ServerKind};
use super::gaps::Reason;

pub const SERVER: ServerKind = ServerKind {
    can_fetch: |record| record.provider == "proxmox",
    is_record_file: |name| name.starts_with("qemu-") && name.ends_with(".json"),
    connect: |timeout| Ok(Box::new(Proxmox::new(Api::open(Login::from_environment()?, timeout)?)?)),
};

/// The name under which any node answers for itself.
const OWN_NODE: &str = "localhost";

struct Proxmox {
    api: Api,
    /// The node of each VM that the user may see.
    nodes: HashMap<String, String>,
    ids_by_name: HashMap<String, Vec<String>>,
    /// Why the cluster gave no list of its VMs.
    list_failure: Option<Reason>,
}

impl Proxmox {
    /// Asks the cluster where its VMs are: a plan does not say that of a template, and a VM may have migrated.
    fn new(api: Api) -> Result<Self> {
        let list = api.get("cluster/resources?type=vm")?;
        let mut proxmox = Self {
            api,
            nodes: HashMap::new(),
            ids_by_name: HashMap::new(),
            list_failure: None,
        };
        match list {
            Ok(list) => {
                for guest in list["data"].as_array().into_iter().flatten() {
                    proxmox.add_guest(guest);
                }
            }
            Err(reason) => proxmox.list_failure = Some(reason),
        }
        Ok(proxmox)
    }

    fn add_guest(&mut self, guest: &Value) {
        let (Some(id), Some(node)) = (guest["vmid"].as_u64(), guest["node"].as_str()) else {
            return;
        };
        // The node's name becomes a part of an address.
        let is_plain = node.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        if guest["type"] != "qemu" || !is_plain {
            return;
        }
        let name = guest["name"].as_str().unwrap_or_default();
        self.ids_by_name
            .entry(name.to_owned())
            .or_default()
            .push(id.to_string());
        self.nodes.insert(id.to_string(), node.to_owned());
    }

    /// The list leaves out a VM that is forbidden, just as one that is missing. Asking for it tells the two apart.
    fn read(&self, id: &str, part: &str) -> Result<Result<Value, Reason>> {
        let node = self.nodes.get(id).map_or(OWN_NODE, String::as_str);
        self.api.get(&format!("nodes/{node}/qemu/{id}/{part}"))
    }

    /// The replies that make up one record. A name may be that of several VMs.
    fn record(&self, record: &WantedRecord) -> Result<Fetched> {
        let own = [record.id.clone()];
        let (ids, part) = match record.kind {
            "qemu" => (&own[..], "config"),
            "qemu-pending" => (&own[..], "pending"),
            "qemu-named" => match self.ids_by_name.get(&record.id) {
                Some(ids) => (&ids[..], "config"),
                None => return Ok(Err(Reason::Missing)),
            },
            _ => return Ok(Err(Reason::Unsupported)),
        };
        let mut text = String::new();
        for id in ids {
            match self.read(id, part)? {
                Ok(reply) => text += &format!("{reply}\n"),
                Err(reason) => return Ok(Err(reason)),
            }
        }
        Ok(Ok(text))
    }
}

impl Fetcher for Proxmox {
    fn fetch(&self, wanted: Vec<WantedRecord>, deliver: Deliver) -> Result<()> {
        for record in wanted {
            let fetched = match (self.record(&record)?, &self.list_failure) {
                // Without the list, only one node was asked, and the VM may be on another.
                (Err(Reason::Missing), Some(failure)) => Err(failure.clone()),
                (fetched, _) => fetched,
            };
            deliver(record, fetched);
        }
        Ok(())
    }
}
