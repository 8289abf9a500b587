// What the browser tests, the screenshot and the benchmark share. They all run on what `cargo xtask dist` built.
/** @import { BrowserContextOptions, Page } from "playwright-core" */
/** @import { BrowserName } from "./browsers.js" */
/** @import { Report } from "../../crates/plansift-wasm/package/index.js" */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { startBrowser } from "./browsers.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const DIST = join(ROOT, "dist");
/** Cargo's build folder. */
export const TARGET = process.env.PLANSIFT_TARGET ?? join(ROOT, "target");
export const SINGLE_FILE = pathToFileURL(join(DIST, "plansift.html")).href;

/** The folder of a recorded case. @param {string} name */
export const caseFolder = (name) => join(ROOT, "tests/cases", name);

/** The plan of a folder, then its records and its lock file. @param {string} folder */
export function inputFiles(folder) {
  const records = readdirSync(join(folder, "evidence")).map((name) => join(folder, "evidence", name));
  return [join(folder, "plan.json"), ...records.sort(), join(folder, "config/.terraform.lock.hcl")].filter(existsSync);
}

/** @param {string} name */
export const caseFiles = (name) => inputFiles(caseFolder(name));

/** @param {string} path */
export const text = (path) => readFileSync(path, "utf8");

/** What the command line prints for these arguments. @param {string[]} args */
export function cli(...args) {
  const program = process.env.PLANSIFT_CLI ?? join(TARGET, "debug/plansift");
  return execFileSync(program, ["explain", ...args], { encoding: "utf8", maxBuffer: Infinity });
}

/** The command line's report on these files. @param {string[]} files @returns {Report} */
export const cliReport = (files) => JSON.parse(cli(...files, "--format", "json"));

/** A report's prose as the page shows it. @param {string} prose */
export const plain = (prose) => prose.replaceAll("`", "");

/** An empty folder, which is removed when the process ends. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "plansift-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/**
 * Starts a browser.
 *
 * @param {BrowserName} [name]
 * @param {string} [downloads] The folder to download into.
 */
export async function launch(name = "chromium", downloads) {
  const browser = await startBrowser(name, downloads);
  return {
    close: () => browser.close(),
    /**
     * Opens a page in a fresh profile. `problems` collects its uncaught errors and its policy violations.
     *
     * @param {string} url
     * @param {BrowserContextOptions} [options]
     */
    async open(url, options) {
      const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
      context.setDefaultTimeout(60_000);
      const page = await context.newPage();
      /** @type {{ problems: string[], requests: string[] }} */
      const { problems, requests } = { problems: [], requests: [] };
      page.on("pageerror", (error) => problems.push(error.message));
      page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && problems.push(message.text()));
      context.on("request", (request) => /^(blob|data):/.test(request.url()) || requests.push(request.url()));
      await page.goto(url);
      return { page, problems, requests };
    },
  };
}

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".wasm": "application/wasm",
  ".xml": "application/xml",
};

/**
 * Answers requests on the loopback address. It does not keep the process alive.
 *
 * @param {import("node:http").RequestListener} answer
 * @returns {Promise<string>} Its origin.
 */
export async function listen(answer) {
  const server = createServer(answer);
  server.on("connection", (socket) => socket.unref());
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
}

/**
 * Serves a folder under a sub-path.
 *
 * @param {string} folder
 * @returns {Promise<string>} The folder's URL.
 */
export async function serve(folder) {
  const prefix = "/some/sub-path/";
  const origin = await listen((request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://127.0.0.1");
    const file = join(folder, pathname.slice(prefix.length), pathname.endsWith("/") ? "index.html" : "");
    if (!pathname.startsWith(prefix) || !existsSync(file) || !statSync(file).isFile()) return response.writeHead(404).end();
    return response.writeHead(200, { "Content-Type": TYPES[extname(file)] ?? "text/plain" }).end(readFileSync(file));
  });
  return origin + prefix;
}

/** @typedef {Pick<Page, "locator" | "getByRole">} Scope A page, a frame or an element. */

/** @param {Scope} scope @param {"Plan" | "Server records"} name */
export const box = (scope, name) => scope.getByRole("textbox", { name, exact: true });

/** @param {Scope} scope @param {string | RegExp} name */
export const press = (scope, name) => scope.getByRole("button", { name }).first().click();

/** @param {Scope} scope @param {Parameters<Page["setInputFiles"]>[1]} files */
export const choose = (scope, files) => scope.locator("input[type=file]").setInputFiles(files);

/** The worker that analyses, which starts after the one that unpacks has ended. @param {Page} page */
export async function analysisWorker(page) {
  await box(page, "Plan").waitFor();
  await eventually(async () => assert.equal(await page.workers()[0].evaluate("String(onmessage).includes('job')"), true));
  return page.workers()[0];
}

/** The headline, once the analysis of the present inputs has ended. @param {Scope} scope */
export const headline = (scope) => scope.locator("[aria-busy=false] [role=status]").innerText();

/** The address, cause and effect of each finding on show. @param {Scope} scope */
export function shownFindings(scope) {
  return scope
    .locator("[data-address]")
    .evaluateAll((all) => all.map(({ dataset }) => `${dataset.address} ${dataset.cause} ${dataset.effect}`));
}

/** The same for the findings of a report that stand out. @param {Report} report */
export function standingFindings(report) {
  return report.findings.filter((it) => !it.harmless && !it.echo).map((it) => `${it.address} ${it.cause} ${it.effect}`);
}

/**
 * Drops files or folders on the page, as the operating system would.
 *
 * @param {Page} page
 * @param {string[]} files
 */
export async function drop(page, files) {
  await box(page, "Plan").waitFor();
  const session = await page.context().newCDPSession(page);
  for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
    await session.send("Input.dispatchDragEvent", { type, x: 20, y: 20, data: { items: [], files, dragOperationsMask: 1 } });
  }
}

/**
 * Runs assertions until they pass, for what settles a moment after an action.
 *
 * @param {() => Promise<unknown>} check
 */
export async function eventually(check) {
  for (const deadline = Date.now() + 30_000; ; await new Promise((resolve) => setTimeout(resolve, 50))) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
