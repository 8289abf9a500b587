// Working through a report, and taking it away.
/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import * as s from "./support.js";

const browser = await s.launch();
after(browser.close);
const site = await s.serve(s.DIST);
const files = s.caseFiles("vm-estate");
const report = s.cliReport(files);
const SECRET = "canary-enrol_code-28b306f636";

/** @param {Parameters<typeof s.choose>[1]} inputs */
async function opened(inputs) {
  const { page } = await browser.open(site, { permissions: ["clipboard-read", "clipboard-write"] });
  await s.choose(page, inputs);
  await s.headline(page);
  return page;
}

/** @param {Page} page @param {string[]} expected */
const shows = (page, expected) => s.eventually(async () => assert.deepEqual(await s.shownFindings(page), expected));

/** @param {Page} page @param {string} label */
async function download(page, label) {
  const [file] = await Promise.all([page.waitForEvent("download"), s.press(page, label)]);
  const path = join(s.scratch(), file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

/** A plan that sets `size` on one resource for each value, half of them in a module. @param {number[]} sizes */
function planOf(sizes) {
  const resource_changes = sizes.map((size, n) => {
    const [type, module] = n % 2 ? ["demo_odd", "module.odd"] : ["demo_even", undefined];
    const address = `${module ? `${module}.` : ""}${type}.n${String(n).padStart(4, "0")}`;
    const change = { actions: ["update"], before: { size: 0 }, after: { size } };
    return { address, module_address: module, mode: "managed", type, name: `n${n}`, change };
  });
  const json = JSON.stringify({ format_version: "1.2", planned_values: {}, resource_changes });
  return { name: "plan.json", mimeType: "application/json", buffer: Buffer.from(json) };
}

test("search, the menus and the grid each narrow the list", async () => {
  const page = await opened(files);
  const all = s.standingFindings(report);
  await page.getByRole("searchbox").fill("Machine.BASTION");
  await shows(page, all.filter((it) => it.includes(".bastion ")));
  await s.press(page, "Reset filters");
  await page.getByRole("combobox", { name: "Cause" }).selectOption("differs from state");
  await shows(page, all.filter((it) => it.includes(" drift ")));
  await s.press(page, "Reset filters");
  assert.equal(await page.getByRole("combobox", { name: "Cause" }).inputValue(), "Any cause");
  await page.getByRole("combobox", { name: "Effect" }).selectOption("restarts");
  await shows(page, all.filter((it) => it.endsWith(" restart")));
  await page.getByText("By cause and effect").click();
  await s.press(page, /provider quirk, loses data/);
  await shows(page, all.filter((it) => it.endsWith(" provider destructive")));
  await s.press(page, /provider quirk, loses data/);
  await shows(page, all);
});

test("modules and types narrow it too", async () => {
  const page = await opened(planOf([1, 2, 3, 4]));
  const all = await s.shownFindings(page);
  await page.getByRole("combobox", { name: "Module" }).selectOption("module.odd");
  await shows(page, all.filter((it) => it.startsWith("module.odd.")));
  await page.getByRole("combobox", { name: "Type" }).selectOption("demo_even");
  await page.getByText("None matches the filters").waitFor();
});

test("harmless findings are one counted line, which opens", async () => {
  const inputs = s.caseFiles("old-vm-group-members");
  const page = await opened(inputs);
  await shows(page, []);
  await page.getByRole("heading", { name: `${s.cliReport(inputs).summary.harmless} harmless difference` }).click();
  assert.match(await page.locator("[data-cause=computed][data-effect=none]").first().innerText(), /849/);
});

test("the same finding on many resources is shown once, with a count and each resource's own view", async () => {
  const page = await opened(planOf(Array(60).fill(7)));
  await s.eventually(async () => assert.equal(await page.getByText("and 24 more").count(), 2));
  const card = page.locator(".ps-line").filter({ hasText: "demo_even" });
  await card.getByText("and 24 more").click();
  await card.getByText("The same on 30 resources").waitFor();
  await s.press(card, "demo_even.n0004");
  await card.locator('[data-address="demo_even.n0004"]').waitFor();
  assert.equal(await page.locator("[data-address]").count(), 2);
});

test("of a long list, only what is near the screen is rendered", async () => {
  const page = await opened(planOf(Array.from({ length: 1000 }, (_, n) => n + 1)));
  await page.locator(".ps-chunk").nth(10).scrollIntoViewIfNeeded();
  await page.locator(".ps-chunk").nth(10).locator("[data-address]").first().waitFor();
  await s.eventually(async () => assert.equal(await page.locator(".ps-chunk").first().locator("[data-address]").count(), 0));
  assert.ok((await page.locator("[data-address]").count()) < 200);
  await page.getByRole("searchbox").fill("n0999");
  await s.eventually(async () => assert.match((await s.shownFindings(page)).join(), /^module\.odd\.demo_odd\.n0999 [^,]*$/));
});

test("Markdown, HTML and JSON are taken away with no secret, and the JSON opens again", async () => {
  assert.ok(s.text(files[0]).includes(SECRET));
  const page = await opened(files);
  await s.press(page, "Copy as Markdown");
  await page.getByRole("button", { name: "Copied" }).waitFor();
  const markdown = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(markdown, s.cli(...files, "--format", "markdown"));

  const [html, json] = [await download(page, "Download HTML"), await download(page, "Download JSON")];
  assert.deepEqual(JSON.parse(s.text(json)).findings, report.findings);
  for (const output of [markdown, s.text(html), s.text(json), await page.content()]) assert.ok(!output.includes(SECRET));

  const saved = await browser.open(pathToFileURL(html).href);
  assert.ok((await saved.page.locator("body").innerText()).includes(s.plain(report.summary.headline)));
  assert.equal(saved.requests.length, 1);
  await shows(await opened(json), s.standingFindings(report));
  assert.deepEqual(s.cliReport([json]).findings, report.findings);
});

test("with values hidden, each export is the command line's, and the page keeps its own values", async () => {
  const page = await opened(files);
  const hide = page.getByRole("checkbox", { name: "Hide values" });
  await hide.check();
  await s.press(page, "Copy as Markdown");
  await page.getByRole("button", { name: "Copied" }).waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), s.cli(...files, "--hide-values", "--format", "markdown"));
  assert.deepEqual(JSON.parse(s.text(await download(page, "Download JSON"))), s.cliReport([...files, "--hide-values"]));
  assert.match(s.text(await download(page, "Download HTML")), /Values are hidden in this report/);
  await shows(page, s.standingFindings(report));

  await hide.uncheck();
  assert.deepEqual(JSON.parse(s.text(await download(page, "Download JSON"))).findings, report.findings);
});

test("a fix is copied whole", async () => {
  const page = await opened(files);
  await s.press(page.locator("[data-address]"), "Copy");
  await page.getByRole("button", { name: "Copied" }).waitFor();
  const code = report.findings.flatMap((finding) => finding.fixes ?? []).find((fix) => fix.code)?.code;
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), code);
});

test("the issue for the provider has the versions, and not the user's names", async () => {
  const page = await opened(files);
  await s.press(page.locator("article").filter({ hasText: "opennebula_virtual_machine.db" }), "Report this to the provider");
  const issue = await page.getByRole("dialog").innerText();
  assert.match(issue, /1\.5\.0/);
  assert.doesNotMatch(issue, /virtual_machine\.db/);
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
});

test("plansift.toml accepts a finding, which is still listed", async () => {
  const settings = join(s.scratch(), "plansift.toml");
  writeFileSync(settings, '[[accept]]\naddress = "*.api"\nreason = "Agreed for Friday"\n');
  const page = await opened([...files, settings]);
  assert.match(await page.locator('[data-address$=".api"]').first().innerText(), /Accepted\s+Agreed for Friday/);
});
