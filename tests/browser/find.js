// Prints the path of the browser that the tests would use, or fails: node tests/browser/find.js chromium|firefox
import { findBrowser } from "./browsers.js";

const path = findBrowser(process.argv[2] === "firefox" ? "firefox" : "chromium");
if (path) console.log(path);
else process.exitCode = 1;
