// Choosing a ship: the gallery, and the box for a shape of one's own. The gateway judges shapes.
// A shape that flies joins the gallery, and this browser keeps it.

import { find, make, recall, remember, sentence } from "./dom.js";

/**
 * @typedef {{ label: string, text: string, author?: string | null, picture: string }} GalleryShip
 * @typedef {{ severity: string, message: string, help?: string | null, span?: [number, number] | null }} Finding
 * @typedef {{ accepted?: boolean, objection?: string | null, is_certain?: boolean,
 *   picture?: string | null, findings: Finding[] }} Review
 * @typedef {{ version: number, draft: string, ships: GalleryShip[] }} Kept The draft is the box's text.
 */

const TYPING_PAUSE = 200;
const KEPT_VERSION = 1;
/** In characters. A tile is narrow. */
const LONGEST_LABEL = 10;
const gallery = find("gallery");
const box = find("shape", HTMLTextAreaElement);
const search = find("search", HTMLInputElement);
const preview = find("preview", HTMLImageElement);
const forget = find("forget", HTMLButtonElement);
/** A shape, a name in the gallery, or nothing for the usual ship. */
let chosen = "";
let timer = 0;
let isFilled = false;

box.addEventListener("input", (event) => {
  chosen = box.value;
  store({ draft: box.value });
  if (event instanceof InputEvent && event.inputType === "insertFromPaste") keep(box.value);
  markChosen();
  clearTimeout(timer);
  timer = setTimeout(review, TYPING_PAUSE);
});

// Typing passes through many shapes that fly, so a typed one is kept only when the box is left.
box.addEventListener("change", () => keep(box.value));

forget.addEventListener("click", () => {
  const text = chosen.trim();
  const { draft, ships } = kept();
  store({
    draft: draft.trim() === text ? "" : draft,
    ships: ships.filter((ship) => ship.text !== text),
  });
  radioOf(text)?.parentElement?.remove();
  // It stays in the box until the page is left, in case the click was a slip.
  box.value = text;
  markChosen();
  review();
});

search.addEventListener("input", sift);
// Enter would join the game.
search.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  if (search.value.trim())
    gallery.querySelector("label:not([hidden])")?.querySelector("input")?.click();
});

/** Shows the ships that have each of the search's words in their name or their author's. */
function sift() {
  const plain = (/** @type {string} */ text) =>
    text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const words = plain(search.value).split(/\s+/);
  const tiles = [...gallery.querySelectorAll("label")];
  for (const tile of tiles) tile.hidden = !words.every((it) => plain(tile.title).includes(it));
  find("no-ship").hidden = tiles.some((tile) => !tile.hidden);
}

export function choice() {
  return chosen;
}

/** @param {string} text */
export function choose(text) {
  chosen = text;
  if (!isFilled) return;
  if (!markChosen()) box.value = text;
  review();
}

/** Fills the gallery the first time, and gives a name to suggest for the pilot. */
export async function open() {
  if (isFilled) return "";
  /** @type {{ nick: string, call_signs: string[], ships: GalleryShip[] }} */
  const { nick, call_signs, ships } = await (await fetch("gallery.json")).json();
  isFilled = true;
  const { draft, ships: own } = kept();
  gallery.replaceChildren(...[...ships, ...own].map(tile));
  sift();
  box.value = markChosen() ? draft : chosen;
  review();
  keep(draft);
  const below = (/** @type {number} */ limit) => Math.floor(Math.random() * limit);
  return nick || `${call_signs[below(call_signs.length)]}${100 + below(900)}`;
}

/**
 * What this browser has kept. Without that, the draft is the shape that was last flown, if any.
 * @returns {Kept}
 */
function kept() {
  try {
    const stored = JSON.parse(recall("shapes") ?? "");
    if (stored.version > KEPT_VERSION) return { version: stored.version, draft: "", ships: [] };
    return { version: KEPT_VERSION, draft: `${stored.draft ?? ""}`, ships: [...stored.ships] };
  } catch {
    const flown = recall("ship") ?? "";
    return { version: KEPT_VERSION, draft: flown.includes("(") ? flown : "", ships: [] };
  }
}

/**
 * It reads anew, since another tab may have written. What a later version stored is left alone.
 * @param {Partial<Kept>} change
 */
function store(change) {
  const old = kept();
  if (old.version === KEPT_VERSION) remember("shapes", JSON.stringify({ ...old, ...change }));
}

/**
 * Adds a shape to the gallery, if it flies and is not there yet.
 * @param {string} shape
 */
export async function keep(shape) {
  const text = shape.trim();
  if (!text.includes("(") || radioOf(text)) return;
  const { accepted, picture } = await ask(text);
  if (!accepted || !picture || radioOf(text)) return;
  const ships = kept().ships.filter((ship) => ship.text !== text);
  const label = (field(text, "name|NM") || `Shape ${ships.length + 1}`).slice(0, LONGEST_LABEL);
  store({ ships: [...ships, { label, text, picture }] });
  gallery.append(tile({ label, text, picture }));
  search.value = "";
  sift();
  markChosen();
}

/**
 * @param {string} shape
 * @param {string} keywords
 */
function field(shape, keywords) {
  return new RegExp(`\\(\\s*(?:${keywords})\\s*:([^()]*)`, "i").exec(shape)?.[1]?.trim();
}

/** @param {string} text */
function radioOf(text) {
  return [...gallery.querySelectorAll("input")].find((radio) => radio.value === text);
}

/** Marks the gallery's ship that is chosen, and says whether there is one. */
function markChosen() {
  const text = chosen.trim();
  const radios = [...gallery.querySelectorAll("input")];
  const found =
    radioOf(text) ?? radios.find((radio) => radio.value.toLowerCase() === text.toLowerCase());
  for (const radio of radios) radio.checked = radio === found;
  forget.hidden = !kept().ships.some((ship) => ship.text === text);
  return found !== undefined;
}

/** @param {GalleryShip} ship */
function tile({ label, text, author = field(text, "author|AU"), picture }) {
  const radio = make("input", { type: "radio", name: "ship", value: text });
  radio.addEventListener("change", () => {
    // A kept shape comes into the box to be copied or changed, but never over one that is not kept.
    if (text.includes("(") && radioOf(box.value.trim())) box.value = text;
    choose(text);
  });
  const title = [field(text, "name|NM") || label, author].filter(Boolean).join(", by ");
  return make("label", { title }, radio, make("img", { src: image(picture), alt: "" }), label);
}

// What is in the box stays there, and a click on it chooses it again.
box.addEventListener("click", () => {
  if (box.value.trim() && box.value !== chosen) choose(box.value);
});

/** @param {string} svg */
function image(svg) {
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

/** Shows what the gateway says of the box's shape, and whether the server would fly the chosen ship. */
export async function review() {
  const [text, ship] = [box.value, chosen];
  const verdict = await ask(text);
  const objection = (ship === text ? verdict : await ask(ship)).objection ?? verdict.objection;
  if (text !== box.value || ship !== chosen) return;
  preview.hidden = !verdict.picture;
  if (verdict.picture) preview.src = image(verdict.picture);
  const lines = verdict.findings.map((finding) => explain(finding, text));
  const praise = verdict.is_certain ? "This ship flies." : "This shape is sound.";
  if (objection) lines.unshift(make("li", { className: "warning" }, sentence(objection)));
  else if (verdict.accepted) lines.unshift(make("li", { className: "accepted" }, praise));
  find("findings").replaceChildren(...lines);
}

/**
 * @param {string} text
 * @returns {Promise<Review>}
 */
async function ask(text) {
  if (!text.trim()) return { findings: [] };
  const answer = await fetch("ship", { method: "POST", body: text }).catch(() => null);
  if (answer?.ok) return answer.json();
  const message =
    answer?.status === 413
      ? "this is too long for one ship"
      : "the server cannot check the ship just now";
  return { findings: [{ severity: "error", message }] };
}

/**
 * @param {Finding} finding
 * @param {string} text
 */
function explain({ severity, message, help, span }, text) {
  const line = make("li", { className: severity }, sentence(message));
  const place = span ? text.slice(...span) : "";
  if (place)
    line.append(" ", make("mark", {}, place.length > 40 ? `${place.slice(0, 40)}…` : place));
  if (help) line.append(make("small", {}, sentence(help)));
  return line;
}
