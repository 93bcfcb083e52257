// A polygon map in Chromium, pixel by pixel.

import assert from "node:assert/strict";
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, test } from "node:test";
import { launch, visit } from "./chromium.js";
import { serve, until } from "./programs.js";

/** The texture's colours, by rows from the top. Each covers 20 by 20 pixels. */
const QUARTERS = ["600000", "004000", "000080", "404040"];

const browser = await launch();
after(() => browser.close());

async function quarry(t, hasTexture) {
  const folder = mkdtempSync(`${tmpdir()}/xpilot-quarry-`);
  t.after(() => rmSync(folder, { recursive: true }));
  copyFileSync(new URL("quarry.xp2", import.meta.url), `${folder}/quarry.xp2`);
  if (hasTexture) {
    const quarter = (_, n) => QUARTERS[2 * Math.floor(n / 800) + Math.floor((n % 40) / 20)];
    const rgb = Buffer.from(Array.from({ length: 1600 }, quarter).join(""), "hex");
    writeFileSync(`${folder}/quarters.ppm`, Buffer.concat([Buffer.from("P6 40 40 255\n"), rgb]));
  }
  const server = await serve(t, "-map", `${folder}/quarry.xp2`);
  const page = await visit(t, browser, `${server.link}?name=Web`);
  await page.draws("fuel");
  const onCanvas = (x, y) =>
    page.locator("canvas").evaluate(
      (canvas, at) => {
        const [red, green, blue] = canvas.getContext("2d").getImageData(...at, 1, 1).data;
        return ((red << 16) | (green << 8) | blue).toString(16).padStart(6, "0");
      },
      [x, y],
    );
  return {
    // The ship stands at 560,560 on the map, and at 640,320 on the canvas.
    at: (x, y) => onCanvas(x + 80, 879 - y),
    onRadar: (x, y) => onCanvas(12 + (x * 232) / 1400, 244 - (y * 232) / 1400),
  };
}

test("polygons are filled and edged in their order, round their holes and on the radar", async (t) => {
  const { at, onRadar } = await quarry(t, false);
  await until("the rock", async () => (await at(350, 550)) === "801020");
  const row = await Promise.all([300, 430, 750, 780, 800, 850].map((x) => at(x, 550)));
  assert.deepEqual(row, ["000000", "000000", "801020", "ffff00", "102080", "102080"]);
  // Neither the way to the hole nor the side of a chunk leaves a seam.
  assert.deepEqual([await at(360, 363), await at(560, 350)], ["801020", "801020"]);
  assert.deepEqual([await onRadar(360, 560), await onRadar(200, 560)], ["801020", "000000"]);
});

test("a texture tiles from the top left of its polygon", async (t) => {
  const { at } = await quarry(t, true);
  await until("the texture", async () => (await at(312, 810)) === QUARTERS[0]);
  for (const x of [329, 330, 559, 560, 749, 750]) {
    for (const y of [793, 792, 353, 352]) {
      const [column, row] = [x - 310, 812 - y].map((it) => Math.floor((it % 40) / 20));
      assert.equal(await at(x, y), QUARTERS[2 * row + column], `at ${x},${y}`);
    }
  }
});
