// The server's rankings, on the first page.

import { fillTable, find } from "./dom.js";

/**
 * @typedef {{ place: number, number: number, nick: string, rating: number, is_provisional: boolean,
 *   kills: number, deaths: number, wins: number }} Row
 * @typedef {{ nick: string, number: number, millis: number }} Lap
 * @typedef {{ pilots: number, best: Row[], laps: Lap[] }} Board
 */

/** How many are listed until the visitor asks for more. */
const FEW = 10;
const more = find("more-ranks");
/** @type {Board | undefined} */
let board;
let most = FEW;

/** @param {Board | undefined} latest */
export function show(latest) {
  board = latest;
  find("ranking").hidden = !board;
  if (!board) return;
  const { pilots, best, laps } = board;
  /** Two records may have one name. */
  const name = (/** @type {Row | Lap} */ { nick, number }) =>
    [...best, ...laps].some((it) => it.nick === nick && it.number !== number)
      ? `${nick} #${number}`
      : nick;
  const listed = best.slice(0, most);
  const row = (/** @type {Row} */ it) => [
    `${it.place}. ${name(it)}`,
    `${it.rating}${it.is_provisional ? "?" : ""}`,
    `${it.kills}:${it.deaths}`,
    `${it.wins}`,
  ];
  fillTable("best", listed.map(row));
  fillTable(
    "laps",
    laps.map((it, n) => [`${n + 1}. ${name(it)}`, `${(it.millis / 1000).toFixed(2)} s`]),
  );
  more.hidden = best.length <= most;
  const count = pilots === 1 ? "1 pilot has" : `${pilots || "No"} pilots have`;
  const doubt = listed.some((it) => it.is_provisional)
    ? " A rating with ? rests on few duels."
    : "";
  find("ranked").textContent = `${count} a record here.${doubt}`;
}

more.addEventListener("click", () => {
  most = Number.POSITIVE_INFINITY;
  show(board);
});
