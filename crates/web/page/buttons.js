// Lays out the pad and the gear that the gateway offers. The style sheet says where the places are.

/** @import { Button } from "./messages.js" */

import { find, make } from "./dom.js";
import { onTap } from "./touch.js";

/** In milliseconds: how long the gear stays put after a touch, so that a run of taps hits one button. */
const CALM = 1200;
/** @type {Record<string, string>} */
const ARROWS = { keyTurnLeft: "◀", keyTurnRight: "▶" };

const [deck, more] = [find("deck"), find("more")];
/** @type {Map<string, HTMLElement>} None is ever removed, since a thumb may be on it. */
const elements = new Map();
/** @type {Button[]} */
let offered = [];
let page = 0;
/** Runs while the gear stays put. */
let calming = 0;

/** @param {Button[]} buttons */
export function show(buttons) {
  const named = gearOf(offered).flatMap((it) => (it.isAdvised ? [it.label] : []));
  if (gearOf(buttons).some((it) => it.isAdvised && !named.includes(it.label))) page = 0;
  offered = buttons.filter(({ place }) => place !== "watching");
  const shown = offered.map(elementOf);
  for (const element of elements.values()) {
    if (element.matches("#pad *")) element.hidden = !shown.includes(element);
    else element.classList.toggle("spent", !shown.includes(element));
  }
  if (!calming) arrangeGear();
}

/** @param {Button[]} buttons */
function gearOf(buttons) {
  return buttons.filter(({ place }) => place === "gear");
}

/** @param {Button} button */
function elementOf({ label, key, place, count, isAdvised }) {
  const name = `${place} ${label}`;
  const element =
    elements.get(name) ??
    find(place).appendChild(
      make("button", { type: "button", ariaLabel: label, hidden: true }, ARROWS[key] ?? label),
    );
  elements.set(name, element);
  Object.assign(element.dataset, { key, count: count ?? "" });
  element.classList.toggle("advised", isAdvised);
  return element;
}

/** If there is more gear than places, the last place turns the pages. */
function arrangeGear() {
  const places = getComputedStyle(deck).gridTemplateAreas.match(/\bg\d+/g)?.length ?? 0;
  if (places === 0) return;
  const gear = gearOf(offered);
  const perPage = gear.length > places ? places - 1 : places;
  const pages = Math.max(Math.ceil(gear.length / perPage), 1);
  page %= pages;
  // What the advice names is on the first page, which otherwise keeps its order.
  const byNeed = [...gear].sort((a, b) => Number(b.isAdvised) - Number(a.isAdvised));
  const onPage = byNeed.slice(page * perPage, (page + 1) * perPage);
  const shown = gear.filter((button) => onPage.includes(button)).map(elementOf);
  for (const element of elements.values())
    if (element.matches("#gear *")) element.hidden = !shown.includes(element);
  for (const [place, element] of shown.entries()) element.style.gridArea = `g${place}`;
  more.hidden = pages === 1;
  more.textContent = `More ${page + 1}/${pages}`;
  more.style.gridArea = `g${places - 1}`;
}

onTap(more, () => {
  page += 1;
  arrangeGear();
});
for (const type of ["pointerdown", "pointerup"]) {
  find("gear").addEventListener(type, () => {
    clearTimeout(calming);
    calming = setTimeout(() => {
      calming = 0;
      arrangeGear();
    }, CALM);
  });
}
new ResizeObserver(arrangeGear).observe(deck);
