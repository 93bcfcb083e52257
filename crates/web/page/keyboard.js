// Sends keys by name, and what each of them types. The gateway has the bindings.

/** @import { KeyUse } from "./messages.js" */

import { send } from "./connection.js";

/** These share their meaning with another key. */
const BY_PLACE = /^(Shift|Control|Alt|Numpad)/;
/** These are in the main block, and what they type depends on the layout. */
const TYPING =
  /^(Key|Digit|Intl|Back(quote|slash)|Minus|Equal|Bracket|Semicolon|Quote|Comma|Period|Slash)/;

/** @type {Map<string, string>} What each place types with nothing held, as far as we know. */
let layout = new Map();
/** @type {[code: string, character: string] | undefined} The last key that was news to us. */
let learnt;
/** @type {Map<string, string>} The name under which each key went down. */
const held = new Map();
/** @type {Record<string, KeyUse>} */
let uses = {};

/** @param {Record<string, KeyUse>} bound */
export function setUses(bound) {
  uses = bound;
}

export function forget() {
  held.clear();
}

export function tellLayout() {
  send({ type: "keymap", typed: Object.fromEntries(layout) });
}

/** Chromium can tell the whole layout, to a page that came by HTTPS or from this machine. */
async function askForLayout() {
  /** @type {Navigator & { keyboard?: { getLayoutMap(): Promise<Map<string, string>> } }} */
  const { keyboard } = navigator;
  // A page in another's frame is refused, and learns from the keys alone.
  const told = await keyboard?.getLayoutMap().catch(() => undefined);
  // It tells of a Latin layout even while a Russian one is in use.
  if (!told || (learnt && told.get(learnt[0]) !== learnt[1])) return;
  layout = new Map([...told].filter(([code, typed]) => TYPING.test(code) && isOne(typed)));
  tellLayout();
}

/** @param {string} text */
function isOne(text) {
  return [...text].length === 1;
}

/**
 * Gives the key's character if that is news. Shift is thrust, and must not turn `/` into `?`.
 * @param {KeyboardEvent} event
 */
function learn(event) {
  const typed = event.key.toLowerCase();
  const modifiers = ["Shift", "Control", "Alt", "AltGraph", "Meta"];
  // Caps Lock is the shield. It changes no letter beyond its case, but it may change a digit.
  if (typed === event.key.toUpperCase()) modifiers.push("CapsLock");
  if (modifiers.some((modifier) => event.getModifierState(modifier))) return undefined;
  if (!TYPING.test(event.code) || !isOne(typed) || layout.get(event.code) === typed)
    return undefined;
  learnt = [event.code, typed];
  layout.set(...learnt);
  tellLayout();
  askForLayout();
  return typed;
}

/** @param {KeyboardEvent} event */
function nameOf({ code, key }) {
  if (BY_PLACE.test(code)) return code;
  // Many pilots make Caps Lock a Control key.
  if (key === "Control") return "ControlLeft";
  if (key === " ") return "Space";
  const types = isOne(key) || ["Dead", "Process", "Unidentified"].includes(key);
  return types && TYPING.test(code) ? code : key;
}

/**
 * Alt makes no difference to a key that has no use with it, or if it is held for a use of its own.
 * @param {KeyboardEvent} event
 */
function withAlt(event) {
  const name = nameOf(event);
  const isAltFree = !held.has("AltLeft") && !held.has("AltRight");
  return event.altKey && isAltFree && `Alt+${name}` in uses ? `Alt+${name}` : name;
}

/**
 * What a key would do in flight.
 * @param {KeyboardEvent} event
 */
export function useOf(event) {
  return uses[withAlt(event)];
}

/**
 * The name under which to bind a key.
 * @param {KeyboardEvent} event
 */
export function nameToBind(event) {
  learn(event);
  return event.altKey && event.key !== "Alt" ? `Alt+${nameOf(event)}` : nameOf(event);
}

/**
 * @param {() => boolean} hasTheKeys
 * @param {(use: Exclude<KeyUse, "send">) => void} act
 */
export function listen(hasTheKeys, act) {
  askForLayout();
  addEventListener("focus", askForLayout);
  addEventListener("keydown", (event) => {
    // A browser that fills in a form sends a bare event of this name.
    if (!(event instanceof KeyboardEvent)) return;
    // The layout is sent as it is learnt, so learning from a text field would spell out a password.
    if (!hasTheKeys()) return;
    const key = withAlt(event);
    const use = uses[learn(event) ?? key] ?? uses[key];
    if (!use || event.defaultPrevented || event.metaKey) return;
    event.preventDefault();
    if (use !== "send") {
      if (!event.repeat) act(use);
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
