// WCAG 2.2 AA, small screens and paper.
/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import axe from "axe-core";
import * as s from "./support.js";

const browser = await s.launch();
after(browser.close);

/** What axe-core finds with all its usual rules, and the one that WCAG 2.2 adds. @param {Page} page */
async function violations(page) {
  await page.evaluate(axe.source);
  /** @type {axe.AxeResults} */
  const results = await page.evaluate(`axe.run({ rules: { "target-size": { enabled: true } } })`);
  assert.ok([...results.passes, ...results.incomplete].some((rule) => rule.id === "color-contrast"));
  return results.violations.flatMap((rule) => rule.nodes.map((node) => `${rule.id}: ${node.html} ${node.failureSummary}`));
}

for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
  for (const width of [320, 1280]) {
    test(`axe-core finds nothing, and nothing overflows, in ${colorScheme} at ${width} px`, async () => {
      const { page } = await browser.open(s.SINGLE_FILE, { colorScheme, viewport: { width, height: 900 } });
      const check = async () => {
        assert.deepEqual(await violations(page), []);
        assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width);
      };
      await s.box(page, "Plan").waitFor();
      await check();

      await s.press(page, "Six VMs");
      await s.headline(page);
      await check();

      await page.locator(".ps-report details").evaluateAll((all) => all.forEach((it) => it.setAttribute("open", "")));
      await s.press(page, "Report this to the provider");
      await page.getByRole("dialog").waitFor();
      await check();
      await s.press(page, "Close");
      await check();

      await s.press(page, "Annotated plan");
      await page.locator("[data-kind=artefact]").first().click();
      await page.locator(".ps-plan [data-address]").waitFor();
      await check();
      await page.getByRole("switch").check();
      await page.getByText("Hidden: 1 artefact").waitFor();
      await check();

      await s.box(page, "Plan").fill("not a plan");
      await page.getByRole("alert").waitFor();
      await check();
    });
  }
}

test("on paper the report is whole and light, and the controls are gone", async () => {
  const { page } = await browser.open(s.SINGLE_FILE, { colorScheme: "dark" });
  await s.press(page, "Six VMs");
  await s.headline(page);
  const ink = () => page.getByRole("status").evaluate((it) => getComputedStyle(it).color);
  const onScreen = await ink();
  await page.emulateMedia({ media: "print" });
  assert.notEqual(await ink(), onScreen);
  assert.equal(await page.locator("textarea:visible, select:visible, .ps-button:visible").count(), 0);
  assert.equal(await page.locator("[data-address]:visible").count(), s.cliReport(s.caseFiles("vm-estate")).summary.changes);
});
