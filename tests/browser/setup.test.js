// `cargo xtask setup` on a machine that lacks things. Its PATH holds only Node and stand-ins, so nothing is installed.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import * as s from "./support.js";

/** Shell code that makes a program at the path in `$made`. */
const MAKE = `/bin/mkdir -p "\${made%/*}"; echo '#!/bin/sh' > "$made"; /bin/chmod +x "$made"`;

const APT = `[ "$1" = install ] || exit 0; echo "apt $4" >> "$HOME/log"; made="$HOME/bin/$4"; ${MAKE}`;
const APT_WITHOUT_PACKAGES = `[ "$1" != install ]`;

/** As npm, it knows only its version and Playwright's installer. @param {string} install */
const npmThat = (install) => `[ "$1" = --version ] && exit 0; [ "$4 $5" = "playwright-core install" ] || exit 1; ${install}`;
const NPM = npmThat(`echo playwright $7 $8 >> "$HOME/log"; made=$(node -p "require('playwright-core').$7.executablePath()"); ${MAKE}`);
const OFFLINE_NPM = npmThat("exit 1");

/**
 * Runs the set-up, and gives its status, its last line, and what it installed.
 *
 * @param {Record<string, string>} programs Shell scripts by name, besides those of a user who is not root.
 * @param {Record<string, string>} [variables]
 */
function setup(programs, variables) {
  const home = s.scratch();
  const bin = join(home, "bin");
  mkdirSync(bin);
  symlinkSync(process.execPath, join(bin, "node"));
  for (const [name, script] of Object.entries({ id: "echo 1000", "apt-get": APT, npm: NPM, ...programs })) {
    writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  writeFileSync(join(home, "log"), "");
  const env = { PATH: bin, HOME: home, ...variables };
  const { status, stderr } = spawnSync(join(s.TARGET, "debug/xtask"), ["setup"], { env, encoding: "utf8" });
  const installed = s.text(join(home, "log")).split("\n").filter(Boolean);
  return { status, installed, error: stderr.match(/^error: .*/m)?.[0] ?? "" };
}

const ROOT_USER = { id: "echo 0" };

describe("the set-up", { skip: process.platform !== "linux" }, () => {
  test("installs nothing that is there", () => {
    assert.deepEqual(setup({ ...ROOT_USER, jq: "", "google-chrome": "", firefox: "" }), { status: 0, installed: [], error: "" });
  });

  test("as root, installs the system's packages", () => {
    assert.deepEqual(setup(ROOT_USER), { status: 0, installed: ["apt jq", "apt chromium", "apt firefox-esr"], error: "" });
  });

  test("as root, turns to Playwright where the system has no browser that runs", () => {
    const installed = ["playwright chromium --with-deps", "playwright firefox --with-deps"];
    const programs = { ...ROOT_USER, jq: "", "apt-get": APT_WITHOUT_PACKAGES, "chromium-browser": "exit 1" };
    assert.deepEqual(setup(programs), { status: 0, installed, error: "" });
  });

  test("as another user, gets the browsers through Playwright", () => {
    assert.deepEqual(setup({ jq: "" }), { status: 0, installed: ["playwright chromium", "playwright firefox"], error: "" });
  });

  test("says what to install when it cannot get it", () => {
    const offline = setup({ jq: "", chromium: "", npm: OFFLINE_NPM });
    assert.equal(offline.status, 1);
    assert.match(offline.error, /need firefox.*apt install firefox-esr.*set FIREFOX/);
    assert.match(setup({}).error, /apt install jq/);
  });

  test("does not replace a browser that is named, but missing", () => {
    const { installed, error } = setup({ ...ROOT_USER, jq: "" }, { CHROMIUM: "/no/such/browser" });
    assert.deepEqual(installed, []);
    assert.match(error, /CHROMIUM names \/no\/such\/browser/);
  });
});
