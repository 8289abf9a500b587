/** @import { Assets, MountOptions } from "./types.js" */
import { WorkerClient } from "./client.js";
import { copy, droppedFiles, save } from "./files.js";

/**
 * Shows a failure that the app cannot show itself, above whatever is left of it.
 *
 * @param {Element} root
 * @param {string} message
 */
export function showFailure(root, message) {
  const alert = document.createElement("p");
  alert.className = "ps-failure";
  alert.setAttribute("role", "alert");
  alert.textContent = message;
  root.prepend(alert);
}

/** Whether a host may have put this page in a sandbox. No browser tells a page what its sandbox forbids. */
function mayBeSandboxed() {
  // A Content-Security-Policy can sandbox a page that is in no frame, which then loses its origin.
  return window.self !== window.top || (window.origin === "null" && location.protocol !== "file:");
}

/** One build of the app, which any number of elements can mount. */
export class Runtime {
  #assets;
  #sheet = new CSSStyleSheet();
  /** @type {Promise<WebAssembly.Module> | undefined} */
  #module;

  /** @param {Assets} assets */
  constructor(assets) {
    this.#assets = assets;
    this.#sheet.replaceSync(assets.css);
  }

  /**
   * Gives a document or a shadow root the app's styles. A strict Content-Security-Policy allows this, but no `<style>`.
   *
   * @param {DocumentOrShadowRoot} scope
   */
  style(scope) {
    scope.adoptedStyleSheets = [...scope.adoptedStyleSheets, this.#sheet];
  }

  /**
   * Starts the app in an element, and gives the function that ends it.
   *
   * @param {Element} root It must have the class `ps`.
   * @param {MountOptions} options
   * @returns {Promise<() => void>}
   */
  async mount(root, { saved, dropZone, onReport }) {
    try {
      const module = await (this.#module ??= this.#assets.wasm().then((bytes) => WebAssembly.compile(bytes)));
      // Each copy has its own instance, so that a crash of one leaves the others working.
      const bindings = this.#assets.glue();
      await bindings({ module_or_path: module });
      const client = new WorkerClient(this.#assets.glue, module);
      const host = {
        client,
        dropZone: dropZone ?? root,
        mayBeSandboxed: mayBeSandboxed(),
        copy,
        droppedFiles,
        save,
        /** @param {string} request What to ask the worker for the whole report, should anybody want it. */
        reported(request) {
          // It fails only when newer inputs have replaced the report.
          if (onReport) client.ask(request).then((json) => onReport(JSON.parse(json)), () => undefined);
        },
        crashed: () =>
          showFailure(root, "plansift crashed. What you pasted is still in the boxes: copy it, then reload the page."),
      };
      const app = bindings.mount(root.appendChild(document.createElement("div")), host, saved);
      return () => {
        client.close();
        app.destroy();
      };
    } catch (error) {
      const advice = "If the page has a Content-Security-Policy, it must allow these: script-src 'wasm-unsafe-eval'; worker-src blob:";
      showFailure(root, `plansift could not start (${error}). ${advice}`);
      return () => undefined;
    }
  }
}
