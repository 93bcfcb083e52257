// The chat line, and all that has been said.

import { find, make } from "./dom.js";
import { send } from "./link.js";

const KEPT_LINES = 200;
const form = find("chat");
const lines = find("lines");
const line = find("line", HTMLInputElement);
/** @type {string[]} What the pilot has said, the latest first. */
const said = [];
/** Which of those is in the line, or -1. */
let recalled = -1;

export function isOpen() {
  return !form.classList.contains("closed");
}

export function open() {
  form.classList.remove("closed");
  lines.scrollTop = lines.scrollHeight;
  line.focus();
}

function close() {
  form.classList.add("closed");
  line.blur();
  recalled = -1;
}

export function clear() {
  close();
  lines.replaceChildren();
}

/** @param {string[]} texts */
export function hear(texts) {
  const follows = isOpen() && lines.scrollTop + lines.clientHeight > lines.scrollHeight - 4;
  lines.append(...texts.map((text) => make("p", {}, text)));
  while (lines.childElementCount > KEPT_LINES) lines.firstElementChild?.remove();
  if (follows) lines.scrollTop = lines.scrollHeight;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (line.value.trim()) {
    send({ type: "talk", text: line.value });
    said.unshift(line.value);
  }
  line.value = "";
  close();
});

// What is typed stays for the next time.
find("canvas").addEventListener("pointerdown", close);
addEventListener("keydown", (event) => {
  if (!isOpen()) return;
  if (event.key === "Escape") {
    close();
  } else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
    // A line of the pilot's own writing is not thrown away for an old one.
    if (line.value !== (said[recalled] ?? "")) return;
    recalled = Math.max(
      -1,
      Math.min(recalled + (event.key === "ArrowUp" ? 1 : -1), said.length - 1),
    );
    line.value = said[recalled] ?? "";
  } else {
    return;
  }
  event.preventDefault();
});
