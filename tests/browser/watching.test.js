// A spectator's buttons and keys, in Chromium against the real programs.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, phone, visit } from "./chromium.js";
import { assertNothingIsCovered, PHONES, WINDOWS } from "./layout.js";
import { probe, serve, until } from "./programs.js";

const browser = await launch();
after(() => browser.close());

test("a spectator chooses whom to follow, queues and joins, by thumb, mouse and key", async (t) => {
  const server = await serve(t, "-gameDuration", "60");
  await probe(t, server);
  const beta = await visit(t, browser, `${server.link}?name=Beta`, phone(320, 568));
  await beta.draws("fuel");

  let page;
  const button = (name) => page.getByRole("button", { name, exact: true });
  const names = () => page.getByLabel("Whom to follow");
  const follows = (name) =>
    names().locator(":checked", { hasText: name }).waitFor({ state: "attached" });
  for (const [device, sizes, press] of [
    [phone(320, 568), PHONES, "tap"],
    [undefined, WINDOWS, "click"],
  ]) {
    await page?.close();
    page = await visit(t, browser, `${server.link}?name=Web&watch`, device);
    await names().selectOption("Beta");
    await page.draws("Watching Beta");
    assert.equal(await button("Thrust").count(), 0);
    await assertNothingIsCovered(page, sizes);
    for (const [name, followed] of [
      ["Next", "Probe"],
      ["Previous", "Beta"],
      ["Action", "By name"],
    ]) {
      await button(name)[press]();
      await follows(followed);
    }
    await button("Join")[press]();
    await page.draws("Number 1 in the queue");
    await assertNothingIsCovered(page, sizes.slice(0, 3));
    await button("Leave queue")[press]();
    await until("an empty queue", async () => (await server.status()).waiting === 0);
  }

  await page.keyboard.press("Tab");
  await page.locator("#followed:open").waitFor();
  await page.keyboard.type("p\n");
  await follows("Probe");
  await page.keyboard.press("ArrowRight");
  await follows("Beta");
  await page.keyboard.press("Enter");
  await button("Leave queue").waitFor();
  await beta.getByRole("button", { name: "Menu" }).tap();
  await beta.getByRole("dialog").getByRole("button", { name: "Leave" }).tap();
  await names().waitFor({ state: "hidden" });
  await until("a base", async () =>
    (await server.status()).players.some((it) => it.name === "Web"),
  );
});
