// The browser's half of visualizer.py. Each list gets a new page, in which nothing is warm.
const { readFileSync } = require("node:fs");
const { chromium } = require("@playwright/test");

/** In the page: what a user does, each as a function that gives the seconds until it is seen. */
function installActions() {
  const $ = (selector) => document.querySelector(selector);
  const frame = () => new Promise(requestAnimationFrame);
  const named = (selector, text) =>
    [...document.querySelectorAll(selector)].find((one) => one.textContent === text);
  const labelled = (text) => named("label", text)?.control ?? $(`[aria-label="${text}"]`);
  function enter(control, value) {
    control.value = value;
    for (const type of ["input", "change"]) control.dispatchEvent(new Event(type));
  }

  /** From `act` to the end of the frame that shows all that it asked the server for. */
  async function timed(act, done = () => $(".graph canvas")) {
    await new Promise((resolve) => setTimeout(resolve, 150));
    await frame();
    await new Promise((resolve) => setTimeout(resolve));
    const start = performance.now();
    await act();
    do await frame();
    while ($(".waiting, [aria-busy=true]") || !done());
    await frame();
    if ($("[role=alert]")) throw new Error($("[role=alert]").textContent);
    return (performance.now() - start) / 1000;
  }

  async function download(label) {
    let saved = false;
    HTMLAnchorElement.prototype.click = () => {
      saved = true;
    };
    return timed(
      () => named(".downloads button", label).click(),
      () => saved,
    );
  }

  window.user = {
    async search(genes) {
      enter($("textarea"), genes.join("\n"));
      await frame();
      return timed(() => $("[type=submit]").click());
    },
    async compare(genes) {
      enter(labelled("Second list"), genes.join("\n"));
      await frame();
      return timed(
        () => named("button", "Compare the lists").click(),
        () => $("#panel tbody"),
      );
    },
    set: (label, value) => timed(() => enter(labelled(label), value)),
    click: (text) => timed(() => named("button", text).click()),
    chooseRow: () => timed(() => $("tbody tr").click()),
    download,
  };
}

/** In a blank page: Cytoscape.js draws the graph with its own force-directed layout. */
async function drawByCose({ nodes, edges }) {
  const container = document.body.appendChild(document.createElement("div"));
  container.style = "width: 950px; height: 650px";
  const start = performance.now();
  const cy = cytoscape({
    container,
    elements: [...nodes.map((id) => ({ id })), ...edges].map((data) => ({ data })),
    style: [{ selector: "node", style: { label: "data(id)" } }],
    layout: { name: "cose", animate: false },
  });
  await cy.promiseOn("render");
  await new Promise(requestAnimationFrame);
  return (performance.now() - start) / 1000;
}

async function main() {
  const { url, chromium: executablePath, visits } = JSON.parse(readFileSync(0));
  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic"],
  });
  const results = [];
  for (const { actions, graph } of visits) {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    const seconds = [];
    if (graph) {
      await page.addScriptTag({ path: require.resolve("cytoscape/dist/cytoscape.min.js") });
      seconds.push(await page.evaluate(drawByCose, graph));
    } else {
      await page.goto(url);
      await page.waitForSelector("textarea");
      await page.waitForTimeout(200);
      await page.evaluate(installActions);
      for (const action of actions)
        seconds.push(await page.evaluate(([name, ...given]) => user[name](...given), action));
    }
    results.push(seconds);
    await page.close();
  }
  await browser.close();
  console.log(JSON.stringify(results));
}

main();
