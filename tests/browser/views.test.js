// The page and the HTML view give the same labels and tones. The renderer's own tests hold the other views to the HTML.
/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import * as s from "./support.js";

const browser = await s.launch();
after(browser.close);

/** For each thing that both show, its selector on the page and in the HTML view. */
const SELECTORS = {
  verdict: { page: ".ps-summary", html: "header", withText: false },
  findings: { page: ".ps-stop", html: "main > article, main > section > article", withText: false },
  tags: { page: ".ps-badge", html: "main > :not(details) .tags li", withText: true },
  steps: { page: ".ps-apply li", html: "main > section ol li", withText: true },
  devices: { page: ".ps-devices tbody tr", html: "main > section > dl tr:has(td)", withText: false },
};
const LABELS = { page: ".ps-finding > .ps-rows > div:not(:last-child) > dt", html: "main > section > article > dl > dt" };

/** The tones, tags and labels that a view shows. @param {Page} page @param {"page" | "html"} view */
async function shown(page, view) {
  /** @type {Record<string, string[]>} */
  const result = { labels: await page.locator(LABELS[view]).allTextContents() };
  for (const [name, selectors] of Object.entries(SELECTORS)) {
    result[name] = await page.locator(selectors[view]).evaluateAll(
      (all, withText) =>
        all.map((element) => {
          const tone = /\b(quiet|good|caution|danger)\b/.exec(element.className)?.[0] ?? "plain";
          return withText ? `${tone}: ${element.textContent}` : tone;
        }),
      selectors.withText,
    );
  }
  return result;
}

const VERDICT_TONES = {
  "disk-grown": "good",
  "disk-removed": "caution",
  "disk-size-without-image": "danger",
  "old-template-disk-and-nic-detached": "danger",
  "vm-estate": "danger",
  "vra-cpu-only": "caution",
};

for (const [name, tone] of Object.entries(VERDICT_TONES)) {
  test(`${name} has the same labels and tones on the page as in the HTML view`, async () => {
    const files = s.caseFiles(name);
    const { page } = await browser.open(s.SINGLE_FILE);
    await s.choose(page, files);
    await s.headline(page);
    const onPage = await shown(page, "page");
    assert.deepEqual(onPage.verdict, [tone]);
    assert.ok(onPage.tags.length > 0);

    const { page: html } = await browser.open("about:blank");
    await html.setContent(s.cli(...files, "--format", "html"));
    assert.deepEqual(onPage, await shown(html, "html"));
  });
}
