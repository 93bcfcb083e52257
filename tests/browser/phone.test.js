// The game's screen on phones and in windows of many sizes, in Chromium against the real programs.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, phone, thumbs, visit } from "./chromium.js";
import { assertNothingIsCovered, PHONES, WINDOWS } from "./layout.js";
import { probe, relay, serve, until } from "./programs.js";

const ITEMS = ["Missiles", "Mines", "Lasers", "ECMs", "Transporters", "EmergencyShields"];
const ARSENAL = ITEMS.flatMap((item) => [`-initial${item}`, "1"]);

const browser = await launch();
after(() => browser.close());

const button = (page, name) => page.getByRole("button", { name, exact: true });
const gear = (page) => page.locator("#gear [data-key]:visible").allTextContents();

test("nothing covers anything, in flight, in the chat or under a notice", async (t) => {
  const crowd = ["-map", "citadel", "-robots", "10", "+allowPlayerKilling"];
  const server = await serve(t, ...crowd, ...ARSENAL, "-gameDuration", "60");
  const front = await relay(t, server, 0);
  for (const [name, device, sizes] of [
    ["Thumbs", phone(320, 568), PHONES],
    ["Keys", undefined, WINDOWS],
  ]) {
    const page = await visit(t, browser, `${front.link}?name=${name}`, device);
    await page.draws("fuel");
    await assertNothingIsCovered(page, sizes);
    await button(page, "Chat").click();
    await page.locator("#addressee").getByText("To everyone").waitFor();
    await assertNothingIsCovered(page, sizes);
    await page.keyboard.press("Escape");
    const mend = front.cut();
    await page.getByRole("status").waitFor();
    await assertNothingIsCovered(page, sizes, false);
    mend();
    await page.close();
  }
});

test("gear is what is aboard, and it and the tools work while a thumb is on the pad", async (t) => {
  const server = await serve(t, "-initialMines", "1", "-initialCloaks", "1");
  const other = await probe(t, server);
  const page = await visit(t, browser, `${server.link}?name=Web`, phone(320, 568));
  await page.draws("fuel");
  const { down, up, tap } = await thumbs(page);
  const { dir } = await until("the ship", () => other.ship("Web"));
  await down("Left");
  await until("a turn", () => other.ship("Web").dir !== dir);
  await button(page, "Drop mine").waitFor();
  assert.deepEqual(await gear(page), ["Lock", "Drop mine", "Cloak", "Throw mine"]);
  await tap("More 1/2");
  await button(page, "Self-destruct").waitFor();
  assert.deepEqual(await gear(page), ["Next lock", "Pause", "Self-destruct"]);
  await tap("More 2/2");
  await tap("Drop mine");
  await button(page, "Throw mine").waitFor({ state: "hidden" });
  assert.deepEqual(await page.locator("#deck .held").allTextContents(), ["◀"]);

  await tap("Help");
  await page.getByText("To win: shoot down the others").waitFor();
  await page.getByText("Pushes the ship the way that it points.").waitFor();
  await up("Left");
  await button(page, "Resume").tap();
  await page.getByRole("dialog").waitFor({ state: "hidden" });
});

test("a tap fires through the first shield, and the advice's buttons are in sight", async (t) => {
  const server = await serve(t, "-allowShields", "-shotSpeed", "5", "-shotLife", "400");
  const other = await probe(t, server);
  const page = await visit(t, browser, `${server.link}?name=Web`, phone(360, 640));
  await page.draws('"Shield"');
  await (await thumbs(page)).tap("Fire");
  await until("a shot", other.seesShots);

  const dry = await serve(t, ...ARSENAL, "-initialFuel", "0");
  const stuck = await visit(t, browser, `${dry.link}?name=Web`, phone(320, 568));
  await stuck.draws("No fuel");
  await button(stuck, "Refuel").waitFor();
  await (await thumbs(stuck)).tap("Self-destruct");
  await stuck.draws("call it off");
});

test("the chat's newest line stays in sight when a keyboard takes half of the screen", async (t) => {
  const server = await serve(t, "-gameDuration", "60");
  const page = await visit(t, browser, `${server.link}?name=Web`, phone(360, 640));
  await page.draws("fuel");
  await button(page, "Chat").tap();
  await page.evaluate(async () => {
    const lines = Array.from({ length: 60 }, (_, n) => `Line ${n}`);
    (await import("./chat.js")).hear(lines);
  });
  const lastIsInSight = () =>
    page.locator("#lines > :last-child").evaluate((line) => {
      const { left, top, bottom } = line.getBoundingClientRect();
      return [top + 1, bottom - 1].every((y) => document.elementFromPoint(left + 1, y) === line);
    });
  for (const [width, height] of [
    [360, 640],
    [360, 300],
    [667, 331],
    [667, 130],
  ]) {
    await assertNothingIsCovered(page, [[width, height]]);
    assert.ok(await lastIsInSight(), `at ${width} x ${height}`);
  }
  await button(page, "Close").tap();
  await assertNothingIsCovered(page, [[667, 331]]);
  await button(page, "Fire").waitFor();
});
