//! What every server's fetcher offers.

use std::time::Duration;

use anyhow::Result;
use plansift_core::WantedRecord;

use super::gaps::Reason;

/// A record's text, or the reason for its absence. That costs only this record, unlike an error.
pub type Fetched = Result<String, Reason>;

pub type Deliver<'a> = &'a mut dyn FnMut(WantedRecord, Fetched);

/// A way to one server. It only reads.
pub trait Fetcher {
    /// Hands each wanted record to `deliver`. It fails when no later record could be had either.
    fn fetch(&self, wanted: Vec<WantedRecord>, deliver: Deliver) -> Result<()>;
}

/// One kind of server.
pub struct ServerKind {
    pub can_fetch: fn(&WantedRecord) -> bool,
    /// Whether a file of this name is one of its records, which a new collection makes out of date.
    pub is_record_file: fn(&str) -> bool,
    /// Makes its fetcher from the environment, given the time that each call may take.
    pub connect: fn(Duration) -> Result<Box<dyn Fetcher>>,
}
