/**
 * The theme of the page around an element. Light text means a dark page, however the host chose it.
 *
 * @param {Element} element
 * @returns {"light" | "dark"}
 */
export function hostTheme(element) {
  // MkDocs Material names its scheme, which is right even while its colours are still fading over.
  if (element.closest("[data-md-color-scheme]")?.getAttribute("data-md-color-scheme") === "slate") return "dark";
  const { color } = getComputedStyle(element);
  const [first = 0, second = 0, third = 0] = (color.match(/[\d.]+/g) ?? []).map(Number);
  const mean = (first + second + third) / 3;
  // A computed colour is in rgb(), in color() with channels up to 1, or in a form that leads with its lightness.
  const lightness = color.startsWith("rgb") ? mean / 255 : color.startsWith("color") ? mean : color.startsWith("ok") ? first : first / 100;
  return lightness > 0.55 ? "dark" : "light";
}

/**
 * Calls back whenever the theme of the page around an element may have changed, until the signal aborts.
 *
 * @param {Element} element
 * @param {() => void} changed
 * @param {AbortSignal} signal
 */
export function watchTheme(element, changed, signal) {
  const observer = new MutationObserver(changed);
  for (let outer = element.parentElement; outer; outer = outer.parentElement) {
    observer.observe(outer, { attributes: true });
  }
  signal.addEventListener("abort", () => observer.disconnect());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", changed, { signal });
  document.addEventListener("transitionend", (event) => event.propertyName === "color" && changed(), { signal });
}
