/** @import { NamedBlob } from "./types.js" */

/**
 * Whether a file or folder inside a dropped folder is worth reading. A working directory also holds providers, state
 * and sources, which are large or of no use. Whatever is dropped by itself is always read.
 *
 * @param {FileSystemEntry} entry
 */
function isWanted({ name, isDirectory }) {
  if (isDirectory) return !name.startsWith(".") && name !== "node_modules";
  if (name === ".terraform.lock.hcl" || name === "plansift.toml") return true;
  return /^[^.].*\.(json|xml|txt|log)$/i.test(name) && !/\.tf(vars)?\.json$/.test(name);
}

/** @param {FileSystemEntry} entry @returns {Promise<NamedBlob[]>} */
async function filesUnder(entry) {
  if (entry.isFile) {
    /** @type {File} */
    const blob = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [{ name: entry.fullPath.slice(1), blob }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {FileSystemEntry[]} */
  const children = [];
  // A reader gives its entries a batch at a time, and then an empty batch.
  for (let before = -1; children.length > before; ) {
    before = children.length;
    children.push(...(await new Promise((resolve, reject) => reader.readEntries(resolve, reject))));
  }
  const wanted = children.filter(isWanted).sort((a, b) => (a.name < b.name ? -1 : 1));
  return (await Promise.all(wanted.map(filesUnder))).flat();
}

/**
 * The files of a drop, with folders opened. It must be called during the event, while the items are still readable.
 *
 * @param {DataTransfer} transfer
 * @returns {Promise<NamedBlob[]>}
 */
export async function droppedFiles(transfer) {
  const reads = [...transfer.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return filesUnder(entry);
    const blob = item.getAsFile();
    return blob ? [{ name: blob.name, blob }] : [];
  });
  return (await Promise.all(reads)).flat();
}

/**
 * Offers text as a download.
 *
 * @param {string} name
 * @param {string} text
 */
export function save(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * Puts text on the clipboard, and says whether that worked.
 *
 * @param {string} text
 */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A sandboxed frame, or a page on plain HTTP, has only the older way.
    /** @param {ClipboardEvent} event */
    const fill = (event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", fill, { capture: true });
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", fill, { capture: true });
    return copied;
  }
}
