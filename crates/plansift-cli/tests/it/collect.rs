//! `plansift collect` and `explain --collect`, against the loopback server.

use std::fs;

use serde_json::{Value, json};

use crate::server::{Mood, PASSWORD, Server, USER};
use crate::{Project, Run};

fn sign_in(project: Project, server: &Server) -> Project {
    project
        .with("OPENNEBULA_ENDPOINT", &server.url)
        .with("OPENNEBULA_USERNAME", USER)
        .with("OPENNEBULA_PASSWORD", PASSWORD)
}

fn serve(case: &str, mood: Mood) -> (Project, Server) {
    let project = Project::of(case);
    let server = Server::start(&project, mood);
    (sign_in(project, &server), server)
}

/// Collects, and checks that no part of the password is shown.
pub fn collect(project: &Project, flags: &str) -> Run {
    let run = project.run(format!("collect plan.json -o got {flags}").trim_end());
    assert!(
        !run.stdout.contains("s3cr") && !run.stderr.contains("s3cr"),
        "{}",
        run.stderr
    );
    run
}

#[test]
fn collecting_gives_the_report_of_the_recorded_files() {
    for case in [
        "vm-estate",
        "disk-shadowed-block",
        "res-rule-ignored",
        "old-vm-group-members",
    ] {
        let (project, server) = serve(case, Mood::Replay);
        collect(&project, "").ends_with(0);
        let recorded = project.report("plan.json evidence");
        assert_eq!(project.report("plan.json got"), recorded, "{case}");
        assert_eq!(project.report("plan.json --collect"), recorded, "{case}");
        assert!(!server.calls().is_empty(), "{case}");
    }
}

#[test]
fn each_record_takes_one_info_call_with_no_flag_set() {
    let (project, server) = serve("disk-shadowed-block", Mood::Replay);
    collect(&project, "").ends_with(0);
    let calls = server.calls();
    assert_eq!(calls.len(), project.files("got").len());
    assert!(calls.contains(&"one.vm.info 786 0".to_owned()) && calls.contains(&"one.template.info 758 0 0".to_owned()));
    for call in &calls {
        let words: Vec<_> = call.split(' ').collect();
        assert!(
            words[0].ends_with(".info") && words[2..].iter().all(|flag| *flag == "0"),
            "{call}"
        );
    }
}

#[test]
#[cfg(unix)]
fn only_the_owner_can_read_the_records() {
    use std::os::unix::fs::PermissionsExt;

    let (project, _server) = serve("disk-shadowed-block", Mood::Replay);
    let mode = |name| fs::metadata(project.path(name)).unwrap().permissions().mode() & 0o777;
    collect(&project, "").ends_with(0);
    assert_eq!((mode("got"), mode("got/vm-786.xml")), (0o700, 0o600));

    fs::set_permissions(project.path("got/vm-786.xml"), fs::Permissions::from_mode(0o644)).unwrap();
    project.run("collect plan.json got -o got").ends_with(0);
    assert_eq!(
        mode("got/vm-786.xml"),
        0o600,
        "a second run fetches and writes the record anew"
    );
}

#[test]
fn the_variables_of_onevm_work_too() {
    let project = Project::of("disk-shadowed-block");
    let server = Server::start(&project, Mood::Replay);
    project.write("auth", format!("\u{feff}{USER}:{PASSWORD}\r\n"));
    let project = project.with("ONE_XMLRPC", &server.url).with("ONE_AUTH", "auth");
    collect(&project, "").ends_with(0);
    assert_eq!(
        project.read("got/vm-786.xml").trim(),
        project.read("evidence/vm-786.xml").trim()
    );
}

#[test]
fn an_endpoint_in_the_plan_is_not_used() {
    let project = Project::of("disk-shadowed-block");
    let server = Server::start(&project, Mood::Replay);
    let mut plan: Value = serde_json::from_str(&project.read("plan.json")).unwrap();
    plan["configuration"]["provider_config"]["opennebula"]["expressions"] =
        json!({"endpoint": {"constant_value": server.url}});
    project.write("plan.json", plan.to_string());
    let project = project
        .with("OPENNEBULA_USERNAME", USER)
        .with("OPENNEBULA_PASSWORD", PASSWORD);
    collect(&project, "").ends_with(1).says("Set OPENNEBULA_ENDPOINT");
    assert!(server.calls().is_empty());
}

#[test]
fn a_wrong_password_is_tried_once_and_leaves_a_folder_that_passes_no_gate() {
    let (project, server) = serve("disk-grown", Mood::Replay);
    collect(&project, "").ends_with(0);
    project.run("explain plan.json got --fail-on surprise").ends_with(0);

    let before = server.calls().len();
    let project = project.with("OPENNEBULA_PASSWORD", "s3cr-wrong");
    collect(&project, "")
        .ends_with(1)
        .says("refused the user name or password");
    assert_eq!(server.calls().len(), before + 1);
    project
        .run("explain plan.json got --fail-on surprise")
        .ends_with(2)
        .says("did not finish");
    project
        .run("explain plan.json --collect --fail-on surprise")
        .ends_with(1);
}

#[test]
fn a_missing_vm_is_a_warning_that_trips_the_gate() {
    let project = Project::of("disk-shadowed-block");
    project.write("got/vm-786.xml", project.read("evidence/vm-786.xml"));
    fs::rename(project.path("evidence/vm-786.xml"), project.path("by-hand.xml")).unwrap();
    let server = Server::start(&project, Mood::Replay);
    let project = sign_in(project, &server);
    collect(&project, "")
        .ends_with(0)
        .says("warning: vm-786 was not collected: the server has no such object");
    assert!(
        !project.path("got/vm-786.xml").exists(),
        "an earlier run's record must not stand in for it"
    );
    project
        .run("explain plan.json got --fail-on restart")
        .ends_with(2)
        .says("Could not collect vm-786");
    project
        .run("explain plan.json --collect --fail-on restart")
        .ends_with(2)
        .says("Could not collect vm-786");
    project
        .run("explain plan.json got by-hand.xml --fail-on restart")
        .ends_with(0);
}

#[test]
fn a_record_that_only_the_user_can_fetch_is_kept() {
    let project = Project::of("libvirt-size-rounded");
    let script = project.run("collect plan.json --print -o got").ends_with(0).stdout;
    let (_, rest) = script.split_once("> ").unwrap();
    let file = rest.lines().next().unwrap();
    project.write(file, "<volume/>");
    collect(&project, "").ends_with(0);
    assert_eq!(project.read(file), "<volume/>");
}

#[test]
fn a_deleted_template_is_named_but_passes() {
    let project = Project::of("disk-shadowed-block");
    fs::remove_file(project.path("evidence/template-758.xml")).unwrap();
    let server = Server::start(&project, Mood::Replay);
    let run = sign_in(project, &server).run("explain plan.json --collect --fail-on restart");
    run.ends_with(0).says("Could not collect template-758");
}

#[test]
fn a_forbidden_vm_is_a_warning_that_trips_the_gate() {
    let (project, _server) = serve("disk-grown", Mood::ForbidVms);
    collect(&project, "").ends_with(0).says("this user may not read it");
    project
        .run("explain plan.json got --fail-on restart")
        .ends_with(2)
        .says("lacks the right to read");
}

#[test]
fn a_stall_ends_after_three_tries() {
    let (project, server) = serve("disk-grown", Mood::Stall);
    collect(&project, "--timeout 0.3").ends_with(1).says("timed out");
    assert!(server.calls().len() <= 3);
}

#[test]
fn a_busy_server_is_asked_again() {
    let (project, server) = serve("disk-grown", Mood::BusyOnce);
    collect(&project, "").ends_with(0);
    assert_eq!(server.calls()[0], server.calls()[1]);
}

#[test]
fn replies_that_are_not_records_are_named_and_never_repeat_the_password() {
    collect(&serve("disk-grown", Mood::NotXml).0, "")
        .ends_with(1)
        .says("is not XML-RPC");
    collect(&serve("disk-grown", Mood::Fault).0, "")
        .ends_with(0)
        .says("Cannot take reader:***");
    let (project, server) = serve("disk-grown", Mood::Redirect);
    collect(&project, "").ends_with(1).says("redirects");
    assert_eq!(server.calls().len(), 1);
}

#[test]
fn https_checks_the_certificate_unless_told_not_to() {
    let project = Project::of("disk-grown");
    let _other = Server::start_with_tls(&project);
    fs::rename(project.path("ca.pem"), project.path("other.pem")).unwrap();
    let server = Server::start_with_tls(&project);

    let project = sign_in(project, &server).with("SSL_CERT_FILE", "other.pem");
    collect(&project, "").ends_with(1).says("is not trusted");
    assert!(server.calls().is_empty());
    let project = project.with("OPENNEBULA_INSECURE", "true");
    collect(&project, "").ends_with(0);
    collect(
        &project
            .with("OPENNEBULA_INSECURE", "false")
            .with("SSL_CERT_FILE", "ca.pem"),
        "",
    )
    .ends_with(0);
}

/// The recorded VM, many times over, with ids 2000, 2010 and so on. Somebody else's VM lies among them.
fn estate(vms: usize) -> Project {
    let project = Project::of("disk-shadowed-block");
    let mut plan: Value = serde_json::from_str(&project.read("plan.json")).unwrap();
    let (change, record) = (
        plan["resource_changes"][0].to_string(),
        project.read("evidence/vm-786.xml"),
    );
    let copy = |id: usize| {
        project.write(
            &format!("evidence/vm-{id}.xml"),
            record.replacen("<ID>786<", &format!("<ID>{id}<"), 1),
        );
        let change = change
            .replace("\"786\"", &format!("\"{id}\""))
            .replace("machine.web", &format!("machine.web{id}"));
        serde_json::from_str::<Value>(&change).unwrap()
    };
    copy(2005);
    plan["resource_changes"] = (0..vms).map(|index| copy(2000 + 10 * index)).collect();
    for section in ["prior_state", "resource_drift"] {
        plan.as_object_mut().unwrap().remove(section);
    }
    project.write("plan.json", plan.to_string());
    project
}

#[test]
fn a_large_plan_is_fetched_in_pages_and_keeps_only_its_own_vms() {
    let project = estate(80);
    fs::remove_file(project.path("evidence/vm-2020.xml")).unwrap();
    let server = Server::start(&project, Mood::Replay);
    let project = sign_in(project, &server);
    collect(&project, "").ends_with(0).says("vm-2020 was not collected");
    let calls: Vec<_> = server
        .calls()
        .into_iter()
        .filter(|call| call.starts_with("one.vm"))
        .collect();
    let pages = [
        "one.vmpool.infoextended -2 2000 2490 -1",
        "one.vmpool.infoextended -2 2500 2790 -1",
    ];
    assert_eq!(calls, [pages[0], "one.vm.info 2020 0", pages[1]]);
    assert_eq!(
        project
            .files("got")
            .iter()
            .filter(|name| name.starts_with("vm-"))
            .count(),
        79
    );
    assert_eq!(
        project.read("got/vm-2790.xml").trim(),
        project.read("evidence/vm-2790.xml").trim()
    );
}

#[test]
fn a_server_without_extended_pools_is_asked_for_each_vm() {
    let project = estate(30);
    let server = Server::start(&project, Mood::NoPools);
    let project = sign_in(project, &server);
    collect(&project, "").ends_with(0);
    assert_eq!(
        project
            .files("got")
            .iter()
            .filter(|name| name.starts_with("vm-"))
            .count(),
        30
    );
}

#[test]
fn print_gives_commands_and_connects_to_nothing() {
    let (project, server) = serve("disk-shadowed-block", Mood::Replay);
    project
        .run("collect plan.json --print -o a;b")
        .ends_with(0)
        .prints("onevm show -x 786 > 'a;b/vm-786.xml'\n");
    assert!(server.calls().is_empty() && !project.path("a;b").exists());
    Project::of("libvirt-size-rounded")
        .run("collect plan.json --print")
        .ends_with(0)
        .prints("vol-dumpxml");
}

#[test]
fn no_proxy_is_used() {
    let (project, server) = serve("disk-grown", Mood::Replay);
    let proxy = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    proxy.set_nonblocking(true).unwrap();
    let address = format!("http://{}", proxy.local_addr().unwrap());
    // This short form of the loopback address reads as a host's name, so no exception for loopback could cover it.
    let host = if cfg!(target_os = "linux") {
        "127.1"
    } else {
        "127.0.0.1"
    };
    let endpoint = server.url.replace("127.0.0.1", host);
    let project = project
        .with("OPENNEBULA_ENDPOINT", endpoint)
        .with("HTTPS_PROXY", &address)
        .with("HTTP_PROXY", &address);
    collect(&project, "--timeout 2s").ends_with(0);
    assert!(proxy.accept().is_err());
}

#[test]
fn the_credentials_in_the_home_folder_are_the_last_resort() {
    let project = Project::of("disk-grown");
    let server = Server::start(&project, Mood::Replay);
    let home = project.path("home").display().to_string();
    let project = project.with("ONE_XMLRPC", &server.url).with("HOME", home);
    collect(&project, "").ends_with(1).says("no credentials are set");
    project.write("home/.one/one_auth", format!("{USER}:{PASSWORD}\n"));
    collect(&project, "").ends_with(0);
    project.write("home/.one/one_auth", PASSWORD.replace(':', ""));
    collect(&project, "").ends_with(1).says("~/.one/one_auth must hold");
    collect(&project.with("ONE_AUTH", format!("{USER}:{PASSWORD}")), "").ends_with(0);
}
