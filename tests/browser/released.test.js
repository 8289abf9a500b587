// The released interface of the npm package, <plan-sift> and the page. Add to these tests as it grows, and never edit
// one to make it pass.
/** @import * as Api from "../../crates/plansift-wasm/package/index.js" */
import assert from "node:assert/strict";
import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import * as s from "./support.js";

const PACKAGE = join(s.DIST, "npm");
const FIXTURES = join(s.ROOT, "crates/plansift-cli/tests/fixtures");
/** The reports that earlier builds saved, by their path in FIXTURES. */
const SAVED = ["report-v1.json", ...readdirSync(join(FIXTURES, "reports")).map((name) => `reports/${name}`)];
const TYPES = `Content Input Options Report Action ApplyStep Cause Column Confidence Device DeviceKind DiffLine Effect Fate
  Finding Fix InputInfo Language LineChange Location Loss Need Outcome PlanInfo Progress Resource Rule Source Step Summary
  Values Verdict Warning`.split(/\s+/);

/** @param {string} name @returns {Api.Report} */
const saved = (name) => JSON.parse(s.text(join(FIXTURES, name)));

const manifest = JSON.parse(s.text(join(PACKAGE, "package.json")));
/** @type {typeof Api} */
const { explain } = await import(pathToFileURL(join(PACKAGE, manifest.exports["."].node)).href);

const browser = await s.launch();
after(browser.close);
const folder = s.scratch();
cpSync(s.DIST, folder, { recursive: true });
cpSync(FIXTURES, folder, { recursive: true });
const host = await s.serve(folder);

/** Opens a page with this body, on which `events` collects each `plansift-report`. @param {string} body */
function hostPage(body) {
  const listen = `<script>events = []; document.addEventListener("plansift-report", (event) => events.push(event))</script>`;
  const html = `<!doctype html><title>Host</title>${listen}<script src="plansift-embed.js"></script>${body}`;
  writeFileSync(join(folder, "host.html"), html);
  return browser.open(`${host}host.html`);
}

test("the package keeps its name and the names of its types", () => {
  assert.equal(manifest.name, "plansift");
  const declarations = ["index.d.ts", "report.d.ts"].map((name) => s.text(join(PACKAGE, name))).join("\n");
  for (const name of TYPES) assert.match(declarations, new RegExp(`^export (type|interface) ${name}\\b`, "m"));
});

test("explain opens each saved report whole", async () => {
  for (const name of SAVED) assert.deepEqual(await explain([s.text(join(FIXTURES, name))]), saved(name), name);
});

test("explain takes a saved plansift.toml", async () => {
  const files = [...s.caseFiles("disk-shadowed-block"), join(FIXTURES, "plansift-v1.toml")];
  const report = await explain(files.map((name) => ({ name, content: s.text(name) })));
  assert.equal(report.findings.find((it) => it.surprise)?.accepted, "Scratch disk, rebuilt at boot");
});

test("the element shows each saved report, and its event holds the report whole", async () => {
  const { page, problems } = await hostPage(`<plan-sift report="${SAVED[0]}"></plan-sift>`);
  for (const [position, name] of SAVED.entries()) {
    await page.locator("plan-sift").evaluate((it, url) => it.setAttribute("report", url), name);
    await s.eventually(async () => assert.equal(await page.evaluate("events.length"), position + 1));
    assert.deepEqual(await page.evaluate("events.at(-1).detail"), saved(name), name);
    assert.notEqual(await s.headline(page), "");
  }
  assert.deepEqual(await page.evaluate("[events[0].bubbles, events[0].composed]"), [true, true]);
  assert.deepEqual(problems, []);
});

test("the element observes report and theme", async () => {
  const { page } = await hostPage(`<plan-sift theme="light"></plan-sift><plan-sift theme="dark"></plan-sift>`);
  /** @type {string[]} */
  const observed = await page.evaluate(`customElements.get("plan-sift").observedAttributes`);
  assert.ok(observed.includes("report") && observed.includes("theme"), String(observed));
  /** @param {number} position */
  const ink = (position) => s.box(page, "Plan").nth(position).evaluate((it) => getComputedStyle(it).color);
  await s.eventually(async () => assert.notEqual(await ink(0), await ink(1)));
});

for (const file of ["index.html", "plansift.html"]) {
  test(`${file} opens a saved report, and marks its findings for scripts`, async () => {
    const { page, problems } = await browser.open(host + file);
    await s.box(page, "Server records").waitFor();
    await s.box(page, "Plan").fill(s.text(join(FIXTURES, "reports/with-records.json")));
    const surprise = saved("reports/with-records.json").findings.find((it) => it.surprise);
    const expected = `${surprise?.address} ${surprise?.cause} ${surprise?.effect}`;
    await s.eventually(async () => assert.ok((await s.shownFindings(page)).includes(expected)));
    assert.deepEqual(problems, []);
  });
}
