// The game's screen: it paints what comes, and keeps the menu and the notices.

/** @import { KeyUse, ToPage, Pilot, Screen } from "./connection.js" */

import * as chat from "./chat.js";
import { Connection, send } from "./connection.js";
import { find, make, sentence } from "./dom.js";
import * as gamepad from "./gamepad.js";
import * as keyboard from "./keyboard.js";
import * as mouse from "./mouse.js";
import { paint } from "./paint.js";
import * as sound from "./sound.js";
import { Scene } from "./stream.js";
import * as touch from "./touch.js";

/** A phone's third pixel costs more than twice the paint, and nobody sees it. */
const DENSEST = 2;
/** In milliseconds: how long the picture may stand still before the pilot is told. */
const LONG_SILENCE = 2000;

const flight = find("flight");
const canvas = find("canvas", HTMLCanvasElement);
const menu = find("menu", HTMLDialogElement);
const pen = canvas.getContext("2d", { alpha: false });

/** @type {{ connection: Connection, scene: Scene, end: (why: string) => void } | undefined} */
let game;
/** When the latest tick's frame came. */
let arrived = 0;
/** When the gateway was last told that a frame was painted, and so could send another. */
let asked = 0;
/** The `t` that the canvas shows, or -1 if it is out of date. */
let painted = -1;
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
  notify("Connecting…");
  /** @type {string} */
  const why = await new Promise((end) => {
    const lost = (/** @type {string} */ why) => notify(`${sentence(why)} Joining again…`);
    game = {
      connection: new Connection(pilot, { screen, message: hear, frame, lost }),
      scene: new Scene(),
      end,
    };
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
  painted = -1;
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
    const entries = message.list.map(([keys, does]) =>
      make("div", {}, make("dt", {}, does), make("dd", {}, keys)),
    );
    find("keys").replaceChildren(...entries);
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

/** @param {ArrayBuffer} message */
function frame(message) {
  if (game?.scene.read(message)) arrived = performance.now();
  painted = -1;
  notify("");
}

/** A hidden page is not repainted, and so is sent no more frames. */
function repaint() {
  if (!game || !pen) return;
  requestAnimationFrame(repaint);
  const { connection, scene } = game;
  gamepad.poll(hasTheKeys(), toggleMenu);
  mouse.report();
  // A move to another monitor changes it with no event.
  if (density() !== sizedFor) resize();

  const now = performance.now();
  if (painted < 0 && connection.frames > 0) {
    send({ type: "seen", frames: connection.frames });
    asked = now;
  }
  const isSilent = now - asked > LONG_SILENCE && !reading.paused;
  if (isSilent && find("notice").hidden) notify("Waiting for the server…");
  const t = Math.min(((now - arrived) * scene.rate) / 1000, 1);
  if (t === painted) return;
  painted = t;
  paint(pen, scene, density(), t);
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
