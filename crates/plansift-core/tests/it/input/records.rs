use plansift_core::Report;

use super::{form, small_plan, warnings};
use crate::support::explain_texts;

const FORMS: [&str; 5] = [
    "show.xml",
    "show.json",
    "show.yaml",
    "pool-extended.xml",
    "rpc-reply.xml",
];

fn beside_a_plan(record: &str) -> Report {
    explain_texts(&[&small_plan(), record])
}

/// Two records of one VM agree only if they were read to the same tree.
fn agree(one: &str, other: &str) -> bool {
    let report = explain_texts(&[&small_plan(), one, other]);
    assert!(
        report.inputs[1..]
            .iter()
            .all(|input| input.holds == ["1 OpenNebula VM"]),
        "{:?}",
        report.warnings
    );
    report.warnings.is_empty()
}

#[test]
fn every_form_of_a_record_gives_the_same_findings() {
    let (plan, xml) = (form("plan.json"), form("evidence/show.xml"));
    let expected = explain_texts(&[&plan, &xml]);
    for name in FORMS {
        let record = form(&format!("evidence/{name}"));
        assert!(agree(&xml, &record), "{name}");
        assert_eq!(explain_texts(&[&plan, &record]).findings, expected.findings, "{name}");
    }
}

#[test]
fn xml_is_read_whatever_its_spelling() {
    let json = r#"{"VM": {"ID": "1", "NAME": " a < b & é "}}"#;
    for xml in [
        "<VM><ID>1</ID><NAME> a &lt; b &amp; &#xe9; </NAME></VM>",
        "<?xml version=\"1.0\"?>\n<!-- saved -->\n<VM xmlns=\"urn:one\">\n<ID>\n  1\n</ID><NAME>\n <![CDATA[ a < b]]><![CDATA[ & é ]]>\n</NAME><OS/></VM>",
        "<o:VM xmlns:o=\"urn:one\"><o:ID>1</o:ID><o:NAME><![CDATA[ a < b & é ]]></o:NAME></o:VM>",
    ] {
        assert!(agree(json, xml), "{xml}");
    }
    assert!(!agree(json, "<VM><ID>1</ID><NAME>a &lt; b &amp; é</NAME></VM>"));
}

#[test]
fn yaml_is_read_as_ruby_writes_it() {
    let yaml =
        "---\nVM:\n  ID: '1'\n  A: 'one\n\n'\n  B: !binary |-\n    Y2Fmw6k=\n  C: &1 {}\n  D: *1\n  E: |\n    <x>\n";
    assert!(agree(
        r#"{"VM": {"ID": "1", "A": "one\n", "B": "café", "E": "<x>\n"}}"#,
        yaml
    ));
}

#[test]
fn records_that_disagree_prove_nothing() {
    let (plan, xml) = (form("plan.json"), form("evidence/show.xml"));
    let report = explain_texts(&[&plan, &xml, &xml.replace("vdb", "vdc")]);
    assert_eq!(warnings(&report), ["conflicting-records"]);
    assert_eq!(report.findings, explain_texts(&[&plan]).findings);
}

#[test]
fn lock_files_that_disagree_prove_nothing() {
    let plan = form("plan.json");
    let lock = "provider \"example.com/one/opennebula\" {\n  version = \"1.4.1\"\n}\n";
    let selected = |version| format!(r#"{{"provider_selections": {{"example.com/one/opennebula": "{version}"}}}}"#);
    assert_eq!(
        explain_texts(&[&plan, lock, &selected("1.4.1")]).resources,
        explain_texts(&[&plan, lock]).resources
    );
    let report = explain_texts(&[&plan, lock, &selected("1.5.0")]);
    assert_eq!(warnings(&report), ["conflicting-versions"]);
    assert_eq!(report.resources, explain_texts(&[&plan]).resources);
}

#[test]
fn one_unreadable_record_costs_only_itself() {
    let vm = |id| format!("<VM>\n  <ID>{id}</ID>\n</VM>\n");
    for (text, code) in [
        (format!("{}<VM>\n  <ID>2</NAME>\n</VM>\n{}", vm(1), vm(3)), "broken"),
        (format!("{}<VM>\n  <ID>2</ID>\n{}", vm(1), vm(3)), "truncated"),
        (
            format!("<VM_POOL>{}<VM><ID>2</NAME></VM>{}</VM_POOL>", vm(1), vm(3)),
            "broken-record",
        ),
        (format!("<VM_POOL>{}{}<VM><ID>2</ID><NA", vm(1), vm(3)), "broken-record"),
    ] {
        let report = beside_a_plan(&text);
        assert_eq!(report.inputs[1].holds, ["2 OpenNebula VMs"], "{text}");
        assert_eq!(warnings(&report)[0], code, "{text}");
    }
}

#[test]
fn a_record_that_proves_nothing_says_why() {
    let values = "<value><boolean>0</boolean></value><value><string>no</string></value><value><i4>1024</i4></value>";
    let error = format!(
        "<methodResponse><params><param><value><array><data>{values}</data></array></value></param></params></methodResponse>"
    );
    for (text, code) in [
        (error.as_str(), "rpc-error"),
        (
            "<methodCall><params><param><value>oneadmin:pw</value></param></params></methodCall>",
            "rpc-request",
        ),
        (
            "VIRTUAL MACHINE 5 INFORMATION   \nID                  : 5\nNAME                : web\n",
            "record-table",
        ),
        ("<notes>none</notes>", "unused-input"),
        ("<VM_POOL/>", "empty-pool"),
        ("", "empty!"),
    ] {
        assert_eq!(warnings(&beside_a_plan(text)), [code]);
    }
}

#[test]
fn an_element_has_the_text_between_its_tags() {
    let xml = "<VM><ID>1</ID><A><![CDATA[a]b]]></A><B><![CDATA[a]]><![CDATA[b]]></B><D>\n d\n</D><E>e&amp;</E>\
               <F>f<G>g</G></F><J><!-- j -->j</J><K-1 >k</K-1 ><L> <![CDATA[l]]></L><M><![CDATA[]]></M></VM>";
    let json = r#"{"VM": {"ID": "1", "A": "a]b", "B": "ab", "D": "d", "E": "e&", "F": {"G": "g"}, "J": "j",
                   "K-1": "k", "L": "l", "M": ""}}"#;
    assert!(agree(json, xml));
}
