//! The calls that fetch OpenNebula's records. Every method that plansift can send is named in this file, and each only
//! reads. Their arguments and error codes follow the server's `RequestManagerInfo.cc`,
//! `RequestManagerPoolInfoFilter.cc` and `Request.h`.

mod login;
mod rpc;
mod xml;

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use plansift_core::WantedRecord;

use self::login::Login;
use self::rpc::Argument::{False, Int};
use self::rpc::{Client, Reply};
use self::xml::Element;
use super::fetcher::{Deliver, Fetched, Fetcher, ServerKind};
use super::gaps::Reason;

const AUTHORIZATION: i64 = 0x200;
const NO_EXISTS: i64 = 0x400;

/// A page of the pool covers at most this many ids, which bounds the reply whoever else has VMs among them.
const PAGE_SPAN: i32 = 500;
/// With fewer wanted VMs than this on a page, single calls cost the server less.
const WORTH_A_PAGE: usize = 25;

pub const SERVER: ServerKind = ServerKind {
    can_fetch: |record| record.provider == "opennebula" && method(record.kind).is_some(),
    is_record_file: |name| name.ends_with(".xml"),
    connect: |timeout| Ok(Box::new(OpenNebula(Client::new(Login::from_environment()?, timeout)?))),
};

struct OpenNebula(Client);

impl Fetcher for OpenNebula {
    fn fetch(&self, wanted: Vec<WantedRecord>, deliver: Deliver) -> Result<()> {
        let mut by_kind: BTreeMap<&str, Vec<(i32, WantedRecord)>> = BTreeMap::new();
        for record in wanted {
            match record.id.parse() {
                Ok(id @ 0..) => by_kind.entry(record.kind).or_default().push((id, record)),
                _ => deliver(record, Err(Reason::Unsupported)),
            }
        }
        for (kind, mut records) in by_kind {
            records.sort_by_key(|(id, _)| *id);
            let mut rest = records.as_slice();
            while let Some((first, _)) = rest.first() {
                let (page, later) = rest.split_at(rest.partition_point(|(id, _)| id - first < PAGE_SPAN));
                self.fetch_page(kind, page, deliver)?;
                rest = later;
            }
        }
        Ok(())
    }
}

impl OpenNebula {
    /// `page` is records of one kind with their ids, which are in order and within [`PAGE_SPAN`].
    fn fetch_page(&self, kind: &str, page: &[(i32, WantedRecord)], deliver: Deliver) -> Result<()> {
        let mut listed = match page {
            [(first, _), .., (last, _)] if kind == "VM" && page.len() >= WORTH_A_PAGE => self.vm_page(*first, *last)?,
            _ => HashMap::new(),
        };
        // A page leaves out what is terminated, missing or forbidden. A single call tells these apart.
        for (id, record) in page {
            let fetched = match listed.remove(id) {
                Some(xml) => Ok(xml),
                None => self.single(kind, *id)?,
            };
            deliver(record.clone(), fetched);
        }
        Ok(())
    }

    fn single(&self, kind: &str, id: i32) -> Result<Fetched> {
        let Some(method) = method(kind) else {
            return Ok(Err(Reason::Unsupported));
        };
        let reply = match kind {
            // This call gives every rule.
            "ACL" => self.0.call(method, &[])?,
            // A template's flags are `extended` and `decrypt`. The others have only `decrypt`.
            "VMTEMPLATE" => self.0.call(method, &[Int(id), False, False])?,
            _ => self.0.call(method, &[Int(id), False])?,
        };
        Ok(match reply {
            Reply::Xml(xml) => match (objects(&xml, kind).remove(&id), kind) {
                (Some(xml), _) => Ok(xml),
                (None, "ACL") => Err(Reason::Missing),
                (None, _) => Err(Reason::Refused("(something other than this record)".to_owned())),
            },
            Reply::Refusal { code: NO_EXISTS, .. } => Err(Reason::Missing),
            Reply::Refusal {
                code: AUTHORIZATION, ..
            } => Err(Reason::Forbidden),
            Reply::Refusal { message, .. } => Err(Reason::Refused(message)),
        })
    }

    /// The whole records of the VMs in a range of ids. A server without the call gives none.
    fn vm_page(&self, first: i32, last: i32) -> Result<HashMap<i32, String>> {
        const ANY_OWNER: i32 = -2;
        const NOT_TERMINATED: i32 = -1;

        let arguments = [ANY_OWNER, first, last, NOT_TERMINATED].map(Int);
        Ok(match self.0.call("one.vmpool.infoextended", &arguments)? {
            Reply::Xml(pool) => objects(&pool, "VM"),
            Reply::Refusal { .. } => HashMap::new(),
        })
    }
}

fn method(kind: &str) -> Option<&'static str> {
    Some(match kind {
        "ACL" => "one.acl.info",
        "CLUSTER" => "one.cluster.info",
        "DATASTORE" => "one.datastore.info",
        "DOCUMENT" => "one.document.info",
        "GROUP" => "one.group.info",
        "HOST" => "one.host.info",
        "IMAGE" => "one.image.info",
        "MARKETPLACE" => "one.market.info",
        "MARKETPLACEAPP" => "one.marketapp.info",
        "SECURITY_GROUP" => "one.secgroup.info",
        "USER" => "one.user.info",
        "VDC" => "one.vdc.info",
        "VM" => "one.vm.info",
        "VM_GROUP" => "one.vmgroup.info",
        "VMTEMPLATE" => "one.template.info",
        "VNET" => "one.vn.info",
        "VROUTER" => "one.vrouter.info",
        _ => return None,
    })
}

/// The text of each object in a reply, which is either one object or a pool of them, by id.
fn objects(xml: &str, kind: &str) -> HashMap<i32, String> {
    let Some(root) = Element::parse(xml) else {
        return HashMap::new();
    };
    let elements = if root.name == kind { vec![root] } else { root.children };
    let entry = |element: &Element| {
        let id = element.child("ID")?.text.trim().parse().ok()?;
        Some((id, format!("{}\n", element.source)))
    };
    let of_kind = elements.iter().filter(|element| element.name == kind);
    of_kind.filter_map(entry).collect()
}
