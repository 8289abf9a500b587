// Measures the single file on a folder that holds plan.json and evidence/, and prints the figures as JSON.
//
//   node tests/browser/bench.js FOLDER [RUNS] [PAGE...]
//
// Each PAGE is a plansift.html, by default the one in dist/. Several take turns, and each gets a line of its own.
//
// Each run is a first visit in a fresh profile. `headline_ms` is the median time from choosing the files to the frame
// that shows the headline. `peak_bytes` is the median of the peak resident size, by then, of the process that runs the
// page and its worker, and `idle_bytes` the same before the files are chosen; only Linux tells them. The other times
// are the worst of all runs, while loading, scrolling and searching.
/** @import { Page } from "playwright-core" */
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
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

/** The peak resident size so far of the browser's largest renderer, or NaN. @param {Page} page */
async function peakBytes(page) {
  const session = await page.context().browser()?.newBrowserCDPSession();
  if (!session || process.platform !== "linux") return NaN;
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const renderers = processInfo.filter(({ type }) => type === "renderer");
  const peaks = renderers.map(({ id }) => /VmHWM:\s*(\d+) kB/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]);
  return 1024 * Math.max(...peaks.map(Number));
}

/** @param {Page} page @param {string[]} files */
async function measure(page, files) {
  await page.locator("input[type=file]").first().waitFor({ state: "attached" });
  // Nobody has files ready in the moment that the page opens.
  await page.waitForTimeout(1000);
  const idle_bytes = await peakBytes(page);
  const watcher = await page.evaluateHandle(watch);
  await s.choose(page, files);
  await watcher.evaluate(({ shown }) => shown);
  const peak_bytes = await peakBytes(page);
  for (let turn = 0; turn < 10; turn++) {
    await page.mouse.wheel(0, 900);
    await page.waitForTimeout(100);
  }
  const elements = await page.evaluate(() => document.querySelectorAll("*").length);
  await page.locator("input[type=search]").pressSequentially("disk size 1", { delay: 120 });
  await page.waitForTimeout(500);
  return { ...(await watcher.evaluate(({ times }) => times)), elements, idle_bytes, peak_bytes };
}

/** @typedef {Awaited<ReturnType<typeof measure>>} Run */

/** @param {Run[]} runs */
function summary(runs) {
  const sorted = (/** @type {keyof Run} */ key) => runs.map((run) => Math.round(run[key])).sort((a, b) => a - b);
  const middle = runs.length >> 1;
  return {
    runs: runs.length,
    headline_ms: sorted("headline_ms")[middle],
    idle_bytes: sorted("idle_bytes")[middle],
    peak_bytes: sorted("peak_bytes")[middle],
    longest_task_ms: sorted("longest_task_ms").at(-1),
    slowest_key_ms: sorted("slowest_key_ms").at(-1),
    most_elements: sorted("elements").at(-1),
  };
}

const [folder, count = "5", ...paths] = process.argv.slice(2);
if (!folder || !(Number(count) >= 1)) throw new Error("Usage: node tests/browser/bench.js FOLDER [RUNS] [PAGE...]");
const files = s.inputFiles(resolve(folder));
const urls = paths.length ? paths.map((path) => pathToFileURL(path).href) : [s.SINGLE_FILE];
const pages = urls.map((url) => ({ url, runs: /** @type {Run[]} */ ([]) }));
for (let run = 0; run < Number(count); run++) {
  for (const { url, runs } of pages) {
    const browser = await s.launch();
    try {
      runs.push(await measure((await browser.open(url)).page, files));
    } finally {
      await browser.close();
    }
  }
}
const input_bytes = files.reduce((sum, file) => sum + statSync(file).size, 0);
for (const { url, runs } of pages) console.log(JSON.stringify({ page: url, input_bytes, ...summary(runs) }));
