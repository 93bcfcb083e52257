// Goes between the first page and the game, and remembers the visitor's choices.

/** @import { Choice, Pilot } from "./connection.js" */

import { change, interrupted } from "./connection.js";
import { find, recall, recallInTab, remember, sentence } from "./dom.js";
import { fly, goTo } from "./flight.js";
import * as gallery from "./gallery.js";
import * as game from "./lobby.js";
import * as records from "./records.js";

const lobby = find("lobby");
const form = find("join");
const inMenu = find("pilot", HTMLDetailsElement);
const name = find("name", HTMLInputElement);
const refusal = find("refusal");
/**
 * Who is in the game. The connection keeps it up to date.
 * @type {Pilot | undefined}
 */
let pilot;

/** @param {string | null} text */
function teamNumber(text) {
  return /^\d$/.test(text ?? "") ? Number(text) : null;
}

/** @returns {Choice} */
function choice() {
  return { name: name.value, ship: gallery.choice(), team: game.chosenTeam() };
}

/** @param {Choice} choice */
function fillForm(choice) {
  name.value = choice.name;
  gallery.choose(choice.ship);
  game.chooseTeam(choice.team);
}

/** In flight the form and the lessons are in the game's menu, and the form changes the pilot. */
function placeForm() {
  const isFlying = pilot !== undefined;
  lobby.hidden = isFlying;
  inMenu.open = false;
  refusal.textContent = "";
  [find("joining").hidden, find("changing").hidden] = [isFlying, !isFlying];
  if (isFlying) inMenu.append(form);
  else find("news").before(form);
  find(isFlying ? "learning" : "lobby").append(find("school"));
}

/** @param {Pilot} who */
async function join(who) {
  pilot = who;
  placeForm();
  const why = await fly(who);
  pilot = undefined;
  fillForm(who);
  placeForm();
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

/** What was said of the last game may not hold for this one. */
function meetNewGame() {
  refusal.textContent = "";
  gallery.review();
}

async function showLobby() {
  game.follow({ isWanted: () => !lobby.hidden, changed: meetNewGame });
  records.refresh();
  await fillGallery();
  if (matchMedia("(pointer: fine)").matches && document.activeElement === document.body)
    name.focus();
}

inMenu.addEventListener("toggle", () => {
  if (!inMenu.open || !pilot) return;
  fillForm(pilot);
  find("next-life").textContent = pilot.watch ? "Use when I join" : "Use from my next life";
  const ownTeam = pilot.watch ? null : pilot.team;
  game.follow({ isWanted: () => inMenu.open, changed: meetNewGame, ownTeam });
  fillGallery();
});

form.addEventListener("input", () => {
  refusal.textContent = "";
});

/** What the form says, which the browser now remembers. */
function takeChoice() {
  const chosen = choice();
  if (chosen.name.trim()) remember("name", chosen.name);
  remember("ship", chosen.ship);
  remember("team", `${chosen.team ?? ""}`);
  gallery.keep(chosen.ship);
  return chosen;
}

/** @param {string} lesson */
function learn(lesson) {
  if (pilot) goTo(lesson);
  else join({ ...takeChoice(), watch: false, lesson });
}

records.listen(learn);
find("learn").addEventListener("click", async () => learn(await records.openLesson()));

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const chosen = takeChoice();
  if (pilot) {
    change(chosen);
    inMenu.open = false;
    find("menu", HTMLDialogElement).close();
  } else join({ ...chosen, watch: event.submitter === find("watch"), lesson: null });
});

// Each tab has its own choices through a reload. A phone may drop a hidden page with no warning.
const keepChoice = () => remember("choice", JSON.stringify(pilot ?? choice()), "sessionStorage");
document.addEventListener("visibilitychange", keepChoice);
addEventListener("pagehide", keepChoice);

const link = new URLSearchParams(location.search);
// A link has its say once. After that a reload gives what the visitor has chosen since.
history.replaceState(history.state, "", location.pathname);
const [loading] = performance.getEntriesByType("navigation");
const isBack = loading instanceof PerformanceNavigationTiming && loading.type !== "navigate";
/** @type {Choice} */
const own = (isBack && recallInTab("choice")) || {
  name: recall("name") ?? "",
  ship: recall("ship") ?? "",
  team: teamNumber(recall("team")),
};
const first = {
  name: link.get("name") || own.name,
  ship: link.get("ship") ?? own.ship,
  team: link.has("team") ? teamNumber(link.get("team")) : own.team,
};
fillForm(first);
gallery.keep(link.get("ship") ?? "");
if (link.has("school"))
  join({ ...first, watch: false, lesson: link.get("school") || (await records.openLesson()) });
else if (link.get("name") || link.has("watch"))
  join({ ...first, watch: link.has("watch"), lesson: null });
else if (isBack && interrupted) join(interrupted);
else showLobby();
