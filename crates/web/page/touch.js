// Thumbs on the buttons. On the pad, one can slide to the next, or lie on the gap and press both.

import { find } from "./dom.js";
import { HeldKeys } from "./held.js";

/** In pixels: how far outside a button a thumb still presses it. It spans the gap between two. */
const REACH = 12;

const flight = find("flight");
const held = new HeldKeys();
/**
 * A finger can press only what was there when it came down. So a thumb that has just picked up a
 * ball does not find itself on the button that drops it.
 * @type {Map<number, { places: Map<HTMLElement, DOMRect>, down: HTMLElement[] }>}
 */
const fingers = new Map();

export function isInUse() {
  return flight.classList.contains("touch");
}

export function forget() {
  fingers.clear();
  update();
}

/**
 * Acts on a click, and on a tap while another thumb is down, for which a browser makes no click.
 * The mouse leaves the focus where it is, since the button would take Enter and Space for its own.
 * @param {HTMLElement} button
 * @param {() => void} act
 */
export function onTap(button, act) {
  button.addEventListener("click", () => act());
  button.addEventListener("mousedown", (event) => event.preventDefault());
  button.addEventListener("touchend", (event) => {
    // If the finger has scrolled instead, the event cannot be cancelled.
    if (!event.cancelable) return;
    event.preventDefault();
    const isOnIt = (/** @type {Touch} */ it) => reaches(it, button.getBoundingClientRect());
    if ([...event.changedTouches].some(isOnIt)) act();
  });
}

/**
 * @param {{ clientX: number, clientY: number }} finger
 * @param {DOMRect} place
 */
function reaches({ clientX: x, clientY: y }, { left, right, top, bottom }) {
  return x > left - REACH && x < right + REACH && y > top - REACH / 3 && y < bottom + REACH / 3;
}

/** @param {string} selector */
function buttons(selector) {
  return [...flight.querySelectorAll("button")].filter((button) => button.matches(selector));
}

/** @param {PointerEvent} event */
function land(event) {
  const { target, pointerId } = event;
  if (!(target instanceof HTMLElement) || !target.matches("[data-key], .touch #deck")) return;
  const isOnGear = target.matches("#gear *");
  const within = isOnGear ? [target] : buttons("#pad :not([hidden])");
  const places = new Map(within.map((button) => [button, button.getBoundingClientRect()]));
  fingers.set(pointerId, { places, down: [] });
  slide(event);
}

/** @param {PointerEvent} event */
function slide(event) {
  const finger = fingers.get(event.pointerId);
  if (!finger) return;
  finger.down = [...finger.places].flatMap(([it, place]) => (reaches(event, place) ? [it] : []));
  update();
}

function update() {
  const down = [...fingers.values()].flatMap((finger) => finger.down);
  for (const button of buttons("[data-key]"))
    button.classList.toggle("held", down.includes(button));
  held.hold(down.flatMap((button) => button.dataset.key ?? []));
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
    if (key?.startsWith("Arrow") && !(target instanceof HTMLInputElement)) use(false);
  });
  find("canvas").addEventListener("touchstart", () => use(true), { passive: true });

  flight.addEventListener("pointerdown", land);
  flight.addEventListener("pointermove", slide);
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    addEventListener(type, ({ pointerId }) => {
      if (fingers.delete(pointerId)) update();
    });
  }
  for (const id of ["pad", "gear"])
    find(id).addEventListener("contextmenu", (event) => event.preventDefault());
}
