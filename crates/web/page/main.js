// Goes between the landing page and the game.

import { change } from "./connection.js";
import { find, recall, remember, sentence } from "./dom.js";
import { fly } from "./flight.js";
import * as gallery from "./gallery.js";
import { followGame } from "./lobby.js";

const lobby = find("lobby");
const form = find("join");
const inMenu = find("pilot", HTMLDetailsElement);
const name = find("name", HTMLInputElement);
const team = find("team", HTMLSelectElement);
const refusal = find("refusal");
const link = new URLSearchParams(location.search);

/** @param {string} wantedTeam */
function choice(wantedTeam) {
  const number = /^\d$/.test(wantedTeam) ? Number(wantedTeam) : null;
  return { name: name.value, ship: gallery.choice(), team: number };
}

/** @param {boolean} isFlying The form is then in the game's menu, and changes the pilot. */
function placeForm(isFlying) {
  lobby.hidden = isFlying;
  inMenu.open = false;
  refusal.textContent = "";
  [find("joining").hidden, find("changing").hidden] = [isFlying, !isFlying];
  if (isFlying) inMenu.append(form);
  else find("game").before(form);
}

/**
 * @param {string} wantedTeam
 * @param {boolean} watch
 */
async function join(wantedTeam, watch) {
  placeForm(true);
  const why = await fly({ ...choice(wantedTeam), watch });
  placeForm(false);
  refusal.textContent = why ? sentence(why) : "";
  await showLobby();
}

async function fillGallery() {
  try {
    const suggestion = await gallery.open();
    name.value ||= suggestion;
  } catch {
    // The page already says that the server does not answer.
    setTimeout(fillGallery, 3000);
  }
}

async function showLobby() {
  followGame(() => !lobby.hidden, link.get("team"));
  await fillGallery();
  if (matchMedia("(pointer: fine)").matches && document.activeElement === document.body)
    name.focus();
}

inMenu.addEventListener("toggle", () => {
  if (!inMenu.open) return;
  followGame(() => inMenu.open, link.get("team"));
  fillGallery();
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  remember("name", name.value);
  remember("ship", gallery.choice());
  if (inMenu.contains(form)) {
    change(choice(team.value));
    inMenu.open = false;
    find("menu", HTMLDialogElement).close();
  } else join(team.value, event.submitter === find("watch"));
});

name.value = link.get("name") ?? recall("name") ?? "";
gallery.choose(link.get("ship") ?? recall("ship") ?? "");
if (link.get("name")) join(link.get("team") ?? "", link.has("watch"));
else showLobby();
