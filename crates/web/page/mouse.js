// Steering with the mouse, while the page holds the pointer.

import { find } from "./dom.js";
import { send } from "./link.js";

/** In milliseconds. The server turns at least a little for each report, so they are kept few. */
const REPORT_PERIOD = 15;
const canvas = find("canvas");
let moved = 0;
let reported = 0;

function isSteering() {
  return document.pointerLockElement === canvas;
}

export function toggle() {
  if (isSteering()) letGo();
  // A browser that refuses leaves the keys working.
  else canvas.requestPointerLock()?.catch(() => {});
}

export function letGo() {
  if (isSteering()) document.exitPointerLock();
}

/** @param {number} pixels To the right. */
export function move(pixels) {
  moved += pixels;
}

export function report() {
  if (moved === 0 || performance.now() - reported < REPORT_PERIOD) return;
  send({ type: "steer", by: moved });
  [moved, reported] = [0, performance.now()];
}

/** @param {() => boolean} hasTheKeys */
export function listen(hasTheKeys) {
  const key = (/** @type {number} */ button) => `Button${button + 1}`;
  canvas.addEventListener("mousemove", ({ movementX }) => {
    if (isSteering() && hasTheKeys()) move(movementX);
  });
  canvas.addEventListener("mousedown", ({ button }) => {
    if (isSteering() && hasTheKeys()) send({ type: "press", key: key(button) });
  });
  canvas.addEventListener("mouseup", ({ button }) => send({ type: "release", key: key(button) }));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  document.addEventListener("pointerlockchange", () => {
    for (const button of [0, 1, 2]) send({ type: "release", key: key(button) });
  });
}
