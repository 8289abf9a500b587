// The main flows in Firefox. Every other file of tests runs in Chromium.
import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import * as s from "./support.js";

const downloads = s.scratch();
const browser = await s.launch("firefox", downloads);
after(browser.close);
const folder = s.scratch();
cpSync(s.DIST, folder, { recursive: true });
const site = await s.serve(folder);

const files = s.caseFiles("disk-shadowed-block").filter((file) => !file.endsWith(".hcl"));
const [plan, ...records] = files;
const report = s.cliReport(files);

/** @param {s.Scope} scope */
function showsTheReport(scope) {
  return s.eventually(async () => {
    assert.equal(await scope.getByRole("status").innerText(), s.plain(report.summary.headline));
    assert.deepEqual(await s.shownFindings(scope), s.standingFindings(report));
  });
}

/** @param {string} body */
function hostPage(body) {
  writeFileSync(join(folder, "host.html"), `<!doctype html><title>Host</title>${body}`);
  return browser.open(`${site}host.html`);
}

/** What a paste into another page gives. */
async function clipboard() {
  const { page } = await hostPage("<textarea></textarea>");
  await page.locator("textarea").press("ControlOrMeta+V");
  return page.locator("textarea").inputValue();
}

/**
 * Copies text in another page, and pastes it into a box.
 *
 * @param {s.Scope} scope
 * @param {"Plan" | "Server records"} name
 * @param {string} text
 */
async function paste(scope, name, text) {
  const source = (await hostPage("<textarea></textarea>")).page.locator("textarea");
  await source.evaluate((/** @type {HTMLTextAreaElement} */ it, text) => (it.value = text), text);
  await source.press("ControlOrMeta+A");
  await source.press("ControlOrMeta+C");
  await s.box(scope, name).click();
  await s.box(scope, name).press("ControlOrMeta+V");
}

/**
 * Runs in the page, and drops a folder of these files. No driver can hand Firefox a folder on disk, so this makes the
 * entries that Firefox would, and gives them one at a time as a reader may.
 *
 * @param {Record<string, string>} contents By their paths in the folder.
 */
function dropFolder(contents) {
  /** @param {string} path @param {string} name @returns {object} */
  function entry(path, name) {
    if (path in contents) {
      return { name, isDirectory: false, file: (/** @type {(file: File) => void} */ give) => give(new File([contents[path]], name)) };
    }
    const inside = Object.keys(contents).filter((other) => other.startsWith(`${path}/`));
    const names = new Set(inside.map((other) => other.slice(path.length + 1).split("/")[0]));
    const left = [...names].map((child) => entry(`${path}/${child}`, child));
    const readEntries = (/** @type {(batch: object[]) => void} */ give) => give(left.splice(0, 1));
    return { name, isDirectory: true, createReader: () => ({ readEntries }) };
  }
  DataTransferItem.prototype.webkitGetAsEntry = () => /** @type {FileSystemEntry} */ (entry("", "stack"));
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([], "stack"));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}

test("pasting: records, and a plan too long for its box", async () => {
  const { page, problems, requests } = await browser.open(site);
  await paste(page, "Server records", records.map(s.text).join(""));
  await paste(page, "Plan", s.text(plan) + "\n".repeat(70_000));
  await showsTheReport(page);
  assert.deepEqual([problems, requests.sort()], [[], [site, `${site}plansift.css`, `${site}plansift.js`]]);
});

test("a dropped folder", async () => {
  const { page, problems } = await browser.open(site);
  await s.box(page, "Plan").waitFor();
  const evidence = records.map((file) => [`/evidence/${basename(file)}`, s.text(file)]);
  await page.evaluate(dropFolder, { "/plan.json": s.text(plan), ...Object.fromEntries(evidence) });
  await showsTheReport(page);
  assert.deepEqual(problems, []);
});

test("the single file from disk: chosen files, and a download", async () => {
  const { page, problems, requests } = await browser.open(s.SINGLE_FILE);
  await s.choose(page, files);
  await showsTheReport(page);
  await s.press(page, "Download JSON");
  // Playwright misses Firefox's event for a download, so this waits for the file.
  await s.eventually(async () => assert.deepEqual(JSON.parse(s.text(join(downloads, "plansift-report.json"))).findings, report.findings));
  assert.deepEqual([problems, requests.filter((url) => url !== s.SINGLE_FILE)], [[], []]);
});

test("the element: a saved report and the paste tool, in a centred column", async () => {
  writeFileSync(join(folder, "report.json"), JSON.stringify(report));
  const { page, problems } = await hostPage(`
    <script src="plansift-embed.js"></script>
    <body style="display: grid; justify-items: center; width: 700px">
    <div><plan-sift report="report.json"></plan-sift></div><plan-sift></plan-sift>`);
  const [saved, tool] = await page.locator("plan-sift").all();
  await showsTheReport(saved);
  await s.choose(tool, files);
  await showsTheReport(tool);
  assert.deepEqual([(await saved.boundingBox())?.width, (await tool.boundingBox())?.width, problems], [700, 700, []]);
});

test("copying the report", async () => {
  const { page } = await browser.open(site);
  await s.choose(page, files);
  await showsTheReport(page);
  await s.press(page, "Copy as Markdown");
  await page.getByRole("button", { name: "Copied" }).waitFor();
  assert.equal(await clipboard(), s.cli(...files, "--format", "markdown"));
});

test("a sandboxed frame explains, and copies", async () => {
  const { page } = await hostPage(`<iframe src="plansift.html" sandbox="allow-scripts" width="1000" height="800"></iframe>`);
  const frame = page.frameLocator("iframe").locator("body");
  await paste(frame, "Plan", s.text(plan));
  await s.press(frame, "Copy as Markdown");
  await frame.getByRole("button", { name: "Copied" }).waitFor();
  assert.ok((await clipboard()).includes(s.cliReport([plan]).summary.headline));
});
