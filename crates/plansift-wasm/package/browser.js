import { explainWith } from "./api.js";

// Bundlers know this form of URL, and copy the file into their output.
export const explain = explainWith(() => fetch(new URL("./wasm_bg.wasm", import.meta.url)));
