// A gamepad of the standard layout. Its stick steers as a mouse does.

import { HeldKeys } from "./held.js";
import * as mouse from "./mouse.js";

/** What each button presses, by its number. */
const BUTTONS = Object.entries({
  0: "keyFireShot", // A
  1: "keyShield", // B
  2: "keyRefuel keyRepair keyConnector", // X
  3: "keyFireMissile", // Y
  4: "keyShield", // The shoulders
  5: "keyFireShot",
  6: "keyDropMine", // The triggers
  7: "keyThrust",
  8: "keyLockClose", // Back
  12: "keyThrust", // The cross
  13: "keyDropBall",
  14: "keyTurnLeft",
  15: "keyTurnRight",
});
const START = 9;
/** A stick at rest is seldom quite in the middle. */
const SLACK = 0.15;
/** The mouse's pixels in a second, with the stick right over. */
const FULL_TURN = 600;

const held = new HeldKeys();
let wasStarting = false;
let polled = 0;

/** What is still down is pressed anew at the next poll. */
export function forget() {
  held.hold([]);
}

/**
 * @param {boolean} hasTheKeys
 * @param {() => void} toggleMenu
 */
export function poll(hasTheKeys, toggleMenu) {
  // Some browsers offer gamepads only to pages that came by HTTPS.
  const pad = navigator.getGamepads?.().find((pad) => pad?.mapping === "standard");
  const isDown = (/** @type {number} */ button) => pad?.buttons[button]?.pressed ?? false;
  if (isDown(START) && !wasStarting) toggleMenu();
  wasStarting = isDown(START);

  const down = BUTTONS.filter(([button]) => hasTheKeys && isDown(Number(button)));
  held.hold(down.map(([, keys]) => keys));

  const seconds = Math.min(performance.now() - polled, 100) / 1000;
  polled = performance.now();
  const lean = hasTheKeys ? (pad?.axes[0] ?? 0) : 0;
  // Squared, so that a small lean gives a fine aim.
  const share = (Math.max(Math.abs(lean) - SLACK, 0) / (1 - SLACK)) ** 2;
  mouse.move(Math.sign(lean) * share * FULL_TURN * seconds);
}
