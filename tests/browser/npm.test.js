// The npm package, packed and installed as a user gets it.
/** @import * as Api from "../../crates/plansift-wasm/package/index.js" */
import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import * as s from "./support.js";

const folder = s.scratch();
/** @param {string} command */
const npm = (command) => execSync(`npm ${command}`, { cwd: folder, encoding: "utf8", stdio: "pipe" }).trim();
npm(`install --offline --prefix . ./${npm(`pack --silent "${join(s.DIST, "npm")}"`)}`);
writeFileSync(join(folder, "main.mjs"), `export * from "plansift";`);
/** @type {typeof Api} */
const { explain } = await import(pathToFileURL(join(folder, "main.mjs")).href);

const files = s.caseFiles("vm-estate");

test("in Node it gives plain objects that equal the command line's JSON", async () => {
  for (const inputs of [files, files.slice(0, 1), s.caseFiles("vra-cpu-only"), s.caseFiles("libvirt-size-rounded")]) {
    assert.deepEqual(await explain(inputs.map((name) => ({ name, content: readFileSync(name) }))), s.cliReport(inputs));
  }
});

test("hideValues gives what --hide-values gives, from a plan and from a saved report", async () => {
  const hidden = s.cliReport([...files, "--hide-values"]);
  assert.deepEqual(await explain(files.map((file) => readFileSync(file)), { hideValues: true }), hidden);
  assert.deepEqual(await explain([JSON.stringify(s.cliReport(files))], { hideValues: true }), hidden);
});

test("it takes strings, byte arrays and buffers", async () => {
  const forms = [s.text, readFileSync, (/** @type {string} */ file) => new Uint8Array(readFileSync(file)).buffer];
  const report = await explain(files.map((file, index) => forms[index % forms.length](file)));
  assert.deepEqual(report.findings, s.cliReport(files).findings);
});

test("bad input rejects with the cause", async () => {
  await assert.rejects(explain([]), { code: "no-plan", message: /terraform show -json/ });
  await assert.rejects(explain([JSON.parse(s.text(files[0]))]), { name: "TypeError", message: /as its text/ });
});

test("its types describe the report", () => {
  const source = `
    import { explain, type Cause, type Report } from "plansift";
    const saved: Report = ${JSON.stringify(s.cliReport(files))};
    export const cause: Cause = (await explain([JSON.stringify(saved)])).findings[0].cause;
    // @ts-expect-error: not a verdict
    saved.summary.verdict = "fine";`;
  writeFileSync(join(folder, "use.mts"), source);
  const compiler = join(s.ROOT, "node_modules/typescript/bin/tsc");
  const args = [compiler, "--strict", "--noEmit", "--module", "nodenext", "use.mts"];
  assert.equal(execFileSync(process.execPath, args, { cwd: folder, encoding: "utf8" }), "");
});

test("in a browser it gives the same findings", async (context) => {
  const browser = await s.launch();
  context.after(browser.close);
  writeFileSync(join(folder, "index.html"), "<!doctype html><title>Host</title>");
  const { page } = await browser.open(await s.serve(folder));
  const findings = await page.evaluate(
    async ({ module, inputs }) => (await (await import(module)).explain(inputs)).findings,
    { module: "./node_modules/plansift/browser.js", inputs: files.map(s.text) },
  );
  assert.deepEqual(findings, s.cliReport(files).findings);
});
