// Playing a polygon map in Chromium, against the real programs.

import assert from "node:assert/strict";
import { dirname } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { launch, visit } from "./chromium.js";
import { probe, serve, until } from "./programs.js";

const COURT = fileURLToPath(new URL("../rig/court.xp2", import.meta.url));
/** Where they are on the canvas, from team 2's base. The pillar has about 13,000 pixels, and the cannon 750. */
const PILLAR = [770, 110, 100, 360];
const CANNON = [600, 60, 80, 40];

const browser = await launch();
after(() => browser.close());

/** How many pixels of an area have the green of the court's pillar and cannon. */
const greenPixels = (page, area) =>
  page.locator("canvas").evaluate((canvas, area) => {
    const { data } = canvas.getContext("2d").getImageData(...area);
    const isRock = (green, n) => green > 90 && green < 170 && data[n - 1] < 40 && data[n + 1] < 70;
    return data.filter((green, n) => n % 4 === 1 && isRock(green, n)).length;
  }, area);

test("a polygon map is shown in the lobby, and played", async (t) => {
  const server = await serve(t, "-map", COURT);
  const other = await probe(t, server, "--team", "4");
  const { name, width, teams } = (await server.status()).map;
  assert.deepEqual([name, width, teams], ["Court", 40, [2, 4]]);
  const page = await visit(t, browser, server.link);
  await until("the picture", () => page.getByAltText("The map").evaluate((it) => it.naturalWidth));
  await page.getByLabel("Your name").fill("Web");
  await page.keyboard.press("Enter");
  await page.draws("take the ball");

  await until("the pillar", async () => (await greenPixels(page, PILLAR)) > 10_000);
  assert.ok((await greenPixels(page, CANNON)) > 400);
  await page.keyboard.down("Enter");
  await until("the cannon to go", async () => (await greenPixels(page, CANNON)) < 50);
  await page.keyboard.up("Enter");
  await page.keyboard.down("ArrowLeft");
  await until("a turn", () => (other.ship("Web")?.dir ?? 32) !== 32);
});

test("a page follows the game from polygons to blocks and back", async (t) => {
  const server = await serve(t, "-map", COURT, "-mapFolder", dirname(COURT), "-password", "sesame");
  const page = await visit(t, browser, `${server.link}?name=Web&team=2`);
  await page.draws("fuel");
  await page.keyboard.type("m/password sesame\nm/map serpent\n");
  await page.draws("LAP");
  await page.keyboard.type("m/password sesame\nm/map court\n");
  await until("the court", async () => (await page.title()).startsWith("Court"));
  await until("the pillar", async () => (await greenPixels(page, PILLAR)) > 10_000);
});
