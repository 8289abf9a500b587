import { readFile } from "node:fs/promises";
import { explainWith } from "./api.js";

export const explain = explainWith(() => readFile(new URL("./wasm_bg.wasm", import.meta.url)));
