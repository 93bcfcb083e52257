// Flying from far away, in Chromium against the real programs.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, visit } from "./chromium.js";
import { probe, relay, serve, until } from "./programs.js";

/** The heading at the start, of 128. */
const UP = 32;

const browser = await launch();
after(() => browser.close());

/** Runs in the page. It notes the heading of the hull in the middle, and whether a flame is drawn. */
function noteShip() {
  const pen = CanvasRenderingContext2D.prototype;
  const { fill, fillRect, stroke } = pen;
  pen.fillRect = function (...area) {
    window.ship = { hasFlame: false };
    fillRect.apply(this, area);
  };
  pen.fill = function (outline) {
    window.ship.hasFlame ||= String(this.fillStyle).startsWith("rgba(245, 143, 20");
    fill.call(this, outline);
  };
  pen.stroke = function (outline) {
    const { a, b, f } = this.getTransform();
    if (this.lineWidth === 1.375 && Math.abs(f - this.canvas.height / 2) < 20)
      window.ship.heading = ((Math.atan2(-b, a) * 64) / Math.PI + 128) % 128;
    stroke.call(this, outline);
  };
}

/** A page 150 ms from its server, and a UDP client that tells what the server has. */
async function farAway(t, ...flags) {
  const server = await serve(t, ...flags);
  const [other, way] = [await probe(t, server), await relay(t, server, 150, 20)];
  const page = await visit(t, browser, `${way.link}?name=Web`);
  await page.draws("fuel");
  await page.evaluate(noteShip);
  const shows = (what, isSo) =>
    until(what, async () => isSo((await page.evaluate(() => window.ship)) ?? {}));
  await shows("the ship", ({ heading }) => heading === UP);
  await until("the probe to see it", () => other.ship("Web"));
  const agrees = () =>
    shows("the server's heading", ({ heading }) => {
      const { dir } = other.ship("Web");
      return dir !== UP && Math.abs(heading - dir) <= 0.5;
    });
  return { page, other, shows, agrees, holdBack: way.holdBack };
}

for (const [pace, ...flags] of [
  ["one step a tick", "-stepsPerTick", "1"],
  ["four steps a tick", "-stepsPerTick", "4"],
  ["12.5 ticks a second", "-FPS", "50", "-gameSpeed", "12.5"],
]) {
  test(`at ${pace}, a key turns the ship and lights the flame before the server knows`, async (t) => {
    const { page, other, shows, agrees, holdBack } = await farAway(t, ...flags);
    const letGo = holdBack();
    await page.keyboard.down("ArrowUp");
    await shows("a flame", ({ hasFlame }) => hasFlame);
    await page.keyboard.up("ArrowUp");
    await shows("no flame", ({ hasFlame }) => !hasFlame);
    await page.keyboard.down("ArrowLeft");
    await shows("a turn", ({ heading }) => Math.abs(heading - UP) > 8);
    await page.keyboard.up("ArrowLeft");
    assert.equal(other.ship("Web").dir, UP);
    // Both ends of the hold now reach the server together, so the page has much to take back.
    letGo();
    await agrees();
  });
}

test("the mouse turns the ship at once, by as much as the server then does", async (t) => {
  const { page, other, shows, agrees, holdBack } = await farAway(t, "-stepsPerTick", "4");
  const letGo = holdBack();
  await page.evaluate(async () => (await import("./mouse.js")).move(110));
  // At the usual handling that is a little over 8 headings.
  await shows("the turn", ({ heading }) => Math.abs(heading - (UP - 8)) < 0.5);
  assert.equal(other.ship("Web").dir, UP);
  letGo();
  await agrees();
  assert.equal(other.ship("Web").dir, UP - 8);
});

test("the ping is shown on request, with the way from the page in it", async (t) => {
  const { page } = await farAway(t);
  const written = async (pattern) =>
    (await page.evaluate(() => [...window.written].join("\n"))).match(pattern);
  assert.equal(await written(/ping/i), null);
  await page.keyboard.press("Alt+KeyG");
  const ping = async () => Number((await written(/^(\d+) ms$/m))?.[1]);
  assert.ok((await until("a ping", ping)) >= 130);
  assert.equal(await written(/loss/i), null);
});
