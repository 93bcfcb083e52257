// The page's chat line: who gets a line, and what becomes of a password.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { FAR_HOST, launch, overhear, visit } from "./chromium.js";
import { probe, serve, until } from "./programs.js";

const browser = await launch();
const folder = mkdtempSync(join(tmpdir(), "xpilot-"));
const passwordFile = join(folder, "password");
writeFileSync(passwordFile, "password: club#42\n");
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** A page that has joined as Web, and all that it sends to the gateway from then on. */
async function joined(t, link) {
  const page = await visit(t, browser, `${link}?name=Web`);
  await page.draws("fuel");
  const sent = await overhear(page);
  const says = (words) => page.locator("#addressee").getByText(words).waitFor();
  return { page, sent, says, line: page.locator("#line") };
}

test("the chat line says who will get it, and forgets what is cancelled", async (t) => {
  const server = await serve(t);
  const other = await probe(t, server);
  const { page, sent, says } = await joined(t, server.link);
  await page.keyboard.type("mpro:(a thought that is taken back)");
  await says("To Probe alone");
  await page.keyboard.press("Escape");
  await page.keyboard.type("msee you at 5:30");
  await says("To everyone");
  await page.keyboard.press("Enter");
  await other.hears("see you at 5:30 [Web]");
  assert.doesNotMatch(await sent(), /thought/);
});

test("a line that names nobody comes back, and Enter then tells everyone", async (t) => {
  const server = await serve(t);
  const other = await probe(t, server);
  const { page, says, line } = await joined(t, server.link);
  await page.keyboard.type("mnote: hello\n");
  await says("note does not match any player");
  assert.equal(await line.inputValue(), "note: hello");
  await page.keyboard.press("Enter");
  await other.hears("note: hello [Web]");
});

test("a password leaves the page only over loopback or HTTPS", async (t) => {
  const server = await serve(t, "-passwordFileName", passwordFile, "-trustedProxy", "127.0.0.1");
  const far = await joined(t, server.link.replace("127.0.0.1", FAR_HOST));
  await far.page.keyboard.press("m");
  for (const start of [
    "/password",
    " /pas",
    "/pssword",
    "\\password",
    "/set pasword:",
    "m/password",
    "password",
  ]) {
    await far.line.fill("");
    await far.page.keyboard.type(`${start} club#42\n`);
    await far.says("only from a page whose address begins with https");
  }
  assert.doesNotMatch(await far.sent(), /club/);

  const near = await visit(t, browser, `${server.link}?name=Near`);
  await near.draws("fuel");
  await near.keyboard.type("m/password club#42\n");
  await near.draws("You are an operator now.");
});

test("the keys reach the line or the ship, wherever the focus has been", async (t) => {
  const server = await serve(t);
  const other = await probe(t, server);
  const { page } = await joined(t, server.link);
  await page.keyboard.type("mone");
  await page.keyboard.press("Tab");
  await page.keyboard.type(" two");
  await page.locator("#lines p").first().dblclick();
  await page.keyboard.type(" three");
  await page.locator("#addressee").click();
  await page.evaluate(() => document.activeElement.blur());
  await page.keyboard.press("Enter");
  await other.hears("one two three [Web]");

  // Neither button may keep the focus, and take Enter from the gun.
  await page.getByRole("button", { name: "Chat" }).click();
  await page.getByRole("button", { name: "Menu" }).click();
  await page.getByRole("button", { name: "Resume" }).click();
  await page.keyboard.down("Enter");
  await until("a shot", other.seesShots);
});
