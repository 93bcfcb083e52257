// The landing page's picture of the game: its map, and who is playing.

import { find, make, sentence } from "./dom.js";

/**
 * @typedef {{ name: string, team: number | null, score: number, status: string }} Player
 *
 * @typedef {object} World
 * @property {string} name
 * @property {string} author
 * @property {string} mode
 * @property {number[]} teams
 *
 * @typedef {object} Status Another's server gives only its state and its report.
 * @property {string} state
 * @property {World | null} map
 * @property {Player[]} [players]
 * @property {number} [people]
 * @property {number} [waiting]
 * @property {boolean} [allows_viewing]
 * @property {string} [report]
 */

const PERIOD = 3000;
const picture = find("map", HTMLImageElement);
const team = find("team", HTMLSelectElement);
let timer = 0;
/** What the picture and the teams were made from. */
let shownMap = "";

picture.addEventListener("load", () => {
  picture.hidden = false;
});

/**
 * @param {() => boolean} isWanted
 * @param {string | null} firstTeam
 */
export async function followGame(isWanted, firstTeam) {
  if (!isWanted()) return;
  if (!document.hidden || !timer) {
    try {
      show(await (await fetch("status.json")).json(), firstTeam);
    } catch {
      find("facts").textContent = "The server does not answer.";
    }
  }
  clearTimeout(timer);
  timer = setTimeout(followGame, PERIOD, isWanted, firstTeam);
}

/**
 * @param {Status} status
 * @param {string | null} firstTeam
 */
function show(
  { state, map, players = [], people, waiting, allows_viewing, report = "" },
  firstTeam,
) {
  find("title").textContent = map?.name ?? "The server";
  const facts = [
    map?.author && `by ${map.author}`,
    map?.mode,
    people !== undefined && `${people} ${people === 1 ? "person" : "people"} here`,
    waiting && `${waiting} waiting`,
    state !== "ok" && state,
  ];
  find("facts").textContent = facts.filter(Boolean).join(" · ");
  find("report").textContent = state === "unreachable" ? sentence(report) : report;
  const watch = find("watch", HTMLButtonElement);
  watch.disabled = allows_viewing === false && map?.teams.length === 0;
  watch.textContent = watch.disabled ? "No watching here" : "Watch";
  find("players").hidden = players.length === 0;
  find("rows").replaceChildren(...players.map(row));

  if (!map || shownMap === JSON.stringify(map)) return;
  shownMap = JSON.stringify(map);
  picture.src = `map.png?${Date.now()}`;
  find("teams").hidden = map.teams.length === 0;
  const wanted = team.value || firstTeam;
  const option = (/** @type {number} */ number) =>
    make("option", { value: `${number}`, selected: `${number}` === wanted }, `Team ${number}`);
  team.replaceChildren(make("option", { value: "" }, "Any"), ...map.teams.map(option));
}

/** @param {Player} player */
function row({ name, team, score, status }) {
  const remarks = [team !== null && `team ${team}`, status !== "playing" && status];
  const points = (Math.round(score * 10) / 10).toFixed(1);
  const cells = [name, remarks.filter(Boolean).join(", "), points];
  return make("tr", {}, ...cells.map((text) => make("td", {}, text)));
}
