//! Which names are taken to hold a secret, and which values cannot be one.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use super::Signs;

/// A longer key is data rather than a name.
const LONGEST: usize = 256;

static STEM_FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| AhoCorasick::new(STEMS).expect("the stems are short"));

/// A name that holds one of these, ignoring case and separators, is secret.
const STEMS: [&str; 29] = [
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
    "snmpcommunity",
    "communitystring",
    "webhookurl",
    "slackwebhook",
    "activationcode",
    "registrationcode",
    "recoverycode",
    "basicauth",
    "mnemonic",
];
/// These count only as whole words, since `bypass` and `tokenizer` hold nothing.
const WORDS: [&str; 12] = [
    "pass", "pwd", "pw", "token", "psk", "bearer", "jwt", "dsn", "creds", "pat", "keytab", "pword",
];
/// These count at the end of a word too, as in `DBPASS` and `bindpw`.
const ENDINGS: [&str; 5] = ["pass", "pwd", "pw", "token", "psk"];
/// Words that only happen to end so.
const ORDINARY_WORDS: [&str; 8] = [
    "bypass",
    "compass",
    "encompass",
    "multipass",
    "overpass",
    "surpass",
    "lowpass",
    "oldpwd",
];
/// These make a secret of the `key` that follows them.
const KEYS: [&str; 34] = [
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
    "join",
    "activation",
    "registration",
    "enrollment",
    "enrolment",
    "unseal",
    "recovery",
    "gossip",
    "encrypt",
    "hmac",
    "aes",
    "crypt",
    "cipher",
    "fernet",
    "tsig",
    "rndc",
    "vpn",
    "wg",
    "agent",
    "subscription",
    "product",
];
/// A name in capitals is an environment variable or a setting. It is secret if it ends in one of these.
const SETTINGS: [&str; 22] = [
    "key",
    "keys",
    "auth",
    "pin",
    "salt",
    "pepper",
    "community",
    "webhook",
    "cookie",
    "license",
    "licence",
    "priv",
    "hash",
    "sas",
    "sig",
    "signature",
    "seed",
    "otp",
    "totp",
    "cred",
    "regcode",
    "tokens",
];
/// These only say in which form a setting is given.
const FORMS: [&str; 9] = ["base", "b", "hex", "pem", "data", "value", "content", "string", "url"];
/// With one of these in it, such a name is of something public, or of a key to look something up by.
const OPEN_KEYS: [&str; 17] = [
    "public",
    "pub",
    "authorized",
    "gpg",
    "apt",
    "partition",
    "sort",
    "cache",
    "routing",
    "tag",
    "label",
    "topology",
    "kms",
    "object",
    "foreign",
    "commit",
    "git",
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
    if name.len() > LONGEST {
        return false;
    }
    let (mut buffer, mut length) = ([0; LONGEST], 0);
    for byte in name.bytes().filter(u8::is_ascii_alphanumeric) {
        buffer[length] = byte.to_ascii_lowercase();
        length += 1;
    }
    let letters = &buffer[..length];
    let is_listed = signs.any(|own| own.names.contains(&name))
        || letters.ends_with(b"secretid") && (letters.len() == 8 || !name.contains(char::is_lowercase))
        || letters == b"authorization";
    let mut previous = "";
    let mut is_secret_part = |word| {
        let is_key = str::eq_ignore_ascii_case(word, "key") && is_among(previous, &KEYS);
        previous = word;
        is_key || is_secret_word(word)
    };
    let has_stem = |stem: &&str| letters.windows(stem.len()).any(|part| part == stem.as_bytes());
    let has_prefix = |prefix: &&str| name.starts_with(prefix);
    let has_sign = signs.any(|own| own.prefixes.iter().any(has_prefix) || own.stems.iter().any(has_stem));
    let looks_secret = has_sign || STEM_FINDER.is_match(letters) || words(name).any(&mut is_secret_part);
    is_listed || looks_secret && !is_description(name) || !name.contains(char::is_lowercase) && ends_as_secret(name)
}

/// As [`is_secret_name`], for what a script or a configuration file assigns to. Its case does not matter there.
pub(super) fn is_secret_setting(name: &str, signs: Signs) -> bool {
    name.len() <= LONGEST && (is_secret_name(name, signs) || ends_as_secret(name))
}

/// Whether the name is that of something's name, such as `BlueprintName`.
pub(super) fn is_label(name: &str) -> bool {
    words(name).last().is_some_and(|last| last.eq_ignore_ascii_case("name"))
}

fn is_secret_word(word: &str) -> bool {
    let before = |ending: &str| {
        let (start, end) = word.split_at(word.len().checked_sub(ending.len())?);
        end.eq_ignore_ascii_case(ending).then_some(start)
    };
    let has_ending = ENDINGS.iter().any(|ending| before(ending).is_some()) && !is_among(word, &ORDINARY_WORDS);
    has_ending || is_among(word, &WORDS) || before("key").is_some_and(|start| is_among(start, &KEYS))
}

fn ends_as_secret(name: &str) -> bool {
    let last = words(name).filter(|word| !is_among(word, &FORMS)).last();
    last.is_some_and(|last| is_among(last, &SETTINGS)) && !words(name).any(|word| is_among(word, &OPEN_KEYS))
}

fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter()
        .any(|known| word.len() == known.len() && word.eq_ignore_ascii_case(known))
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
    test: fn(&str, Signs) -> bool,
    known: rustc_hash::FxHashMap<&'a str, bool>,
}

impl<'a> Names<'a> {
    pub fn new(signs: Signs) -> Self {
        Self {
            signs,
            test: is_secret_name,
            known: Default::default(),
        }
    }

    pub fn of_settings(signs: Signs) -> Self {
        Self {
            test: is_secret_setting,
            ..Self::new(signs)
        }
    }

    pub fn is_secret(&mut self, name: &'a str) -> bool {
        if let Some(known) = self.known.get(name) {
            return *known;
        }
        let is_secret = (self.test)(name, self.signs);
        self.known.insert(name, is_secret);
        is_secret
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
