/** @import { Content, Input, explain } from "./index.js" */
import init, { explain as explainBytes } from "./wasm.js";

const USAGE = "explain takes an array of strings, byte arrays or { name, content } objects";

/** @param {Content} content */
function toBytes(content) {
  if (typeof content === "string") return new TextEncoder().encode(content);
  if (ArrayBuffer.isView(content)) return new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
  if (content instanceof ArrayBuffer) return new Uint8Array(content);
  throw new TypeError(`${USAGE}. Pass a plan as its text, not as a parsed object.`);
}

/** @param {Input} input @param {number} index */
function withName(input, index) {
  const named = typeof input === "object" && input !== null && "content" in input;
  return { name: String((named && input.name) || `input ${index + 1}`), bytes: toBytes(named ? input.content : input) };
}

/**
 * Makes `explain` for one runtime. The WASM is loaded at the first call, and again only if that failed.
 *
 * @param {() => Promise<BufferSource | Response>} load
 * @returns {typeof explain}
 */
export function explainWith(load) {
  /** @type {Promise<unknown> | undefined} */
  let loading;
  return async (inputs, options) => {
    if (!Array.isArray(inputs)) throw new TypeError(`${USAGE}.`);
    const named = inputs.map(withName);
    await (loading ??= init({ module_or_path: load() }).catch((error) => {
      loading = undefined;
      throw error;
    }));
    const today = new Date().toISOString().slice(0, 10);
    return explainBytes(named.map(({ name }) => name), named.map(({ bytes }) => bytes), today, Boolean(options?.hideValues));
  };
}
