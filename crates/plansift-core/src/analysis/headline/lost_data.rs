//! Adds up the data that some deeds delete.

use super::deeds::{self, Deed};
use super::names;
use crate::quote;

const GIBIBYTE: u64 = 1024;
/// From this many mebibytes on, a sum is given in whole gibibytes.
const ROUNDED_FROM: u64 = 10 * GIBIBYTE;

/// The deeds that are known to delete data.
pub(super) struct Deletion<'a> {
    pub deeds: Vec<Deed<'a>>,
    /// Such as "100 GiB of data", "up to 4 GiB of data", or only "data".
    pub amount: String,
}

impl<'a> Deletion<'a> {
    pub fn among(deeds: &[Deed<'a>]) -> Option<Self> {
        let deleting: Vec<_> = deeds.iter().copied().filter(Deed::deletes_data).collect();
        if deleting.is_empty() {
            return None;
        }
        let amount = match size(deeds) {
            Some(size) => format!("{size} of data"),
            None => "data".to_owned(),
        };
        Some(Self {
            deeds: deleting,
            amount,
        })
    }

    /// "100 GiB of data on `db`".
    pub fn with_places(&self) -> String {
        let places = names::resources(&deeds::resources(&self.deeds));
        format!("{} on {places}", self.amount)
    }

    /// "deletes 100 GiB of data by detaching disk vdb of `db`". Of deeds that are not alike, only the places are told.
    pub fn predicate(&self) -> String {
        match &deeds::alike(&self.deeds)[..] {
            [only] => {
                let (verb, object) = (only[0].verb.gerund(), deeds::object(only));
                format!("deletes {} by {verb} {object}", self.amount)
            }
            _ => format!("deletes {}", self.with_places()),
        }
    }
}

fn size(deeds: &[Deed]) -> Option<String> {
    let losing = || deeds.iter().filter(|deed| deed.loses_data());
    let known = || losing().filter_map(|deed| deed.judged.lost);
    let total = known().map(|lost| lost.mebibytes).fold(0, i64::saturating_add);
    let total = u64::try_from(total).ok().filter(|total| *total > 0)?;
    let may_be_less = known().any(|lost| !lost.is_exact);
    let may_be_more = known().count() < losing().count();
    let is_rounded = total >= ROUNDED_FROM && !total.is_multiple_of(GIBIBYTE / 2);
    let (bound, gibibytes) = match (may_be_less, may_be_more) {
        (true, true) => ("an estimated ", total.div_ceil(GIBIBYTE)),
        (true, false) => ("up to ", total.div_ceil(GIBIBYTE)),
        (false, true) => ("at least ", total / GIBIBYTE),
        (false, false) if is_rounded => ("over ", total / GIBIBYTE),
        (false, false) => ("", total / GIBIBYTE),
    };
    if is_rounded {
        return Some(format!("{bound}{gibibytes} GiB"));
    }
    Some(format!("{bound}{}", quote::mebibytes(total.cast_signed())))
}
