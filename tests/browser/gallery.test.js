// The shapes that a visitor brings are kept by their browser.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { launch, visit } from "./chromium.js";
import { serve } from "./programs.js";

const DART = "(name: Dart) (shape: 15,0 -9,11 -3,0 -9,-11) (engine: -3,0)";
const NAMELESS = "(shape: 15,0 -9,12 -9,-12)";

const browser = await launch();
after(() => browser.close());

/** The landing page, in a browser that has already stored this value. */
async function returning(t, key, value) {
  const page = await visit(t, browser, (await serve(t)).link);
  await page.getByText("Kestrel").waitFor();
  await page.evaluate((entry) => localStorage.setItem(...entry), [key, value]);
  await page.reload();
  const ship = (name) => page.getByRole("radio", { name });
  return { page, ship, box: page.getByLabel("paste a shape") };
}

test("pasted shapes outlast the choice of another ship, until they are forgotten", async (t) => {
  const { page, ship, box } = await returning(t, "xpilot.ship", DART);
  await ship("Dart").waitFor();
  await box.fill(NAMELESS);
  await page.getByText("Kestrel").click();
  await ship("Shape 2").waitFor();
  await page.getByLabel("Your name").fill("Web");
  await page.getByRole("button", { name: "Play" }).click();
  await page.draws("fuel");
  await page.goto(page.url());

  await ship("Shape 2").waitFor();
  assert.ok(await ship("Kestrel").isChecked());
  await page.getByText("Dart", { exact: true }).click();
  assert.equal(await box.inputValue(), DART);
  await page.getByRole("button", { name: "Forget this shape" }).click();
  await page.reload();
  await ship("Shape 2").waitFor();
  assert.equal(await ship("Dart").count(), 0);
});

test("the gallery is searched by name and author, and Enter chooses the first ship", async (t) => {
  const { page, ship } = await returning(t, "xpilot.ship", `${DART} (author: Björn)`);
  await ship("Dart").waitFor();
  const search = page.getByLabel("Search the ships");
  const finds = async (words) => {
    await search.fill(words);
    return page.locator("#gallery label:visible").allTextContents();
  };
  assert.deepEqual(await finds(" bjorn DA"), ["Dart"]);
  assert.deepEqual(await finds("no such"), []);
  await page.getByText("No ship has that").waitFor();
  assert.deepEqual(await finds("estre"), ["Kestrel"]);
  await search.press("Enter");
  assert.ok(await ship("Kestrel").isChecked());
});

test("shapes that version 1 stored are shown, and a choice spares an unfinished one", async (t) => {
  const stored = readFileSync(new URL("shapes-1.json", import.meta.url), "utf8");
  const { page, box } = await returning(t, "xpilot.shapes", stored);
  await page.getByText("Heirloom", { exact: true }).click();
  assert.equal(await box.inputValue(), "(shape: 15,0 -9,");
});

test("what a later version stored is not written over, whatever its form", async (t) => {
  const stored = JSON.stringify({ version: 2, fleets: [[DART]] });
  const { page, ship, box } = await returning(t, "xpilot.shapes", stored);
  await box.fill(NAMELESS);
  await box.blur();
  await ship("Shape 1").waitFor();
  assert.equal(await page.evaluate(() => localStorage.getItem("xpilot.shapes")), stored);
});

test("a sound shape is kept, but not said to fly where the server would replace it", async (t) => {
  const page = await visit(t, browser, (await serve(t, "+allowShipShapes")).link);
  await page.getByText("Kestrel").click();
  await page.getByText("ship shapes turned off").waitFor();
  await page.getByLabel("paste a shape").fill(DART);
  await page.getByAltText("Your ship").waitFor();
  await page.getByText("ship shapes turned off").click();
  await page.getByRole("radio", { name: "Dart" }).waitFor();
  assert.equal(await page.getByText("This ship flies").count(), 0);
});
