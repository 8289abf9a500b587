/** @import { Assets } from "./types.js" */
import { Runtime } from "./runtime.js";

/**
 * Starts the app as the whole page. `?theme=light` or `?theme=dark` lets an iframe match its host.
 *
 * @param {Assets} assets
 */
export async function startPage(assets) {
  const page = document.documentElement;
  const theme = new URLSearchParams(location.search).get("theme");
  if (theme === "light" || theme === "dark") page.dataset.theme = theme;
  page.classList.toggle("framed", window.self !== window.top);
  const runtime = new Runtime(assets);
  runtime.style(document);
  if (document.readyState === "loading") {
    await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
  }
  await runtime.mount(/** @type {Element} */ (document.getElementById("app")), { dropZone: document });
}
