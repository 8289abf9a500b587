//! Puts users' text into advice and prose without letting it become code.

use std::fmt::Write as _;

/// One word of a POSIX shell command.
pub(crate) fn shell(word: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-./=:,@+".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// An HCL string literal, in which nothing is interpolated.
pub(crate) fn hcl(text: &str) -> String {
    let mut literal = String::with_capacity(text.len() + 2);
    literal.push('"');
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '"' | '\\' => literal.extend(['\\', c]),
            '\n' => literal.push_str("\\n"),
            '\r' => literal.push_str("\\r"),
            '\t' => literal.push_str("\\t"),
            '$' | '%' if chars.peek() == Some(&'{') => literal.extend([c, c]),
            _ if c.is_control() => drop(write!(literal, "\\u{:04x}", u32::from(c))),
            _ => literal.push(c),
        }
    }
    literal.push('"');
    literal
}

/// The name of an argument, or a key of a map, which is quoted unless it is a plain name.
pub(crate) fn hcl_key(name: &str) -> String {
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    // As an object's first key, `for` would open a loop.
    if starts_well && is_plain && name != "for" {
        name.to_owned()
    } else {
        hcl(name)
    }
}

/// An HCL block, laid out as `terraform fmt` would. The values are already literals.
pub(crate) fn block(name: &str, arguments: &[(&str, String)]) -> String {
    let width = arguments.iter().map(|(key, _)| key.len()).max().unwrap_or_default();
    let mut block = format!("{name} {{\n");
    for (key, value) in arguments {
        let _ = writeln!(block, "  {key:width$} = {value}");
    }
    block + "}"
}

/// "a", "a and b", or "a, b and c".
pub(crate) fn list(items: &[impl AsRef<str>]) -> String {
    let words: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match words.split_last() {
        None => String::new(),
        Some((only, [])) => (*only).to_owned(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
    }
}

/// A list that names at most `most` items and counts the rest: "a, b and 3 more".
pub(crate) fn few(items: impl IntoIterator<Item = String>, most: usize) -> String {
    let mut items = items.into_iter();
    let mut named: Vec<_> = items.by_ref().take(most).collect();
    let rest = items.count();
    if rest > 0 {
        named.push(format!("{rest} more"));
    }
    list(&named)
}

/// "1 disk", or "2 disks".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A size in mebibytes as a person says it: "512 MiB", "15 GiB", "1.5 GiB".
pub(crate) fn mebibytes(size: i64) -> String {
    match (size / 1024, size % 1024) {
        (whole @ 1.., 0) => format!("{whole} GiB"),
        (whole @ 1.., 512) => format!("{whole}.5 GiB"),
        _ => format!("{size} MiB"),
    }
}

/// A size in bytes as a person says it: "44 bytes", "1.2 KiB", "3.0 MiB".
pub(crate) fn bytes(size: usize) -> String {
    let (unit, name) = match size {
        ..1024 => return count(size, "byte"),
        1024..0x10_0000 => (1 << 10, "KiB"),
        _ => (1 << 20, "MiB"),
    };
    format!("{}.{} {name}", size / unit, size % unit * 10 / unit)
}

/// The text with its first letter in upper case.
pub(crate) fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(chars)
        .collect()
}

/// The text as it goes on a sentence. A first word such as "NIC" keeps its capitals.
pub(crate) fn uncapitalised(text: &str) -> String {
    let mut chars = text.chars();
    match chars.next() {
        Some(first) if !chars.as_str().starts_with(char::is_uppercase) => first.to_lowercase().chain(chars).collect(),
        _ => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_word_cannot_end_its_quotes() {
        assert_eq!(shell("module.a.b"), "module.a.b");
        assert_eq!(shell(r#"vm["it's; $(x)"]"#), r#"'vm["it'\''s; $(x)"]'"#);
        assert_eq!(shell(""), "''");
    }

    #[test]
    fn a_few_items_are_named_and_the_rest_counted() {
        let items = || ["a", "b", "c"].map(String::from);
        assert_eq!(few(items(), 3), "a, b and c");
        assert_eq!(few(items(), 1), "a and 2 more");
    }

    #[test]
    fn an_abbreviation_keeps_its_capitals() {
        assert_eq!(uncapitalised("A disk"), "a disk");
        assert_eq!(uncapitalised("NIC 0"), "NIC 0");
    }

    #[test]
    fn an_hcl_string_interpolates_nothing() {
        assert_eq!(hcl("${a} %{b} $c \"d\"\n\u{1b}"), r#""$${a} %%{b} $c \"d\"\n\u001b""#);
    }
}
