//! Whether one line hints at a credential. Where the secret lies in it need not be known, since the line is masked.

use super::names::{is_secret_name, is_secret_setting, is_switch};
use super::{Signs, embedded};

/// Commands that take a password after a flag that does not say so, each with its flags.
const FLAGS: [(&[&str], &[&str]); 10] = [
    (
        &[
            "mysql",
            "mysqldump",
            "mysqladmin",
            "mysqlsh",
            "mysqlimport",
            "mysqlcheck",
            "mariadb",
            "mariadb-dump",
            "mariadb-admin",
            "mongo",
            "mongosh",
            "mongodump",
            "mongorestore",
            "useradd",
            "usermod",
            "groupadd",
            "login",
            "cqlsh",
            "7z",
            "7za",
            "rar",
            "unrar",
            "racadm",
            "wsadmin",
            "xfreerdp",
            "rdesktop",
            "psexec",
        ],
        &["-p", "/p:"],
    ),
    (
        &[
            "sqlcmd",
            "osql",
            "bcp",
            "ipmitool",
            "zip",
            "unzip",
            "mosquitto_pub",
            "mosquitto_sub",
            "ssh-keygen",
        ],
        &["-P", "-N"],
    ),
    (&["redis-cli", "valkey-cli", "keydb-cli"], &["-a"]),
    (
        &["curl", "lftp", "http"],
        &["-u", "-U", "--user", "--proxy-user", "-b", "-a"],
    ),
    (
        &[
            "ldapsearch",
            "ldapadd",
            "ldapmodify",
            "ldapdelete",
            "ldapwhoami",
            "ipa-client-install",
            "adcli",
        ],
        &["-w"],
    ),
    (
        &["smbclient", "rpcclient", "net", "samba-tool"],
        &["-U", "--user", "user", "use"],
    ),
    (&["snmpwalk", "snmpget", "snmpset", "snmpbulkwalk"], &["-c", "-A", "-X"]),
    (&["openssl"], &["-k", "-K", "-hmac"]),
    (&["vault", "bao"], &["login", "unseal"]),
    (&["rabbitmqctl", "oneuser"], &["add_user", "create"]),
];

/// Commands, keywords and files that go with a credential, in small letters.
const WORDS: [&str; 28] = [
    "identified",
    "asplaintext",
    "convertto-securestring",
    "authorization",
    "masterauth",
    "rocommunity",
    "rwcommunity",
    "rocommunity6",
    "com2sec",
    "createuser",
    "passin",
    "passout",
    "netrc",
    "one_auth",
    "sqlplus",
    "cryptsetup",
    "cmdkey",
    "newusers",
    "set-cookie",
    "net-snmp-create-v3-user",
    "unseal",
    "x11vnc",
    "wpa-psk",
    "dsadd",
    "userlist",
    "add-account",
    "keyring",
    "shadow",
];

/// How the tokens of well-known services start.
const TOKEN_STARTS: [&str; 27] = [
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "glrt-",
    "gldt-",
    "xoxb-",
    "xoxp-",
    "xapp-",
    "AKIA",
    "ASIA",
    "AIza",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "sk-proj-",
    "sk-ant-",
    "hvs.",
    "hvb.",
    "tskey-",
    "SWMTKN-",
    "dop_v1_",
    "dckr_pat_",
    "AGE-SECRET-KEY-",
];
const SHORTEST_TOKEN: usize = 16;

/// Parts of password hashes, and of addresses that are credentials in themselves.
const MARKS: [&str; 15] = [
    "$1$",
    "$5$",
    "$6$",
    "$y$",
    "$2a$",
    "$2b$",
    "$2y$",
    "$apr1$",
    "$argon2",
    "{SSHA}",
    "PRIVATE KEY",
    "hooks.slack.com/",
    "/api/webhooks/",
    "webhook.office.com/",
    "api.telegram.org/bot",
];

/// What a line is part of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Setting {
    /// It is a whole value, and so may be a name or a description.
    Alone,
    Script,
}

pub(super) fn is_hinted(line: &str, setting: Setting, signs: Signs) -> bool {
    let line = line.trim();
    if line.len() < 4 {
        return false;
    }
    if names(line).any(|(name, _)| is_token(name)) {
        return true;
    }
    // A name, a path or a number, which most values are.
    if setting == Setting::Alone && !line.contains([' ', '\t', '=', ':', '$', '>']) {
        return false;
    }
    if only_switches(line) {
        return false;
    }
    let mut is_embedded = false;
    embedded::scan(line, signs, &mut |found| is_embedded |= !is_switch(found.value));
    if is_embedded || MARKS.iter().any(|mark| line.contains(mark)) {
        return true;
    }
    let words: Vec<&str> = line.split_whitespace().filter(|word| !only_refers(word)).collect();
    if words
        .iter()
        .any(|word| holds_login(word) || assigns_secret(word, signs) || looks_generated(word))
    {
        return true;
    }
    if setting == Setting::Alone && words.len() < 2 {
        return false;
    }
    if passes_password(&words) {
        return true;
    }
    let speaks = words.iter().position(|word| speaks_of_secret(word, signs));
    match setting {
        Setting::Script => speaks.is_some() || starts_with_secret(line, signs) || holds_bare_hex(line),
        Setting::Alone => speaks.is_some_and(|at| !is_description(&words, at)),
    }
}

/// Whether this flag gives the command a password.
pub(super) fn takes_password(command: &str, flag: &str) -> bool {
    flags_of(command).iter().any(|known| {
        let may_be_joined = !known.starts_with("--") && known.starts_with(['-', '/']);
        // The letter may end a cluster, as in `curl -sSu`.
        let ends_cluster = known.len() == 2 && is_cluster(flag) && flag.ends_with(&known[1..]);
        match flag.strip_prefix(known) {
            Some(rest) => may_be_joined || rest.is_empty() || rest.starts_with('='),
            None => ends_cluster,
        }
    })
}

fn is_cluster(flag: &str) -> bool {
    let letters = flag.strip_prefix('-').unwrap_or("-");
    letters.bytes().all(|byte| byte.is_ascii_alphabetic())
}

fn flags_of(command: &str) -> &'static [&'static str] {
    let name = command.rsplit(['/', '\\', '(', '`']).next().unwrap_or(command);
    let name = name.trim_end_matches(".exe");
    let is_among = |commands: &[&str]| commands.iter().any(|known| name.eq_ignore_ascii_case(known));
    let row = FLAGS.iter().find(|(commands, _)| is_among(commands));
    row.map_or(&[], |(_, flags)| flags)
}

fn passes_password(words: &[&str]) -> bool {
    let mut command = "";
    for word in words {
        let bare = word.trim_matches(['"', '\'', '[', ']', ',', ';']);
        if takes_password(command, bare) {
            return true;
        }
        if !flags_of(bare).is_empty() {
            command = bare;
        } else if matches!(bare, "|" | "&&" | "||") || word.ends_with(';') && !word.contains(['"', '\'']) {
            command = "";
        }
    }
    false
}

/// Each name in a text, with what follows it.
fn names(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.');
    let mut rest = text;
    std::iter::from_fn(move || {
        let from_name = &rest[rest.find(is_in_name)?..];
        let (name, after) = from_name.split_at(from_name.find(|c| !is_in_name(c)).unwrap_or(from_name.len()));
        rest = after;
        Some((name, after))
    })
}

fn is_token(name: &str) -> bool {
    name.len() >= SHORTEST_TOKEN && TOKEN_STARTS.iter().any(|start| name.starts_with(start))
}

/// `lock_passwd: false`, `PasswordAuthentication no` or `export TOKEN="$FROM_VAULT"`.
pub(super) fn only_switches(line: &str) -> bool {
    let line = line.trim().trim_start_matches("- ").trim_start_matches("export ");
    let Some((name, rest)) = names(line).next() else {
        return false;
    };
    let value = rest.trim_start_matches([' ', '=', ':']);
    let is_assigned = line.starts_with(name) && value.len() < rest.len() && !value.is_empty();
    is_assigned && !is_token(name) && (is_switch(value.trim_matches(['"', '\''])) || is_variable(value))
}

/// A word that says where a secret is kept: an ARN, or `PASSWORD=$FROM_VAULT`.
fn only_refers(word: &str) -> bool {
    let is_assigned_variable = |(name, value): (&str, &str)| !name.contains([':', ';', '@']) && is_variable(value);
    word.starts_with("arn:") || word.split_once('=').is_some_and(is_assigned_variable)
}

fn is_variable(text: &str) -> bool {
    let Some(name) = text.trim_matches('"').strip_prefix('$') else {
        return false;
    };
    match name.strip_prefix('{').and_then(|name| name.strip_suffix('}')) {
        Some(braced) => braced
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '.')),
        None => name.chars().all(|c| c.is_ascii_uppercase() || c == '_'),
    }
}

/// `user:password@host` with or without a scheme, or a token before the host of a URL.
fn holds_login(word: &str) -> bool {
    let Some((before, host)) = word.rsplit_once('@') else {
        return false;
    };
    // The digest of a container image, after its tag.
    if host.starts_with("sha256:") {
        return false;
    }
    match before.split_once("://") {
        Some((_, login)) => {
            let login = login.split('/').next().unwrap_or(login);
            let is_port = |(_, rest): (&str, &str)| rest.parse::<u16>().is_ok() && !before.ends_with(login);
            let is_token = login.len() >= 12 && before.ends_with(login);
            is_token || login.split_once(':').is_some_and(|parts| !is_port(parts))
        }
        None => {
            let kinds = ["mailto:", "user:", "group:", "serviceAccount:"];
            let names_mailbox = kinds.iter().any(|kind| before.starts_with(kind)) && !host.contains(['(', ':', '/']);
            before.contains(':') && !names_mailbox
        }
    }
}

/// `sig=...` or `"auth":"..."`, whose names say too little to count anywhere else.
fn assigns_secret(word: &str, signs: Signs) -> bool {
    names(word).any(|(name, rest)| {
        let is_assigned = rest.starts_with('=') || rest.starts_with("\":") || rest.starts_with("':");
        if !is_assigned || !is_secret_setting(name, signs) {
            return false;
        }
        let value = rest.trim_matches(['=', ':', '"', '\'', ',', ';', '}']);
        value.is_empty() || !is_switch(value)
    })
}

fn speaks_of_secret(word: &str, signs: Signs) -> bool {
    names(word).any(|(name, rest)| {
        let bare = name.trim_matches(['-', '.']);
        let is_setting = name.starts_with('-') || rest == ":" || rest.starts_with('>');
        let is_listed = WORDS.iter().any(|known| bare.eq_ignore_ascii_case(known));
        is_listed || is_secret_name(bare, signs) || is_setting && is_secret_setting(bare, signs)
    })
}

/// `key = ...` or `community ...` in a configuration file.
fn starts_with_secret(line: &str, signs: Signs) -> bool {
    names(line)
        .next()
        .is_some_and(|(name, _)| is_secret_setting(name, signs))
}

/// Whether the words are such as "Password reset service", rather than "the password is ...".
fn is_description(words: &[&str], secret_at: usize) -> bool {
    let is_plain = |word: &&str| {
        let word = word.trim_matches(['.', ',', '(', ')']);
        let is_short = word.len() <= 4 && word.chars().all(char::is_alphanumeric);
        is_short || word.chars().all(|c| c.is_alphabetic() || c == '-')
    };
    let following = &words[secret_at + 1..];
    // A sentence starts with a capital, and a command or a directive does not.
    let gives_value = match secret_at {
        0 => !words[0].starts_with(char::is_uppercase) || !words[0].contains(char::is_lowercase),
        _ => following.len() == 1,
    };
    let is_flag = |word: &&str| word.len() > 1 && word.starts_with('-');
    words.iter().all(is_plain) && !words.iter().any(is_flag) && !gives_value && following.first() != Some(&"is")
}

/// Capitals, small letters and digits, mixed as no name mixes them.
fn looks_generated(word: &str) -> bool {
    let is_break = |c: char| c.is_ascii_punctuation() && !matches!(c, '@' | '!' | '#' | '$' | '*' | '^');
    word.split(is_break).map(str::as_bytes).any(|part| {
        let turns = |pair: &&[u8]| pair[0].is_ascii_digit() != pair[1].is_ascii_digit();
        let has_both_cases = part.iter().any(u8::is_ascii_uppercase) && part.iter().any(u8::is_ascii_lowercase);
        part.len() >= 8 && has_both_cases && part.windows(2).filter(turns).count() >= 3
    })
}

/// A long hexadecimal number that the line does not call a digest.
fn holds_bare_hex(line: &str) -> bool {
    const DIGESTS: [&str; 8] = [
        "sha",
        "md5",
        "sum",
        "digest",
        "commit",
        "checkout",
        "fingerprint",
        "uuid",
    ];

    let mut numbers = line.split(|c: char| !c.is_ascii_hexdigit());
    numbers.any(|number| number.len() >= 32) && !DIGESTS.iter().any(|word| line.to_lowercase().contains(word))
}
