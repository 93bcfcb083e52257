// Finds whatever on the game's screen covers something else, or is cut off.

import assert from "node:assert/strict";
import { until } from "./programs.js";

export const PHONES = [
  [320, 568],
  [360, 640],
  [667, 331],
  [568, 320],
  [412, 915],
  [915, 412],
  [768, 1024],
  [1180, 820],
];
export const WINDOWS = [
  [400, 700],
  [667, 331],
  [800, 600],
  [1366, 768],
  [2200, 1200],
];

/** Runs in the page. It keeps where the instruments' words are, which are the last to be painted. */
function noteInstruments() {
  if (window.words) return;
  const pen = CanvasRenderingContext2D.prototype;
  const { fillText, resetTransform } = pen;
  window.words = [];
  pen.resetTransform = function () {
    window.words = [];
    resetTransform.call(this);
  };
  pen.fillText = function (text, x, y) {
    const { width, actualBoundingBoxAscent, actualBoundingBoxDescent } = this.measureText(text);
    const sides = [x, y - actualBoundingBoxAscent, x + width, y + actualBoundingBoxDescent];
    const [left, top, right, bottom] = sides.map((it) => it / devicePixelRatio);
    window.words.push({ name: text, left, top, right, bottom });
    fillText.call(this, text, x, y);
  };
}

/** Runs in the page. The game must have a clock, which shows that the scene has the new size. */
function findFaults(isLive) {
  const [flight, canvas] = ["flight", "canvas"].map((id) => document.getElementById(id));
  const box = (it) => it.getBoundingClientRect().toJSON();
  const parts = "#deck :is(button, select, input, output, #notice-text), :not(.closed) > #log";
  const controls = [...document.querySelectorAll(parts)]
    .filter((it) => it.checkVisibility({ visibilityProperty: true }))
    .map((it) => ({ ...box(it), it, name: it.id || it.textContent }));
  const panel = Number.parseFloat(flight.style.getPropertyValue("--scene-panel"));
  const hasScene = isLive && canvas.clientHeight > 0;
  const view = {
    ...box(canvas),
    name: "the view",
    left: hasScene ? panel : canvas.clientWidth - 2,
  };
  const radar = { name: "the radar", left: 0, top: 0, right: panel, bottom: panel };
  const scene = hasScene ? [view, radar, ...window.words] : [view];

  const faults = [];
  const clock = window.words.find(({ name }) => /^\d+:\d\d$/.test(name));
  const isInCorner = clock && Math.abs(view.right - 15 - clock.right) < 15 && clock.top > 0;
  if (hasScene && !isInCorner) faults.push("the clock is not in its corner");
  if (isLive && canvas.clientHeight > 0 && canvas.clientHeight < innerHeight / 2)
    faults.push("the picture is too small");
  const shared = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
  for (const [n, a] of controls.entries()) {
    for (const b of [...controls.slice(n + 1), ...scene])
      if (shared(a, b, "left", "right") > 0.5 && shared(a, b, "top", "bottom") > 0.5)
        faults.push(`${a.name} covers ${b.name}`);
    if (a.left < 0 || a.top < 0 || a.right > innerWidth + 0.5 || a.bottom > innerHeight + 0.5)
      faults.push(`${a.name} is off the screen`);
    if (!a.it.matches("button")) continue;
    if (a.it.scrollWidth > a.it.clientWidth || a.it.scrollHeight > a.it.clientHeight)
      faults.push(`${a.name} is too small for its label`);
    if (flight.matches(".touch") && Math.min(a.width, a.height) < 39)
      faults.push(`${a.name} is too small for a thumb`);
  }
  return faults;
}

/** `isLive` is whether frames still come, so that the scene can make way. */
export async function assertNothingIsCovered(page, sizes, isLive = true) {
  await page.evaluate(noteInstruments);
  for (const [width, height] of sizes) {
    await page.setViewportSize({ width, height });
    let faults;
    const isClear = async () => {
      faults = await page.evaluate(findFaults, isLive);
      return faults.length === 0;
    };
    await until("a clear screen", isClear).catch((error) =>
      assert.fail(`at ${width} x ${height}: ${faults ?? error}`),
    );
  }
}
