// The menu's dialog, its tabs, and the help for a touch screen.

import { send } from "./connection.js";
import { find, make } from "./dom.js";
import { useOf } from "./keyboard.js";

const dialog = find("menu", HTMLDialogElement);
const tabs = [...find("tabs").querySelectorAll("button")];

export function isOpen() {
  return dialog.open;
}

/** @param {string} sheet */
export function open(sheet) {
  turnTo(sheet);
  dialog.showModal();
  tell();
}

export function close() {
  dialog.close();
}

/** @param {() => void} act Runs once the gateway has been told. */
export function closeThen(act) {
  dialog.addEventListener("close", act, { once: true });
  close();
}

/** The gateway pauses for the menu where it can, and closes the help. */
export function tell() {
  send({ type: "menu", open: dialog.open });
}

/**
 * @param {string} goal
 * @param {[label: string, does: string][]} buttons
 */
export function showHelp(goal, buttons) {
  find("goal").textContent = goal;
  const rows = buttons.flatMap(([label, does]) => [make("dt", {}, label), make("dd", {}, does)]);
  find("button-help").replaceChildren(...rows);
}

/** @param {string} sheet */
function turnTo(sheet) {
  for (const tab of tabs) {
    tab.ariaPressed = `${tab.value === sheet}`;
    find(tab.value).hidden = tab.value !== sheet;
  }
  find("sheets").scrollTop = 0;
}

for (const tab of tabs) tab.addEventListener("click", () => turnTo(tab.value));
dialog.addEventListener("close", tell);
// The key that opens the menu closes it, unless it is being typed into a field.
addEventListener("keydown", (event) => {
  if (!dialog.open || event.defaultPrevented || !(event instanceof KeyboardEvent)) return;
  const inField = event.target instanceof Element && event.target.matches("input, textarea");
  if (useOf(event) !== "menu" || (inField && event.key.length === 1)) return;
  event.preventDefault();
  if (!event.repeat) close();
});
