// The pilot's medals, best laps and results. The page stores their text, and only the gateway reads
// and changes it.

import { isFirstVisit, send } from "./connection.js";
import { fillTable, find, make, recall, recallInTab, remember } from "./dom.js";

/**
 * @typedef {{ id: string, title: string, pass: [medal: string, seconds: number] | null }} Lesson
 * @typedef {{ name: string, lap: number | null, played: number, won: number, kills: number,
 *   deaths: number }} World
 * @typedef {{ keep: string | null, excerpt: string, isNewcomer: boolean, nextLesson: string,
 *   lessons: Lesson[], maps: World[] }} Reading
 */

/** In milliseconds. */
const [PATIENCE, RETRY] = [15_000, 3000];
/** In characters. The gateway would close the connection for a message that is much longer. */
const LONGEST_EXCERPT = 56_000;
const UNTIL_RELOAD = "What you achieve now lasts only until you reload.";

/** @type {string[]} What has yet to be added, the oldest first. It outlasts a reload. */
const earned = recallInTab("earned") ?? [];
/** @type {string | undefined} Stands in for a storage that cannot be read or written. */
let standIn;
/** @type {string | null} The id of the race that is being flown. */
let course = null;
let nextLesson = "";
/** One question is asked at a time, so that each builds on the answer to the last. */
let turn = Promise.resolve();
let timer = 0;
/** @type {(lesson: string) => void} */
let choose = () => {};

/** @param {(lesson: string) => void} onChoice Called for a press on one of the lessons. */
export function listen(onChoice) {
  choose = onChoice;
}

/** The first that has not been passed. */
export async function openLesson() {
  await refresh();
  return nextLesson;
}

/** @param {string} text */
export function earn(text) {
  earned.push(text);
  noteEarned();
  refresh();
}

/** @param {string | null} id The cockpit is to have this course's best lap. */
export function meet(id) {
  course = id;
  refresh();
}

/** Stores what has been earned, and shows the result to the pilot and to their cockpit. */
export function refresh() {
  clearTimeout(timer);
  turn = turn.then(settle).catch(() => {
    clearTimeout(timer);
    timer = setTimeout(refresh, RETRY);
  });
  return turn;
}

function noteEarned() {
  remember("earned", JSON.stringify(earned), "sessionStorage");
}

function stored() {
  return standIn ?? recall("records") ?? "";
}

async function settle() {
  const [text, news] = [stored(), earned[0]];
  const answer = await ask(text, news);
  // Another tab has written meanwhile.
  if (text !== stored()) return settle();
  if ("why" in answer) {
    if (!text) throw new Error(answer.why);
    doWithout("", `Your stored records are left as they are, since ${answer.why}.`);
    return settle();
  }
  if (news) earned.shift();
  noteEarned();
  if (answer.keep) keep(answer.keep);
  if (earned.length > 0) return settle();
  show(answer);
}

/**
 * @param {string} stored
 * @param {string | undefined} earned
 * @returns {Promise<Reading | { why: string }>}
 */
async function ask(stored, earned) {
  // JSON cannot carry half of a UTF-16 pair.
  if (/\p{Cs}/u.test(stored)) return { why: "they are damaged" };
  const body = JSON.stringify({ stored, earned, course });
  const answer = await fetch("records", {
    method: "POST",
    body,
    signal: AbortSignal.timeout(PATIENCE),
  });
  return answer.status === 413 ? { why: "they are too large for this server" } : answer.json();
}

/** @param {string} text */
function keep(text) {
  if (standIn !== undefined) standIn = text;
  else if (!remember("records", text)) doWithout(text, "This browser does not store your records.");
}

/**
 * @param {string} text
 * @param {string} why
 */
function doWithout(text, why) {
  standIn = text;
  find("unkept").textContent = `${why} ${UNTIL_RELOAD}`;
}

/** @param {Reading} reading */
function show(reading) {
  const { excerpt, isNewcomer, lessons, maps } = reading;
  nextLesson = reading.nextLesson;
  if (excerpt.length <= LONGEST_EXCERPT)
    send({ type: "records", text: excerpt, offer: isNewcomer && isFirstVisit });
  find("school").hidden = false;
  lessons.forEach(showLesson);
  fillTable(
    "own-records",
    maps.map(({ name, lap, played, won, kills, deaths }) => [
      name,
      lap === null ? "" : `${lap.toFixed(2)} s`,
      played ? `${won}/${played}` : "",
      kills || deaths ? `${kills}:${deaths}` : "",
    ]),
  );
}

/**
 * @param {Lesson} lesson
 * @param {number} index
 */
function showLesson({ id, title, pass }, index) {
  // A button that is made anew would slip from under a finger.
  const list = find("lessons");
  const button = list.children[index] ?? list.appendChild(make("button", { type: "button" }));
  if (!button.hasChildNodes()) button.addEventListener("click", () => choose(id));
  const medal = pass?.[0].toLowerCase();
  const best = pass ? `${medal} ${pass[1].toFixed(1)} s` : "";
  button.className = medal ?? (id === nextLesson ? "primary" : "");
  button.replaceChildren(`${index + 1}. ${title} `, make("small", {}, best));
}

addEventListener("storage", ({ key }) => {
  if (key === "xpilot.records") refresh();
});
