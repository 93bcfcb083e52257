// Choosing a ship: the gallery, and the box for a shape of one's own. The gateway judges shapes.

import { find, make, sentence } from "./dom.js";

/**
 * @typedef {{ label: string, text: string, picture: string }} Exhibit
 * @typedef {{ severity: string, message: string, help?: string | null, span?: [number, number] | null }} Finding
 * @typedef {{ accepted: boolean, picture: string | null, findings: Finding[] }} Review
 */

const TYPING_PAUSE = 200;
const gallery = find("gallery");
const box = find("shape", HTMLTextAreaElement);
const preview = find("preview", HTMLImageElement);
/** A shape, a name in the gallery, or nothing for the usual ship. */
let chosen = "";
let timer = 0;

box.addEventListener("input", () => {
  chosen = box.value;
  tick();
  clearTimeout(timer);
  timer = setTimeout(review, TYPING_PAUSE);
});

export function choice() {
  return chosen;
}

/** @param {string} text */
export function choose(text) {
  chosen = text;
}

/** Fills the gallery the first time, and gives the name that the gateway suggests for the pilot. */
export async function open() {
  if (gallery.childElementCount > 0) return "";
  /** @type {{ nick: string, ships: Exhibit[] }} */
  const { nick, ships } = await (await fetch("hangar.json")).json();
  gallery.replaceChildren(...ships.map(tile));
  if (!tick()) {
    box.value = chosen;
    review();
  }
  return nick;
}

/** Marks the gallery's ship that is chosen, and says whether there is one. */
function tick() {
  const radios = [...gallery.querySelectorAll("input")];
  for (const radio of radios)
    radio.checked = radio.value.toLowerCase() === chosen.trim().toLowerCase();
  return radios.some((radio) => radio.checked);
}

/** @param {Exhibit} exhibit */
function tile({ label, text, picture }) {
  const radio = make("input", { type: "radio", name: "ship", value: text });
  // What is in the box stays there, and a click on it chooses it again.
  radio.addEventListener("change", () => choose(text));
  return make("label", {}, radio, make("img", { src: image(picture), alt: "" }), label);
}

box.addEventListener("click", () => {
  if (box.value.trim()) choose(box.value);
  tick();
});

/** @param {string} svg */
function image(svg) {
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

async function review() {
  const text = box.value;
  const verdict = text.trim() ? await ask(text) : { accepted: false, picture: null, findings: [] };
  if (text !== box.value) return;
  preview.hidden = !verdict.picture;
  if (verdict.picture) preview.src = image(verdict.picture);
  const lines = verdict.findings.map((finding) => explain(finding, text));
  if (verdict.accepted) lines.unshift(make("li", { className: "accepted" }, "This ship flies."));
  find("findings").replaceChildren(...lines);
}

/**
 * @param {string} text
 * @returns {Promise<Review>}
 */
async function ask(text) {
  const answer = await fetch("ship", { method: "POST", body: text }).catch(() => null);
  if (answer?.ok) return answer.json();
  const message =
    answer?.status === 413
      ? "this is too long for one ship"
      : "the server cannot check the ship just now";
  return { accepted: false, picture: null, findings: [{ severity: "error", message }] };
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
