// Finding things in a report: the annotated plan, the toggles, search and the keys.
/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import * as s from "./support.js";

const browser = await s.launch();
after(browser.close);
const site = await s.serve(s.DIST);
const files = s.caseFiles("vm-estate");
const report = s.cliReport(files);

/** @param {Parameters<typeof s.choose>[1]} inputs */
async function opened(inputs) {
  const { page } = await browser.open(site);
  await s.choose(page, inputs);
  await s.headline(page);
  // Yew yields to the browser before it runs effects, so the focus may come a moment after the headline.
  await page.locator(".ps-top:focus").waitFor();
  return page;
}

/** The last names of the resources whose findings are on show. @param {Page} page @param {string[]} expected */
const shows = (page, expected) =>
  s.eventually(async () => {
    const names = (await s.shownFindings(page)).map((it) => it.split(" ")[0].split(".").at(-1));
    assert.deepEqual(names, expected);
  });

/** @param {Page} page @param {string} text */
const search = (page, text) => page.getByRole("searchbox", { name: "Search", exact: true }).fill(text);

/** @param {Page} page @param {string} text */
const focusIsOn = (page, text) => page.locator(".ps-stop:focus").filter({ hasText: text }).waitFor();

/** A saved report of copies of one detached disk, each with a script of its own. @param {string[]} sizes */
function fleetOf(sizes) {
  const [finding, resource] = [report.findings[0], report.resources[0]];
  const address = (/** @type {number} */ n) => `${resource.type}.n${n}`;
  const findings = sizes.map((lost, n) => {
    const fixes = [{ summary: "Repair the state.", code: `repair n${n}` }];
    return { ...finding, address: address(n), title: `Disk of n${n}.`, lost, fixes };
  });
  const resources = sizes.map((_, n) => ({ ...resource, address: address(n) }));
  const summary = { ...report.summary, changes: sizes.length, surprises: sizes.length, harmless: 0 };
  const json = JSON.stringify({ ...report, summary, findings, resources });
  return { name: "report.json", mimeType: "application/json", buffer: Buffer.from(json) };
}

/** @param {number} count */
const distinct = (count) => Array.from({ length: count }, (_, n) => `${n + 1} GiB`);

test("the annotated plan marks each line, hides the artefacts at one switch, and opens a line's finding", async () => {
  const page = await opened(s.caseFiles("vra-cpu-only"));
  await s.press(page, "Annotated plan");
  const marked = page.locator("[data-kind]");
  const kinds = () => marked.evaluateAll((all) => all.map((it) => it.dataset.kind));
  await s.eventually(async () => assert.deepEqual(await kinds(), ["genuine", "artefact", "artefact", "artefact"]));
  await page.getByRole("switch", { name: "Hide artefacts" }).check();
  await page.getByText("Hidden: 1 artefact").waitFor();
  assert.deepEqual(await kinds(), ["genuine"]);
  assert.match(await marked.innerText(), /"cpu" = "2" -> "4"\s+updates in place/);
  await marked.click();
  assert.match(await page.locator("[data-cause=requested][data-effect=update]").innerText(), /Why/);
});

test("a hidden artefact that does harm leaves a line, and what only the server shows is added", async () => {
  const page = await opened(s.caseFiles("disk-shadowed-block"));
  await s.press(page, "Annotated plan");
  await page.getByRole("switch").check();
  await page.getByRole("button", { name: /hidden: Disk vdb.*loses data \(4 GiB\) · surprise/ }).waitFor();

  const fleet = await opened(s.inputFiles(join(s.ROOT, "tests/fleet")));
  await s.press(fleet, "Annotated plan");
  await fleet.getByRole("button", { name: /genuine # Disk vdb.*not in the plan/ }).waitFor();
});

test("a fleet's edit is one line, which names its machines and opens", async () => {
  const page = await opened(s.inputFiles(join(s.ROOT, "tests/fleet")));
  const line = page.locator(".ps-line").filter({ hasText: "from 256 MiB to 384 MiB" });
  assert.match(await line.innerText(), /restarts.*app-1.*cache-1.*web-1.*web-2/is);
  await line.locator("summary").first().click();
  await s.press(line, /web-1/);
  assert.match(await line.locator("[data-address*=web-1]").innerText(), /Evidence/);
  await line.getByText("Shut the VM down").waitFor();
});

test("the toggles have counts, show just their findings, and say when that hides a surprise", async () => {
  const page = await opened(files);
  await s.press(page, "Genuine 3");
  await shows(page, ["worker", "api", "bastion"]);
  await page.getByText("They hide 2 surprises.").waitFor();
  await s.press(page, "Artefacts 4");
  await shows(page, ["db", "proxy", "cache", "cache"]);
  await s.press(page, "Surprises 3");
  await shows(page, ["db", "proxy", "worker"]);
  assert.equal(await page.getByText("They hide").count(), 0);
  await s.press(page, "Surprises 3");
  await shows(page, ["db", "proxy", "worker", "api", "bastion"]);
});

test("each surprise has a badge, and lost data looks unlike a lost link", async () => {
  const page = await opened(files);
  assert.equal(await page.locator(".ps-badge", { hasText: /^surprise$/ }).count(), report.summary.surprises);
  const colour = (/** @type {string} */ hasText) =>
    page.locator(".ps-badge", { hasText }).evaluate((it) => getComputedStyle(it).backgroundColor);
  assert.notEqual(await colour("loses data (100 GiB)"), await colour("loses connectivity"));
});

test("search finds short names, tags, devices, evidence and fixes", async () => {
  const page = await opened(files);
  const fix = s.plain(report.findings[1].fixes?.[0].summary ?? "");
  for (const [text, expected] of /** @type {const} */ ([
    ["artefact surprise", ["db", "proxy"]],
    ["pgdata", ["db"]],
    ["<TARGET>vdb", ["db"]],
    [`proxy ${fix}`, ["proxy"]],
    ["start the vm again api", ["api"]],
    ["already applied", ["cache"]],
  ])) {
    await search(page, text);
    await shows(page, [...expected]);
  }
  const fleet = await opened(s.inputFiles(join(s.ROOT, "tests/fleet")));
  await search(fleet, 'module.vm["db-1"].this');
  await shows(fleet, ["this", "this"]);
});

test("the search stays when a record is added", async () => {
  const page = await opened(files.slice(0, 1));
  await search(page, "bastion");
  await s.choose(page, files.slice(1));
  await s.eventually(async () => assert.equal(await s.headline(page), s.plain(report.summary.headline)));
  assert.equal(await page.getByRole("searchbox").inputValue(), "bastion");
  await shows(page, ["bastion"]);
});

test("the rule reference has headings and a search", async () => {
  const { page } = await browser.open(site);
  await page.getByRole("heading", { name: "Rule reference" }).click();
  await page.getByRole("heading", { name: "proxmox", exact: true }).waitFor();
  await page.getByRole("searchbox", { name: "Search the rules" }).fill("Shadowed-Block");
  await s.eventually(async () => assert.deepEqual(await page.locator(".ps-reference h3").allInnerTexts(), ["opennebula"]));
  await page.locator(".ps-reference summary", { hasText: "opennebula/shadowed-block" }).click();
  await page.locator(".ps-reference dt", { hasText: "On apply" }).waitFor();
});

test("the member chosen on a grouped card is still chosen after scrolling away and back", async () => {
  const sizes = distinct(120);
  sizes[11] = sizes[10];
  const page = await opened(fleetOf(sizes));
  const chunk = page.locator(".ps-chunk").nth(4);
  await chunk.scrollIntoViewIfNeeded();
  await s.press(chunk, "n11");
  await chunk.getByText("repair n11").waitFor();
  await page.locator(".ps-next").click();
  await s.eventually(async () => assert.equal(await chunk.locator("[data-address]").count(), 0));
  await chunk.scrollIntoViewIfNeeded();
  await chunk.getByText("repair n11").waitFor();
  assert.equal(await chunk.getByText("repair n10").count(), 0);
});

test("the keys work wherever the focus is, and Enter leaves the search box for the first result", async () => {
  const page = await opened(files);
  await page.evaluate(() => /** @type {HTMLElement} */ (document.activeElement).blur());
  await page.evaluate(() => scrollTo(0, 0));
  await page.keyboard.press("j");
  await focusIsOn(page, "Disk vdb");
  await page.keyboard.press("ArrowDown");
  await focusIsOn(page, "NIC 0");
  await page.keyboard.press("k");
  await focusIsOn(page, "Disk vdb");
  await page.getByRole("combobox", { name: "Cause" }).focus();
  await page.keyboard.type("/worker");
  await page.keyboard.press("Enter");
  await focusIsOn(page, "Disk vda");
  assert.equal(await page.getByRole("searchbox").inputValue(), "worker");
});

test("the keys go through the whole of a long list, past its button for more", async () => {
  const resource_changes = Array.from({ length: 400 }, (_, n) => {
    const change = { actions: ["update"], before: { size: 0 }, after: { size: n + 1 } };
    return { address: `demo.n${n}`, mode: "managed", type: "demo", name: `n${n}`, change };
  });
  const buffer = Buffer.from(JSON.stringify({ format_version: "1.2", planned_values: {}, resource_changes }));
  const page = await opened({ name: "plan.json", mimeType: "application/json", buffer });
  await page.keyboard.type("j".repeat(230));
  await focusIsOn(page, "from 0 to 230");
});

test("the keys go back through cards that are no longer rendered, and the resource's name stays in view", async () => {
  const page = await opened(fleetOf(distinct(60)));
  await page.keyboard.type("j".repeat(25));
  await focusIsOn(page, "Disk of n24.");
  await page.keyboard.type("k".repeat(12));
  await focusIsOn(page, "Disk of n12.");
  await page.evaluate(() => scrollBy(0, 300));
  const name = await page.getByRole("heading", { name: "machine.n12" }).boundingBox();
  assert.equal(Math.round(name?.y ?? -1), 0);
});

test("the keys go through a list inside a host's scrolling pane", async () => {
  const folder = s.scratch();
  copyFileSync(join(s.DIST, "plansift-embed.js"), join(folder, "embed.js"));
  writeFileSync(join(folder, "report.json"), fleetOf(distinct(60)).buffer);
  const pane = '<div style="height: 400px; margin-top: 300px; overflow: auto"><plan-sift report="report.json"></plan-sift></div>';
  writeFileSync(join(folder, "index.html"), `<!doctype html><meta charset="utf-8"><script src="embed.js"></script>${pane}`);
  const { page } = await browser.open(await s.serve(folder));
  await page.getByRole("status").click();
  await page.keyboard.type("j".repeat(30));
  await focusIsOn(page, "Disk of n29.");
  await page.keyboard.type("k".repeat(20));
  await focusIsOn(page, "Disk of n9.");
  const { y } = (await page.locator(".ps-stop:focus").boundingBox()) ?? { y: 0 };
  assert.ok(y >= 300 && y < 700, `the finding is at ${y}`);
});
