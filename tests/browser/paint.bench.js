// What a frame costs Chromium with no graphics card, and the line, with and without effects.

import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { launch } from "./chromium.js";
import { serve, until } from "./programs.js";

const MAP = process.env.XPILOT_BENCH_MAP ?? "citadel";
const [SECONDS, ROUNDS] = [25, 5];
/** One in so many frames is painted. */
const EVERY = 3;

/** Runs in the page. It keeps the frames that come, and keeps the page from painting them. */
function keepFrames(settings) {
  localStorage.setItem("xpilot.settings", settings);
  window.kept = [];
  window.WebSocket = class extends WebSocket {
    constructor(...address) {
      super(...address);
      this.addEventListener("message", ({ data }) => {
        if (typeof data !== "string") window.kept.push(data);
      });
    }
  };
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (...kind) {
    const pen = getContext.apply(this, kind);
    for (const name of this.id ? ["fill", "fillRect", "fillText", "stroke"] : [])
      pen[name] = () => {};
    return pen;
  };
}

/** Runs in the page, and gives how many frames it has painted. */
async function paintAgain(every) {
  const [{ paint }, { Scene }] = await Promise.all([import("./paint.js"), import("./stream.js")]);
  const { width, height } = document.getElementById("canvas");
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const [pen, scene] = [canvas.getContext("2d", { alpha: false }), new Scene()];
  for (const [n, frame] of window.kept.entries()) {
    scene.read(frame);
    if (n % every > 0) continue;
    paint(pen, scene, 1, { t: 0, fade: 0 });
    // A canvas only notes its orders until its pixels are asked for.
    pen.getImageData(0, 0, 1, 1);
  }
  return Math.ceil(window.kept.length / every);
}

test("two spectators follow the same robot", async (t) => {
  const server = await serve(t, "-map", MAP, "-robots", "8", "-seed", "1");
  const browser = await launch();
  t.after(() => browser.close());
  const watch = async (name, settings) => {
    const page = await browser.newPage({ viewport: { width: 1280, height: 804 } });
    await page.addInitScript(keepFrames, settings);
    await page.goto(`${server.link}?name=${name}&watch`);
    await page.getByLabel("Whom to follow").selectOption("Rivet");
    await until("frames", () => page.evaluate(() => window.kept.length > 20));
    const tools = await page.context().newCDPSession(page);
    await tools.send("Performance.enable");
    return { name, page, tools, least: Infinity };
  };
  const both = await Promise.all([
    watch("Plain", "xpilot.plainPicture: yes"),
    watch("Effects", ""),
  ]);
  const bytes = ({ page }) =>
    page.evaluate(() => window.kept.reduce((sum, it) => sum + it.byteLength, 0));
  const before = await Promise.all(both.map(bytes));
  await sleep(1000 * SECONDS);
  const after = await Promise.all(both.map(bytes));
  await server.stop("SIGKILL");

  const seconds = async ({ tools }) =>
    (await tools.send("Performance.getMetrics")).metrics.find((it) => it.name === "ProcessTime")
      .value;
  for (let round = 0; round < ROUNDS; round++) {
    for (const it of both) {
      const began = await seconds(it);
      const frames = await it.page.evaluate(paintAgain, EVERY);
      it.least = Math.min(it.least, (1000 * ((await seconds(it)) - began)) / frames);
    }
  }
  for (const [n, { name, least }] of both.entries()) {
    const traffic = (after[n] - before[n]) / SECONDS / 1000;
    console.log(`${name}: ${least.toFixed(2)} ms a frame, ${traffic.toFixed(1)} kB/s`);
  }
});
