// The system's Chromium, and what its pages draw.

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { PATIENCE, until } from "./programs.js";

/** With the bar under it, the canvas is 1024 x 640. */
export const DESKTOP = { viewport: { width: 1024, height: 676 } };
export const PHONE = {
  viewport: { width: 390, height: 760 },
  deviceScaleFactor: 3,
  isMobile: true,
  hasTouch: true,
};

/** A phone of that size. A lower density is quicker to paint. */
export const phone = (width, height) => ({
  ...PHONE,
  viewport: { width, height },
  deviceScaleFactor: 1,
});

/** A name that leads to this machine, though the browser takes it for another. */
export const FAR_HOST = "game.test";

/** The one that `CHROMIUM` names, or else the one on the path. */
export function launch() {
  const found = () => execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" });
  const args = [
    "--disable-gpu",
    "--disable-quic",
    `--host-resolver-rules=MAP ${FAR_HOST} 127.0.0.1`,
  ];
  const executablePath = process.env.CHROMIUM ?? found().trim();
  return chromium.launch({ executablePath, args, timeout: PATIENCE });
}

/** Runs in the page. A canvas keeps no text, so this notes all that is written on one. */
function noteTexts() {
  const { fillText } = CanvasRenderingContext2D.prototype;
  window.written = new Set();
  CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
    window.written.add(text);
    fillText.call(this, text, ...place);
  };
}

/**
 * Gives a function that tells all that the page has sent to the gateway since this call.
 * @param {import("playwright-core").Page} page
 */
export async function overhear(page) {
  await page.evaluate(() => {
    const { send } = WebSocket.prototype;
    window.sent = [];
    WebSocket.prototype.send = function (text) {
      window.sent.push(text);
      send.call(this, text);
    };
  });
  return () => page.evaluate(() => window.sent.join());
}

/**
 * Fingers on a touch screen, which come down and go up one by one.
 * @param {import("playwright-core").Page} page
 */
export async function thumbs(page) {
  const screen = await page.context().newCDPSession(page);
  const fingers = new Map();
  let count = 0;
  const tell = (type, touchPoints) =>
    screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  const down = async (name) => {
    const button = page.getByRole("button", { name, exact: true });
    await button.waitFor();
    const { x, y, width, height } = await button.boundingBox();
    fingers.set(name, { x: x + width / 2, y: y + height / 2, id: count++ });
    await tell("touchStart", [...fingers.values()]);
  };
  const up = async (name) => {
    await tell("touchEnd", [fingers.get(name)]);
    fingers.delete(name);
  };
  return { down, up, tap: (name) => down(name).then(() => up(name)) };
}

/**
 * The test fails if the page throws, breaks its security policy or asks another site for anything.
 * @param {import("node:test").TestContext} test
 * @param {import("playwright-core").Browser} browser
 * @param {string} link
 * @param {import("playwright-core").BrowserContextOptions} device
 */
export async function visit(test, browser, link, device = DESKTOP) {
  const page = await browser.newPage(device);
  page.setDefaultTimeout(PATIENCE);
  /** @type {string[]} */
  const faults = [];
  const home = link.split("?")[0];
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on("console", (line) => /Security|Trusted/.test(line.text()) && faults.push(line.text()));
  page.on("request", (it) => it.url().startsWith(home) || faults.push(it.url()));
  test.after(async () => {
    await page.context().close();
    if (faults.length > 0) throw new Error(faults.join("\n"));
  });
  await page.addInitScript(noteTexts);
  await page.goto(link);
  /** Waits for the canvas to show words, from now on. */
  const draws = async (/** @type {string} */ words) => {
    await page.evaluate(() => window.written.clear());
    const has = (/** @type {string} */ it) => [...window.written].some((text) => text.includes(it));
    await until(`the page to draw ${words}`, () => page.evaluate(has, words));
  };
  return Object.assign(page, { draws });
}
