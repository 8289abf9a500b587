//! Which names are taken to hold a secret, and which values cannot be one.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::Signs;

/// A longer key is data rather than a name.
const LONGEST: usize = 256;

static STEM_FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| AhoCorasick::new(STEMS).expect("the stems are short"));

/// A name that holds one of these, ignoring case and separators, is secret.
const STEMS: [&str; 20] = [
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "secret",
    "credential",
    "privatekey",
    "privkey",
    "apikey",
    "accesskey",
    "accountkey",
    "authkey",
    "sharedkey",
    "masterkey",
    "licensekey",
    "licencekey",
    "connectionstring",
    "kubeconfig",
    "authtoken",
    "accesstoken",
];
/// These count only as whole words, since `bypass` and `tokenizer` hold nothing.
const WORDS: [&str; 9] = ["pass", "pwd", "pw", "token", "psk", "bearer", "jwt", "dsn", "creds"];
/// These make a secret of the `key` that follows them.
const KEYS: [&str; 13] = [
    "ceph",
    "client",
    "signing",
    "encryption",
    "primary",
    "secondary",
    "admin",
    "app",
    "tls",
    "ssl",
    "session",
    "deploy",
    "luks",
];
/// A name that ends in one of these describes a secret, or says where it is kept, and is not the secret itself.
const DESCRIPTIONS: [&str; 44] = [
    "id",
    "ids",
    "arn",
    "arns",
    "name",
    "names",
    "type",
    "length",
    "ttl",
    "version",
    "enabled",
    "enable",
    "required",
    "policy",
    "path",
    "file",
    "ref",
    "count",
    "days",
    "age",
    "expiry",
    "expiration",
    "time",
    "timeout",
    "lifetime",
    "validity",
    "mode",
    "format",
    "algorithm",
    "endpoint",
    "port",
    "host",
    "hostname",
    "ip",
    "interfaces",
    "user",
    "username",
    "size",
    "prevention",
    "authentication",
    "units",
    "permissions",
    "description",
    "namespace",
];

/// Whether an attribute or element with this name is taken to hold a secret.
pub(super) fn is_secret_name(name: &str, signs: Signs) -> bool {
    let is = |word: &str, list: &[&str]| list.iter().any(|known| word.eq_ignore_ascii_case(known));
    if name.len() > LONGEST {
        return false;
    }
    let (mut buffer, mut length) = ([0; LONGEST], 0);
    for byte in name.bytes().filter(u8::is_ascii_alphanumeric) {
        buffer[length] = byte.to_ascii_lowercase();
        length += 1;
    }
    let letters = &buffer[..length];
    let is_listed = signs.any(|own| own.names.contains(&name)) || letters == b"secretid" || letters == b"authorization";
    let mut previous = "";
    let mut is_secret_word = |word| {
        let is_key = str::eq_ignore_ascii_case(word, "key") && is(previous, &KEYS);
        previous = word;
        is_key || is(word, &WORDS)
    };
    let has_stem = |stem: &&str| letters.windows(stem.len()).any(|part| part == stem.as_bytes());
    let has_prefix = |prefix: &&str| name.starts_with(prefix);
    let has_sign = signs.any(|own| own.prefixes.iter().any(has_prefix) || own.stems.iter().any(has_stem));
    let looks_secret = has_sign || STEM_FINDER.is_match(letters) || words(name).any(&mut is_secret_word);
    is_listed || looks_secret && !is_description(name)
}

/// Whether the name is that of a fact about something, such as `secret_name` or `token_ttl`.
pub(super) fn is_description(name: &str) -> bool {
    words(name)
        .last()
        .is_some_and(|last| DESCRIPTIONS.iter().any(|known| last.eq_ignore_ascii_case(known)))
}

/// Whether a value only turns something on or off, as in `TOKEN = "YES"`.
pub(crate) fn is_switch(text: &str) -> bool {
    let switches = [
        "", "yes", "no", "true", "false", "on", "off", "none", "null", "enabled", "disabled", "required", "optional",
        "0", "1", "-1",
    ];
    switches.iter().any(|switch| text.eq_ignore_ascii_case(switch))
}

/// The words of `snake_case`, `kebab-case`, `dotted.names` and `camelCase`, without digits.
fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_ascii_alphabetic()).flat_map(|mut run| {
        std::iter::from_fn(move || {
            let hump = run
                .as_bytes()
                .windows(2)
                .position(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
            let (word, rest) = run.split_at(hump.map_or(run.len(), |at| at + 1));
            run = rest;
            (!word.is_empty()).then_some(word)
        })
    })
}

/// Remembers [`is_secret_name`], since a plan repeats a few hundred names a million times.
pub(super) struct Names<'a> {
    pub signs: Signs,
    known: rustc_hash::FxHashMap<&'a str, bool>,
}

impl<'a> Names<'a> {
    pub fn new(signs: Signs) -> Self {
        Self {
            signs,
            known: Default::default(),
        }
    }

    pub fn is_secret(&mut self, name: &'a str) -> bool {
        self.known
            .get(name)
            .copied()
            .unwrap_or_else(|| *self.known.entry(name).or_insert(is_secret_name(name, self.signs)))
    }
}

#[cfg(test)]
mod tests {
    use super::is_secret_name;
    use crate::secrets::{SecretSigns, Signs};

    const SIGNS: Signs = Signs(&[&SecretSigns {
        names: &["USER_DATA"],
        prefixes: &["APPLIANCE_"],
        stems: &["startscript"],
        ..SecretSigns::NONE
    }]);

    #[test]
    fn a_secret_is_told_from_its_harmless_neighbours() {
        for name in [
            "PASSWD",
            "Custom.AdminPassword",
            "db_pass",
            "apiToken",
            "CEPH_KEY",
            "START_SCRIPT_BASE64",
            "USER_DATA",
            "APPLIANCE_K8S_HASH",
        ] {
            assert!(is_secret_name(name, SIGNS), "{name}");
        }
        for name in [
            "bypass",
            "passthrough",
            "SSH_PUBLIC_KEY",
            "key",
            "secret_name",
            "token_ttl",
            "password_length",
            "user_data",
            "APPLIANCE_VNF_DNS_ENABLED",
        ] {
            assert!(!is_secret_name(name, SIGNS), "{name}");
        }
    }
}
