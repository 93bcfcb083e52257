// The game's screen: it paints what comes, shows the notices, and hands on the rest.

/** @import { Pilot } from "./connection.js" */
/** @import { Button, FromPage, KeyUse, Screen, Stage, ToPage } from "./messages.js" */

import * as buttons from "./buttons.js";
import * as chat from "./chat.js";
import { Connection, send, tap } from "./connection.js";
import { find, sentence } from "./dom.js";
import * as gamepad from "./gamepad.js";
import * as keyboard from "./keyboard.js";
import * as menu from "./menu.js";
import * as mouse from "./mouse.js";
import { paint } from "./paint.js";
import * as password from "./password.js";
import { Playback } from "./playback.js";
import * as records from "./records.js";
import * as settings from "./settings.js";
import * as sound from "./sound.js";
import { Steering } from "./steering.js";
import * as touch from "./touch.js";
import * as watching from "./watching.js";

/** A phone's third pixel costs more than twice the paint, and nobody sees it. */
const DENSEST = 2;
/** In milliseconds: how long the picture may stand still before the pilot is told. */
const LONG_SILENCE = 2000;
/** In milliseconds: after this a frame's corrections are made, and only its `t` changes the picture. */
const SETTLING = 400;
/** In milliseconds. The gateway wakes for each report of what was painted, so they are kept few. */
const SEEN_PERIOD = 60;

const flight = find("flight");
const canvas = find("canvas", HTMLCanvasElement);
const pen = canvas.getContext("2d", { alpha: false });

/** @type {{ connection: Connection, end: (why: string) => void } | undefined} */
let game;
let playback = new Playback();
let steering = new Steering();
/** How many frames the gateway has been told of. */
let seen = 0;
/** When the gateway was last told that a frame was painted, and so could send another. */
let asked = 0;
/** The `t` that the canvas shows, or NaN if it is out of date. */
let painted = Number.NaN;
/** When a frame last came, or the pilot last steered. */
let changed = 0;
/** The density that the canvas was sized for. */
let sizedFor = 0;
/** Whether the help is open, and whether the game stands still for it or for the menu. */
let reading = { help: false, paused: false };

/**
 * Plays until the pilot leaves, or the game ends it; then it gives the reason.
 * @param {Pilot} pilot
 * @returns {Promise<string>}
 */
export async function fly(pilot) {
  if (!pen) return "this browser cannot draw on a canvas";
  flight.hidden = false;
  playback = new Playback();
  beginVisit();
  /** @type {string} */
  const why = await new Promise((end) => {
    const listener = { screen, message: hear, sending, frame, lost };
    game = { connection: new Connection(pilot, listener), end };
    resize();
    requestAnimationFrame(repaint);
  });
  game?.connection.close();
  game = undefined;
  keyboard.setUses({});
  keyboard.forget();
  mouse.letGo();
  showButtons([]);
  menu.close();
  flight.hidden = true;
  document.title = "XPilot";
  return why;
}

/** @param {string | null} lesson Goes to that lesson, or else to the game. */
export function goTo(lesson) {
  menu.close();
  beginVisit();
  game?.connection.goTo(lesson);
}

function beginVisit() {
  steering = new Steering();
  chat.clear();
  showStage(null);
  notify("Connecting…");
}

/** @param {Stage | null} stage */
function showStage(stage) {
  flight.classList.toggle("in-school", stage !== null);
  find("next").classList.toggle("advised", stage?.isPassed ?? false);
  find("next").textContent = stage?.isLast ? "Join" : "Next";
}

/** @returns {Screen} */
function screen() {
  const { right, bottom } = canvas.getBoundingClientRect();
  // These are all that the style sheet ever lays on the canvas, and only on the foot of its panel.
  const heights = [...flight.querySelectorAll("#chat:not(.closed) #log, #pad button")]
    .map((element) => element.getBoundingClientRect())
    .filter(({ left, width }) => width > 0 && left < right)
    .map(({ top }) => Math.ceil(bottom - top));
  const foot = Math.max(0, ...heights);
  return { size: [canvas.clientWidth, canvas.clientHeight], touch: touch.isInUse(), foot };
}

function density() {
  return Math.min(devicePixelRatio, DENSEST);
}

function resize() {
  if (!game) return;
  sizedFor = density();
  const [width, height] = screen().size.map((side) => Math.round(side * sizedFor));
  // This blanks the canvas, even if the size is the same.
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  painted = Number.NaN;
  send({ type: "screen", ...screen() });
}

/** @param {string} text Nothing takes the notice away. */
function notify(text) {
  if (find("notice-text").textContent === text) return;
  find("notice").hidden = !text;
  find("notice-text").textContent = text;
}

/** @param {ToPage} message */
function hear(message) {
  if (message.type === "welcome") {
    reading = { help: false, paused: false };
    flight.classList.remove("has-help");
    settings.tellStored();
    keyboard.tellLayout();
    if (menu.isOpen()) menu.tell();
    releaseAll();
    sound.prepare(message.sounds);
  } else if (message.type === "reading") {
    [reading, asked] = [message, performance.now()];
    flight.classList.toggle("has-help", message.help);
  } else if (message.type === "keys") {
    keyboard.setUses(message.uses);
    mouse.setSpeed(message.pointerSpeed);
    steering.roles = message.roles;
  } else if (message.type === "settings") {
    settings.show(message);
    sound.setVolume(message.volume);
  } else if (message.type === "course") {
    records.meet(message.id);
  } else if (message.type === "earned") {
    records.earn(message.text);
  } else if (message.type === "lesson") {
    showStage(message.stage);
  } else if (message.type === "go") {
    goTo(message.lesson);
  } else if (message.type === "panel") {
    flight.style.setProperty("--scene-panel", `${message.width}px`);
    flight.classList.toggle("has-panel", message.width > 0);
  } else if (message.type === "buttons") {
    showButtons(message.buttons);
  } else if (message.type === "help") {
    menu.showHelp(message.goal, message.buttons);
  } else if (message.type === "pilots") {
    watching.showPilots(message.pilots, message.followed);
  } else if (message.type === "turning") {
    steering.turning = message;
  } else if (message.type === "connecting") {
    notify(
      message.queue
        ? `The game is full. You are number ${message.queue} in the queue.`
        : "Connecting…",
    );
  } else if (message.type === "map") {
    document.title = `${message.name} · XPilot`;
    find("menu-title").textContent = message.name;
  } else if (message.type === "motd") {
    find("menu-motd").textContent = message.text.trim() && message.text;
  } else if (message.type === "lines") {
    chat.hear(message.lines);
  } else if (message.type === "addressee") {
    chat.showAddressee(message.words, message.goes);
  } else if (message.type === "unsent") {
    chat.takeBack(message.text, message.why, message.doubtful);
  } else if (message.type === "cues") {
    sound.play(message.cues);
  } else if (message.type === "closed") {
    if (message.wantsPassword) password.ask();
    game?.end(message.why);
  }
}

/** @param {Button[]} offered */
function showButtons(offered) {
  watching.show(offered.filter(({ place }) => place === "watching"));
  buttons.show(offered);
  resize();
}

/** @param {string} why */
function lost(why) {
  steering = new Steering();
  notify(`${sentence(why)} Joining again…`);
}

/** @param {FromPage} message */
function sending(message) {
  const number = steering.note(message, performance.now());
  if (number) changed = performance.now();
  return number;
}

/** @param {ArrayBuffer} message */
function frame(message) {
  [changed, painted] = [performance.now(), Number.NaN];
  playback.read(message, changed);
  steering.follow(playback.scene, playback.jitter, changed);
  notify("");
}

/** A hidden page is not repainted, and so is sent no more frames. */
function repaint() {
  if (!game || !pen) return;
  requestAnimationFrame(repaint);
  const { frames } = game.connection;
  gamepad.poll(hasTheKeys(), toggleMenu);
  mouse.report();
  // A move to another monitor changes it with no event.
  if (density() !== sizedFor) resize();

  const now = performance.now();
  if (frames !== seen && now - asked > SEEN_PERIOD) {
    send({ type: "seen", frames });
    [seen, asked] = [frames, now];
  }
  const isSilent = now - asked > LONG_SILENCE && !reading.paused;
  if (isSilent && find("notice").hidden) notify("Waiting for the server…");
  const moment = playback.moment(now);
  if (moment.t === painted && now - changed > SETTLING) return;
  painted = moment.t;
  paint(pen, playback.scene, density(), moment, steering.show(now));
}

function hasTheKeys() {
  return game !== undefined && !menu.isOpen() && !chat.isOpen();
}

function releaseAll() {
  keyboard.forget();
  touch.forget();
  gamepad.forget();
  send({ type: "releaseAll" });
}

/** @param {string} sheet */
function openMenu(sheet) {
  releaseAll();
  mouse.letGo();
  chat.close();
  menu.open(sheet);
}

function toggleMenu() {
  if (menu.isOpen()) menu.close();
  else if (reading.help) menu.tell();
  else openMenu("general");
}

function fill() {
  if (document.fullscreenElement) document.exitFullscreen();
  else if (document.fullscreenEnabled) document.documentElement.requestFullscreen();
}

function talk() {
  releaseAll();
  chat.open();
}

// These two keys come before the bindings, which may give them another use in flight.
addEventListener("keydown", (event) => {
  if (!hasTheKeys() || event.defaultPrevented) return;
  if (event.key === "Escape" && reading.help) menu.tell();
  else if (event.key === "Tab" && watching.isOn()) watching.askForName();
  else return;
  event.preventDefault();
});
/** @type {Record<Exclude<KeyUse, "send">, () => void>} */
const uses = { menu: toggleMenu, talk, mouse: mouse.toggle, fill };
keyboard.listen(hasTheKeys, (use) => uses[use]());
mouse.listen(hasTheKeys);
touch.listen(resize);
const sizes = new ResizeObserver(resize);
for (const element of [canvas, find("log")]) sizes.observe(element);
addEventListener("resize", resize);
addEventListener("blur", releaseAll);
addEventListener("pagehide", () => game?.end(""));
document.fonts.addEventListener("loadingdone", resize);

canvas.addEventListener("pointerup", () => {
  if (reading.help && touch.isInUse()) tap("keyHelp");
});

find("full").hidden = !document.fullscreenEnabled;
for (const [id, act] of Object.entries({
  "open-help": () => openMenu("help"),
  "open-menu": () => openMenu("general"),
  "open-chat": talk,
  again: () => tap("keyLessonAgain"),
  next: () => tap("keySchool"),
  "to-game": () => goTo(null),
  "to-school": async () => goTo(await records.openLesson()),
  // Closing the menu closes the help too, so that has to come first.
  pictures: () => menu.closeThen(() => tap("keyHelp")),
  resume: menu.close,
  leave: () => game?.end(""),
  "give-up": () => game?.end(""),
  steer: () => {
    menu.close();
    mouse.toggle();
  },
  full: () => {
    menu.close();
    fill();
  },
})) {
  touch.onTap(find(id), act);
}
