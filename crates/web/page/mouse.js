// Steering with the mouse, while the page holds the pointer.

import { send } from "./connection.js";
import { find } from "./dom.js";

/** In milliseconds. The server turns at least a little for each report, so they are kept few. */
const REPORT_PERIOD = 15;
/** In pixels. */
const LONGEST_MOVE = 4096;
/** A notch of the wheel in each of an event's units: pixels, lines and pages. */
const NOTCH = [100, 3, 1];
const BUTTONS = ["Button1", "Button2", "Button3"];
const canvas = find("canvas");
/** The share of the mouse's motion that counts. */
let speed = 1;
let moved = 0;
let reported = 0;
/** How far the wheel has gone down, in notches. */
let scrolled = 0;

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

/** @param {number} percent */
export function setSpeed(percent) {
  speed = percent / 100;
}

/** @param {number} pixels To the right. */
export function move(pixels) {
  moved += pixels * speed;
}

export function report() {
  const by = Math.min(Math.max(Math.trunc(moved), -LONGEST_MOVE), LONGEST_MOVE);
  if (by === 0 || performance.now() - reported < REPORT_PERIOD) return;
  send({ type: "steer", by });
  [moved, reported] = [moved % 1, performance.now()];
}

/**
 * A fine wheel or a touchpad reports fractions of a notch, which are added up.
 * @param {WheelEvent} event
 */
function scroll({ deltaMode, deltaY }) {
  const down = deltaY / NOTCH[deltaMode];
  if (down * scrolled < 0) scrolled = 0;
  // The size of a notch varies with the system and the zoom.
  scrolled += Math.abs(down) < 0.5 ? down : Math.sign(down);
  if (Math.abs(scrolled) < 0.999) return;
  const key = scrolled < 0 ? "Button4" : "Button5";
  scrolled = 0;
  send({ type: "press", key });
  send({ type: "release", key });
}

/** @param {() => boolean} hasTheKeys */
export function listen(hasTheKeys) {
  const isFlying = () => isSteering() && hasTheKeys();
  canvas.addEventListener("mousemove", ({ movementX }) => {
    if (isFlying()) move(movementX);
  });
  canvas.addEventListener("mousedown", ({ button }) => {
    if (isFlying() && button in BUTTONS) send({ type: "press", key: BUTTONS[button] });
  });
  canvas.addEventListener("mouseup", (event) => {
    if (event.button in BUTTONS) send({ type: "release", key: BUTTONS[event.button] });
    // A thumb that brushes Back or Forward must not leave the game.
    else if (isSteering()) event.preventDefault();
  });
  canvas.addEventListener("wheel", (event) => {
    if (!isFlying()) return;
    // With Control, which refuels, the browser would zoom.
    event.preventDefault();
    scroll(event);
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  document.addEventListener("pointerlockchange", () => {
    for (const key of BUTTONS) send({ type: "release", key });
  });
}
