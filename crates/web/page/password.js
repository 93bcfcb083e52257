// The password to join a private game. Only this tab keeps it.

import { find, recall, remember } from "./dom.js";

const field = find("password", HTMLInputElement);
/** Whether the server has turned us away for it. Another's server tells in no other way. */
let wasAsked = false;

/** Only HTTPS and this machine's own pages are secure contexts. */
export function given() {
  return isSecureContext ? field.value : "";
}

/** @param {boolean} isPrivate As the server's status has it. */
export function offer(isPrivate) {
  find("private").hidden = !isPrivate && !wasAsked;
}

export function ask() {
  wasAsked = true;
  offer(true);
}

/** A link has it in its fragment, which a browser sends to no server, and so to no log. */
function takeFromLink() {
  const [, text] = /^#password=(.*)/.exec(location.hash) ?? [];
  if (text === undefined) return;
  // It is all one value, in which a bare + or & stands for itself.
  const query = text.replace(/[+&]/g, encodeURIComponent);
  field.value = new URLSearchParams(`password=${query}`).get("password") ?? "";
  keep();
  history.replaceState(history.state, "", location.pathname + location.search);
}

function keep() {
  remember("password", field.value, "sessionStorage");
}

field.value = recall("password", "sessionStorage") ?? "";
field.addEventListener("input", keep);
[find("in-the-clear").hidden, field.disabled] = [isSecureContext, !isSecureContext];
takeFromLink();
addEventListener("hashchange", takeFromLink);
