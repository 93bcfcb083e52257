// The page in Chromium, against the real programs. `npm test` runs it, after `cargo build`.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, PHONE, visit } from "./chromium.js";
import { probe, RANGE, serve, start, until } from "./programs.js";

const MARKUP = "A<img src=x>";
const SHAPE = "(shape: 15,0 -9,11 -3,0 -9,-11) (engine: -3,0)";
const BAD_SHAPE = `${SHAPE} (leftGun: 14,14)`;
/** The heading at the start, of 128. */
const UP = 32;

const browser = await launch();
after(() => browser.close());

/** A server on which a UDP client named Probe waits, and a page that has joined as Web. */
async function duel(t, device) {
  const server = await serve(t);
  const other = await probe(t, server);
  const page = await visit(t, browser, `${server.link}?name=Web`, device);
  await page.draws("fuel");
  const ship = await until("the ship", () => other.ship("Web"));
  const changes = (field) =>
    until(`a new ${field}`, () => (other.ship("Web") ?? ship)[field] !== ship[field]);
  return { server, other, page, changes };
}

test("a link joins at once, and shoots another player", async (t) => {
  const { other, page } = await duel(t);
  await page.keyboard.down("Enter");
  await other.hears("Probe was killed by a shot from Web");
  await page.draws("Probe was killed");
});

// A shot recoils, so these fire none.
test("the keys thrust and turn", async (t) => {
  const { page, changes } = await duel(t);
  await page.keyboard.down("ArrowUp");
  await changes("y");
  await page.keyboard.down("ArrowLeft");
  await changes("dir");
  const lit = await page.locator("canvas").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(256, 0, 768, 640);
    return data.filter((level, n) => n % 4 === 2 && level > 200).length;
  });
  assert.ok(lit > 300, `only ${lit} pixels are lit`);
});

test("chat goes both ways with a UDP client", async (t) => {
  const server = await serve(t);
  const page = await visit(t, browser, `${server.link}?name=Web`);
  await page.draws("fuel");
  const other = await probe(t, server, "--talk", "3:ahoy there");
  await page.getByRole("log").getByText("ahoy there [Probe]").waitFor({ state: "attached" });
  await page.draws("ahoy there [Probe]");
  await page.keyboard.type("mmy reply\n");
  await other.hears("my reply [Web]");
  assert.equal(other.ship("Web").dir, UP);
});

test("a bad ship is refused with the reason, and a pasted one flies", async (t) => {
  const server = await serve(t);
  const other = await probe(t, server);
  const page = await visit(t, browser, server.link);
  await page.getByRole("cell", { name: "Probe" }).waitFor();
  await page.getByAltText("The map").waitFor();
  await page.getByLabel("Your name").fill("Web");

  await page.getByLabel("paste a shape").fill(BAD_SHAPE);
  await page.getByText("The left gun at 14,14 is outside the hull").waitFor();
  await page.getByRole("button", { name: "Play" }).click();
  await page.getByRole("alert").filter({ hasText: "Your ship cannot fly: the left gun" }).waitFor();

  await page.getByLabel("paste a shape").fill(SHAPE);
  await page.getByText("This ship flies").waitFor();
  await page.getByAltText("Your ship").waitFor();
  await page.getByRole("button", { name: "Play" }).click();
  await page.draws("fuel");
  assert.match(JSON.stringify(await until("Web", () => other.player("Web"))), /-9,11 -3,0 -9,-11/);

  await page.keyboard.press("Escape");
  await page.getByRole("dialog").getByRole("button", { name: "Leave" }).click();
  await until("the pilot to go", async () => (await server.status()).people === 1);
});

test("a link brings a ship and a team along, and a name in use is refused", async (t) => {
  const server = await serve(t, "-map", "harbours", "-robots", "0");
  const other = await probe(t, server);
  const team = (await server.status()).map.teams.at(-1);
  const query = new URLSearchParams({ name: "Probe", ship: SHAPE, team });
  const page = await visit(t, browser, `${server.link}?${query}`);
  await page.getByRole("alert").filter({ hasText: "choose another name" }).waitFor();
  await page.getByLabel("Team").waitFor();
  await page.getByLabel("Your name").fill("Web");
  await page.keyboard.press("Enter");
  const player = await until("Web", () => other.player("Web"));
  assert.equal(player.team, team);
  assert.match(JSON.stringify(player), /-9,11/);
});

test("a phone plays by touch, with two thumbs at once", async (t) => {
  const { other, page, changes } = await duel(t, PHONE);
  const screen = await page.context().newCDPSession(page);
  const hold = async (...names) => {
    const boxes = names.map((name) =>
      page.getByRole("button", { name, exact: true }).boundingBox(),
    );
    const middle = ({ x, y, width, height }, id) => ({ x: x + width / 2, y: y + height / 2, id });
    const touchPoints = (await Promise.all(boxes)).map(middle);
    const type = names.length > 0 ? "touchStart" : "touchEnd";
    await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  };
  await hold("Thrust", "Left");
  await changes("y");
  await changes("dir");
  await hold();
  await hold("Fire");
  await until("a shot", other.seesShots);
  await hold();

  await page.getByRole("button", { name: "Chat" }).tap();
  await page.keyboard.type("by thumb\n");
  await other.hears("by thumb [Web]");
});

test("the mouse steers and thrusts", async (t) => {
  const { page, changes } = await duel(t);
  await page.mouse.move(600, 300);
  await page.keyboard.press("NumpadEnter");
  await until("the pointer", () => page.evaluate(() => document.pointerLockElement !== null));
  await page.mouse.down({ button: "middle" });
  await changes("y");
  // Headless Chromium gives a held pointer no motion of its own.
  await page.locator("canvas").dispatchEvent("mousemove", { movementX: 40 });
  await changes("dir");
});

test("a gamepad thrusts and steers", async (t) => {
  const { page, changes } = await duel(t);
  await page.evaluate(() => {
    const buttons = Array.from({ length: 16 }, (_, n) => ({ pressed: n === 7 }));
    navigator.getGamepads = () => [null, { mapping: "standard", buttons, axes: [0.6, 0] }];
  });
  await changes("y");
  await changes("dir");
});

test("markup stays text as a name, in chat and as a map's title", async (t) => {
  const server = await serve(t);
  const page = await visit(t, browser, `${server.link}?${new URLSearchParams({ name: MARKUP })}`);
  await page.draws("fuel");
  await probe(t, server, "--talk", `3:${MARKUP}`);
  await page.draws(`${MARKUP} [Probe]`);
  await page.keyboard.press("m");
  await page.getByRole("log").getByText(`${MARKUP} [Probe]`).waitFor();
  assert.equal(await page.title(), `${MARKUP} · XPilot`);

  const lobby = await visit(t, browser, server.link);
  await lobby.getByRole("heading", { name: MARKUP }).waitFor();
  await lobby.getByRole("cell", { name: MARKUP }).waitFor();
  await lobby.getByText("by <b>nobody</b>").waitFor();
  for (const one of [page, lobby]) assert.equal(await one.locator("img[src=x], b").count(), 0);
});

test("the first load is under 200 kB, and sounds follow", async (t) => {
  const server = await serve(t);
  const page = await visit(t, browser, server.link);
  await page.getByText("Kestrel").waitFor();
  const bytes = await page.evaluate(async () => {
    const [font] = await document.fonts.load("13px Hack");
    const loads = performance.getEntries().filter(({ name }) => !name.includes("map.png"));
    return font && loads.reduce((sum, load) => sum + (load.transferSize ?? 0), 0);
  });
  assert.ok(bytes > 80_000 && bytes < 200_000, `${bytes} bytes`);

  await page.evaluate(() => {
    AudioBufferSourceNode.prototype.start = function () {
      window.loudest = Math.max(...this.buffer.getChannelData(0).slice(0, 9999));
    };
  });
  await page.getByLabel("Your name").fill("Web");
  await page.keyboard.press("Enter");
  await page.draws("fuel");
  await page.keyboard.down("ArrowUp");
  await until("a sound", () => page.evaluate(() => window.loudest > 0.01));
});

test("with no display, xpilot serves its game to the browser", async (t) => {
  const game = await start(t, "xpilot", ["-name", "Solo", "-webPort", "0", "-map", RANGE]);
  const page = await visit(t, browser, game.link);
  await until("the name", async () => (await page.getByLabel("Your name").inputValue()) === "Solo");
  const stranger = await fetch(new URL("/gallery.json", game.link));
  assert.equal((await stranger.json()).nick, "");
  await page.getByRole("button", { name: "Play" }).click();
  await page.draws("fuel");
});

test("visitors through a proxy do not get the host's own settings", async (t) => {
  const flags = ["-browser", "-name", "Solo", "-webPort", "0", "-trustedProxy", "127.0.0.1"];
  const game = await start(t, "xpilot", flags);
  assert.equal((await (await fetch(`${game.link}gallery.json`)).json()).nick, "");
});

test("xpilot -browser HOST plays on another's server", async (t) => {
  const server = await serve(t);
  const other = await probe(t, server);
  const game = await start(t, "xpilot", ["-browser", `127.0.0.1:${server.port}`, "-webPort", "0"]);
  const page = await visit(t, browser, game.link);
  await page.getByText("pilot@hidden").waitFor();
  await page.getByLabel("Your name").fill("Web");
  await page.keyboard.press("Enter");
  await page.draws("fuel");
  await other.hears("Web (pilot) has entered");
});

test("a visitor gets a call sign, changes name and ship in the menu, and keeps the score", async (t) => {
  const server = await serve(t);
  const other = await probe(t, server);
  const page = await visit(t, browser, server.link);
  const name = page.getByLabel("Your name");
  const sign = await until("a call sign", async () =>
    (await name.inputValue()).match(/^\w+\d{3}$/),
  );
  await page.getByRole("button", { name: "Play" }).click();
  await page.draws("fuel");
  const { id } = await until("the pilot", () => other.player(sign[0]));
  await page.keyboard.down("Enter");
  await other.hears("Probe was killed");
  await page.keyboard.up("Enter");

  await page.keyboard.press("Escape");
  await page.getByText("Name, team and ship").click();
  await name.fill("Björn");
  await page.getByLabel("paste a shape").fill(SHAPE);
  await page.getByRole("button", { name: "Use from my next life" }).click();
  await page.draws("with your next life");
  await page.keyboard.press("End");
  const changed = await until("the new name", () => other.player("Bjorn"));
  assert.equal(changed.id, id);
  assert.match(JSON.stringify(changed), /-9,11 -3,0 -9,-11/);

  const row = async () => (await server.status()).players.find((it) => it.name === "Björn");
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").getByRole("button", { name: "Leave" }).click();
  await until("the pilot to go", async () => !(await row()));
  await page.reload();
  await page.getByRole("button", { name: "Play" }).click();
  assert.notEqual((await until("the pilot to come back", row)).score, 0);
});
