//! What sits in one slot of a VM, whether a record or a block describes it.

use super::keys::{self, option};
use crate::quote;
use crate::value::{Node, Value};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Medium {
    #[default]
    Disk,
    Cdrom,
    CloudInit,
    /// A block tells the provider to leave the slot alone.
    Ignored,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Drive<'a> {
    /// Such as `scsi1`. Empty where plan text hides it.
    pub slot: &'a str,
    pub medium: Medium,
    /// Empty for a device of the host, and where it is not known.
    pub storage: &'a str,
    /// The volume within its storage, such as `vm-139-disk-0` or `139/vm-139-disk-0.raw`. Empty where it is not known.
    pub path: &'a str,
    pub kibibytes: Option<i64>,
    /// The whole value in the record; empty for a block.
    pub options: &'a str,
    /// The block; null for a record.
    pub block: Value<'a>,
}

impl<'a> Drive<'a> {
    /// Reads `STORE:VOLUME,option=value,...`.
    pub fn parse(slot: &'a str, value: &'a str) -> Self {
        let unnamed = value.split(',').find(|part| !part.contains('='));
        let volume = option(value, "file")
            .or(option(value, "volume"))
            .or(unnamed)
            .unwrap_or_default();
        let (storage, path) = match volume.split_once(':') {
            Some(parts) if !volume.starts_with('/') => parts,
            _ => ("", volume),
        };
        let mut drive = Self {
            slot,
            storage,
            path,
            kibibytes: option(value, "size").and_then(|size| kibibytes(size, 1.0 / 1024.0)),
            options: value,
            ..Self::default()
        };
        if drive.owner().is_some() && drive.file_stem().ends_with("-cloudinit") {
            drive.medium = Medium::CloudInit;
        } else if option(value, "media") == Some("cdrom") || volume == "none" {
            drive.medium = Medium::Cdrom;
        }
        drive
    }

    /// The drives of a record.
    pub fn all(record: Node<'a>) -> impl Iterator<Item = Self> {
        let slots = record.children().filter(|key| keys::is_slot(key.name()));
        slots.map(|key| Self::parse(key.name(), key.text()))
    }

    /// The drives of a record, with its EFI disk, its TPM's state and its unused volumes.
    pub fn volumes(keys: impl Iterator<Item = Node<'a>>) -> impl Iterator<Item = Self> {
        let holding = keys.filter(|key| keys::is_slot(key.name()) || keys::is_private_volume(key.name()));
        holding.map(|key| Self::parse(key.name(), key.text()))
    }

    /// The drive in one slot of a record.
    pub fn at(record: Node<'a>, slot: &str) -> Option<Self> {
        let key = record.child(slot);
        key.exists().then(|| Self::parse(key.name(), key.text()))
    }

    pub fn is_disk(&self) -> bool {
        self.medium == Medium::Disk
    }

    /// The volume's own name, without its folder, its base or its extension.
    fn file_stem(&self) -> &'a str {
        let file = self.path.rsplit('/').next().unwrap_or_default();
        file.split('.').next().unwrap_or_default()
    }

    /// The id of the VM or template that the volume is named for.
    pub fn owner(&self) -> Option<&'a str> {
        let file = self.file_stem();
        let (id, _) = file
            .strip_prefix("vm-")
            .or(file.strip_prefix("base-"))?
            .split_once('-')?;
        (!self.storage.is_empty() && id.parse::<u32>().is_ok()).then_some(id)
    }

    /// The `N` of `vm-ID-disk-N`.
    pub fn number(&self) -> Option<i64> {
        self.file_stem().rsplit_once("-disk-")?.1.parse().ok()
    }

    /// Whether the volume is a linked clone's, and so is named through its template's.
    pub fn is_linked(&self) -> bool {
        self.path.contains("base-") && self.file_stem().starts_with("vm-")
    }

    /// The name by which the server's commands take the volume.
    pub fn volume(&self) -> Option<String> {
        match (self.storage, self.path) {
            (_, "") => None,
            ("", path) => Some(path.to_owned()),
            (storage, path) => Some(format!("{storage}:{path}")),
        }
    }

    /// The size in whole GiB, rounded down as bpg does.
    pub fn gibibytes(&self) -> Option<i64> {
        self.kibibytes.map(|size| size >> 20)
    }

    /// The size as a person says it.
    pub fn size(&self) -> Option<String> {
        self.kibibytes.map(|size| quote::mebibytes((size / 1024).max(1)))
    }

    /// The size as the server writes it, such as `8G` or `8704M`.
    pub fn size_with_unit(&self) -> Option<String> {
        let size = self.kibibytes?;
        let mut units = [(1 << 20, 'G'), (1 << 10, 'M'), (1, 'K')].into_iter();
        let (factor, unit) = units.find(|(factor, _)| size % factor == 0)?;
        Some(format!("{}{unit}", size / factor))
    }

    pub fn is_larger_than(&self, other: &Drive) -> bool {
        self.kibibytes
            .zip(other.kibibytes)
            .is_some_and(|(own, other)| own > other)
    }
}

/// Reads a size such as `8G`. `bare_unit` is how many kibibytes a number without a unit counts.
pub(crate) fn kibibytes(size: &str, bare_unit: f64) -> Option<i64> {
    let number = size.trim_end_matches(char::is_alphabetic);
    let unit = match &size[number.len()..] {
        "" => bare_unit,
        "K" | "k" => 1.0,
        "M" | "m" => 1024.0,
        "G" | "g" => 1024.0 * 1024.0,
        "T" | "t" => 1024.0 * 1024.0 * 1024.0,
        _ => return None,
    };
    let size = number.parse::<f64>().ok()? * unit;
    (0.0..1e15).contains(&size).then_some(size as i64)
}
