// Makes the README's picture: node tests/browser/screenshot.js OUT.png
import { caseFiles, choose, headline, launch, SINGLE_FILE } from "./support.js";

const browser = await launch();
const { page } = await browser.open(SINGLE_FILE, { viewport: { width: 1120, height: 900 }, deviceScaleFactor: 1.5 });
await choose(page, caseFiles("disk-shadowed-block"));
await headline(page);
const [top, card] = await Promise.all(
  [".ps-summary", ".ps-card"].map((part) =>
    page.locator(part).first().evaluate((element) => ({ y: element.getBoundingClientRect().top + scrollY, height: element.clientHeight })),
  ),
);
const clip = { x: 0, y: top.y - 16, width: 1120, height: card.y + card.height - top.y + 34 };
await page.screenshot({ path: process.argv[2], fullPage: true, clip });
await browser.close();
