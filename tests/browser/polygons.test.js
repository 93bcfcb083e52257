// A polygon map in Chromium, against the real programs.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { launch, visit } from "./chromium.js";
import { probe, serve, until } from "./programs.js";

const COURT = fileURLToPath(new URL("../rig/court.xp2", import.meta.url));

const browser = await launch();
after(() => browser.close());

/** How many pixels of the view have the green of the court's pillar and cannon. */
const greenPixels = (page) =>
  page.locator("canvas").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(256, 0, 768, 640);
    return data.filter((red, n) => n % 4 === 0 && red === 0x20 && data[n + 1] === 0xa0).length;
  });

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

  // The pillar has about 13,000 pixels, and the cannon 750.
  const whole = await until("the pillar", async () => {
    const count = await greenPixels(page);
    return count > 10_000 && count;
  });
  await page.keyboard.down("Enter");
  await until("the cannon to go", async () => (await greenPixels(page)) < whole - 400);
  await page.keyboard.up("Enter");
  await page.keyboard.down("ArrowLeft");
  await until("a turn", () => (other.ship("Web")?.dir ?? 32) !== 32);
});

test("a page follows the game from polygons to blocks and back", async (t) => {
  const maps = ["-map", COURT, "-mapRotation", `${COURT},serpent`];
  const server = await serve(t, ...maps, "-password", "sesame");
  const page = await visit(t, browser, `${server.link}?name=Web&team=2`);
  await page.draws("fuel");
  await page.keyboard.type("m/password sesame\nm/map serpent\n");
  await page.draws("LAP");
  await page.keyboard.type("m/password sesame\nm/map court\n");
  await until("the court", async () => (await page.title()).startsWith("Court"));
  await until("the pillar", async () => (await greenPixels(page)) > 10_000);
});
