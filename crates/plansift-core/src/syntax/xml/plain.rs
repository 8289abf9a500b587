//! Recognises the markup that nearly all of a pool consists of: tags with no attribute or prefix, and values with no
//! entity. That takes a fraction of the time of the general reader's three events for each value. Whatever is not plain,
//! errors included, is left to the general reader.

/// One piece of plain markup.
pub(super) enum Markup<'a> {
    /// A whole element with no children.
    Leaf {
        name: &'a str,
        text: &'a str,
    },
    Start(&'a str),
    End(&'a str),
}

/// The markup that `text` starts with, indentation aside, and what follows it.
#[inline]
pub(super) fn first(text: &str) -> Option<(Markup<'_>, &str)> {
    let tag = text.trim_ascii_start().strip_prefix('<')?;
    if let Some(end) = tag.strip_prefix('/') {
        let (name, rest) = name(end)?;
        return Some((Markup::End(name), rest.strip_prefix('>')?));
    }
    let (name, rest) = name(tag)?;
    if let Some(rest) = rest.strip_prefix("/>") {
        return Some((Markup::Leaf { name, text: "" }, rest));
    }
    let content = rest.strip_prefix('>')?;
    let leaf = value(content).and_then(|(text, end)| {
        Some((
            Markup::Leaf { name, text },
            end.strip_prefix("</")?.strip_prefix(name)?.strip_prefix('>')?,
        ))
    });
    Some(leaf.unwrap_or((Markup::Start(name), content)))
}

fn name(text: &str) -> Option<(&str, &str)> {
    let length = text
        .bytes()
        .position(|byte| !byte.is_ascii_alphanumeric() && byte != b'_')?;
    (length > 0).then(|| text.split_at(length))
}

/// One CDATA section, or text that needs no trimming and has no entity.
fn value(content: &str) -> Option<(&str, &str)> {
    if let Some(data) = content.strip_prefix("<![CDATA[") {
        let (text, rest) = data.split_at(memchr::memchr(b']', data.as_bytes())?);
        return Some((text, rest.strip_prefix("]]>")?));
    }
    if content.starts_with('\n') {
        return None;
    }
    Some(content.split_at(content.bytes().position(|byte| byte == b'<' || byte == b'&')?))
}
