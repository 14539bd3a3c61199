import { resolve } from "node:path";
import { defineConfig } from "@playwright/test";

const build = resolve(__dirname, "../../build");

export default defineConfig({
  outputDir: resolve(build, "browser"),
  reporter: [["dot"], ["junit", { outputFile: resolve(build, "browser.junit.xml") }]],
  fullyParallel: true,
  workers: 2,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: process.env.CHROMIUM,
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
});
