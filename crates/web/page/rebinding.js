// The menu's sheet of keys. It tells the gateway what was pressed, and shows what came of that.

/** @import { KeyRow, Sheet } from "./messages.js" */

import { send } from "./connection.js";
import { find, make } from "./dom.js";
import { nameToBind } from "./keyboard.js";

/** @type {{ option: string, slot: number } | undefined} The place that waits for a key. */
let waiting;
/** @type {Pick<Sheet, "presets" | "groups">} */
let shown = { presets: [], groups: [] };

/**
 * @param {Sheet["presets"]} presets
 * @param {Sheet["groups"]} groups
 */
export function showKeys(presets, groups) {
  if (JSON.stringify(shown) === JSON.stringify({ presets, groups })) return;
  shown = { presets, groups };
  const focused = document.activeElement?.id ?? "";
  find("presets").replaceChildren(...presets.map(presetButton));
  const parts = groups.map(([heading, rows]) => [make("h3", {}, heading), ...rows.map(row)]);
  find("bindings").replaceChildren(...parts.map((part) => make("div", {}, ...part)));
  // The button that had the focus has just been replaced.
  document.getElementById(focused)?.focus({ preventScroll: true });
}

/**
 * @param {Record<string, string>} properties
 * @param {string} text
 * @param {() => void} act
 */
function button(properties, text, act) {
  const element = make("button", { type: "button", ...properties }, text);
  element.addEventListener("click", act);
  return element;
}

/**
 * @param {Sheet["presets"][0]} preset
 * @param {number} index
 */
function presetButton([label, isChosen], index) {
  return button({ id: `preset-${index}`, ariaPressed: `${isChosen}` }, label, () =>
    send({ type: "adjust", kind: "preset", index }),
  );
}

/** @param {KeyRow} row */
function row({ option, label, keys, hasRoom, note, canShare }) {
  const chips = [...keys, ...(hasRoom ? ["+"] : [])].map((text, slot) => {
    const isKey = slot < keys.length;
    const ariaLabel = `${label}: ${isKey ? text : "add a key"}`;
    const properties = { id: `${option}-${slot}`, className: isKey ? "key" : "key add", ariaLabel };
    const chip = button(properties, text, () => wait({ option, slot }));
    /** @param {Event} event */
    const remove = (event) => {
      event.preventDefault();
      if (isKey) send({ type: "adjust", kind: "bind", option, slot, key: null });
    };
    chip.addEventListener("contextmenu", remove);
    chip.addEventListener("keydown", (event) => {
      if (["Delete", "Backspace"].includes(event.key) && !event.repeat) remove(event);
    });
    mark(chip);
    return chip;
  });
  const line = make("div", { className: "binding" }, make("span", {}, label), ...chips);
  const both = button({}, "Keep both", () => send({ type: "adjust", kind: "keepBoth" }));
  if (note)
    line.append(make("p", { className: "warning", role: "alert" }, note, canShare ? both : ""));
  return line;
}

/** @param {Element} chip */
function mark(chip) {
  chip.ariaPressed = `${chip.id === `${waiting?.option}-${waiting?.slot}`}`;
}

/** @param {typeof waiting} place */
function wait(place) {
  waiting = place;
  for (const chip of find("bindings").querySelectorAll(".key")) mark(chip);
}

/** @param {KeyboardEvent} event */
function capture(event) {
  if (!waiting) return;
  event.preventDefault();
  event.stopPropagation();
  // Alt may begin a chord, so it counts only once it has come up alone.
  if (event.repeat || (event.key === "Alt") !== (event.type === "keyup")) return;
  if (event.key !== "Escape")
    send({ type: "adjust", kind: "bind", ...waiting, key: nameToBind(event) });
  wait(undefined);
}

addEventListener("keydown", capture, { capture: true });
addEventListener("keyup", capture, { capture: true });
addEventListener("pointerdown", () => waiting && wait(undefined));
addEventListener("blur", () => wait(undefined));
find("menu").addEventListener("close", () => wait(undefined));
