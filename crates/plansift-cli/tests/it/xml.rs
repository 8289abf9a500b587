//! Reads the XML that the binary writes, strictly.

use std::collections::HashMap;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;

pub struct Element {
    pub name: String,
    pub attributes: HashMap<String, String>,
    pub text: String,
}

/// Every element, in the order of the document. It panics unless the document is well formed.
pub fn elements(xml: &str) -> Vec<Element> {
    let is_forbidden = |c| matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    let resolve = |escaped: &str| {
        let text = unescape(escaped).unwrap().into_owned();
        assert!(!escaped.contains('<') && !text.contains(is_forbidden), "{escaped:?}");
        text
    };
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut elements, mut open) = (Vec::<Element>::new(), Vec::new());
    loop {
        let text = match reader.read_event().unwrap() {
            Event::Start(tag) => {
                assert!(elements.is_empty() || !open.is_empty(), "a second root");
                let attributes = tag.attributes().map(Result::unwrap);
                open.push(elements.len());
                elements.push(Element {
                    name: tag.name().into_inner().to_owned(),
                    attributes: attributes
                        .map(|a| (a.key.into_inner().to_owned(), resolve(&a.value)))
                        .collect(),
                    text: String::new(),
                });
                continue;
            }
            Event::End(_) => {
                open.pop();
                continue;
            }
            Event::Text(text) => resolve(&text),
            Event::GeneralRef(entity) => resolve(&format!("&{};", &*entity)),
            Event::Decl(_) => continue,
            Event::Eof => break,
            other => panic!("unexpected {other:?}"),
        };
        match open.last() {
            Some(&innermost) => elements[innermost].text.push_str(&text),
            None => assert_eq!(text.trim(), ""),
        }
    }
    assert!(open.is_empty() && !elements.is_empty(), "{xml}");
    elements
}
