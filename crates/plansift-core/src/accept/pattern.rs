//! Patterns in which `*` stands for any text. Nothing else is special, since addresses are full of brackets.

/// Whether the pattern matches the whole text.
pub(super) fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('*') else {
        return pattern == text;
    };
    let (middle, end) = pattern.rsplit_once('*').unwrap_or(("", pattern));
    let inner = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    inner
        .and_then(|inner| {
            middle
                .split('*')
                .try_fold(inner, |rest, part| Some(rest.split_once(part)?.1))
        })
        .is_some()
}

/// Whether the pattern matches an address or a path, or something that holds it: a module, a resource with instances,
/// a block or a map.
pub(super) fn covers(pattern: &str, text: &str) -> bool {
    let (mut quoted, mut escaped) = (false, false);
    let mut ends = text.char_indices().filter(|&(_, c)| {
        quoted ^= c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        !quoted && (c == '.' || c == '[')
    });
    matches(pattern, text) || ends.any(|(end, _)| matches(pattern, &text[..end]))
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
