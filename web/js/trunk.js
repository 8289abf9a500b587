// The entry point under `trunk serve`, which serves the parts of the build as separate files.
/** @import { Bindings } from "./types.js" */
import { startPage } from "./page.js";

/** @param {string} path */
const text = async (path) => (await fetch(path)).text();

const sheets = [...(await text("styles/app.css")).matchAll(/@import "(.+)";/g)].map(([, name]) => text(`styles/${name}`));

await startPage({
  glue: /** @type {() => Bindings} */ (new Function(`${await text("plansift-web.js")}; return wasm_bindgen;`)),
  wasm: async () => (await fetch("plansift-web_bg.wasm")).arrayBuffer(),
  css: (await Promise.all(sheets)).join(""),
});
