// Measures the single file on a folder that holds plan.json and evidence/, and prints the figures as JSON.
//
//   node tests/browser/bench.js FOLDER [RUNS]
//
// Each run is a first visit in a fresh profile. `headline_ms` is the median time from choosing the files to the frame
// that shows the headline. The other times are the worst of all runs, while loading, scrolling and searching.
/** @import { Page } from "playwright-core" */
import { statSync } from "node:fs";
import { resolve } from "node:path";
import * as s from "./support.js";

/** @typedef {{ start: number, headline_ms: number, longest_task_ms: number, slowest_key_ms: number }} Times */

/** Runs in the page. A task under 50 ms, or a key answered within 16 ms, is not reported, and counts as 0. */
function watch() {
  /** @type {Times} */
  const times = { start: 0, headline_ms: 0, longest_task_ms: 0, slowest_key_ms: 0 };
  new PerformanceObserver((list) => {
    // The driver builds its list of files in the task that then fires `change`. The page's time starts at the event.
    for (const { startTime, duration } of times.start ? list.getEntries() : []) {
      times.longest_task_ms = Math.max(times.longest_task_ms, startTime + duration - Math.max(startTime, times.start));
    }
  }).observe({ type: "longtask" });
  const keys = /** @type {PerformanceObserverInit} */ ({ type: "event", durationThreshold: 16 });
  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntriesByName("keydown")) times.slowest_key_ms = Math.max(times.slowest_key_ms, duration);
  }).observe(keys);
  addEventListener("change", () => (times.start ||= performance.now()), { capture: true });
  const shown = new Promise((resolve, reject) => {
    const observer = new MutationObserver(() => {
      const failure = document.querySelector("[role=alert]");
      if (failure) reject(new Error(failure.textContent ?? ""));
      if (!document.querySelector("[role=status]")) return;
      observer.disconnect();
      // A timer that is set in a frame's callback fires once that frame has been painted.
      requestAnimationFrame(() => setTimeout(() => resolve((times.headline_ms = performance.now() - times.start))));
    });
    observer.observe(document.body, { childList: true, subtree: true });
  });
  return { times, shown };
}

/** @param {Page} page @param {string[]} files */
async function measure(page, files) {
  await s.box(page, "Plan").waitFor();
  // Nobody has files ready in the moment that the page opens.
  await page.waitForTimeout(1000);
  const watcher = await page.evaluateHandle(watch);
  await s.choose(page, files);
  await watcher.evaluate(({ shown }) => shown);
  for (let turn = 0; turn < 10; turn++) {
    await page.mouse.wheel(0, 900);
    await page.waitForTimeout(100);
  }
  const elements = await page.evaluate(() => document.querySelectorAll("*").length);
  await page.locator("input[type=search]").pressSequentially("disk size 1", { delay: 120 });
  await page.waitForTimeout(500);
  return { ...(await watcher.evaluate(({ times }) => times)), elements };
}

const [folder, count = "5"] = process.argv.slice(2);
if (!folder) throw new Error("Usage: node tests/browser/bench.js FOLDER [RUNS]");
const files = s.inputFiles(resolve(folder));
/** @type {Awaited<ReturnType<typeof measure>>[]} */
const runs = [];
for (let run = 0; run < Number(count); run++) {
  const browser = await s.launch();
  try {
    runs.push(await measure((await browser.open(s.SINGLE_FILE)).page, files));
  } finally {
    await browser.close();
  }
}
const sorted = (/** @type {keyof (typeof runs)[0]} */ key) => runs.map((run) => Math.round(run[key])).sort((a, b) => a - b);
console.log(
  JSON.stringify({
    runs: runs.length,
    input_bytes: files.reduce((sum, file) => sum + statSync(file).size, 0),
    headline_ms: sorted("headline_ms")[runs.length >> 1],
    longest_task_ms: sorted("longest_task_ms").at(-1),
    slowest_key_ms: sorted("slowest_key_ms").at(-1),
    most_elements: sorted("elements").at(-1),
  }),
);
