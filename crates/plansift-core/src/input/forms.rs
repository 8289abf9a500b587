//! What a provider says of the forms in which its server's records come.

use bumpalo::Bump;

use super::problem::{Unreadable, Unusable};
use crate::syntax::lines::Lines;
use crate::value::Node;

/// Takes the lines of a record, if one starts at the next line, and gives its tree. Otherwise it takes no line.
pub(crate) type TextReader = for<'a> fn(&mut Lines<'a>, &'a Bump) -> Option<Result<Node<'a>, Unreadable>>;

/// What it takes to find one server's records in an input. Plain XML and JSON become trees without any of it.
pub(crate) struct RecordForms {
    /// Reads a record that is neither XML nor JSON.
    pub take_text: TextReader,
    /// For an XML document that is an API's envelope: the XML inside it, or why it has none.
    pub open_envelope: for<'a> fn(Node<'a>) -> Option<Result<&'a str, Unusable>>,
    pub xml_list: Option<XmlList>,
    /// Tells from a line that no reader wants that a command was run in a way that proves nothing.
    pub check_line: fn(&str) -> Option<Unusable>,
    /// Whether a tree from JSON or text looks like a record. It only chooses the error of a run with no plan.
    pub resembles_record: fn(Node) -> bool,
    /// A YAML file in a folder is read only if it holds one of these.
    pub yaml_signs: &'static [&'static str],
    /// The same for a file that is not named as YAML, XML or JSON.
    pub text_signs: &'static [&'static str],
}

/// An XML document that lists records. A broken record in it costs only itself.
#[derive(Clone, Copy)]
pub(crate) struct XmlList {
    /// How the name of its root ends.
    pub suffix: &'static str,
    /// What the server's users call it.
    pub noun: &'static str,
    pub if_empty: Unusable,
}

impl RecordForms {
    /// Those of a server that prints only plain XML or JSON.
    pub const PLAIN: Self = Self {
        take_text: |_, _| None,
        open_envelope: |_| None,
        xml_list: None,
        check_line: |_| None,
        resembles_record: |_| false,
        yaml_signs: &[],
        text_signs: &[],
    };
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::{Arenas, Input, Servers, split};

    /// A server that prints `key: value` lines, the first of which is `cores`.
    static LINES: RecordForms = RecordForms {
        take_text: take_settings,
        ..RecordForms::PLAIN
    };

    fn take_settings<'a>(lines: &mut Lines<'a>, arena: &'a Bump) -> Option<Result<Node<'a>, Unreadable>> {
        if !lines.rest().starts_with("cores: ") {
            return None;
        }
        let mut settings = Vec::new();
        while let Some(line) = lines.take_if(|line| line.contains(": ")) {
            let (key, value) = line.split_once(": ")?;
            settings.push(Node::new(key, value, &[]));
        }
        Some(Ok(Node::holding("settings", "", &settings, arena)))
    }

    fn trees<'a>(text: &'a str, arenas: &'a Arenas) -> Vec<Node<'a>> {
        let servers = Servers {
            forms: vec![&LINES],
            ..Servers::default()
        };
        split::read(&Input::new("paste", text.as_bytes()), arenas, &servers).trees
    }

    #[test]
    fn a_provider_reads_its_own_text_among_prompts() {
        let arenas = Arenas::default();
        let text = "$ show 1\ncores: 2\nnet0: virtio=02:00:00:00:00:01\n$ show 2\ncores: 4\n";
        let read = trees(text, &arenas);
        assert_eq!(Vec::from_iter(read.iter().map(|tree| tree.str("cores"))), ["2", "4"]);
        assert_eq!(read[0].str("net0"), "virtio=02:00:00:00:00:01");
    }

    #[test]
    fn a_json_list_is_offered_by_entry_and_whole() {
        let arenas = Arenas::default();
        let read = trees(r#"[{"key": "cores"}, {"key": "memory"}]"#, &arenas);
        let [first, _, whole] = read[..] else {
            panic!("{read:?}");
        };
        assert_eq!(first.str("key"), "cores");
        let keys = whole.all("entry").map(|entry| entry.str("key"));
        assert_eq!(Vec::from_iter(keys), ["cores", "memory"]);
    }
}
