/** @import { NamedBlob } from "./types.js" */

const CONFIGURATION = /^[^.].*\.(tf|tofu)(\.json)?$/;

/**
 * Whether a file or folder inside a dropped folder is worth reading. A working directory also holds providers and
 * state, which are large or of no use. Whatever is dropped by itself is always read.
 *
 * @param {string} name
 * @param {boolean} folder
 * @param {string} parent The path of the folder that holds it.
 */
function isWanted(name, folder, parent) {
  if (/(^|\/)\.terraform$/.test(parent)) return folder && name === "modules";
  if (folder) return name === ".terraform" || (!name.startsWith(".") && name !== "node_modules");
  if (CONFIGURATION.test(name)) return true;
  // A downloaded module may ship plans and variables as examples.
  if (/(^|\/)\.terraform\//.test(parent)) return name === "modules.json" && parent.endsWith(".terraform/modules");
  if (name === ".terraform.lock.hcl" || name === "plansift.toml") return true;
  return /^[^.].*\.(json|xml|txt|log|conf|tfvars)$/i.test(name);
}

/**
 * Browsers have two ways to read a folder. Only Chromium has handles, and only its handles work from `file://`.
 *
 * @typedef {FileSystemHandle | FileSystemEntry} Item
 */

/** @param {Item} item */
const isFolder = (item) => ("kind" in item ? item.kind === "directory" : item.isDirectory);

/** @param {Item} folder */
async function childrenOf(folder) {
  /** @type {Item[]} */
  const children = [];
  if ("kind" in folder) {
    for await (const child of /** @type {FileSystemDirectoryHandle} */ (folder).values()) children.push(child);
    return children;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (folder).createReader();
  // A reader gives its entries a batch at a time, and then an empty batch.
  for (let before = -1; children.length > before; ) {
    before = children.length;
    children.push(...(await new Promise((resolve, reject) => reader.readEntries(resolve, reject))));
  }
  return children;
}

/** @param {Item} file @returns {Promise<File>} */
function contentOf(file) {
  if ("kind" in file) return /** @type {FileSystemFileHandle} */ (file).getFile();
  return new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (file).file(resolve, reject));
}

/** @param {Item} item @param {string} path @returns {Promise<NamedBlob[]>} */
async function filesUnder(item, path) {
  if (!isFolder(item)) return [{ name: path, blob: await contentOf(item) }];
  const wanted = (await childrenOf(item)).filter((child) => isWanted(child.name, isFolder(child), path));
  // Files come before folders, which puts the plan at the head of the list of inputs.
  wanted.sort((a, b) => Number(isFolder(a)) - Number(isFolder(b)) || (a.name < b.name ? -1 : 1));
  return (await Promise.all(wanted.map((child) => filesUnder(child, `${path}/${child.name}`)))).flat();
}

/**
 * The files of a drop, with folders opened. It must be called during the event, while the items are still readable.
 *
 * @param {DataTransfer} transfer
 * @returns {Promise<NamedBlob[]>}
 */
export async function droppedFiles(transfer) {
  /** @param {DataTransferItem & { getAsFileSystemHandle?: () => Promise<FileSystemHandle | null> }} item */
  const read = async (item) => {
    const [entry, blob] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (!entry?.isDirectory) return blob ? [{ name: blob.name, blob }] : [];
    const handle = location.protocol === "file:" ? await item.getAsFileSystemHandle?.() : undefined;
    return filesUnder(handle ?? entry, entry.name);
  };
  return (await Promise.all([...transfer.items].map(read))).flat();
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
