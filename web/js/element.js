/** @import { Assets } from "./types.js" */
import { Runtime, showFailure } from "./runtime.js";
import { hostTheme, watchTheme } from "./theme.js";

const SAVE_IT = "Save one with: plansift explain plan.json records/ --format json --output report.json";

/**
 * Fetches a saved report. A raw plan is refused, so that publishing one, secrets and all, never appears to work.
 *
 * @param {string} url
 * @param {AbortSignal} signal
 */
async function fetchReport(url, signal) {
  const response = await fetch(url, { signal });
  if (!response.ok) throw new Error(`the server answered ${response.status}.`);
  const blob = await response.blob();
  // Unlike Blob.text, a FileReader knows the UTF-16 that Windows PowerShell writes.
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsText(blob);
  });
  const text = String(reader.result);
  if (/"findings"\s*:\s*\[/.test(text) && /"verdict"\s*:/.test(text)) return blob;
  throw new Error(`it is not a saved report. If it is a plan, take it down, because a plan holds secrets. ${SAVE_IT}`);
}

/**
 * Defines `<plan-sift>`, unless an earlier copy of this script has.
 *
 * @param {Assets} assets
 */
export function defineElement(assets) {
  if (customElements.get("plan-sift")) return;
  const runtime = new Runtime(assets);

  class PlanSift extends HTMLElement {
    static observedAttributes = ["report", "theme"];
    #shadow = this.attachShadow({ mode: "open" });
    /** @type {{ root: HTMLElement, url: string | null, life: AbortController } | undefined} */
    #app;
    /** @type {AbortController | undefined} */
    #connection;

    constructor() {
      super();
      runtime.style(this.#shadow);
    }

    connectedCallback() {
      this.#connection = new AbortController();
      watchTheme(this, () => this.#applyTheme(), this.#connection.signal);
      this.#update();
    }

    disconnectedCallback() {
      this.#connection?.abort();
      this.#connection = undefined;
      // An element that is only being moved is back by then, and keeps what was pasted into it.
      queueMicrotask(() => this.isConnected || this.#stop());
    }

    attributeChangedCallback() {
      if (this.#connection) this.#update();
    }

    #update() {
      const url = this.getAttribute("report");
      if (this.#app?.url !== url) {
        this.#stop();
        this.#app = { root: this.#shadow.appendChild(document.createElement("div")), url, life: new AbortController() };
        this.#start(this.#app.root, url, this.#app.life.signal);
      }
      this.#applyTheme();
    }

    /** @param {HTMLElement} root @param {string | null} url @param {AbortSignal} signal */
    async #start(root, url, signal) {
      let saved;
      try {
        saved = url ? await fetchReport(url, signal) : undefined;
      } catch (error) {
        root.classList.add("ps");
        showFailure(root, `plansift cannot show ${url}: ${error instanceof Error ? error.message : error}`);
        return;
      }
      /** @param {unknown} detail */
      const onReport = (detail) =>
        this.dispatchEvent(new CustomEvent("plansift-report", { detail, bubbles: true, composed: true }));
      const unmount = await runtime.mount(root, { saved, onReport });
      if (signal.aborted) unmount();
      else signal.addEventListener("abort", unmount);
    }

    #stop() {
      this.#app?.life.abort();
      this.#app?.root.remove();
      this.#app = undefined;
    }

    #applyTheme() {
      const theme = this.getAttribute("theme");
      this.#app?.root.setAttribute("data-theme", theme === "light" || theme === "dark" ? theme : hostTheme(this));
    }
  }

  customElements.define("plan-sift", PlanSift);
}
