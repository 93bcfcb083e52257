// The chat line, and all that has been said.

import { send } from "./connection.js";
import { find, make } from "./dom.js";
import { onTap } from "./touch.js";

const KEPT_LINES = 200;
/** More than a server takes, and less than would make the gateway close the connection. */
const LONGEST = 10_000;
/** A line with a password in it, as `holds_password` in the wire crate knows one. */
const PASSWORD =
  /^\s*(\/+\s*(s[a-z]*[:=]?\s*)?(pas|pw|[a-z]*word(?![a-z]))|[\\7?.&|]passw|([^:]*\/)?passw(?=.*[ :=]))/i;
const NOT_SECURE =
  "To nobody: a password is sent only from a page whose address begins with https.";
const form = find("chat");
/** Its style sheet keeps it at its last line, whatever its height and its lines do. */
const log = find("log");
const lines = find("lines");
const line = find("line", HTMLInputElement);
const addressee = find("addressee");
/** @type {string[]} What the pilot has said, the latest first. */
const said = [];
/** Which of those is in the line, or -1. */
let recalled = -1;
/** A line that looked private and was not sent. Sent again, it is for everyone. */
let doubted = "";

export function isOpen() {
  return !form.classList.contains("closed");
}

export function open() {
  form.classList.remove("closed");
  log.scrollTop = 0;
  line.focus();
  askAddressee();
}

/**
 * @param {string} words
 * @param {boolean} goes
 */
export function showAddressee(words, goes) {
  if (isWithheld()) [words, goes] = [NOT_SECURE, false];
  addressee.textContent = words;
  addressee.classList.toggle("stays", !goes);
}

/**
 * Opens the chat again with a line that the gateway did not send.
 * @param {string} text
 * @param {string} why
 * @param {boolean} isDoubtful
 */
export function takeBack(text, why, isDoubtful) {
  form.classList.remove("closed");
  line.value = text + line.value;
  line.focus();
  doubted = isDoubtful ? text : "";
  showAddressee(isDoubtful ? `${why} Press Enter again to tell everyone.` : why, false);
}

/** Only HTTPS and this machine's own pages are secure contexts. */
function isWithheld() {
  return PASSWORD.test(line.value) && !isSecureContext;
}

/** Until Enter, the gateway is told only as much of the line as decides who gets it. */
function askAddressee() {
  const secret = PASSWORD.exec(line.value);
  line.classList.toggle("secret", secret !== null);
  const start = /^\s*\/|^.{0,24}:.{0,3}/u.exec(line.value)?.[0] ?? "";
  send({ type: "draft", text: secret ? `${secret[0]} x` : start });
}

export function close() {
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
  lines.append(...texts.map((text) => make("p", {}, text)));
  while (lines.childElementCount > KEPT_LINES) lines.firstElementChild?.remove();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const text = line.value;
  if (isWithheld()) return showAddressee(NOT_SECURE, false);
  if (text.length > LONGEST) return showAddressee("To nobody: the line is too long.", false);
  if (text.trim()) {
    if (!send({ type: "talk", text, everyone: text === doubted })) {
      return showAddressee("To nobody yet: the connection is lost.", false);
    }
    if (!PASSWORD.test(text) && text !== said[0]) said.unshift(text);
  }
  [line.value, doubted] = ["", ""];
  close();
});

line.addEventListener("input", askAddressee);
// After a stray click, what is typed stays for the next time.
find("canvas").addEventListener("pointerdown", close);
onTap(find("close-chat"), close);
// A drag over the log selects its words, and those are left for copying.
form.addEventListener("click", () => {
  if (isOpen() && getSelection()?.type !== "Range") line.focus();
});
addEventListener("keydown", (event) => {
  if (!isOpen()) return;
  // Wherever the focus has strayed, the keys are for the line.
  const mayCopy = (event.ctrlKey || event.metaKey) && event.code !== "KeyV";
  if (!mayCopy) line.focus();
  if (event.key === "Escape") {
    [line.value, doubted] = ["", ""];
    close();
  } else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
    // A line of the pilot's own writing is not thrown away for an old one.
    if (line.value !== (said[recalled] ?? "")) return;
    recalled = Math.max(
      -1,
      Math.min(recalled + (event.key === "ArrowUp" ? 1 : -1), said.length - 1),
    );
    line.value = said[recalled] ?? "";
    askAddressee();
  } else if (event.key !== "Tab") {
    return;
  }
  event.preventDefault();
});
