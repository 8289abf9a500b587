// <plan-sift> and the iframe, on a bare page and in the sites that docs/embedding.md gives recipes for.
/** @import { RequestListener } from "node:http" */
/** @import { Locator } from "playwright-core" */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import axe from "axe-core";
import * as s from "./support.js";

const browser = await s.launch();
after(browser.close);
const folder = s.scratch();
const host = await s.serve(folder);

const files = s.caseFiles("disk-shadowed-block");
const report = s.cliReport(files);
const HEADLINE = s.plain(report.summary.headline);
/** A case whose rules link to the provider's issues. */
const LINKED = s.caseFiles("vm-estate");
const EMBED = s.text(join(s.DIST, "plansift-embed.js"));

/** Writes files under the host's folder. @param {Record<string, string>} contents */
function publish(contents) {
  for (const [name, content] of Object.entries(contents)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** @param {string} body @param {string} [head] */
function hostPage(body, head = "") {
  publish({ "host.html": `<!doctype html><title>Host</title>${head}<script src="plansift-embed.js"></script>${body}` });
  return browser.open(`${host}host.html`);
}

/** Opens a page that holds a frame, and gives the frame's body. @param {string} iframe */
async function framePage(iframe) {
  publish({ "frame.html": iframe });
  const { page } = await browser.open(`${host}frame.html`);
  return { page, frame: page.frameLocator("iframe").locator("body") };
}

/** The snippet in docs/embedding.md that frames this file. @param {string} file */
function documentedFrame(file) {
  const frames = s.text(join(s.ROOT, "docs/embedding.md")).match(/<iframe[^]*?<\/iframe>/g);
  return frames?.find((frame) => frame.includes(`src="${file}`)) ?? assert.fail(`no iframe of ${file} is documented`);
}

/** Follows a link, to the host's own page in place of its address. @param {Locator} link */
async function opensInItsOwnTab(link) {
  await link.evaluate((it, url) => it.setAttribute("href", url), `${host}upstream.html`);
  const [tab] = await Promise.all([link.page().context().waitForEvent("page"), link.click()]);
  // The tab is out of the frame's sandbox only if it has an origin.
  await tab.getByText(`Script ran at ${new URL(host).origin}`).waitFor();
}

/** Runs in a page, and gives the ordinary words that are split across lines. @param {Element} body */
function brokenWords(body) {
  const broken = [];
  const texts = document.createTreeWalker(body, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    if (node.parentElement?.closest("code, a")) continue;
    for (const { 0: word, index } of node.textContent?.matchAll(/(?<!\S)[\w.:,()]{2,18}(?!\S)/g) ?? []) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      if (new Set([...range.getClientRects()].map((line) => line.top)).size > 1) broken.push(word);
    }
  }
  return broken;
}

/** @param {string} program @param {string[]} args */
function build(program, ...args) {
  const tools = join(s.TARGET, "venv", process.platform === "win32" ? "Scripts" : "bin");
  execFileSync(join(tools, program), args, { cwd: folder, env: { ...process.env, SITE_URL: `${host}material/` }, stdio: "pipe" });
}

/** @param {Locator} element @param {"light" | "dark"} theme */
function hasTheme(element, theme) {
  const background = () => element.locator(".ps-card, textarea").first().evaluate((it) => getComputedStyle(it).backgroundColor);
  return s.eventually(async () => assert.equal((await background()) === "rgb(255, 255, 255)", theme === "light"));
}

publish({ "report.json": JSON.stringify(report), "plan.json": s.text(files[0]) });
publish({ "upstream.html": "<script>document.write(`Script ran at ${origin}`)</script>" });
cpSync(s.DIST, folder, { recursive: true });
cpSync(join(s.ROOT, "tests/browser/sites"), folder, { recursive: true });

test("two elements on one page work apart, fire their reports, and neither take nor give styles", async () => {
  const listen = `<script>reports = []; addEventListener("plansift-report", (event) => reports.push(event.detail))</script>`;
  const style = "<style>p { display: none } #own { display: block }</style>";
  const { page, problems } = await hostPage(
    `<plan-sift report="report.json"></plan-sift><plan-sift></plan-sift><p id="own" class="ps-hidden">Own</p>`,
    style + listen,
  );
  const [saved, tool] = await page.locator("plan-sift").all();
  assert.equal(await s.headline(saved), HEADLINE);
  assert.ok(await saved.getByRole("status").isVisible());
  assert.equal(await saved.locator("textarea").count(), 0);
  assert.equal(await page.locator("#own").evaluate((it) => getComputedStyle(it).position), "static");

  await s.press(tool, "Six VMs");
  const estate = s.cliReport(s.caseFiles("vm-estate"));
  assert.deepEqual([await s.headline(tool), await s.headline(saved)], [s.plain(estate.summary.headline), HEADLINE]);
  await s.eventually(async () => assert.deepEqual(await page.evaluate("reports.map((it) => it.findings)"), [report.findings, estate.findings]));
  assert.deepEqual(problems, []);
});

test("an element keeps its inputs when moved, and ends its worker when removed, and works when added again", async () => {
  const { page, problems } = await hostPage("<plan-sift></plan-sift><div></div>");
  await s.choose(page, files);
  await s.headline(page);
  await page.evaluate(`element = document.querySelector("plan-sift"); document.querySelector("div").append(element)`);
  assert.equal(await s.headline(page), HEADLINE);
  await page.evaluate("element.remove()");
  await s.eventually(async () => assert.equal(page.workers().length, 0));
  await page.evaluate("document.body.append(element)");
  await s.choose(page, files);
  assert.equal(await s.headline(page), HEADLINE);
  assert.deepEqual(problems, []);
});

test("the theme follows the host, unless the attribute sets it", async () => {
  const { page } = await hostPage("<plan-sift></plan-sift>", "<style>.night { background: #111; color: #eee }</style>");
  const element = page.locator("plan-sift");
  await hasTheme(element, "light");
  await page.evaluate(() => document.body.classList.add("night"));
  await hasTheme(element, "dark");
  await element.evaluate((it) => it.setAttribute("theme", "light"));
  await hasTheme(element, "light");
});

for (const [theme, hostStyle] of [
  ["dark", "background: #fff; color: #111"],
  ["light", "background: #111; color: #eee"],
]) {
  test(`a ${theme} element is legible on a host of the other theme`, async () => {
    const { page } = await hostPage(`<plan-sift theme="${theme}"></plan-sift>`, `<style>html { ${hostStyle} }</style>`);
    await page.evaluate(axe.source);
    const isLegible = async () => {
      /** @type {axe.AxeResults} */
      const { passes, violations } = await page.evaluate(`axe.run({ runOnly: ["color-contrast"] })`);
      assert.deepEqual([passes.length, violations.flatMap((rule) => rule.nodes.map((node) => node.html))], [1, []]);
    };
    await s.box(page, "Plan").waitFor();
    await isLegible();
    await s.choose(page, files);
    await s.headline(page);
    await isLegible();
  });
}

test("the element takes the room that it is given, in any layout", async () => {
  const element = `<plan-sift report="report.json"></plan-sift>`;
  const { page } = await hostPage(element, "<style>body > div { width: 700px }</style>");
  await s.headline(page);
  const layouts = ["display: flex", "display: flex; flex-direction: column; align-items: center", "display: grid; place-items: center"];
  for (const layout of layouts) {
    for (const content of [element, `<div>${element}</div>`]) {
      await page.evaluate((html) => void (document.body.innerHTML = html), `<div style="${layout}">${content}</div>`);
      await s.headline(page);
      assert.equal((await page.locator("plan-sift .ps").boundingBox())?.width, 700, `${layout}: ${content}`);
    }
  }
});

test("the element inherits none of the host's typography, but hides with it", async () => {
  const { page } = await hostPage(`<plan-sift report="report.json" theme="light"></plan-sift>`);
  await s.headline(page);
  const styles = () =>
    page.getByRole("status").evaluate((it) => {
      const style = getComputedStyle(it);
      return [...style].map((name) => `${name}: ${style.getPropertyValue(name)}`);
    });
  const plain = await styles();
  const typography =
    "text-indent: 4em; word-spacing: 1em; letter-spacing: 2px; text-align: center; text-align-last: end; text-shadow: 1px 1px red;" +
    "text-transform: uppercase; word-break: break-all; white-space: pre; font: italic small-caps 30px/3 serif; direction: rtl";
  await page.locator("body").evaluate((it, style) => it.setAttribute("style", style), typography);
  assert.deepEqual(await styles(), plain);
  await page.locator("body").evaluate((it) => it.setAttribute("style", "visibility: hidden"));
  assert.equal(await page.locator("[role=status]").isVisible(), false);
});

test("a slow report says that it is loading, until it shows", async () => {
  const arrival = new EventTarget();
  const arrived = once(arrival, "now");
  const server = await s.listen(async (_, response) => {
    await arrived;
    response.writeHead(200, { "Access-Control-Allow-Origin": "*" }).end(JSON.stringify(report));
  });
  const { page } = await hostPage(`<plan-sift report="${server}/slow.json"></plan-sift>`);
  const loading = page.getByText(`Loading the report ${server}/slow.json`);
  await loading.waitFor();
  arrival.dispatchEvent(new Event("now"));
  assert.deepEqual([await s.headline(page), await loading.count()], [HEADLINE, 0]);
});

test("each way in which a report fails to arrive has its own message, and only a raw input gets advice about plans", async () => {
  const json = s.cli(...files, "--format", "json");
  const CORS = { "Access-Control-Allow-Origin": "*" };
  /** @param {number} status @param {string} body @param {object} [headers] @returns {RequestListener} */
  const answer = (status, body, headers) => (_, response) => response.writeHead(status, { ...CORS, ...headers }).end(body);
  /** @type {[RequestListener, RegExp][]} */
  const failures = [
    [answer(200, json.slice(0, 60)), /cut off or damaged/],
    [answer(200, json.slice(0, -9)), /cut off or damaged/],
    [answer(200, json.slice(0, 900), { "Content-Length": json.length, Connection: "close" }), /connection broke/],
    [answer(200, ""), /is empty/],
    [answer(200, "<!DOCTYPE html><title>Sign in</title><form></form>"), /login page/],
    [answer(200, "<form><input type=password></form>", { "Content-Type": "text/html" }), /login page/],
    [answer(401, ""), /401\. Sign in/],
    [answer(503, ""), /503\. Reload/],
    [answer(200, s.cli(...files, "--format", "html")), /HTML report, which goes in an iframe/],
    [(_, response) => response.end(json), /CORS/],
    [answer(200, s.text(files[0]).slice(0, 900)), /a plan holds secrets/],
    [answer(200, s.text(files[1])), /a plan holds secrets/],
  ];
  const { page } = await hostPage("<plan-sift></plan-sift>");
  for (const [listener, expected] of failures) {
    const url = `${await s.listen(listener)}/report.json`;
    await page.locator("plan-sift").evaluate((it, url) => it.setAttribute("report", url), url);
    const message = await page.getByRole("alert").filter({ hasText: url }).innerText();
    assert.match(message, expected);
    assert.equal(message.includes("secrets"), expected.source.includes("secrets"), message);
  }
});

test("a report in PowerShell's UTF-16 shows", async () => {
  writeFileSync(join(folder, "wide.json"), `\ufeff${JSON.stringify(report)}`, "utf16le");
  const { page } = await hostPage(`<plan-sift report="wide.json"></plan-sift>`);
  assert.equal(await s.headline(page), HEADLINE);
});

test("a raw plan or a missing file is refused as a report, and a new address is followed", async () => {
  const { page } = await hostPage(`<plan-sift report="plan.json"></plan-sift>`);
  await page.getByRole("alert").filter({ hasText: "a plan holds secrets" }).waitFor();
  await page.locator("plan-sift").evaluate((it) => it.setAttribute("report", "absent.json"));
  await page.getByRole("alert").filter({ hasText: "404" }).waitFor();
  await page.locator("plan-sift").evaluate((it) => it.setAttribute("report", "report.json"));
  assert.equal(await s.headline(page), HEADLINE);
});

test("the documented policy is enough, and a stricter one gets a message that says what to allow", async () => {
  const under = (/** @type {string} */ policy) =>
    hostPage(`<plan-sift report="report.json"></plan-sift>`, `<meta http-equiv="Content-Security-Policy" content="${policy}">`);
  const wasm = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
  const allowed = await under(`${wasm}; worker-src blob:`);
  assert.deepEqual([await s.headline(allowed.page), allowed.problems], [HEADLINE, []]);
  assert.match(await (await under(wasm)).page.getByRole("alert").innerText(), /worker-src blob:/);
  assert.match(await (await under("default-src 'self'")).page.getByRole("alert").innerText(), /wasm-unsafe-eval/);
});

for (const source of ["plansift.html", "index.html"]) {
  test(`an iframe of ${source} works with only sandbox="allow-scripts"`, async () => {
    const { frame } = await framePage(`<iframe src="${source}?theme=dark" sandbox="allow-scripts" width="1000" height="800"></iframe>`);
    await s.choose(frame, files);
    assert.equal(await s.headline(frame), HEADLINE);
    await hasTheme(frame, "dark");
    await s.press(frame.locator("[data-address]"), "Copy");
    await frame.getByRole("button", { name: "Copied" }).waitFor();
  });
}

test("in the documented iframe, downloads and links work", async () => {
  const { page, frame } = await framePage(documentedFrame("plansift.html"));
  await s.choose(frame, LINKED);
  await s.headline(frame);
  const [download] = await Promise.all([page.waitForEvent("download"), s.press(frame, "Download JSON")]);
  assert.deepEqual(JSON.parse(s.text(await download.path())).findings, s.cliReport(LINKED).findings);

  await frame.locator("[data-address] details").evaluateAll((all) => all.forEach((it) => it.setAttribute("open", "")));
  await opensInItsOwnTab(frame.getByRole("link").first());
});

test("where the host forbids downloads, the text is offered, and never with values that are now hidden", async () => {
  const { page, frame } = await framePage(`<iframe src="plansift.html" sandbox="allow-scripts" width="1000" height="800"></iframe><textarea></textarea>`);
  await s.choose(frame, files);
  await s.press(frame, "Download JSON");
  await s.press(frame, "Show the text of plansift-report.json");
  const offer = frame.locator(".ps-download");
  await s.press(offer, /^Copy$/);
  await offer.getByRole("button", { name: "Copied" }).waitFor();
  await page.locator("textarea").press("ControlOrMeta+V");
  assert.deepEqual(JSON.parse(await page.locator("textarea").inputValue()).findings, report.findings);

  await frame.getByLabel("Hide values").check();
  await offer.waitFor({ state: "detached" });
});

test("a page that its own policy sandboxes offers the text too, and an ordinary page does not", async () => {
  const single = s.text(join(s.DIST, "plansift.html"));
  const headers = { "Content-Type": "text/html", "Content-Security-Policy": "sandbox allow-scripts" };
  const sandboxed = await browser.open(await s.listen((_, response) => response.writeHead(200, headers).end(single)));
  await s.choose(sandboxed.page, files);
  await s.press(sandboxed.page, "Download HTML");
  await sandboxed.page.getByText("Show the text of plansift-report.html").waitFor();

  const { page } = await browser.open(`${host}plansift.html`);
  await s.choose(page, files);
  await Promise.all([page.waitForEvent("download"), s.press(page, "Download HTML")]);
  assert.equal(await page.getByText("Show the text").count(), 0);
});

test("in the documented iframe of the HTML report, a link leaves the report in place", async () => {
  publish({ "disks.html": s.cli(...LINKED, "--format", "html") });
  const { frame } = await framePage(documentedFrame("disks.html"));
  await opensInItsOwnTab(frame.getByRole("link").first());
  assert.equal(await frame.getByRole("heading", { level: 1 }).innerText(), s.plain(s.cliReport(LINKED).summary.headline));
});

test("in a frame 340 px wide that allows nothing, the HTML report breaks no word, and does not overflow", async () => {
  for (const name of ["disk-shadowed-block", "vm-estate", "vsphere-estate", "vra-cpu-only"]) {
    publish({ "narrow.html": s.cli(...s.caseFiles(name), "--format", "html") });
    const { frame } = await framePage(`<iframe src="narrow.html" sandbox width="340" height="800"></iframe>`);
    await frame.getByRole("heading", { level: 1 }).waitFor();
    await frame.locator("details").evaluateAll((all) => all.forEach((it) => it.setAttribute("open", "")));
    assert.deepEqual(await frame.evaluate(brokenWords), [], name);
    assert.ok((await frame.evaluate(() => document.documentElement.scrollWidth)) <= 340, name);
  }
});

test("MkDocs Material: across instant navigation, with its palette and its shortcuts", async () => {
  publish({ "mkdocs/docs/assets/plansift-embed.js": EMBED, "mkdocs/docs/reports/disks.json": JSON.stringify(report) });
  build("mkdocs", "build", "--config-file", "mkdocs/mkdocs.yml", "--site-dir", join(folder, "material"));
  const { page, problems } = await browser.open(`${host}material/`);
  // Material navigates in place only once it has read the sitemap.
  await page.waitForLoadState("networkidle");
  await page.evaluate("window.neverReloaded = true");
  for (let visit = 0; visit < 2; visit++) {
    await page.getByRole("link", { name: "disk runbook" }).click();
    assert.equal(await s.headline(page), HEADLINE);
    await page.getByRole("link", { name: "back to the start" }).click();
  }
  await page.getByRole("link", { name: "check a plan" }).click();
  // Material takes these letters for "search", "next" and "previous", unless it knows that they are being typed.
  await s.box(page, "Plan").pressSequentially("snp/f");
  assert.equal(await s.box(page, "Plan").inputValue(), "snp/f");
  await hasTheme(page.locator("plan-sift"), "light");
  await page.getByTitle("Switch to dark mode").click();
  await hasTheme(page.locator("plan-sift"), "dark");
  assert.deepEqual([await page.evaluate("window.neverReloaded"), problems], [true, []]);
});

test("Sphinx", async () => {
  publish({ "sphinx/_static/plansift-embed.js": EMBED, "sphinx/_static/disks.json": JSON.stringify(report) });
  build("sphinx-build", "sphinx", "alabaster");
  const { page, problems } = await browser.open(`${host}alabaster/`);
  assert.deepEqual([await s.headline(page), problems], [HEADLINE, []]);
});
