// The screen says what is going on, in Chromium against the real programs.

import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { launch, visit } from "./chromium.js";
import { probe, serve, until } from "./programs.js";

const browser = await launch();
after(() => browser.close());

async function fly(t, server) {
  const page = await visit(t, browser, `${server.link}?name=Web&team=2`);
  await page.draws("fuel");
  /** Words that come and go may have been drawn before we look. */
  const hasDrawn = (pattern) =>
    until(pattern, async () =>
      pattern.test(await page.evaluate(() => [...window.written].join("\n"))),
    );
  return { page, hasDrawn };
}

test("a dead key says why, the winner is named, and a pause counts down", async (t) => {
  const server = await serve(t, "-initialMissiles", "1");
  const { page, hasDrawn } = await fly(t, server);
  await page.keyboard.press("Backslash");
  await hasDrawn(/No lock|no ship to lock/);
  await page.keyboard.press("Alt+KeyP");
  await hasDrawn(/You can fly again in \d+ s/);

  const duel = await serve(t, "-limitedLives", "-worldLives", "0");
  await probe(t, duel);
  const winner = await fly(t, duel);
  await winner.page.keyboard.down("Enter");
  await winner.hasDrawn(/YOU WIN/);
});

test("a race counts its laps, and a treasure is warned of", async (t) => {
  const race = await fly(t, await serve(t, "-map", "serpent", "-raceLaps", "3", "-robots", "0"));
  await race.hasDrawn(/Lap 1 of 3/);
  await race.page.close();

  const vault = await serve(t, "-map", fileURLToPath(new URL("vault.xp", import.meta.url)));
  const { page, hasDrawn } = await fly(t, vault);
  await page.keyboard.down("ArrowUp");
  await hasDrawn(/ouching (it|the treasure) destroys you/);
});
