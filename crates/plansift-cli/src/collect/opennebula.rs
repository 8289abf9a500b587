//! The calls that fetch OpenNebula's records. Every method that plansift can send is named in this file, and each only
//! reads. Their arguments and error codes follow the server's `RequestManagerInfo.cc`,
//! `RequestManagerPoolInfoFilter.cc` and `Request.h`.

use std::collections::HashMap;

use anyhow::Result;
use plansift_core::WantedRecord;

use super::fetcher::{Deliver, Fetcher, Source};
use super::gaps::Reason;
use super::rpc::Argument::{False, Int};
use super::rpc::{Client, Reply};
use super::server::Server;
use super::xml::Element;

const AUTHORIZATION: i64 = 0x200;
const NO_EXISTS: i64 = 0x400;

/// A page of the pool covers at most this many ids, which bounds the reply whoever else has VMs among them.
const PAGE_SPAN: i32 = 500;
/// With fewer wanted VMs than this on a page, single calls cost the server less.
const WORTH_A_PAGE: usize = 25;

pub const SOURCE: Source = Source {
    can_fetch: |record| record.provider == "opennebula" && method(record.kind).is_some() && id(record) >= 0,
    is_record_file: |name| name.ends_with(".xml"),
    connect: |timeout| Ok(Box::new(OpenNebula(Client::new(Server::from_environment()?, timeout)?))),
};

struct OpenNebula(Client);

impl Fetcher for OpenNebula {
    fn fetch(&self, mut wanted: Vec<WantedRecord>, deliver: Deliver) -> Result<()> {
        wanted.sort_by_key(|record| (record.kind, id(record)));
        let mut rest = wanted.as_slice();
        while let Some(first) = rest.first() {
            let is_near = |record: &&WantedRecord| record.kind == first.kind && id(record) - id(first) < PAGE_SPAN;
            let (page, later) = rest.split_at(rest.iter().take_while(is_near).count());
            let mut listed = match page {
                [.., last] if first.kind == "VM" && page.len() >= WORTH_A_PAGE => self.vm_page(id(first), id(last))?,
                _ => HashMap::new(),
            };
            // A page leaves out what is terminated, missing or forbidden. A single call tells these apart.
            for record in page {
                let result = match listed.remove(&id(record)) {
                    Some(xml) => Ok(xml),
                    None => self.single(record)?,
                };
                deliver(record.clone(), result);
            }
            rest = later;
        }
        Ok(())
    }
}

impl OpenNebula {
    fn single(&self, record: &WantedRecord) -> Result<Result<String, Reason>> {
        let Some(method) = method(record.kind) else {
            return Ok(Err(Reason::Unsupported));
        };
        let reply = match record.kind {
            "ACL" => self.0.call(method, &[])?,
            // A template's flags are `extended` and `decrypt`. The others have only `decrypt`.
            "VMTEMPLATE" => self.0.call(method, &[Int(id(record)), False, False])?,
            _ => self.0.call(method, &[Int(id(record)), False])?,
        };
        Ok(match reply {
            Reply::Xml(xml) => match (objects(&xml, record.kind).remove(&id(record)), record.kind) {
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

/// The id as the API takes it; negative when it is not one.
fn id(record: &WantedRecord) -> i32 {
    record.id.parse().unwrap_or(-1)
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
