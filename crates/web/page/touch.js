// Buttons for thumbs. A thumb can slide from one to the next, or lie on the gap and press both.

import { find } from "./dom.js";
import { HeldKeys } from "./held.js";

/** In pixels: how far outside a button a thumb still presses it. It spans the gap between two. */
const REACH = 12;

const flight = find("flight");
const held = new HeldKeys();
/** @type {Map<number, HTMLElement[]>} The buttons under each finger. */
const fingers = new Map();

export function isInUse() {
  return flight.classList.contains("touch");
}

export function forget() {
  fingers.clear();
  update();
}

/** @param {string} selector */
function buttons(selector) {
  return [...flight.querySelectorAll("button")].filter((button) => button.matches(selector));
}

/** @param {PointerEvent} event */
function under({ target, clientX: x, clientY: y }) {
  if (target instanceof HTMLElement && target.closest("#gear")) return [target];
  return buttons("#pad *").filter((button) => {
    const { left, right, top, bottom } = button.getBoundingClientRect();
    return x > left - REACH && x < right + REACH && y > top - REACH / 3 && y < bottom + REACH / 3;
  });
}

function update() {
  const down = [...fingers.values()].flat();
  for (const button of buttons("[data-keys]"))
    button.classList.toggle("held", down.includes(button));
  held.hold(down.flatMap((button) => button.dataset.keys ?? []));
}

/** @param {() => void} onChange Called when the buttons come or go. */
export function listen(onChange) {
  flight.classList.toggle("touch", matchMedia("(pointer: coarse)").matches);
  /** @param {boolean} inUse */
  const use = (inUse) => {
    if (inUse === isInUse()) return;
    flight.classList.toggle("touch", inUse);
    onChange();
  };
  addEventListener("keydown", ({ key, target }) => {
    if (key.startsWith("Arrow") && !(target instanceof HTMLInputElement)) use(false);
  });

  flight.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "touch") use(true);
    if (event.target instanceof Element && event.target.matches("#pad, #pad *, #gear *")) {
      fingers.set(event.pointerId, under(event));
      update();
    }
  });
  flight.addEventListener("pointermove", (event) => {
    if (!fingers.has(event.pointerId)) return;
    fingers.set(event.pointerId, under(event));
    update();
  });
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    addEventListener(type, ({ pointerId }) => {
      if (fingers.delete(pointerId)) update();
    });
  }
  for (const id of ["pad", "gear"])
    find(id).addEventListener("contextmenu", (event) => event.preventDefault());
  find("open-gear").addEventListener("click", () => find("gear").toggleAttribute("hidden"));
}
