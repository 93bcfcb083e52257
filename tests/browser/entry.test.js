// Getting into the game and back into it: watching, the queue, cuts, reloads and restarts.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { after, test } from "node:test";
import { DESKTOP, FAR_HOST, launch, visit } from "./chromium.js";
import { NGINX, probe, relay, serve, tlsProxy, until } from "./programs.js";

const browser = await launch();
after(() => browser.close());

const row = async (server, name) => (await server.status()).players.find((it) => it.name === name);
const button = (page, name) => page.getByRole("button", { name, exact: true });
const notice = (page, words) => page.getByRole("status").filter({ hasText: words }).waitFor();

/** Waits until the server's status has these values. */
const reaches = (server, wanted) =>
  until(JSON.stringify(wanted), async () => {
    const status = await server.status();
    return Object.entries(wanted).every(([field, value]) => status[field] === value);
  });

async function say(page, line) {
  await page.keyboard.type(`m${line}\n`);
}

async function leave(page) {
  await button(page, "Menu").click();
  await page.getByRole("dialog").getByRole("button", { name: "Leave" }).click();
}

/** On the same port, as a host would. */
async function restart(t, server, page, ...flags) {
  await server.stop("SIGTERM");
  await notice(page, "Joining again");
  return serve(t, "-webPort", new URL(server.link).port, ...flags);
}

test("a pilot is as they last were after a new map, a reload and a restart", async (t) => {
  const flags = ["-map", "harbours", "-robots", "0", "-password", "sesame"];
  const server = await serve(t, ...flags);
  const [first, second] = (await server.status()).map.teams;
  const page = await visit(t, browser, `${server.link}?name=Web&team=${first}`);
  await page.draws("fuel");
  await say(page, `/team ${second}`);
  await until("the new team", async () => (await row(server, "Web"))?.team === second);
  await say(page, "/password sesame");
  for (const map of ["Serpent", "Harbours"]) {
    await say(page, `/map ${map.toLowerCase()}`);
    await until(map, async () => (await page.title()).includes(map));
    await until("the status", async () => (await server.status()).map.name.includes(map));
  }
  assert.equal((await until("Web", () => row(server, "Web"))).team, second);

  await page.reload();
  await page.draws("fuel");
  const lobby = await visit(t, browser, server.link);
  await lobby.getByRole("cell", { name: "Web" }).waitFor();
  await server.stop("SIGTERM");
  await notice(lobby, "does not answer");
  assert.equal(await lobby.getByRole("cell", { name: "Web" }).count(), 0);
  const again = await restart(t, server, page, ...flags);
  assert.equal((await until("Web", () => row(again, "Web"))).team, second);
  await page.draws("fuel");
  await lobby.getByRole("cell", { name: "Web" }).waitFor();
  assert.equal(await lobby.getByText("does not answer").count(), 0);
});

test("a full game is watched with no name, and its queue moves up at once", async (t) => {
  const server = await serve(t);
  const pilot = await visit(t, browser, `${server.link}?name=Pilot`);
  await probe(t, server);
  const page = await visit(t, browser, server.link);
  await notice(page, "The game is full");
  await page.getByText("Kestrel").waitFor();
  await page.getByLabel("Your name").fill("");
  await button(page, "Watch").click();
  await page.draws("The action: P");
  await page.reload();
  await page.draws("The action: P");
  await reaches(server, { people: 2, spectators: 1, waiting: 0 });

  const early = await visit(t, browser, `${server.link}?name=Early`);
  await early.draws("1 in the queue");
  await reaches(server, { spectators: 2, waiting: 1 });
  await button(page, "Menu").click();
  await page.getByText("Name, team and ship").click();
  await button(page, "Use when I join").waitFor();
  assert.match(await page.getByLabel("Your name").inputValue(), /^\w+\d{3}$/);
  await page.getByLabel("Your name").fill("Late");
  await button(page, "Use when I join").click();
  await button(page, "Join").click();
  await reaches(server, { waiting: 2 });
  await leave(early);
  await reaches(server, { spectators: 1, waiting: 1 });
  await leave(pilot);
  await reaches(server, { people: 2, spectators: 0, waiting: 0 });
  await until("the spectator to fly", () => row(server, "Late"));

  await page.getByLabel("Whom to follow").waitFor({ state: "hidden" });
  const again = await restart(t, server, page);
  await until("the pilot", () => row(again, "Late"));
  await early.goto(`${again.link}?watch`);
  await reaches(again, { people: 1, spectators: 1 });
});

/** Waits for Web to be playing or paused, and gives the score. */
async function scoreWhen(server, status) {
  const found = async () => [await row(server, "Web")].find((it) => it?.status === status);
  return (await until(`Web to be ${status}`, found)).score;
}

test("a drop among robots costs nothing", async (t) => {
  // A robot that rammed the shield would be worth points.
  const server = await serve(t, "-robots", "1", "-allowShields", "+allowPlayerCrashes");
  const line = await relay(t, server, 0);
  const page = await visit(t, browser, `${line.link}?name=Web`);
  await page.draws("fuel");
  await page.keyboard.down("ArrowDown");
  const before = await scoreWhen(server, "playing");
  const mend = line.cut();
  assert.equal(await scoreWhen(server, "paused"), before);
  await notice(page, "Joining again");
  assert.equal(await scoreWhen(server, "paused"), before);
  mend();
  await scoreWhen(server, "playing");
});

test("the score outlasts a cut, a reload, and leaving in a stall", async (t) => {
  const server = await serve(t);
  const other = await probe(t, server);
  const line = await relay(t, server, 0);
  const page = await visit(t, browser, `${line.link}?name=Web`);
  await page.draws("fuel");
  await page.keyboard.down("Enter");
  await other.hears("Probe was killed");
  await page.keyboard.up("Enter");
  await until("the last shot", () => !other.seesShots());

  let mend = line.cut();
  const score = await scoreWhen(server, "paused");
  assert.ok(score > 0);
  mend();
  assert.equal(await scoreWhen(server, "playing"), score);
  await page.reload();
  await page.draws("fuel");
  assert.equal(await scoreWhen(server, "playing"), score);

  mend = line.cut();
  await scoreWhen(server, "paused");
  await leave(page);
  // This lets new bytes pass, while the goodbye is still held up.
  line.cut()();
  await button(page, "Play").click();
  await page.draws("fuel");
  mend();
  assert.equal(await scoreWhen(server, "playing"), score);
  await reaches(server, { people: 2 });
});

test("a link has its say once, and only teams with room are offered", async (t) => {
  const server = await serve(t, "-map", "harbours", "-robots", "0");
  const { map } = await server.status();
  const [kept, open] = map.teams.map(String);
  const page = await visit(t, browser, `${server.link}?name=Web&ship=Kestrel&team=${kept}`);
  await page.draws("fuel");
  await leave(page);
  await page.getByLabel("Your name").fill("Own");
  await page.locator("#gallery").getByText("Classic").click();
  await page.getByRole("combobox", { name: "Team" }).selectOption(open);
  const choices = async () => [
    await page.getByLabel("Your name").inputValue(),
    await page.getByRole("radio", { name: "Classic" }).isChecked(),
    await page.getByRole("combobox", { name: "Team" }).inputValue(),
  ];
  await page.reload();
  assert.deepEqual(await choices(), ["Own", true, open]);
  await button(page, "Play").click();
  await until("the pilot", () => row(server, "Own"));
  await page.goto(server.link);
  assert.deepEqual(await choices(), ["Own", true, open]);

  const flags = ["-map", "harbours", "-robotTeam", kept, "-reserveRobotTeam", "+teamAssign"];
  const strict = await serve(t, ...flags);
  const other = await visit(t, browser, strict.link);
  await other.getByRole("combobox", { name: "Team" }).waitFor();
  assert.deepEqual(await other.locator("#team option").allTextContents(), [`Team ${open}`]);
  await other.goto(`${strict.link}?name=Web`);
  await other.draws("fuel");
});

test("a page of another version reloads itself, once, and goes on", async (t) => {
  const server = await serve(t);
  const page = await visit(t, browser, `${server.link}?name=Web`);
  await page.draws("fuel");
  await page.locator("#edition").evaluate((it) => it.setAttribute("content", "older"));
  const reloaded = page.waitForEvent("load");
  const again = await restart(t, server, page);
  await reloaded;
  await page.draws("fuel");

  await page.locator("#edition").evaluate((it) => it.setAttribute("content", "older"));
  await restart(t, again, page);
  await page.getByRole("alert").getByText("a reload did not bring").waitFor();
});

const skip = !existsSync(NGINX) && `there is no ${NGINX}`;
test("the manual's nginx serves the game over TLS, and through a restart", { skip }, async (t) => {
  const flags = ["-webHost", "127.0.0.1", "-trustedProxy", "127.0.0.1", "-password", "sesame"];
  const server = await serve(t, ...flags);
  const front = await tlsProxy(t, server, FAR_HOST);
  const page = await visit(t, browser, front.link, { ...DESKTOP, ignoreHTTPSErrors: true });
  await page.getByLabel("paste a shape").fill("(shape: 15,0 -9,12 -9,-12)");
  await page.getByText("This ship flies").waitFor();
  await page.getByLabel("Your name").fill("Web");
  await button(page, "Play").click();
  await page.draws("fuel");
  // The page gives a password to another machine only over TLS.
  await say(page, "/password sesame");
  await say(page, "/lock 1");
  await reaches(server, { state: "locked" });

  const again = await restart(t, server, page, ...flags);
  await until("Web", () => row(again, "Web"));
  await page.draws("fuel");
});
