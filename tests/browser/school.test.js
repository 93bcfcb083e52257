// The flight school and the pilot's records, in Chromium against the real programs.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { launch, phone, thumbs, visit } from "./chromium.js";
import { serve, until } from "./programs.js";

const LOOP = fileURLToPath(new URL("loop.xp", import.meta.url));

const browser = await launch();
after(() => browser.close());

const button = (page, name) => page.getByRole("button", { name, exact: true });
const stored = (page) => page.evaluate(() => localStorage.getItem("xpilot.records"));
const people = (server, count) =>
  until(`${count} people`, async () => (await server.status()).people === count);

/** Runs in the page. A thumb on Thrust holds the ship at a height, whatever the test is waiting for. */
async function hoverAt(height) {
  const { prototype } = (await import("./stream.js")).Scene;
  const { read } = prototype;
  prototype.read = function (frame) {
    const isFirst = read.call(this, frame);
    const [hull] = this.ownShip?.parts ?? [];
    const thrust = document.querySelector('[data-key="keyThrust"]');
    const { x, y } = thrust.getBoundingClientRect();
    const type = hull && hull.y + 12 * hull.vy < height ? "pointerdown" : "pointerup";
    thrust.dispatchEvent(
      new PointerEvent(type, { bubbles: true, clientX: x + 30, clientY: y + 30 }),
    );
    return isFirst;
  };
}

test("a newcomer on a phone finds the school, earns a medal, and joins the game", async (t) => {
  const server = await serve(t);
  const page = await visit(t, browser, `${server.link}?name=Web`, phone(320, 568));
  await page.draws("New here?");
  const { tap } = await thumbs(page);
  await tap("Help");
  await tap("Items and symbols");
  for (const words of ["1/", "2/"]) {
    await page.draws(words);
    await page.draws("Tap to go on");
    await page.locator("canvas").tap();
  }
  await tap("Help");
  await tap("Flight school");
  await page.draws("1/11 Lift off");
  await page.locator('.advised[data-key="keyThrust"]').waitFor();
  await people(server, 0);
  await page.evaluate(hoverAt, 1150);
  await page.locator("#next.advised").waitFor();
  await until("the medal", () => stored(page));
  await tap("Next");
  await page.draws("2/11 Turn");

  await page.reload();
  await page.draws("2/11 Turn");
  await tap("Menu");
  await button(page, "School").tap();
  await page.getByRole("button", { name: /^1\. Lift off.*(gold|silver|bronze) \d/ }).waitFor();
  await page.getByRole("button", { name: /^11\./ }).tap();
  await page.draws("11/11");
  await tap("Join");
  await people(server, 1);
  await button(page, "Chat").waitFor();
});

test("keys start, repeat and skip lessons, and the first page lists them", async (t) => {
  const server = await serve(t);
  const page = await visit(t, browser, server.link);
  await page.getByRole("button", { name: /^3\./ }).click();
  await page.draws("3/11");
  await page.keyboard.press("F6");
  await page.draws("4/11");
  await page.keyboard.press("ArrowLeft");
  const hasRun = () => [...window.written].some((it) => /^[1-9]\d*\.\d s$/.test(it));
  await until("the clock to run", () => page.evaluate(hasRun));
  await page.evaluate(() => window.written.clear());
  await page.keyboard.press("F7");
  await until("a new start", () => page.evaluate(() => window.written.has("0.0 s")));
  await page.keyboard.press("Escape");
  await button(page, "Join the game").click();
  await page.draws("F6 starts the flight school");
  await page.keyboard.press("F6");
  await page.draws("1/11");
  await page.goto(`${server.link}?school`);
  await page.draws("1/11");
  assert.equal((await server.status()).map.name, "A<img src=x>");
});

test("a best lap is kept, but never over records that cannot be read", async (t) => {
  const server = await serve(t, "-map", LOOP);
  const page = await visit(t, browser, `${server.link}?name=Web`);
  const row = page.locator("#own-records tbody tr", { hasText: /^Loop\d+\.\d\d s/ });
  const flyLap = async () => {
    await page.draws("Lap");
    await page.keyboard.down("ArrowUp");
    await row.waitFor({ state: "attached" });
    await page.keyboard.up("ArrowUp");
  };
  await flyLap();
  await page.goto(server.link);
  await row.waitFor();
  const [{ lap }] = JSON.parse(await stored(page)).maps;
  assert.ok(lap.ghost);
  await button(page, "Play").click();
  await page.draws("Best ");

  await page.goto(server.link);
  for (const [text, why] of [
    ['{"recordsVersion": 2}', "needs a later release"],
    ["{\ud800", "are damaged"],
    ['{"recordsVersion": 1, "less', "are damaged"],
  ]) {
    await page.evaluate(
      (it) => localStorage.setItem("xpilot.records", JSON.parse(it)),
      JSON.stringify(text),
    );
    await page.reload();
    await page.locator("#unkept").getByText(why).waitFor();
  }
  await button(page, "Play").click();
  await flyLap();
  assert.equal(await stored(page), '{"recordsVersion": 1, "less');
});
