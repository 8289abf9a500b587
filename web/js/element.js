/** @import { Assets } from "./types.js" */
import { Runtime, showFailure } from "./runtime.js";
import { fetchReport } from "./saved.js";
import { hostTheme, watchTheme } from "./theme.js";

/**
 * Appends an element of this class.
 *
 * @param {ParentNode} parent
 * @param {string} className
 */
function appendDiv(parent, className) {
  return parent.appendChild(Object.assign(document.createElement("div"), { className }));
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
    #frame = appendDiv(this.#shadow, "ps-frame");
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
        this.#app = { root: appendDiv(this.#frame, "ps"), url, life: new AbortController() };
        this.#start(this.#app.root, url, this.#app.life.signal);
      }
      this.#applyTheme();
    }

    /** @param {HTMLElement} root @param {string | null} url @param {AbortSignal} signal */
    async #start(root, url, signal) {
      const loading = appendDiv(root, "ps-loading");
      loading.textContent = url ? `Loading the report ${url}…` : "Starting plansift…";
      const fetched = url ? await fetchReport(url, signal) : { saved: undefined };
      if ("refusal" in fetched) {
        loading.remove();
        showFailure(root, `plansift cannot show ${url}: ${fetched.refusal}`);
        return;
      }
      /** @param {unknown} detail */
      const onReport = (detail) =>
        this.dispatchEvent(new CustomEvent("plansift-report", { detail, bubbles: true, composed: true }));
      const unmount = await runtime.mount(root, { saved: fetched.saved, onReport });
      loading.remove();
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
