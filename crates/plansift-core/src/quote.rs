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
    fn an_hcl_string_interpolates_nothing() {
        assert_eq!(hcl("${a} %{b} $c \"d\"\n\u{1b}"), r#""$${a} %%{b} $c \"d\"\n\u001b""#);
    }
}
