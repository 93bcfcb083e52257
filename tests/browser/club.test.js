// A private game, its rankings and its message of the day, in Chromium against the real programs.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, test } from "node:test";
import { FAR_HOST, launch, overhear, visit } from "./chromium.js";
import { probe, serve, until } from "./programs.js";

const PASSWORD = "open sesame&more+1";
const LAST_LINE = "<b>The sixth line</b>";

const folder = mkdtempSync(`${tmpdir()}/xpilot-club-`);
writeFileSync(`${folder}/motd`, `${"A line\n".repeat(5)}${LAST_LINE}\n`);
const club = (name) => [
  "-motdFileName",
  `${folder}/motd`,
  "-rankingsFileName",
  `${folder}/${name}`,
];
const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true, force: true });
});

const button = (page, name) => page.getByRole("button", { name, exact: true });

test("a private game asks for its password, and shows strangers no names", async (t) => {
  const server = await serve(
    t,
    ...club("private"),
    "-trustedProxy",
    "127.0.0.1",
    "-joinPassword",
    PASSWORD,
  );
  const page = await visit(t, browser, `${server.link}?name=Web`);
  await page.getByRole("alert").getByText("give its password").waitFor();
  await page.getByLabel("Password").fill("guess");
  await button(page, "Play").click();
  await page.getByRole("alert").getByText("not this game's password").waitFor();
  await page.getByLabel("Password").fill(PASSWORD);
  await button(page, "Play").click();
  await page.draws("fuel");
  await page.reload();
  await page.draws("fuel");
  await button(page, "Menu").click();
  await page.getByRole("dialog").getByText(LAST_LINE).waitFor();

  const status = await server.status();
  assert.deepEqual([status.is_private, status.people, status.players], [true, 1, []]);
  assert.doesNotMatch(JSON.stringify(status), /Web|sixth|ranking/);

  const guest = await visit(t, browser, server.link);
  await guest.getByLabel("Password").waitFor();
  await guest.goto(`${server.link}#password=${encodeURIComponent(PASSWORD).replace("%2B", "+")}`);
  await until("the link to be read", async () => guest.url() === server.link);
  await button(guest, "Watch").click();
  await guest.draws("The action: Web");
  assert.doesNotMatch(await guest.evaluate(() => JSON.stringify(localStorage)), /sesame/);

  const far = await visit(t, browser, server.link.replace("127.0.0.1", FAR_HOST));
  await far.getByText("begins with https").waitFor();
  await far.goto(`${far.url()}#password=sesame`);
  const sent = await overhear(far);
  await button(far, "Play").click();
  await far.getByRole("alert").getByText("give its password").waitFor();
  assert.match(await sent(), /"key":"","password":""/);
});

test("the first page has the whole message, the rankings and one's own kills", async (t) => {
  const server = await serve(t, ...club("open"));
  const other = await probe(t, server);
  const page = await visit(t, browser, server.link);
  await page.locator("#lobby").getByText(LAST_LINE).waitFor();
  await page.getByLabel("Your name").fill("Web");
  await button(page, "Play").click();
  await page.draws("fuel");
  await page.keyboard.down("Enter");
  await other.hears("Probe was killed");
  await page.keyboard.up("Enter");
  await page.locator("#own-records td", { hasText: /^[1-9]:\d$/ }).waitFor({ state: "attached" });
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").getByRole("button", { name: "Leave" }).click();
  await page.locator("#best tr", { hasText: /^1\. Web\d+\?[1-9]:/ }).waitFor();
});
