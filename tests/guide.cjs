// Drives the guide in Chromium, for tests/guide.rs.
const assert = require("node:assert");
const { chromium } = require("playwright-core");

(async () => {
  const browser = await chromium.launch({ executablePath: process.argv[2], args: ["--disable-background-networking"] });
  const page = await browser.newPage({ viewport: { width: 390, height: 800 } });
  page.on("pageerror", assert.fail);
  const visible = () => page.locator(".item:visible").count();
  const focused = (id) => page.waitForFunction((prefix) => document.activeElement.id.startsWith(prefix), id);

  await page.goto(`file://${process.cwd()}/guide.html`);
  for (const view of ["Plan", "Build", "Gap", "Journeys", "Catalog", "Overview"]) {
    await page.click(`nav >> text=${view}`);
    await page.waitForSelector(`#${view.toLowerCase()}:visible`);
    assert(await page.isVisible("#banner summary"), view);
    assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${view} overflows`);
  }

  // From a finding to its statement to the code, by keyboard.
  await page.focus(".headlines a:has-text('stub')");
  for (const next of ["F-", "S-", "E-"]) {
    await page.keyboard.press("Enter");
    await focused(next);
    if (next === "E-") assert.match(await page.innerText(":focus"), /archive\.rs/);
    await page.keyboard.press("Tab");
  }
  await page.click("nav >> text=Gap");
  await page.waitForSelector("#gap:visible");
  await page.selectOption("#filter", "high");
  assert.equal(await visible(), 1);
  await page.pdf({ path: "guide.pdf" });

  await page.goto(`file://${process.cwd()}/big.html#plan`);
  assert.equal(await visible(), 200);
  await page.keyboard.press("/");
  await page.keyboard.type("chore 9876");
  assert.equal(await visible(), 2);
  await browser.close();
})().catch((error) => {
  console.error(error);
  process.exit(1);
});
