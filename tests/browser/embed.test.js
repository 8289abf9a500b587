// <plan-sift> and the iframe, on a bare page and in the sites that docs/embedding.md gives recipes for.
/** @import { Locator } from "playwright-core" */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import * as s from "./support.js";

const browser = await s.launch();
after(browser.close);
const folder = s.scratch();
const host = await s.serve(folder);

const files = s.caseFiles("disk-shadowed-block");
const report = s.cliReport(files);
const HEADLINE = s.plain(report.summary.headline);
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
  publish({ "host.html": `<!doctype html><title>Host</title>${head}<script src="embed.js"></script>${body}` });
  return browser.open(`${host}host.html`);
}

/** @param {string} program @param {string[]} args */
function build(program, ...args) {
  const tools = process.env.PLANSIFT_DOCS_TOOLS ?? join(s.ROOT, "target/venv/bin");
  execFileSync(join(tools, program), args, { cwd: folder, env: { ...process.env, SITE_URL: `${host}material/` }, stdio: "pipe" });
}

/** @param {Locator} element @param {"light" | "dark"} theme */
function hasTheme(element, theme) {
  const background = () => element.locator(".ps-card, textarea").first().evaluate((it) => getComputedStyle(it).backgroundColor);
  return s.eventually(async () => assert.equal((await background()) === "rgb(255, 255, 255)", theme === "light"));
}

publish({ "embed.js": EMBED, "report.json": JSON.stringify(report), "plan.json": s.text(files[0]) });
cpSync(s.DIST, join(folder, "plansift"), { recursive: true });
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

for (const source of ["plansift/plansift.html", "plansift/index.html"]) {
  test(`an iframe of ${source} works with only sandbox="allow-scripts"`, async () => {
    publish({ "frame.html": `<iframe src="${source}?theme=dark" sandbox="allow-scripts" width="1000" height="800"></iframe>` });
    const { page } = await browser.open(`${host}frame.html`);
    const frame = page.frameLocator("iframe").locator("body");
    await s.choose(frame, files);
    assert.equal(await s.headline(frame), HEADLINE);
    await hasTheme(frame, "dark");
    await s.press(frame.locator("[data-address]"), "Copy");
    await frame.getByRole("button", { name: "Copied" }).waitFor();
  });
}

test("the HTML report shows in an iframe that allows nothing", async () => {
  publish({ "report.html": s.cli(...files, "--format", "html"), "frame.html": `<iframe src="report.html" sandbox></iframe>` });
  const { page } = await browser.open(`${host}frame.html`);
  assert.ok((await page.frameLocator("iframe").locator("body").innerText()).includes(HEADLINE));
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
