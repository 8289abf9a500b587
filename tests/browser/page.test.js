// The paste tool: getting inputs in, and what bad ones and failures look like.
import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import * as s from "./support.js";

const browser = await s.launch();
after(browser.close);
const site = await s.serve(s.DIST);

const DETACHED = "old-template-disk-and-nic-detached";
const [plan, ...records] = s.caseFiles(DETACHED).filter((file) => !file.endsWith(".hcl"));

test("pasting a plan and its XML shows the template's devices, their loss and the fix, under a sub-path", async () => {
  const { page, problems, requests } = await browser.open(site);
  await s.box(page, "Plan").fill(s.text(plan));
  await s.box(page, "Server records").fill(records.map(s.text).join(""));
  const devices = page.locator("[data-cause=template][data-effect=destructive]");
  await s.eventually(async () => assert.equal(await devices.count(), 2));
  assert.match(await s.headline(page), /deletes 4 GiB of data by detaching disk vda/);
  const shown = (await devices.allInnerTexts()).join("\n");
  assert.match(shown, /disk \{[^}]*image_id\s+= 1753/);
  assert.match(shown, /nic \{[^}]*network_id\s+= 1763/);
  assert.deepEqual(await page.locator(".ps-devices .ps-fate").allInnerTexts(), ["detached", "detached"]);
  assert.match(await page.locator(".ps-apply ol").innerText(), /detach/i);

  assert.deepEqual(problems, []);
  assert.deepEqual(requests.sort(), [site, `${site}plansift.css`, `${site}plansift.js`]);
  assert.equal(page.url(), site);
  const stored = await page.evaluate(async () => [localStorage.length, sessionStorage.length, document.cookie, await indexedDB.databases()]);
  assert.deepEqual(stored, [0, 0, "", []]);
});

test("the single file, opened from disk with no network, explains dropped files and makes no request", async () => {
  const { page, problems, requests } = await browser.open(s.SINGLE_FILE, { offline: true });
  const files = s.caseFiles("vm-estate");
  await s.drop(page, files);
  const report = s.cliReport(files);
  assert.equal(await s.headline(page), s.plain(report.summary.headline));
  assert.deepEqual(await s.shownFindings(page), s.standingFindings(report));
  await page.getByText("Rule reference").click();
  await page.locator(".ps-reference").getByText(report.rules[0].id, { exact: true }).waitFor();
  assert.deepEqual([requests, problems], [[s.SINGLE_FILE], []]);
});

test("the policy of both pages forbids a connection, even to the site itself", async () => {
  for (const url of [site, s.SINGLE_FILE]) {
    const { page } = await browser.open(url);
    const violated = await page.evaluate((target) => {
      fetch(target, { mode: "no-cors" }).catch(() => undefined);
      return new Promise((resolve) => {
        document.addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        setTimeout(resolve, 20_000, "nothing");
      });
    }, site);
    assert.equal(violated, "connect-src");
  }
});

test("each example is one of the recordings, and gives the command line's answer", async () => {
  const { page } = await browser.open(s.SINGLE_FILE);
  const cases = readdirSync(s.caseFolder("")).filter((name) => s.text(join(s.ROOT, "web/src/examples.rs")).includes(`"${name}"`));
  const expected = cases.map((name) => s.plain(s.cliReport(s.caseFiles(name)).summary.headline));
  await s.box(page, "Plan").waitFor();
  const headlines = [];
  for (const example of await page.locator(".ps-gallery button").all()) {
    await example.click();
    await page.locator(".ps-folded").waitFor();
    headlines.push(await s.headline(page));
    await s.press(page, "more examples");
  }
  assert.equal(headlines.length, 11);
  assert.deepEqual(headlines.sort(), expected.sort());
});

test("the records box shows the command of the plan's provider", async () => {
  const { page } = await browser.open(s.SINGLE_FILE);
  await page.locator(".ps-gallery button", { hasText: "Proxmox: an empty disk" }).click();
  await s.press(page, "more examples");
  await page.locator(".ps-box", { hasText: "qm pending VMID" }).waitFor();
  assert.equal(await page.locator(".ps-box", { hasText: "onevm" }).count(), 0);
});

test("a paste into the wrong box still works", async () => {
  const { page } = await browser.open(s.SINGLE_FILE);
  await s.box(page, "Plan").fill(records.map(s.text).join(""));
  await s.box(page, "Server records").fill(s.text(plan));
  const expected = s.standingFindings(s.cliReport([plan, ...records]));
  await s.eventually(async () => assert.deepEqual(await s.shownFindings(page), expected));
});

test("a dropped folder is read, each input says what it is, and removing one changes the answer", async () => {
  const folder = s.scratch();
  cpSync(plan, join(folder, "plan.json"));
  cpSync(join(s.caseFolder(DETACHED), "evidence"), join(folder, "evidence"), { recursive: true });
  for (const skipped of ["terraform.tfstate", ".terraform/plan.json", ".terraform/modules/a/plan.json"]) cpSync(plan, join(folder, skipped));
  for (const url of [site, s.SINGLE_FILE]) {
    const { page } = await browser.open(url);
    await s.drop(page, [folder]);
    await s.headline(page);
    await s.press(page, `${1 + records.length} inputs`);
    const chips = page.getByRole("list", { name: "Inputs" }).getByRole("listitem");
    assert.equal(await chips.count(), 1 + records.length);
    assert.match(await chips.filter({ hasText: "plan.json" }).innerText(), /plan JSON · 4\.1 KiB/);
    await s.press(page, /Remove .*template-823/);
    await page.locator(".ps-needs").getByText(/onetemplate show/).waitFor();
    await s.press(page, "Clear all");
    await page.getByRole("status").waitFor({ state: "detached" });
  }
});

test("with the configuration, a finding shows its line and a patch to download", async () => {
  const name = "vm-import-replaces";
  const { page } = await browser.open(site);
  await s.choose(page, [...s.caseFiles(name), join(s.caseFolder(name), "config/main.tf")]);
  await s.headline(page);
  await page.getByText(/main\.tf:\d+/).first().waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), s.press(page, "Download patch")]);
  assert.match(s.text(await download.path()), /^--- a\/main\.tf\n[^]*\n\+ {4}ignore_changes = \[template_id/);
});

test("configuration with no plan is checked for traps", async () => {
  const { page } = await browser.open(site);
  await s.box(page, "Plan").fill(s.text(join(s.caseFolder("disk-size-without-image"), "config/main.tf")));
  assert.match(await s.headline(page), /^One trap.*names no image/);
});

test("a large paste becomes a chip with its size, and is explained", async () => {
  const { page } = await browser.open(site, { permissions: ["clipboard-write"] });
  await s.box(page, "Plan").focus();
  await page.evaluate((json) => navigator.clipboard.writeText(json + " ".repeat(2 << 20)), s.text(plan));
  await page.keyboard.press("ControlOrMeta+V");
  assert.equal(await s.headline(page), s.plain(s.cliReport([plan]).summary.headline));
  assert.equal(await s.box(page, "Plan").inputValue(), "");
  assert.match(await page.getByRole("list", { name: "Inputs" }).innerText(), /Paste 1 .*2\.0 MiB/);
});

test("bad input replaces the answer with its cause, and is kept", async () => {
  const { page } = await browser.open(s.SINGLE_FILE);
  await s.box(page, "Plan").fill(s.text(plan));
  await s.headline(page);
  const truncated = s.text(plan).slice(0, 900);
  await s.box(page, "Plan").fill(truncated);
  assert.match(await page.getByRole("alert").innerText(), /terraform show -json/);
  assert.equal(await page.getByRole("status").count(), 0);
  assert.equal(await s.box(page, "Plan").inputValue(), truncated);
});

test("markup in a plan or a file name stays text", async () => {
  const { page, problems } = await browser.open(s.SINGLE_FILE);
  const markup = "<img src=x onerror=alert(1)>";
  const change = { actions: ["update"], before: { note: "old" }, after: { note: markup } };
  const resource = { address: `demo_thing.a["${markup}"]`, mode: "managed", type: "demo_thing", name: "a", change };
  const json = JSON.stringify({ format_version: "1.2", planned_values: {}, resource_changes: [resource] });
  await s.choose(page, { name: `${markup}.json`, mimeType: "application/json", buffer: Buffer.from(json) });
  assert.match(await page.locator("[data-address]").innerText(), /<img src=x/);
  assert.deepEqual([await page.locator("img").count(), problems], [0, []]);
});

test("an analysis can be cancelled, and run again", async () => {
  const { page } = await browser.open(site);
  const worker = await s.analysisWorker(page);
  await worker.evaluate(() => void (Blob.prototype.arrayBuffer = () => new Promise(() => undefined)));
  await s.choose(page, plan);
  await page.getByRole("progressbar").waitFor();
  await s.press(page, "Cancel");
  await s.press(page, "Run again");
  assert.equal(await s.headline(page), s.plain(s.cliReport([plan]).summary.headline));
});

test("a crash of the analysis shows a message and keeps the inputs, and the next run works", async () => {
  const { page } = await browser.open(site);
  const worker = await s.analysisWorker(page);
  await worker.evaluate(() => {
    TextDecoder.prototype.decode = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  await s.box(page, "Plan").fill(s.text(plan));
  assert.match(await page.getByRole("alert").innerText(), /crashed.*inputs are kept/);
  assert.equal(await s.box(page, "Plan").inputValue(), s.text(plan));
  await s.choose(page, records);
  assert.equal(await s.headline(page), s.plain(s.cliReport([plan, ...records]).summary.headline));
});

test("a crash of the page itself shows a message and keeps the inputs", async () => {
  const { page } = await browser.open(site);
  await s.box(page, "Plan").waitFor();
  await page.evaluate(() => {
    const create = document.createElement.bind(document);
    document.createElement = (/** @type {string} */ tag) => create(tag === "article" ? "not a tag" : tag);
  });
  await s.box(page, "Plan").fill(s.text(plan));
  assert.match(await page.getByRole("alert").innerText(), /crashed/);
  assert.equal(await s.box(page, "Plan").inputValue(), s.text(plan));
});
