// The second round: fetching a record, planning again, and taking a step back.
/** @import { BrowserContextOptions, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import axe from "axe-core";
import * as s from "./support.js";

const browser = await s.launch();
after(browser.close);
const site = await s.serve(s.DIST);

/** @param {string} name @param {string} path */
const recorded = (name, path) => join(s.caseFolder(name), path);
const SCHEDULING = "old-own-scheduling-removed";
const DETACHED = "old-template-disk-and-nic-detached";
const [harmfulPlan, ...records] = s.caseFiles(DETACHED);
const harmful = s.text(harmfulPlan);
const PADDING = " ".repeat(70_000);

/** The plan that follows once the configuration is mended: the same objects, and nothing to do. */
function fixedPlan() {
  const plan = JSON.parse(harmful);
  for (const { change } of plan.resource_changes) {
    Object.assign(change, { actions: ["no-op"], after: change.before, after_unknown: {}, after_sensitive: change.before_sensitive });
  }
  return JSON.stringify({ ...plan, resource_drift: [] });
}

/** @param {string} name @param {string} content */
const file = (name, content) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) });

/** @param {BrowserContextOptions} [options] */
async function start(options) {
  const { page } = await browser.open(site, { permissions: ["clipboard-read", "clipboard-write"], ...options });
  await s.box(page, "Plan").waitFor();
  return page;
}

/** Pastes by keyboard: after a click in the middle of a box, or else wherever the focus is.
 * @param {Page} page @param {string} text @param {"Plan" | "Server records"} [box] */
async function paste(page, text, box) {
  await page.evaluate((it) => navigator.clipboard.writeText(it), text);
  if (box) await s.box(page, box).click();
  await page.keyboard.press("ControlOrMeta+V");
}

/** Waits until the inputs have these names, in this order, and are explained. @param {Page} page @param {string[]} names */
async function lists(page, names) {
  const chips = page.getByRole("list", { name: "Inputs" }).locator("strong");
  await s.eventually(async () => assert.deepEqual(await chips.allInnerTexts(), names));
  if (names.length > 0) await page.locator(".ps-result[aria-busy=false]").waitFor();
}

/** @param {Page} page @param {string} selector @param {RegExp} pattern */
const says = (page, selector, pattern) => s.eventually(async () => assert.match(await page.locator(selector).innerText(), pattern));

/** @param {Page} page @param {string[]} files */
function answersAs(page, files) {
  const expected = s.plain(s.cliReport(files).summary.headline);
  return s.eventually(async () => assert.equal(await s.headline(page), expected));
}

test("each round of what is missing adds evidence, until nothing is", async () => {
  const page = await start();
  const given = [recorded(SCHEDULING, "plan.json")];
  await s.choose(page, given);
  for (const record of ["template-813.xml", "vm-851.xml"]) {
    await says(page, ".ps-needs pre", new RegExp(`> evidence/${record}$`));
    given.push(recorded(SCHEDULING, `evidence/${record}`));
    await s.choose(page, given.slice(-1));
  }
  await lists(page, given.map((path) => basename(path)).reverse());
  await answersAs(page, given);
  assert.equal(await page.locator(".ps-needs, .ps-since").count(), 0);
});

for (const [size, padding] of Object.entries({ long: PADDING, short: "" })) {
  test(`a ${size} plan that is pasted replaces the last, says what changed, and both can be kept`, async () => {
    const page = await start();
    await s.choose(page, records);
    await paste(page, harmful + padding, "Plan");
    await answersAs(page, [harmfulPlan, ...records]);
    await paste(page, fixedPlan() + padding, "Plan");
    await says(page, ".ps-since", /: 2 surprises gone, none new\.$/);
    assert.equal(await page.locator("[data-effect=destructive]").count(), 0);
    await says(page, ".ps-notice", /The new plan has replaced/);

    await s.press(page, "Keep both");
    await page.locator("[data-effect=destructive]").first().waitFor();
    assert.equal(await page.locator(".ps-since").count(), 0);
  });
}

test("a plan under the same name is compared too, and a surprise that comes back is new", async () => {
  const page = await start();
  await s.choose(page, [harmfulPlan, ...records]);
  await s.headline(page);
  await s.choose(page, file("plan.json", fixedPlan()));
  await says(page, ".ps-since", /2 surprises gone/);
  await paste(page, harmful);
  await says(page, ".ps-since.ps-danger", /2 surprises new/);
});

test("a surprise is not called gone when the new plan is cut, its records are stale, or it is of other objects", async () => {
  const text = s.text(recorded(DETACHED, "plan.txt"));
  const applied = fixedPlan().replaceAll('"permissions":"600"', '"permissions":"660"');
  for (const [next, expected] of /** @type {const} */ ([
    [text.slice(0, text.indexOf("      - disk {")), /perhaps still there[^]*incomplete/],
    [applied, /perhaps still there[^]*records no longer fit/],
    [s.text(recorded("vm-clean", "plan.json")), /cannot be compared.* 2 surprises/],
  ])) {
    const page = await start();
    await s.choose(page, [harmfulPlan, ...records]);
    await s.headline(page);
    await paste(page, next, "Plan");
    await says(page, ".ps-since:not(.ps-plain)", expected);
    assert.doesNotMatch(await page.locator(".ps-since").innerText(), /surprises? gone/);
  }
});

test("a file replaces a plan of the same objects, and joins any other, as a folder does", async () => {
  const page = await start();
  await s.choose(page, harmfulPlan);
  await s.headline(page);
  await s.choose(page, file("again.json", fixedPlan()));
  await lists(page, ["again.json"]);
  await s.choose(page, file("other.json", s.text(recorded(SCHEDULING, "plan.json"))));
  await s.press(page, "Keep only the new plan");
  await lists(page, ["other.json"]);

  const unit = join(s.scratch(), "unit");
  cpSync(harmfulPlan, join(unit, "plan.json"));
  await s.drop(page, [unit]);
  await page.getByRole("button", { name: "Keep only the new plan" }).waitFor();
  await lists(page, ["unit/plan.json", "other.json"]);
});

test("a second record that is pasted into the middle of the first is added, but a word is an edit", async () => {
  const page = await start();
  const given = ["plan.json", "evidence/vm-851.xml", "evidence/template-813.xml"].map((path) => recorded(SCHEDULING, path));
  await paste(page, s.text(given[0]), "Plan");
  await s.headline(page);
  for (const record of given.slice(1)) await paste(page, s.text(record), "Server records");
  await lists(page, ["Paste 1", "Server records box", "Plan box"]);
  await answersAs(page, given);
  assert.equal(await s.box(page, "Server records").inputValue(), s.text(given[1]));

  await paste(page, "a-word", "Server records");
  assert.match(await s.box(page, "Server records").inputValue(), /a-word/);
});

test("the whole plan supersedes a cut one, as text or as JSON, whichever comes first", async () => {
  for (const name of ["plan.txt", "plan.json"]) {
    const whole = s.text(recorded("vm-estate", name));
    const both = [file(`cut-${name}`, whole.slice(0, whole.length * 0.6)), file(name, whole)];
    const expected = s.cliReport([recorded("vm-estate", name)]);
    for (const files of [both, both.toReversed()]) {
      const page = await start();
      for (const one of files) {
        await s.choose(page, one);
        await page.getByRole("list", { name: "Inputs" }).getByText(one.name, { exact: true }).waitFor();
        await page.locator("[aria-busy=false] :is([role=status], [role=alert])").waitFor();
      }
      assert.equal(await s.headline(page), s.plain(expected.summary.headline));
      assert.deepEqual(await s.shownFindings(page), s.standingFindings(expected));
    }
  }
});

test("the record of another VM is said not to be in the plan", async () => {
  const page = await start();
  await s.choose(page, [harmfulPlan, recorded("vm-estate", "evidence/vm-837.xml")]);
  await says(page, ".ps-warnings", /VM 837 is not in this plan/);
  await says(page, ".ps-chip.ps-caution", /vm-837\.xml not used/);
});

test("at 1280 by 800 each example folds the inputs to a line, and its first finding is in view", async () => {
  const page = await start({ viewport: { width: 1280, height: 800 } });
  for (const example of await page.locator(".ps-gallery button").all()) {
    const title = await example.innerText();
    await example.click();
    await page.locator(".ps-top:focus").waitFor();
    const inputs = await page.locator(".ps-folded").boundingBox();
    assert.ok(inputs && inputs.height < 50 && inputs.y > -1, `${title}: ${JSON.stringify(inputs)}`);
    const first = await page.locator("[data-address], .ps-harmless").first().boundingBox();
    assert.ok(first && first.y + 30 < 800, `${title}: ${first?.y}`);
    await s.press(page, "Clear all");
  }
});

test("a double click removes one input, Undo brings back whatever vanished, and new inputs come first", async () => {
  const page = await start();
  const names = [harmfulPlan, ...records.slice(-2)].map((path) => basename(path)).reverse();
  for (const path of [harmfulPlan, ...records.slice(-2)]) await s.choose(page, path);
  await lists(page, names);
  await page.getByRole("button", { name: `Remove ${names[0]}` }).dblclick();
  await lists(page, names.slice(1));
  await s.press(page, "Clear all");
  await lists(page, []);
  await s.press(page, "Undo");
  await lists(page, names.slice(1));
  await s.press(page, "Undo");
  await lists(page, names);

  await s.press(page, "Clear all");
  await s.press(page, "Six VMs");
  const example = await s.headline(page);
  await s.box(page, "Plan").pressSequentially("oops");
  await page.getByRole("alert").waitFor();
  await s.press(page, "Undo");
  assert.deepEqual([await s.headline(page), await s.box(page, "Plan").inputValue()], [example, ""]);
});

test("pasting anywhere works, on the start screen and after it, but the search box keeps its own", async () => {
  const page = await start();
  await page.getByRole("heading", { level: 1 }).click();
  await paste(page, harmful);
  await answersAs(page, [harmfulPlan]);
  await paste(page, records.map(s.text).join("\n"));
  await lists(page, ["Paste 1", "Plan box"]);
  await answersAs(page, [harmfulPlan, ...records]);
  await page.getByRole("searchbox").click();
  await paste(page, "vda");
  assert.equal(await page.getByRole("searchbox").inputValue(), "vda");
  await lists(page, ["Paste 1", "Plan box"]);
});

test("Copy as Markdown says when it cut the report, and only then", async () => {
  for (const length of [1, 3000]) {
    const resource_changes = Array.from({ length }, (_, n) => {
      const change = { actions: ["update"], before: { [`key${n}`]: 0 }, after: { [`key${n}`]: n + 1 } };
      return { address: `demo_thing.n${n}`, mode: "managed", type: "demo_thing", name: `n${n}`, change };
    });
    const page = await start();
    await s.choose(page, file("plan.json", JSON.stringify({ format_version: "1.2", planned_values: {}, resource_changes })));
    await s.press(page, "Copy as Markdown");
    await page.getByRole("button", { name: "Copied" }).waitFor();
    await says(page, ".ps-cuts", length > 1 ? /not the whole report.*\d changes/ : /^$/);
  }
});

test("the issue for the provider reads from the left, and keeps plansift's own words", async () => {
  const page = await start();
  await s.choose(page, s.caseFiles("disk-added"));
  await page.locator(".ps-line > summary").click();
  await s.press(page, "Report this to the provider");
  await says(page, "dialog pre", /\(no entry\)/);
  assert.equal(await page.locator("dialog pre").evaluate((it) => getComputedStyle(it).textAlign), "start");
});

test("axe-core finds nothing in a second round, and nothing overflows at 320 px", async () => {
  const page = await start({ viewport: { width: 320, height: 800 } });
  await paste(page, harmful, "Plan");
  await s.headline(page);
  await paste(page, fixedPlan(), "Plan");
  await page.locator(".ps-since").waitFor();
  await page.evaluate(axe.source);
  /** @type {axe.AxeResults} */
  const results = await page.evaluate(`axe.run({ rules: { "target-size": { enabled: true } } })`);
  assert.deepEqual(results.violations, []);
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 320);
});
