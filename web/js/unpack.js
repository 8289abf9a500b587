/** @import { Unpacker } from "./types.js" */
import { workerUrl } from "./client.js";

/**
 * The whole of the worker that unpacks, so it must refer to nothing outside itself.
 *
 * @param {() => Unpacker} glue
 */
function unpackerMain(glue) {
  /** @param {string} base64 */
  const decode = (base64) => {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return bytes;
  };
  /** @param {MessageEvent<{ unpacker: string, packed: string }>} event */
  onmessage = ({ data }) => {
    const bindings = glue();
    bindings({ module_or_path: decode(data.unpacker) })
      .then(() => bindings.unpack(decode(data.packed)) ?? "the file is damaged")
      .then(postMessage, (error) => postMessage(String(error)));
  };
}

/**
 * Unpacks the app's WASM, off the main thread.
 *
 * @param {() => Unpacker} glue The bindings of `web/unpack`.
 * @param {string} unpacker Its WASM, in base64.
 * @param {string} packed The app's WASM, compressed and in base64.
 * @returns {Promise<BufferSource>}
 */
export async function unpack(glue, unpacker, packed) {
  const url = workerUrl(unpackerMain, glue);
  const worker = new Worker(url);
  try {
    return await new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => (typeof data === "string" ? reject(data) : resolve(data));
      worker.onerror = () => reject("its worker was refused");
      worker.postMessage({ unpacker, packed });
    });
  } finally {
    worker.terminate();
    URL.revokeObjectURL(url);
  }
}
