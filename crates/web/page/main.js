// Goes between the landing page and the game.

import { find, recall, remember, sentence } from "./dom.js";
import { fly } from "./flight.js";
import * as hangar from "./hangar.js";
import { followGame } from "./lobby.js";

const lobby = find("lobby");
const name = find("name", HTMLInputElement);
const team = find("team", HTMLSelectElement);
const refusal = find("refusal");
const link = new URLSearchParams(location.search);

/**
 * @param {string} wantedTeam
 * @param {boolean} watch
 */
async function join(wantedTeam, watch) {
  lobby.hidden = true;
  const why = await fly({
    name: name.value,
    ship: hangar.choice(),
    team: /^\d$/.test(wantedTeam) ? Number(wantedTeam) : null,
    watch,
  });
  refusal.textContent = why ? sentence(why) : "";
  await showLobby();
}

async function fillHangar() {
  try {
    const suggestion = await hangar.open();
    name.value ||= suggestion;
  } catch {
    // The page already says that the server does not answer.
    setTimeout(fillHangar, 3000);
  }
}

async function showLobby() {
  lobby.hidden = false;
  followGame(() => !lobby.hidden, link.get("team"));
  await fillHangar();
  if (matchMedia("(pointer: fine)").matches && document.activeElement === document.body)
    name.focus();
}

find("join").addEventListener("submit", (event) => {
  event.preventDefault();
  remember("name", name.value);
  remember("ship", hangar.choice());
  join(team.value, event.submitter === find("watch"));
});

name.value = link.get("name") ?? recall("name") ?? "";
hangar.choose(link.get("ship") ?? recall("ship") ?? "");
if (link.get("name")) join(link.get("team") ?? "", link.has("watch"));
else showLobby();
