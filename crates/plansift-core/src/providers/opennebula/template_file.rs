//! Commands that merge lines into a template on the server, and leave the rest of it alone.

use crate::engine::Context;
use crate::quote;
use crate::value::Value;

/// One line of a template; nothing for a value that is empty, secret or in need of the server's escaping.
pub(super) fn assignment(key: &str, value: Value, cx: &Context) -> Option<String> {
    let separator = if key == "BRIDGE_LIST" { " " } else { "," };
    let text = match value {
        Value::List(items) => {
            let texts: Option<Vec<_>> = items.iter().map(|item| item.text()).collect();
            texts?.join(separator)
        }
        Value::Bool(true) => "YES".to_owned(),
        Value::Bool(false) => "NO".to_owned(),
        _ => value.text()?.to_owned(),
    };
    let is_plain = !text.is_empty()
        && !value.holds_secret()
        && !text.contains(|c: char| c == '"' || c == '\\' || c.is_control())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && cx.literal(Value::Text(&text)).is_some();
    is_plain.then(|| format!("{}=\"{text}\"", key.to_ascii_uppercase()))
}

/// `command` is one that takes a file and `--append`, such as `onevnet update 5`.
pub(super) fn append(lines: &[String], command: &str) -> String {
    let words: Vec<_> = lines.iter().map(|line| quote::shell(line)).collect();
    let words = words.join(" ");
    format!("file=$(mktemp) &&\nprintf '%s\\n' {words} > \"$file\" &&\n{command} \"$file\" --append")
}
