// What stands in place of the pad while the pilot has no ship: whom to follow, and the way in.

/** @import { Button } from "./messages.js" */

import { send, tap } from "./connection.js";
import { find, make } from "./dom.js";
import { onTap } from "./touch.js";

const box = find("watching");
const names = find("followed", HTMLSelectElement);
/** What the list of names was made from. */
let listed = "";

export function isOn() {
  return !box.hidden;
}

/** @param {Button[]} buttons */
export function show(buttons) {
  box.hidden = buttons.length === 0;
  for (const old of box.querySelectorAll("button")) old.remove();
  for (const { label, key } of buttons) {
    const button = box.appendChild(make("button", { type: "button", value: key }, label));
    onTap(button, () => tap(key));
  }
}

/**
 * @param {[id: number, name: string][]} pilots
 * @param {number | null} followed
 */
export function showPilots(pilots, followed) {
  // A list that is open must not be made anew whenever the camera moves on.
  if (listed !== JSON.stringify(pilots)) {
    listed = JSON.stringify(pilots);
    const options = pilots.map(([id, name]) => make("option", { value: `${id}` }, name));
    names.replaceChildren(make("option", { value: "", disabled: true }, "By name"), ...options);
  }
  names.hidden = pilots.length === 0;
  names.value = `${followed ?? ""}`;
}

export function askForName() {
  if (names.hidden) return;
  names.focus();
  names.showPicker?.();
}

names.addEventListener("change", () => {
  send({ type: "follow", pilot: Number(names.value) });
  names.blur();
});
