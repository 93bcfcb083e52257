// Sends keys by name. The gateway has the bindings.

/** @import { Duty } from "./link.js" */

import { send } from "./link.js";

/** These share their meaning with another key. */
const BY_PLACE = /^(Shift|Control|Alt|Numpad)/;

/**
 * What each key types with nothing held, as far as we have seen. Shift is thrust, and must not
 * turn `/` into `?`. A US keyboard is the first guess.
 */
const plain = new Map(
  Object.entries({
    Backquote: "`",
    Minus: "-",
    Equal: "=",
    BracketLeft: "[",
    BracketRight: "]",
    Backslash: "\\",
    Semicolon: ";",
    Quote: "'",
    Comma: ",",
    Period: ".",
    Slash: "/",
  }),
);
/** @type {Map<string, string>} The name under which each key went down. */
const held = new Map();
/** @type {Record<string, Duty>} */
let duties = {};

/** @param {Record<string, Duty>} bound */
export function setDuties(bound) {
  duties = bound;
  forget();
}

export function forget() {
  held.clear();
}

/** @param {KeyboardEvent} event */
function nameOf({ code, key, shiftKey, altKey }) {
  if (BY_PLACE.test(code)) return code;
  // Many pilots make Caps Lock a Control key.
  if (key === "Control") return "ControlLeft";
  if (key.length > 1) return key;
  if (key.toLowerCase() !== key.toUpperCase()) return key.toLowerCase();
  if (!shiftKey && !altKey) plain.set(code, key);
  return plain.get(code) ?? code.match(/^Digit(\d)/)?.[1] ?? key;
}

/**
 * @param {() => boolean} hasTheKeys
 * @param {(duty: Exclude<Duty, "send">) => void} act
 */
export function listen(hasTheKeys, act) {
  addEventListener("keydown", (event) => {
    const key = nameOf(event);
    const duty = duties[key];
    if (!duty || !hasTheKeys() || event.defaultPrevented || event.metaKey) return;
    event.preventDefault();
    if (duty !== "send") {
      if (!event.repeat) act(duty);
    } else if (!held.has(event.code)) {
      held.set(event.code, key);
      send({ type: "press", key });
    }
  });
  addEventListener("keyup", (event) => {
    for (const [code, key] of held) {
      // Windows tells of only one of two Shifts, and macOS of no key that rose under Command.
      const isUntold = (key.startsWith("Shift") && !event.shiftKey) || event.key === "Meta";
      if (code !== event.code && !isUntold) continue;
      held.delete(code);
      send({ type: "release", key });
    }
  });
  // Control refuels and W picks a tank, and no page can stop the two from closing it.
  addEventListener("beforeunload", (event) => {
    if ([...held.values()].some((key) => key.startsWith("Control"))) event.preventDefault();
  });
}
