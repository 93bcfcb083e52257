// The menu's settings, and what becomes of them in the browser's storage.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, visit } from "./chromium.js";
import { probe, RANGE, serve, start, until } from "./programs.js";

const browser = await launch();
after(() => browser.close());

/** A page in flight, with the means to work its menu. */
async function joined(t, link) {
  const page = await visit(t, browser, `${link}?name=Web`);
  await page.draws("fuel");
  const button = (name) => page.getByRole("button", { name, exact: true });
  const stored = () => page.evaluate(() => localStorage.getItem("xpilot.settings"));
  return {
    page,
    button,
    stored,
    keeps: (line) => until(line, async () => (await stored())?.includes(line)),
    open: async (sheet) => {
      await button("Menu").click();
      await button(sheet).click();
    },
    /** Comes back with these items in the storage. */
    reload: async (items = {}) => {
      await page.evaluate((items) => Object.assign(localStorage, items), items);
      await page.goto(`${link}?name=Web`);
      await page.draws("fuel");
    },
  };
}

test("a preset, a key, a button, the handling and mute act at once and last", async (t) => {
  const server = await serve(t);
  const other = await probe(t, server);
  const { page, button, keeps, open, reload } = await joined(t, server.link);
  await page.keyboard.press("F8");
  await page.draws("Sound off");

  await open("Keys");
  await button("WASD").click();
  await button("Thrust: W").click();
  await page.keyboard.press("t");
  await page.getByText("T was taken from Transporter.").waitFor();
  assert.equal(await button("Transporter: T").count(), 0);
  await button("Keep both").click();
  await button("Transporter: T").press("Delete");
  await button("Transporter: T").waitFor({ state: "detached" });
  // While a key is awaited, neither Escape nor F10 closes the menu.
  for (const key of ["Escape", "F10", "Alt+KeyQ"]) {
    await button("ECM: add a key").click();
    await page.keyboard.press(key);
  }
  await button("ECM: Alt+Q").waitFor();
  await button("Mouse").click();
  await page.getByLabel("Wheel up").selectOption("Smart missile");
  await button("Handling").click();
  await page.getByLabel("Turn speed", { exact: true }).fill("12");
  await keeps("xpilot.turnSpeed: 12\n");
  await keeps("xpilot.pointerButton4: keyFireMissile\n");

  await reload();
  await page.draws("Sound off");
  await open("Keys");
  await page.getByRole("button", { name: "WASD", pressed: true }).waitFor();
  await button("Resume").click();
  const { y } = await until("the ship", () => other.ship("Web"));
  await page.keyboard.down("t");
  await until("the new key to thrust", () => other.ship("Web").y !== y);
});

test("stored settings that cannot be read are told of, and never lost", async (t) => {
  const server = await serve(t);
  const { page, button, stored, keeps, open, reload } = await joined(t, server.link);
  await reload({ "xpilot.volume": "0.35" });
  await keeps("xpilot.volume: 35\n");

  const odd = "xpilot.settingsVersion: 7\nxpilot.warp: 9\nxpilot.power: <b>much</b>\n";
  await reload({ "xpilot.settings": odd });
  await open("Keys");
  await page.getByText("line 3: power takes a number from 5 to 55, not `<b>much</b>`").waitFor();
  await button("Classic").click();
  await keeps(`${odd}xpilot.preset: classic\n`);

  const huge = "x".repeat(70_000);
  await reload({ "xpilot.settings": huge });
  await open("Keys");
  await page.getByText("They are left as they are").waitFor();
  await button("WASD").click();
  await button("Thrust: W").waitFor();
  assert.equal(await stored(), huge);
});

test("a pilot's own settings are the start, and only the changes are stored", async (t) => {
  const own = ["-preset", "wasd", "-power", "21", "-msg2", "my own words"];
  const game = await start(t, "xpilot", ["-webPort", "0", "-map", RANGE, ...own]);
  const { page, button, stored, keeps, open } = await joined(t, game.link);
  await open("Keys");
  await button("Thrust: W").waitFor();
  await button("Handling").click();
  assert.equal(await page.getByLabel("Power", { exact: true }).inputValue(), "21");
  await page.getByLabel("Shield key switches").check();
  await keeps("toggleShield: yes");
  assert.doesNotMatch(await stored(), /wasd|power|words/);
});
