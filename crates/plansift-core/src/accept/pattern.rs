//! Patterns in which `*` stands for any text. Nothing else is special, since addresses are full of brackets.

/// Whether the pattern matches the whole text.
pub(super) fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let Some(mut rest) = text.strip_prefix(start).and_then(|text| text.strip_suffix(end)) else {
        return false;
    };
    for part in middle.split('*') {
        let Some((_, after)) = rest.split_once(part) else {
            return false;
        };
        rest = after;
    }
    true
}

/// Whether the pattern matches an address or a path, or something that holds it: a module, a resource with instances,
/// a block or a map.
pub(super) fn covers(pattern: &str, text: &str) -> bool {
    let (mut is_quoted, mut is_escaped) = (false, false);
    for (at, c) in text.char_indices() {
        match c {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            '.' | '[' if !is_quoted && matches(pattern, &text[..at]) => return true,
            _ => {}
        }
    }
    matches(pattern, text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_covers_what_lies_within_and_not_what_starts_alike() {
        let address = r#"module.app["eu.1"].vm.web[0]"#;
        for pattern in [
            "*",
            "module.app",
            "*.web",
            "module.*.vm.w*b[*]",
            r#"module.app["eu.1"].vm.web"#,
            address,
        ] {
            assert!(covers(pattern, address), "{pattern}");
        }
        for pattern in ["module.ap", "vm.web", "*.we", "*.web[1]", "*eu", "*web*web*", ""] {
            assert!(!covers(pattern, address), "{pattern}");
        }
        assert!(!matches("ab*ba", "aba"));
    }
}
