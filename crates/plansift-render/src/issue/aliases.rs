//! Replaces what could identify an estate.
//!
//! No list could hold every kind of name, so this works the other way round: a word stays only if it is a number or
//! belongs to the providers' own vocabulary. Equal words get equal aliases, so a comparison still reads true.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, Ipv6Addr};

use plansift_core::report::Step;

/// Words that mean the same in every estate, whatever its server. Each provider adds its own.
const VOCABULARY: &str = "\
    true false yes no null none not set unset empty absent known after apply sensitive secret hidden default a an \
    and at of on in to from the with is bytes b kib mib gib tib kb mb gb tb vm template image network disk nic alias \
    id name size target cache driver io discard format type fs swap raw qcow2 virtio scsi ide sata e1000 model ip \
    ip6 mac gateway dns method writeback writethrough directsync unsafe native threads unmap ignore cpu vcpu memory \
    os arch boot x86_64 graphics vnc spice listen keymap kvm qemu data state running tcp udp icmp all inbound \
    outbound protocol range rule ip4 ether bridge persistent clone vms role roles policy description permissions \
    source file bus volume capacity unit interface address cluster storage elements";

/// The words that plansift itself puts in the place of a value, as in "(no entry)" or "(JSON, 68 bytes)".
const STAND_INS: &str = "entry block value ephemeral encoded json line lines byte computed";

/// The aliases given so far.
#[derive(Default)]
pub(super) struct Aliases {
    given: BTreeMap<String, String>,
    /// Names from the provider's schema, which the paths have shown.
    attributes: Vec<String>,
}

impl Aliases {
    /// A path, with the keys of maps replaced. A name that starts the path or follows an index is the schema's.
    pub(super) fn path(&mut self, path: &[Step]) -> String {
        let mut text = String::new();
        for (at, step) in path.iter().enumerate() {
            let in_schema = at == 0 || (at == 2 && matches!(path[1], Step::Index(_)));
            match step {
                Step::Key(key) if in_schema => {
                    self.attributes.push(key.clone());
                    text.extend([".", key]);
                }
                Step::Key(key) => text.extend([".", &self.text(key)]),
                Step::Index(index) => text += &format!("[{index}]"),
                _ => {}
            }
        }
        text.trim_start_matches('.').to_owned()
    }

    /// Lines of a record. The end of a tag is split off, so that both ends of an element get the same alias.
    pub(super) fn record(&mut self, line: &str) -> String {
        let line = line.replace("<![CDATA[", "").replace("]]>", "");
        line.split("</")
            .map(|part| self.text(part))
            .collect::<Vec<_>>()
            .join("</")
    }

    /// Any text, word by word.
    pub(super) fn text(&mut self, text: &str) -> String {
        let is_break = |c: char| c.is_whitespace() || "<>=\"'`,;()[]{}/…".contains(c);
        let mut out = String::new();
        for piece in text.split_inclusive(is_break) {
            let word = piece.trim_end_matches(is_break);
            let word = if word.parse::<Ipv6Addr>().is_ok() {
                word
            } else {
                word.trim_end_matches([':', '.'])
            };
            out += &self.word(word);
            out += &piece[word.len()..];
        }
        out
    }

    fn word(&mut self, word: &str) -> String {
        let lower = word.to_lowercase();
        let is_number = word.len() <= 11 && word.parse::<f64>().is_ok();
        let is_target = ["vd", "sd", "hd"]
            .iter()
            .any(|bus| word.len() == 3 && word.starts_with(bus));
        let own = VOCABULARY.split(' ').chain(STAND_INS.split(' '));
        let mut vocabulary = own.chain(plansift_core::provider_vocabulary());
        let is_common = vocabulary.any(|known| known == lower) || self.attributes.contains(&lower);
        if is_number || is_target || is_common || word == "0.0.0.0" || !word.contains(char::is_alphanumeric) {
            return word.to_owned();
        }
        let number = self.given.len() + 1;
        let alias = self.given.entry(word.to_owned()).or_insert_with(|| {
            // The addresses come from ranges that are set aside for tests and documentation.
            if word.parse::<Ipv4Addr>().is_ok() {
                format!("198.18.{}.{}", number / 256 % 256, number % 256)
            } else if word.parse::<Ipv6Addr>().is_ok() {
                format!("2001:db8::{number:x}")
            } else if word.len() == 17 && word.split(':').count() == 6 {
                format!("00:00:5e:00:53:{:02x}", number % 256)
            } else {
                format!("name{number}")
            }
        });
        alias.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_addresses_go_and_structure_stays() {
        let mut aliases = Aliases::default();
        let line = "<NIC><IP>10.1.2.3</IP><MAC>02:00:0a:01:02:03</MAC><ACME><![CDATA[pay-db]]></ACME><SIZE>64</SIZE>";
        assert_eq!(
            aliases.record(line),
            "<NIC><IP>198.18.0.1</IP><MAC>00:00:5e:00:53:02</MAC><name3>name4</name3><SIZE>64</SIZE>"
        );
        assert_eq!(
            aliases.text("vdb: \"pay-db\" at 10.1.2.3/24, fd00::"),
            "vdb: \"name4\" at 198.18.0.1/24, 2001:db8::5"
        );
    }

    #[test]
    fn what_stands_in_for_a_value_is_no_name() {
        for own in [
            "(no entry)",
            "(no block)",
            "(encoded, 68 bytes)",
            "(2 lines, 1 byte)",
            "(JSON, 2 KiB)",
        ] {
            assert_eq!(Aliases::default().text(own), own);
        }
    }

    #[test]
    fn the_keys_of_maps_are_names() {
        let key = |key: &str| Step::Key(key.to_owned());
        let mut aliases = Aliases::default();
        assert_eq!(aliases.path(&[key("tags"), key("customer")]), "tags.name1");
        assert_eq!(
            aliases.path(&[key("disk"), Step::Index(1), key("computed_size")]),
            "disk[1].computed_size"
        );
    }
}
