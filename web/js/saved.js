const SAVE_IT = "Save one with: plansift explain plan.json records/ --format json --output report.json";

/** Why an address gave no report. Each finishes the sentence "plansift cannot show URL: ". */
const REFUSALS = {
  unreachable:
    "the request failed. Check your connection. A report on another site needs that site's permission (CORS), " +
    "and a page that is opened from disk cannot fetch one.",
  empty: `the file is empty. ${SAVE_IT}`,
  interrupted: "the connection broke before all of the report had arrived. Reload this page to try again.",
  cut: "the report is cut off or damaged, so none of it is shown. Save it and publish it again.",
  webPage:
    "the server sent a web page in place of the report, most likely a login page. Sign in, then reload this page. " +
    "If you are signed in, check the address.",
  htmlReport: `it is the HTML report, which goes in an iframe. This element takes the JSON report. ${SAVE_IT}`,
  other: `it is not a saved report. If it is a plan, take it down, because a plan holds secrets. ${SAVE_IT}`,
};

/**
 * Fetches a saved report. A raw plan is refused, so that publishing one, secrets and all, never appears to work.
 *
 * @param {string} url
 * @param {AbortSignal} signal
 * @returns {Promise<{ saved: Blob } | { refusal: string }>}
 */
export async function fetchReport(url, signal) {
  const response = await fetch(url, { signal }).catch(() => undefined);
  if (!response) return { refusal: REFUSALS.unreachable };
  if (!response.ok) return { refusal: statusRefusal(response.status) };
  const blob = await response.blob().catch(() => undefined);
  if (!blob) return { refusal: REFUSALS.interrupted };
  const refusal = contentRefusal((await decodedText(blob)).trim(), blob.type);
  return refusal ? { refusal } : { saved: blob };
}

/** @param {number} status */
function statusRefusal(status) {
  const answered = `the server answered ${status}.`;
  if (status === 401 || status === 403) return `${answered} Sign in, then reload this page.`;
  if (status === 404) return `${answered} Check the address, which is relative to this page.`;
  return `${answered} Reload this page to try again.`;
}

/**
 * Why a text is not a saved report, or nothing if it is one.
 *
 * @param {string} text
 * @param {string} mediaType
 */
function contentRefusal(text, mediaType) {
  if (text === "") return REFUSALS.empty;
  if (text.startsWith("<")) {
    if (text.includes("<title>plansift: ") && text.includes("<footer>Made by plansift ")) return REFUSALS.htmlReport;
    // A server's record starts with a tag too.
    const isPage = mediaType.startsWith("text/html") || /<(!doctype html|html)\b/i.test(text);
    return isPage ? REFUSALS.webPage : REFUSALS.other;
  }
  try {
    const parsed = JSON.parse(text);
    return parsed?.summary && Array.isArray(parsed.findings) ? undefined : REFUSALS.other;
  } catch {
    // A report's format is a whole number, and a plan's has a point in it.
    return /^\{\s*"format_version"\s*:\s*"\d+"/.test(text) ? REFUSALS.cut : REFUSALS.other;
  }
}

/**
 * Unlike `Blob.text`, this reads the UTF-16 that Windows PowerShell writes.
 *
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
function decodedText(blob) {
  const reader = new FileReader();
  reader.readAsText(blob);
  return new Promise((resolve) => reader.addEventListener("loadend", () => resolve(String(reader.result))));
}
