//! The ordinary ways in which scripts and keys hold a password that nothing marks, and their calm twins.

use plansift_core::Report;
use plansift_core::report::{LineChange, Source};
use serde_json::{Value, json};

use super::{outputs, shown, update};
use crate::support::{change, explain_texts, finding, plan};

/// It is in small letters only, so nothing but its surroundings gives it away. It takes the place of each `§`.
const SECRET: &str = "swordfishpie";

const COMMANDS: &str = r#"mysql -uroot -p§ db
/usr/bin/mysqldump -h db -p'§' shop
mysqladmin -u root password §
mysql -e "CREATE USER a IDENTIFIED BY '§'"
psql -c "ALTER ROLE app WITH ENCRYPTED PASSWORD '§'"
PGPASSWORD=§ psql -h db
mongosh -u app -p § db
sqlcmd -S db -U sa -P §
sqlplus app/§@db
redis-cli -h cache -a § ping
curl -u admin:§ https://x.example
curl -sSu admin:§ https://x.example
curl --user=admin:§ https://x.example
curl -H "Authorization: Bearer §" https://x.example
curl -H 'X-Api-Key: §' https://x.example
curl -H 'Cookie: session=§' https://x.example
curl -d '{"auth":"§"}' https://x.example
wget --http-password § https://x.example
sshpass -p § ssh host
docker login -u app -p § registry.example
echo § | docker login --password-stdin
echo § | passwd --stdin root
echo 'root:§' | chpasswd
useradd -m -p § app
htpasswd -b /etc/users app §
ldapsearch -D cn=admin -w § -b dc=x
ipmitool -H bmc -U root -P § power on
smbclient //nas/share -U app%§
mount -t cifs //nas/share /mnt -o user=app,pass=§
snmpwalk -v2c -c § switch
openssl pkcs12 -export -passout pass:§
keytool -list -storepass §
unzip -P § bundle.zip
kubeadm join x:6443 --token §
kubeadm join x:6443 --certificate-key §
tailscale up --authkey=§
vault login §
rabbitmqctl add_user app §
subscription-manager register --activationkey §
consul agent -encrypt-key §
echo -n § | cryptsetup luksOpen /dev/vdb data
net user admin § /add
$p = ConvertTo-SecureString "§" -AsPlainText -Force
$password = "§"
java -Ddb.password=§ -jar app.jar
sed -i 's/PASSWORD_HERE/§/' app.conf
echo "db:5432:*:app:§" > ~/.pgpass
echo "DB_PASSWORD=${OVERRIDE:-§}" >> .env
DB_PASSWORD=ab;§
DB_PASSWORD='$§'
PASSWORD="correct horse §"
export SERVICE_KEY=§
requirepass §
masterauth §
rootpw §
machine x.example login app password §
rocommunity § default
define('DB_PASSWORD', '§');
<add key="ApiToken" value="§" />
<Password>§</Password>
the password is §
postgres://app:§@db/x
redis://:§@db/x
postgres://app:p@§@db/x
postgres://app:a/§@db/x
https://§@git.example/a/b.git
https://x.example/a?access_token=§&b=1
https://x.example/a?sv=2020&sig=§
https://x.example/a?key=§
https://hooks.slack.com/services/T0/B0/§
jdbc:mysql://db/x?user=app&password=§
Server=x;User Id=a;Pwd=§;
Endpoint=sb://x/;SharedAccessKey=§
app:§@tcp(db:3306)/x
ghp_§§
root:$6$salt$§:19000::::::
{"auths": {"r": {"auth": "§"}}}
{"env": [{"name": "DB_PASSWORD", "value": "§"}]}
{"command": ["app", "--password", "§"]}
{"run": "mysql -p§"}"#;

const BLOCKS: [&str; 23] = [
    "chpasswd:\n  list: |\n    root:§\n  expire: false",
    "chpasswd:\n  list:\n  - root:§",
    "chpasswd: { list: [\n  'root:§'\n] }",
    "users:\n  - name: a\n    plain_text_passwd: §",
    "password: |\n  §",
    "password: >-\n  one\n\n  §",
    "password: one\n  §",
    "passwords:\n- §",
    "env:\n- name: DB_PASSWORD\n  value: §",
    "env:\n- value: §\n  name: DB_PASSWORD",
    "write_files:\n- path: /etc/app/secret\n  owner: root\n  content: |\n    §",
    "runcmd:\n- [mysql, -u, root, -p§]",
    "chpasswd <<EOF\nroot:§\nEOF",
    "cat > /root/.token <<'END'\n§\nEND",
    "mysql -u root \\\n  -p§",
    "register --token \\\n  §",
    "CREATE USER a IDENTIFIED BY\n'§';",
    "SECRET=\"one\n§\"",
    "<AdministratorPassword>\n<Value>§</Value>\n</AdministratorPassword>",
    "expect \"Password:\"\nsend \"§\\r\"",
    "[client.admin]\nkey = §",
    "-----BEGIN OPENSSH PRIVATE KEY-----\n§\n-----END OPENSSH PRIVATE KEY-----",
    "variable \"db_password\" {\n  default = \"§\"\n}",
];

const PLAIN_LINES: &str = "apt-get install -y nginx postgresql-16
mkdir -p /srv/data
ssh -p 2222 deploy@host.example
docker run -p 80:80 nginx:1.27
mysql -u root -P 3307 shop
curl -fsSL https://x.example/install.sh | sh
git clone git@git.example:team/app.git
git clone ssh://git@git.example:2222/team/app.git
useradd -m -s /bin/bash app
systemctl enable --now OpenNebulaAgent
PasswordAuthentication no
ssh_pwauth: false
lock_passwd: true
export DB_PASSWORD=\"$FROM_VAULT\"
token_ttl: 3600
proxy_bypass: localhost
ssh_authorized_keys:
hostname: Win2022Server
image: app:1.2@sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08";

const PLAIN_VALUES: [&str; 10] = [
    "vra-cpu-with-password",
    "Password reset service",
    "db-password-rotation",
    "secretsmanager:GetSecretValue",
    "AmazonEC2ContainerRegistryReadOnly",
    "/subscriptions/0b1f6471-1bf0-4dda-aec3-cb9272f09590/resourceGroups/Web/providers/Microsoft.Compute",
    "PROD-WEB-SERVER-01/disk-image-backup",
    "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
    "user:ann@example.com",
    "{\"size\": 2}",
];

fn edit(before: Value, after: Value) -> Report {
    explain_texts(&[&plan(&[update(json!({"note": before}), json!({"note": after}))], &[])])
}

fn context(before: Value, after: Value) -> Report {
    let side = |context| json!({"id": "1", "name": "web", "context": context});
    let vm = change("opennebula_virtual_machine.web", &["update"], side(before), side(after));
    explain_texts(&[&plan(&[vm], &[])])
}

fn script(lines: &str) -> Value {
    json!(format!("#!/bin/sh\n{lines}\n"))
}

fn added(report: &Report) -> Vec<&str> {
    let lines = report.findings[0].diff.iter();
    let added = lines.filter(|line| line.change == LineChange::Added);
    added.map(|line| line.text.as_str()).collect()
}

#[test]
fn a_password_in_a_line_is_masked_alone_and_in_a_script() {
    let mut leaks = Vec::new();
    for form in COMMANDS.lines() {
        let line = form.replace('§', SECRET);
        let reports = [
            edit(json!("old"), json!(line)),
            edit(script("true"), script(&line)),
            edit(json!(null), json!({"inner": [line]})),
        ];
        for (at, report) in reports.iter().enumerate() {
            if outputs(report).contains(SECRET) {
                leaks.push((at, form));
            }
        }
    }
    assert_eq!(leaks, []);
}

#[test]
fn a_password_on_a_later_line_is_masked_and_the_script_goes_on() {
    let is_wrong = |form: &&str| {
        let lines = form.replace('§', SECRET) + "\nreboot now";
        let report = edit(script("true"), script(&lines));
        outputs(&report).contains(SECRET) || added(&report).last() != Some(&"reboot now")
    };
    assert_eq!(BLOCKS.into_iter().filter(is_wrong).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_generated_word_in_a_script_is_masked_with_no_other_hint() {
    for word in ["Xk4t9Qm2vB", "9f86d081884c7d659a2feaa0c55ad015"] {
        let report = edit(script("true"), script(&format!("./enrol.sh {word}")));
        assert_eq!(added(&report), ["(sensitive)"]);
    }
    assert_eq!(
        shown(&edit(json!(""), json!("admin:Xk4t9Qm2vB")), "note")[1],
        "(sensitive)"
    );
}

#[test]
fn a_changed_password_is_seen_to_change() {
    let report = edit(script("DB_PASSWORD=first-1"), script("DB_PASSWORD=second-2"));
    assert_eq!(added(&report), ["DB_PASSWORD=(sensitive)"]);
}

#[test]
fn a_plain_changed_line_stays_readable_beside_a_password() {
    let login = format!("mysql -p{SECRET}");
    let report = edit(script(&login), script(&format!("{login}\n{PLAIN_LINES}")));
    assert_eq!(added(&report), PLAIN_LINES.lines().collect::<Vec<_>>());
}

#[test]
fn an_ordinary_value_stays_readable() {
    for value in PLAIN_VALUES {
        assert_eq!(shown(&edit(json!("old"), json!(value)), "note")[1], value);
    }
}

#[test]
fn the_names_that_contexts_use_hide_their_values_and_their_neighbours_do_not() {
    let secret = "PASSWORD_BASE64 ROOT_PW DBPASS BINDPW MYSQL_PWD VAULT_SECRET_ID TS_AUTHKEY JOIN_KEY SSH_KEY_PRIV \
        GITHUB_PAT RHSM_ACTIVATION_KEY SNMP_COMMUNITY SLACK_WEBHOOK TEAMS_WEBHOOK_URL DATADOG_KEY TLS_KEY_BASE64 \
        REGISTRY_AUTH ERLANG_COOKIE ADMIN_HASH AUTH_SALT SIM_PIN RUNNERTOKEN SENTRY_DSN stripe_key";
    let plain =
        "APP_ENV SSH_PUBLIC_KEY GPG_KEY KEYMAP KEYBOARD SALT_MASTER PROXY_BYPASS AUTH_MODE TOKEN_TTL SECRET_NAME";
    let is_shown = |key: &&str| outputs(&context(json!({}), json!({*key: SECRET}))).contains(SECRET);
    assert_eq!(secret.split(' ').filter(is_shown).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(plain.split(' ').find(|key| !is_shown(key)), None);
}

#[test]
fn of_a_hidden_script_only_the_extent_of_the_change_is_told() {
    let side = |lines, password| json!({"START_SCRIPT": script(lines), "PASSWORD": password});
    let report = context(side("first\nsecond", "one"), side("first\nthird\nfourth", "other"));
    let diff = |path| &finding(&report, Source::Plan, path).diff;
    assert_eq!(
        diff("context.START_SCRIPT")[0].text,
        "changes, 29 bytes: 1 line removed, 2 added, 2 unchanged"
    );
    assert_eq!(*diff("context.PASSWORD"), []);
    assert!(!outputs(&report).contains("fourth"));
    let report = context(json!({"START_SCRIPT": "echo a"}), json!({"START_SCRIPT": "echo b"}));
    assert_eq!(report.findings[0].diff[0].text, "its 1 line changes");
}

#[test]
fn a_name_in_blocks_that_are_marked_for_one_password_is_no_secret() {
    let copies = |block: Value| {
        let side = json!({"part": [block]});
        let mut holder = change("cloud_app.a", &["no-op"], side.clone(), side);
        holder["change"]["after_sensitive"] = json!({"part": true});
        let copies = update(json!({"note": ""}), json!({"note": "web-01 code-02"}));
        shown(&explain_texts(&[&plan(&[holder, copies], &[])]), "note")[1].to_owned()
    };
    let named = json!({"name": "web-01", "code": "code-02", "password": SECRET});
    assert_eq!(copies(named), "web-01 (sensitive)");
    assert_eq!(
        copies(json!({"name": "web-01", "code": "code-02"})),
        "(sensitive) (sensitive)"
    );
}
