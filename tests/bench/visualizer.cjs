// The browser's half of visualizer.py. Each list gets a new page, in which nothing is warm.
const { readFileSync } = require("node:fs");
const { chromium } = require("@playwright/test");

/** In the page: pastes, clicks at once, and waits for the frame after the network is painted. */
async function clickToDrawn(seeds) {
  const frame = () => new Promise(requestAnimationFrame);
  const area = document.querySelector("textarea");
  area.value = seeds.join("\n");
  area.dispatchEvent(new Event("input"));
  await frame();
  const drawn = new Promise((resolve) =>
    new MutationObserver(() => {
      const cy = document.querySelector(".graph")?._cyreg.cy;
      cy?.one("render", () => resolve(cy));
    }).observe(document.body, { childList: true, subtree: true }),
  );
  const start = performance.now();
  document.querySelector("[type=submit]").click();
  const cy = await drawn;
  await frame();
  const seconds = (performance.now() - start) / 1000;
  return { seconds, nodes: cy.nodes(".gene").length, edges: cy.edges().length };
}

async function main() {
  const { url, chromium: executablePath, lists } = JSON.parse(readFileSync(0));
  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic"],
  });
  const runs = [];
  for (const seeds of lists) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.goto(url, { waitUntil: "networkidle" });
    runs.push(await page.evaluate(clickToDrawn, seeds));
    await page.close();
  }
  await browser.close();
  console.log(JSON.stringify(runs));
}

main();
