//! The XML that the server sends, as a tree.

use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::Event;

/// Far deeper than any record. Searching and dropping a tree recurse, so a reply must not choose the depth.
const MAX_DEPTH: usize = 64;

#[derive(Default)]
pub struct Element<'a> {
    pub name: String,
    /// The text directly inside it, with entities resolved.
    pub text: String,
    pub children: Vec<Element<'a>>,
    /// The element as the server wrote it, with its tags.
    pub source: &'a str,
}

impl<'a> Element<'a> {
    /// The root of a document, unless the document is broken or nested too deeply.
    pub fn parse(xml: &'a str) -> Option<Self> {
        let xml = xml.trim_start_matches('\u{feff}');
        let mut reader = Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        // Each open element, with the offset of its start tag.
        let mut open: Vec<(Self, usize)> = Vec::new();
        loop {
            let offset = reader.buffer_position() as usize;
            match (reader.read_event().ok()?, open.last_mut()) {
                (Event::Start(tag), _) => {
                    if open.len() >= MAX_DEPTH {
                        return None;
                    }
                    let element = Self {
                        name: tag.local_name().into_inner().to_owned(),
                        ..Self::default()
                    };
                    open.push((element, offset));
                }
                (Event::End(_), _) => {
                    let (mut element, start) = open.pop()?;
                    element.source = xml.get(start..reader.buffer_position() as usize)?;
                    match open.last_mut() {
                        Some((parent, _)) => parent.children.push(element),
                        None => return Some(element),
                    }
                }
                (Event::Text(text), Some((element, _))) => element.text.push_str(&text.xml10_content()),
                (Event::CData(text), Some((element, _))) => element.text.push_str(&text.xml10_content()),
                (Event::GeneralRef(entity), Some((element, _))) => match entity.resolve_char_ref().ok()? {
                    Some(character) => element.text.push(character),
                    None => element.text.push_str(resolve_xml_entity(&entity)?),
                },
                (Event::Eof, _) => return None,
                _ => {}
            }
        }
    }

    /// The first child with this name.
    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// The first element with this name at any depth, this one included.
    pub fn find(&self, name: &str) -> Option<&Self> {
        if self.name == name {
            return Some(self);
        }
        self.children.iter().find_map(|child| child.find(name))
    }
}

#[cfg(test)]
mod tests {
    use super::{Element, MAX_DEPTH};

    #[test]
    fn an_element_has_its_text_resolved_and_its_source_exact() {
        let source = "<VM><NAME>a &lt; &#xe9;<![CDATA[ & b]]></NAME><OS/></VM>";
        let xml = format!("\u{feff}<?xml version=\"1.0\"?>\n<VM_POOL>\n  {source}\n</VM_POOL>");
        let pool = Element::parse(&xml).unwrap();
        assert_eq!(pool.child("VM").unwrap().source, source);
        assert_eq!(pool.find("NAME").unwrap().text, "a < é & b");
        assert_eq!(pool.find("OS").unwrap().source, "<OS/>");
    }

    #[test]
    fn broken_or_very_deep_xml_is_refused() {
        let nested = |depth| "<A>".repeat(depth) + &"</A>".repeat(depth);
        assert!(Element::parse(&nested(MAX_DEPTH)).is_some());
        for xml in ["", "<A>", "<A></B>", "<A>&nbsp;</A>", &nested(MAX_DEPTH + 1)] {
            assert!(Element::parse(xml).is_none(), "{xml}");
        }
    }
}
