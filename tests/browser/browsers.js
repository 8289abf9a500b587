// Finds and starts the browsers. `cargo xtask setup` installs any that is not found.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";

/** @typedef {"chromium" | "firefox"} BrowserName */

/** Where a system's own browser may be: by name on `PATH`, or at a fixed path. */
const PLACES = {
  chromium: {
    programs: ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"],
    paths: [
      "/Applications/Chromium.app/Contents/MacOS/Chromium",
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
      String.raw`C:\Program Files\Google\Chrome\Application\chrome.exe`,
    ],
  },
  firefox: {
    programs: ["firefox-esr", "firefox"],
    paths: ["/Applications/Firefox.app/Contents/MacOS/firefox", String.raw`C:\Program Files\Mozilla Firefox\firefox.exe`],
  },
};

const FIREFOX_PREFERENCES = {
  // Playwright turns off telemetry and updates. These stop the other calls home, and no host name resolves.
  "network.captive-portal-service.enabled": false,
  "dom.push.connection.enabled": false,
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  // Playwright lets one local file read another, which a user's Firefox does not.
  "security.fileuri.strict_origin_policy": true,
};

/** On Linux a browser may lack its libraries, or be a script that only says how to install it. @param {string} path */
function runs(path) {
  return existsSync(path) && (process.platform !== "linux" || spawnSync(path, ["--version"]).status === 0);
}

/**
 * The browser that `CHROMIUM` or `FIREFOX` names, or else the system's, or else Playwright's.
 *
 * @param {BrowserName} name
 */
export function findBrowser(name) {
  const named = process.env[name.toUpperCase()];
  if (named) return runs(named) ? named : undefined;
  const { programs, paths } = PLACES[name];
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = programs.flatMap((program) => folders.map((folder) => join(folder, program)));
  return [...onPath, ...paths, { chromium, firefox }[name].executablePath()].find(runs);
}

/** @param {BrowserName} name @param {string} [downloadsPath] */
export function startBrowser(name, downloadsPath) {
  const executablePath = findBrowser(name);
  if (!executablePath) throw new Error(`Found no ${name} that runs. \`cargo xtask setup\` gets one.`);
  if (name === "chromium") return chromium.launch({ executablePath, downloadsPath, args: ["--disable-gpu", "--disable-quic"] });
  // Playwright's own Firefox has a protocol of its own. This channel drives any other, over WebDriver BiDi.
  const channel = executablePath === firefox.executablePath() ? undefined : "moz-firefox";
  return firefox.launch({ executablePath, downloadsPath, channel, firefoxUserPrefs: FIREFOX_PREFERENCES });
}
