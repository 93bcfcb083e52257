// The game's screen: it paints what comes, and keeps the menu and the notices.

/** @import { Pilot } from "./connection.js" */
/** @import { FromPage, KeyUse, Screen, ToPage } from "./messages.js" */

import * as chat from "./chat.js";
import { Connection, send } from "./connection.js";
import { find, make, sentence } from "./dom.js";
import * as gamepad from "./gamepad.js";
import * as keyboard from "./keyboard.js";
import * as mouse from "./mouse.js";
import { paint } from "./paint.js";
import { Playback } from "./playback.js";
import * as sound from "./sound.js";
import { Steering } from "./steering.js";
import * as touch from "./touch.js";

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
const menu = find("menu", HTMLDialogElement);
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
  [playback, steering] = [new Playback(), new Steering()];
  notify("Connecting…");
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
  chat.clear();
  menu.close();
  flight.hidden = true;
  document.title = "XPilot";
  return why;
}

/** @returns {Screen} */
function screen() {
  return { size: [canvas.clientWidth, canvas.clientHeight], touch: touch.isInUse() };
}

function density() {
  return Math.min(devicePixelRatio, DENSEST);
}

function resize() {
  if (!game) return;
  sizedFor = density();
  [canvas.width, canvas.height] = screen().size.map((side) => Math.round(side * sizedFor));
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
    keyboard.tellLayout();
    if (menu.open) tellMenu();
    releaseAll();
    sound.prepare(message.sounds);
  } else if (message.type === "reading") {
    [reading, asked] = [message, performance.now()];
  } else if (message.type === "keys") {
    keyboard.setUses(message.uses);
    mouse.setSpeed(message.pointerSpeed);
    steering.roles = message.roles;
    const entries = message.list.map(([keys, does]) =>
      make("div", {}, make("dt", {}, does), make("dd", {}, keys)),
    );
    find("keys").replaceChildren(...entries);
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
  } else if (message.type === "lines") {
    chat.hear(message.lines);
  } else if (message.type === "addressee") {
    chat.showAddressee(message.words, message.goes);
  } else if (message.type === "unsent") {
    chat.takeBack(message.text, message.why, message.doubtful);
  } else if (message.type === "cues") {
    sound.play(message.cues);
  } else if (message.type === "closed") {
    game?.end(message.why);
  }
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
  return game !== undefined && !menu.open && !chat.isOpen();
}

function releaseAll() {
  keyboard.forget();
  touch.forget();
  gamepad.forget();
  send({ type: "releaseAll" });
}

function toggleMenu() {
  releaseAll();
  mouse.letGo();
  if (menu.open) menu.close();
  else menu.showModal();
  tellMenu();
}

/** The gateway pauses for the menu where it can, and closes the help. */
function tellMenu() {
  send({ type: "menu", open: menu.open });
}

function closeHelpOrToggleMenu() {
  if (reading.help) tellMenu();
  else toggleMenu();
}

function fill() {
  if (document.fullscreenElement) document.exitFullscreen();
  else if (document.fullscreenEnabled) document.documentElement.requestFullscreen();
}

function talk() {
  releaseAll();
  chat.open();
}

/** @type {Record<Exclude<KeyUse, "send">, () => void>} */
const uses = { menu: closeHelpOrToggleMenu, talk, mouse: mouse.toggle, mute: sound.toggle, fill };
keyboard.listen(hasTheKeys, (use) => uses[use]());
mouse.listen(hasTheKeys);
touch.listen(resize);
menu.addEventListener("close", tellMenu);
new ResizeObserver(resize).observe(canvas);
addEventListener("resize", resize);
addEventListener("blur", releaseAll);
addEventListener("pagehide", () => game?.end(""));
document.fonts.addEventListener("loadingdone", resize);

find("full").hidden = !document.fullscreenEnabled;
for (const [id, act] of Object.entries({
  "open-menu": toggleMenu,
  "open-chat": talk,
  resume: toggleMenu,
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
  find(id).addEventListener("click", () => {
    // With the focus, the button would take Enter and Space for its own.
    find(id).blur();
    act();
  });
}
