// The pilot's settings. The page stores their text, and only the gateway reads and changes it.

/** @import { Dial, Sheet } from "./messages.js" */

import { send } from "./connection.js";
import { find, make, recall, remember } from "./dom.js";
import { showKeys } from "./rebinding.js";

/** In characters, as `LONGEST` in `src/settings/mod.rs`. */
const LONGEST = 10_000;
const UNREADABLE =
  "The settings that this browser has stored are damaged or too long. They are left as they are, so your changes last only until you reload.";

/** @type {Map<string, HTMLElement>} For each dial. */
const controls = new Map();
/** Stands in for the storage, in a browser that has none. */
let latest = "";
const lessMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** Gives nothing if the gateway would not take the text, as with half of a UTF-16 pair. */
function stored() {
  const text = recall("settings") ?? latest;
  return text.length > LONGEST || /\p{Cs}/u.test(text) ? undefined : text;
}

export function tellStored() {
  send({ type: "stored", text: stored() ?? latest });
  send({ type: "adjust", kind: "motion", reduced: lessMotion.matches });
  // Earlier releases stored nothing else, and gave it from 0 to 1.
  const volume = recall("volume");
  if (volume && stored() === "") set("Volume", Math.round(100 * Number(volume)) || 0);
}

/** @param {Sheet} sheet */
export function show({ keep, doubts, presets, groups, dials }) {
  const isReadable = stored() !== undefined;
  if (keep !== null) {
    latest = keep;
    if (isReadable) remember("settings", keep);
  }
  const told = isReadable ? doubts : [UNREADABLE];
  find("doubts").replaceChildren(...told.map((doubt) => make("p", {}, doubt)));
  showKeys(presets, groups);
  for (const dial of dials) showDial(dial);
}

/**
 * @param {string} dial
 * @param {number} value
 */
function set(dial, value) {
  send({ type: "adjust", kind: "set", dial, value });
}

/** @param {Dial} dial */
function showDial(dial) {
  const control = controls.get(dial.label) ?? addDial(dial);
  // The pilot may have moved it on since.
  if (control === document.activeElement) return;
  if (dial.kind === "choice")
    control.replaceChildren(...dial.offers.map((label, index) => new Option(label, `${index}`)));
  Object.assign(control, dial.kind === "switch" ? { checked: dial.value } : { value: dial.value });
  control.dispatchEvent(new Event("input"));
}

/** @param {Dial} dial */
function addDial(dial) {
  const control = document.createElement(dial.kind === "choice" ? "select" : "input");
  const row = make("label", { className: "dial" }, make("span", {}, dial.label), control);
  control.ariaLabel = dial.label;
  if (dial.kind === "switch") Object.assign(control, { type: "checkbox" });
  if (dial.kind === "slider") {
    const [min, max] = dial.range;
    Object.assign(control, { type: "range", min, max, step: dial.step });
    const reading = row.appendChild(make("span", {}));
    control.addEventListener("input", () => {
      reading.textContent = Number(control.value).toFixed(dial.step < 1 ? 2 : 0) + dial.unit;
    });
  }
  control.addEventListener("change", () =>
    set(dial.label, Number(dial.kind === "switch" ? control.matches(":checked") : control.value)),
  );
  find(`${dial.sheet}-dials`).append(row);
  controls.set(dial.label, control);
  return control;
}

// Without this, a second tab would store its old text over the first one's changes.
addEventListener("storage", ({ key }) => {
  if (key === "xpilot.settings") tellStored();
});
lessMotion.addEventListener("change", tellStored);
