// The first page's picture of the game: its map, who is playing, and where there is room.

/** @import { Board } from "./ranking.js" */

import { fillTable, find, make, sentence } from "./dom.js";
import * as password from "./password.js";
import * as ranking from "./ranking.js";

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
 * @property {number} [spectators]
 * @property {boolean} [can_watch]
 * @property {boolean} [is_full]
 * @property {number[]} [open_teams]
 * @property {boolean} [assigns_teams]
 * @property {boolean} [is_private]
 * @property {string} [motd]
 * @property {Board} [ranking]
 * @property {string} [report]
 *
 * @typedef {object} Follower
 * @property {() => boolean} isWanted
 * @property {() => void} changed The server is back, or its map or state is new.
 * @property {number | null} [ownTeam] Of a pilot who is in the game.
 */

const PERIOD = 3000;
/** @type {Status} */
const SILENT = { state: "silent", map: null };
const picture = find("map", HTMLImageElement);
const team = find("team", HTMLSelectElement);
let timer = 0;
/** What the picture and the list of teams were made from. */
let [shownMap, shownTeams] = ["", ""];
/** @type {number | null} */
let wantedTeam = null;

picture.addEventListener("load", () => {
  picture.hidden = false;
});

team.addEventListener("change", () => {
  wantedTeam = chosenTeam();
});

/** @param {number | null} number It is shown as chosen whenever it can be joined. */
export function chooseTeam(number) {
  [wantedTeam, shownTeams] = [number, ""];
  find("teams").hidden = true;
}

export function chosenTeam() {
  if (find("teams").hidden) return wantedTeam;
  return team.value ? Number(team.value) : null;
}

/**
 * @param {Follower} follower
 * @param {string} [last] The game as the follower has known it.
 */
export async function follow(follower, last) {
  if (!follower.isWanted()) return;
  let game = last;
  if (!document.hidden || !last) {
    const answer = fetch("status.json", { signal: AbortSignal.timeout(5 * PERIOD) });
    /** @type {Status} */
    const status = await answer.then((it) => it.json()).catch(() => SILENT);
    showGame(status);
    showMotd(status.motd ?? "");
    ranking.show(status.ranking);
    if (status !== SILENT) password.offer(status.is_private ?? false);
    showRoom(status, !find("joining").hidden);
    showTeams(status, follower.ownTeam);
    game = JSON.stringify([status.state, status.map]);
    if (last && game !== last && status !== SILENT) follower.changed();
  }
  clearTimeout(timer);
  timer = setTimeout(follow, PERIOD, follower, game);
}

/** @param {Status} status */
function showGame({ state, map, players = [], people, waiting, spectators, report = "" }) {
  find("title").textContent = map?.name ?? "The server";
  const facts = [
    map?.author && `by ${map.author}`,
    map?.mode,
    people !== undefined && `${people} ${people === 1 ? "person" : "people"} here`,
    waiting && `${waiting} waiting`,
    spectators && `${spectators} watching`,
    state !== "ok" && state,
  ];
  find("facts").textContent =
    state === SILENT.state ? "The server does not answer." : facts.filter(Boolean).join(" · ");
  find("report").textContent = state === "unreachable" ? sentence(report) : report;
  fillTable("players", players.map(row));

  if (shownMap === JSON.stringify(map)) return;
  shownMap = JSON.stringify(map);
  if (map) picture.src = `map.png?${Date.now()}`;
  else picture.hidden = true;
}

/** @param {string} text */
function showMotd(text) {
  // Words that are set anew cannot be selected and copied.
  if (find("motd").textContent !== text) find("motd").textContent = text.trim() && text;
}

/**
 * @param {Status} status
 * @param {boolean} isOutside
 */
function showRoom({ state, is_full, can_watch }, isOutside) {
  const watch = find("watch", HTMLButtonElement);
  watch.disabled = can_watch === false;
  watch.textContent = watch.disabled ? "No watching" : "Watch";
  const meanwhile = can_watch ? ", and you watch while you wait" : "";
  const obstacles = [
    state === SILENT.state && "The server does not answer. This page will show when it is back.",
    state === "locked" && "The game is locked, so nobody new can join.",
    is_full && `The game is full. Play puts you in the queue${meanwhile}.`,
  ];
  const text = (isOutside && obstacles.find(Boolean)) || "";
  // A screen reader would say it again.
  if (find("room").textContent !== text) find("room").textContent = text;
}

/**
 * @param {Status} status
 * @param {number | null} [ownTeam]
 */
function showTeams({ map, open_teams, assigns_teams = true }, ownTeam) {
  const open = map?.teams.filter((it) => it === ownTeam || (open_teams?.includes(it) ?? true));
  // Where the server does not choose, one waits in the queue for a certain team.
  const teams = (open?.length || assigns_teams ? open : map?.teams) ?? [];
  // A list that is made anew closes under the finger.
  if (shownTeams === `${teams} ${assigns_teams}`) return;
  shownTeams = `${teams} ${assigns_teams}`;
  find("teams").hidden = teams.length === 0;
  const option = (/** @type {number} */ number) =>
    make("option", { value: `${number}`, selected: number === wantedTeam }, `Team ${number}`);
  const any = assigns_teams ? [make("option", { value: "" }, "Any")] : [];
  team.replaceChildren(...any, ...teams.map(option));
}

/** @param {Player} player */
function row({ name, team, score, status }) {
  const remarks = [team !== null && `team ${team}`, status !== "playing" && status];
  const points = (Math.round(score * 10) / 10).toFixed(1);
  return [name, remarks.filter(Boolean).join(", "), points];
}
