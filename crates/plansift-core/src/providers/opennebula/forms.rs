//! The forms in which the commands and the API give a record, and those that prove nothing.

use bumpalo::Bump;

use super::text;
use crate::input::{Format, RecordForms, Unreadable, Unusable, XmlList};
use crate::syntax::lines::{Lines, indent};
use crate::syntax::yaml;
use crate::value::Node;

pub(super) const FORMS: RecordForms = RecordForms {
    take_text: |lines, arena| take_yaml(lines, arena).or_else(|| text::take(lines, arena).map(Ok)),
    open_envelope: open_rpc,
    xml_list: Some(XmlList {
        suffix: "_POOL",
        noun: "pool",
        if_empty: Unusable {
            code: "empty-pool",
            what: "is an OpenNebula pool with nothing in it.",
            next_step: "Check that the user may see the objects, or fetch each with `show -x ID`.",
        },
    }),
    check_line: check_for_table,
    resembles_record: |tree| {
        tree.children()
            .any(|root| root.is_section() && !root.name().contains(char::is_lowercase))
    },
    yaml_signs: &["TEMPLATE:"],
    text_signs: &["TEMPLATE>", "MEMORY=\"", "MEMORY = \""],
};

/// What `--yaml` prints: a name in capitals, and everything indented under it.
fn take_yaml<'a>(lines: &mut Lines<'a>, arena: &'a Bump) -> Option<Result<Node<'a>, Unreadable>> {
    let is_name = |name: &str| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    let mut ahead = *lines;
    let margin = indent(ahead.take_if(|line| line.trim().strip_suffix(':').is_some_and(is_name))?);
    ahead.take_if(|line| indent(line) > margin && line.trim().split_once(':').is_some_and(|(key, _)| is_name(key)))?;
    // Ruby puts the quote that closes a string of several lines at the margin.
    ahead.skip_while(|line| indent(line) > margin || matches!(line.trim(), "" | "'"));
    let text = &lines.rest()[..lines.rest().len() - ahead.rest().len()];
    *lines = ahead;
    Some(yaml::parse(text, arena).map_err(|fault| Unreadable::record(Format::Yaml, fault)))
}

fn open_rpc(root: Node<'_>) -> Option<Result<&str, Unusable>> {
    match root.name() {
        "methodResponse" => Some(rpc_payload(root)),
        "methodCall" => Some(Err(Unusable {
            code: "rpc-request",
            what: "is an XML-RPC request, which holds a password and no record.",
            next_step: "Give the server's reply instead, or the output of `onevm show -x ID`.",
        })),
        _ => None,
    }
}

/// A reply holds a success flag, the record or a message, and an error code from the server's `Request.h`.
fn rpc_payload(reply: Node<'_>) -> Result<&str, Unusable> {
    // XML-RPC lets a string go without its `<string>`.
    let mut values = reply
        .at("params/param/value/array/data")
        .all("value")
        .map(|value| value.children().next().unwrap_or(value).text().trim());
    if let (Some("1"), Some(record)) = (values.next(), values.next())
        && record.starts_with('<')
    {
        return Ok(record);
    }
    let what = match values.next().and_then(|code| code.parse().ok()) {
        Some(0x100) => "is an XML-RPC reply with no record in it: the login was refused.",
        Some(0x200) => "is an XML-RPC reply with no record in it: the user may not see the object.",
        Some(0x400) => "is an XML-RPC reply with no record in it: the object does not exist.",
        _ => "is an XML-RPC reply with no record in it: the call failed.",
    };
    Err(Unusable {
        code: "rpc-error",
        what,
        next_step: "Check the id and the login, and fetch the record again, as with `onevm show -x ID`.",
    })
}

fn check_for_table(line: &str) -> Option<Unusable> {
    let is_show = line.ends_with(" INFORMATION") && line.contains(|c: char| c.is_ascii_digit());
    let is_list = line.starts_with("ID ") && line.contains(" NAME ");
    let is_heading = (is_show || is_list) && line.chars().all(|c| matches!(c, 'A'..='Z' | '0'..='9' | ' '));
    is_heading.then_some(Unusable {
        code: "record-table",
        what: "is the table that an OpenNebula command prints without `-x`, which leaves too much out to prove anything.",
        next_step: "Add `-x`, as in `onevm show -x ID`. For a VM, `--all` also does.",
    })
}
