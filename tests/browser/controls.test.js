// The page's keyboard, wheel, help and canvas, in Chromium against the real programs.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, overhear, visit } from "./chromium.js";
import { RANGE, serve, start, until } from "./programs.js";

const browser = await launch();
after(() => browser.close());

/** A game of the pilot's own, with these settings, in a page. */
async function solo(t, ...flags) {
  const game = await start(t, "xpilot", ["-webPort", "0", "-map", RANGE, ...flags]);
  const page = await visit(t, browser, `${game.link}?name=Web`);
  await page.draws("fuel");
  const input = await page.context().newCDPSession(page);
  /** Presses the key at a place, as on a layout where it types `key`. */
  const tap = async (code, key) => {
    for (const type of ["keyDown", "keyUp"])
      await input.send("Input.dispatchKeyEvent", { type, code, key });
  };
  const said = (words) => page.locator("#lines p", { hasText: `${words} [Web]` });
  const hears = (words) => said(words).first().waitFor({ state: "attached" });
  return { page, input, tap, said, hears };
}

test("keys go by their places, and get the names that they are found to have", async (t) => {
  const { page, tap } = await solo(t);
  await tap("KeyM", "ь");
  await page.locator("#chat:not(.closed)").waitFor();
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Keys" }).click();
  await page.getByRole("button", { name: "Chat: Ь" }).waitFor();
});

test("what is typed in the chat line tells the gateway nothing of the layout", async (t) => {
  const { page, tap } = await solo(t);
  const overheard = await overhear(page);
  await tap("KeyM", "ь");
  await page.locator("#chat:not(.closed)").waitFor();
  await tap("Semicolon", "ж");
  const sent = await overheard();
  assert.match(sent, /ь/);
  assert.doesNotMatch(sent, /ж/);
});

test("the browser's own map names the keys before they are pressed", async (t) => {
  const { page } = await solo(t);
  await page.evaluate(() => {
    navigator.keyboard.getLayoutMap = async () => new Map([["Semicolon", "ö"]]);
    dispatchEvent(new Event("focus"));
  });
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Keys" }).click();
  await page.getByRole("button", { name: "Heat seeker: Ö" }).waitFor();
});

test("a named key is the one that types it, and a dead key works by its place", async (t) => {
  const named = ["-keySendMsg1", "z", "-msg1", "zed", "-keySendMsg2", "@equal", "-msg2", "acute"];
  const chord = ["-keySendMsg3", "Alt+@t", "-msg3", "chord"];
  const { page, tap, hears } = await solo(t, ...named, ...chord);
  await tap("KeyY", "z");
  await hears("zed");
  await tap("Equal", "Dead");
  await hears("acute");
  await page.keyboard.press("Alt+KeyT");
  await hears("chord");
});

test("the wheel presses once for each notch, and Back is not the wheel", async (t) => {
  const wheel = ["-pointerButton4", "keySendMsg1", "-msg1", "up", "-msg2", "done"];
  const { page, input, said, hears } = await solo(t, ...wheel);
  await page.mouse.move(600, 300);
  await page.keyboard.press("Alt+KeyM");
  await until("the pointer", () => page.evaluate(() => document.pointerLockElement !== null));
  for (const deltaY of [-120, ...Array(10).fill(-10)])
    await page.locator("canvas").dispatchEvent("wheel", { deltaY });
  for (const type of ["mousePressed", "mouseReleased"])
    await input.send("Input.dispatchMouseEvent", { type, x: 600, y: 300, button: "back" });
  await page.keyboard.press("F2");
  await hears("done");
  assert.equal(await said("up").count(), 2);
});

test("the help and the menu hold a game of one's own still", async (t) => {
  const { page } = await solo(t);
  const standsStill = async () => {
    await page.evaluate(() => window.written.clear());
    await new Promise((done) => setTimeout(done, 500));
    return page.evaluate(() => window.written.size === 0);
  };
  for (const key of ["F1", "Escape"]) {
    await page.keyboard.press(key);
    const hasSheet = () => [...window.written].some((it) => it.startsWith("Paused.  1/"));
    if (key === "F1") await until("the whole help", () => page.evaluate(hasSheet));
    await until(`${key} to pause`, standsStill);
    await page.keyboard.press("Escape");
    await until(`${key} to resume`, async () => !(await standsStill()));
  }
});

test("Escape closes the help and F10 the menu, even with the classic keys", async (t) => {
  const { page } = await solo(t, "-preset", "classic");
  await page.keyboard.press("F1");
  await until("the help", () => page.evaluate(() => window.written.has("Turn left")));
  await page.keyboard.press("Escape");
  const sent = await overhear(page);
  await page.draws("fuel");
  await until("the game to go on", async () => (await sent()).split("seen").length > 4);
  for (const state of ["visible", "hidden"]) {
    await page.keyboard.press("F10");
    await page.getByRole("dialog").waitFor({ state });
  }
});

test("on a server the help comes in pages beside the game", async (t) => {
  const server = await serve(t);
  const page = await visit(t, browser, `${server.link}?name=Web`);
  await page.draws("fuel");
  for (const words of ["1/", "2/"]) {
    await page.keyboard.press("F1");
    await page.draws(words);
    await page.draws("F1 more, Esc closes");
    await page.draws("fuel");
  }
  await page.keyboard.press("Escape");
  await page.draws("Web");
  assert.equal(await page.getByRole("dialog").count(), 0);
});

test("the canvas follows the window to a monitor of another density", async (t) => {
  const { page } = await solo(t);
  // No resize event comes with it.
  await page.evaluate(() => Object.defineProperty(window, "devicePixelRatio", { value: 2 }));
  await until("a denser canvas", () => page.locator("canvas").evaluate((it) => it.width === 2048));
});
