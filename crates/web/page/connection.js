// The WebSocket to the gateway, which is opened again whenever it is lost.

/** @import { FromPage, Screen, ToPage } from "./messages.js" */

import { find, recall, recallInTab, remember } from "./dom.js";
import * as password from "./password.js";

/**
 * @typedef {{ name: string, ship: string, team: number | null }} Choice
 * @typedef {Choice & { watch: boolean, lesson: string | null }} Pilot
 * @typedef {{ type: "join", ticket: string, visit: number, key: string, password: string }
 *     & Pilot & Screen
 *   | { type: "change" } & Choice} Entry
 *
 * @typedef {{ type: "standing" } & Omit<Pilot, "ship">} Standing
 * @typedef {{ type: "edition", edition: string }} Edition
 *
 * @typedef {object} Listener
 * @property {() => Screen} screen
 * @property {(message: ToPage) => void} message
 * @property {(message: FromPage) => number | undefined} sending Gives its number, if it steers.
 * @property {(frame: ArrayBuffer) => void} frame
 * @property {(why: string) => void} lost Another try follows.
 */

/** The gateway says something twice a second. */
const PATIENCE = 8000;
const [FIRST_DELAY, LONGEST_DELAY] = [250, 2000];
/** A socket that is closed with one of these codes says no goodbye, and its seat waits. */
const [GIVEN_UP, UNLOADED] = [4000, 4001];

/** @type {Connection | undefined} */
let current;

/**
 * With no connection the message is dropped, and this gives false.
 * @param {FromPage} message
 */
export function send(message) {
  return current?.send(message) ?? false;
}

/** @param {string} key */
export function tap(key) {
  send({ type: "press", key });
  send({ type: "release", key });
}

/** @param {Choice} choice For the pilot's next life, and for any later joining. */
export function change(choice) {
  if (current) Object.assign(current.pilot, choice);
  send({ type: "change", ...choice });
}

function newSecret() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (it) => it.toString(16).padStart(2, "0")).join("");
}

/** By this the server knows a pilot who comes back, even after the browser has been closed. */
const storedKey = () => recall("key") ?? "";
export const isFirstVisit = !storedKey();

/**
 * The ticket is this tab's secret, and a visit lasts from Play to Leave. They are stored only from
 * one page's end to the next one's start, or a copy of the tab would take the ship.
 * @type {{ ticket: string, visit: number, pilot?: Pilot }}
 */
const tab = recallInTab("tab") ?? { ticket: newSecret(), visit: 0 };
remember("tab", "", "sessionStorage");

/** Who was in the game when the tab's last page ended. Joining as them goes on with that visit. */
export const interrupted = tab.pilot;

// This runs before the flight's own listener, which would say goodbye.
addEventListener("pagehide", () => {
  remember("tab", JSON.stringify({ ...tab, pilot: current?.pilot }), "sessionStorage");
  current?.close(UNLOADED);
});

// The Back button has woken a page whose connection is gone.
addEventListener("pageshow", (event) => event.persisted && location.reload());

export class Connection {
  /** @type {WebSocket | undefined} */
  socket;
  /** How many this socket has brought. */
  frames = 0;
  #delay = FIRST_DELAY;
  #timer = 0;
  /** It is kept as the pilot now is, so that they come back that way. */
  pilot;
  #listener;
  /**
   * Those that fell silent. Until another is heard from, they may yet carry a goodbye.
   * @type {Set<WebSocket>}
   */
  #silent = new Set();

  /**
   * @param {Pilot} pilot
   * @param {Listener} listener
   */
  constructor(pilot, listener) {
    this.pilot = pilot;
    this.#listener = listener;
    if (pilot !== interrupted) tab.visit += 1;
    if (!storedKey()) remember("key", newSecret());
    current = this;
    this.#open();
  }

  /** @param {FromPage} message */
  send(message) {
    if (this.socket?.readyState !== WebSocket.OPEN) return false;
    this.socket.send(JSON.stringify({ ...message, input: this.#listener.sending(message) }));
    return true;
  }

  /** @param {string | null} lesson Ends this visit, and begins one to that lesson or to the game. */
  goTo(lesson) {
    Object.assign(this.pilot, { lesson, watch: false });
    tab.visit += 1;
    this.#abandon();
    this.#closeSilent();
    this.#open();
  }

  /** @param {number} [code] With none it says goodbye. */
  close(code) {
    current = undefined;
    this.#abandon();
    this.#closeSilent(code);
  }

  #open() {
    // It is relative, so that the page works under any path.
    const address = new URL("play", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = new WebSocket(address);
    [this.socket, this.frames] = [socket, 0];
    socket.binaryType = "arraybuffer";
    const { ticket, visit } = tab;
    // Whoever overheard the key would have the pilot's place in the rankings.
    const key = isSecureContext ? storedKey() : "";
    const proofs = { ticket, visit, key, password: password.given() };
    socket.onopen = () =>
      send({ type: "join", ...proofs, ...this.pilot, ...this.#listener.screen() });
    socket.onmessage = ({ data }) => this.#receive(data);
    socket.onclose = () =>
      this.#lose(this.frames ? "the connection was lost" : "the server is away or too busy");
    this.#listen();
  }

  #listen() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#lose("the connection was lost"), PATIENCE);
  }

  /** @param {ArrayBuffer | string} data */
  #receive(data) {
    this.#listen();
    this.#closeSilent(GIVEN_UP);
    if (typeof data !== "string") {
      this.frames += 1;
      this.#delay = FIRST_DELAY;
      this.#listener.frame(data);
      return;
    }
    /** @type {ToPage | Standing | Edition} */
    const message = JSON.parse(data);
    if (message.type === "edition") this.#check(message.edition);
    else if (message.type === "standing") {
      // A map with no teams leaves the team for the next one that has them.
      const { name, watch, lesson, team } = message;
      Object.assign(this.pilot, { name, watch, lesson, team: team ?? this.pilot.team });
    } else if (message.type === "closed" && message.passing) this.#lose(message.why);
    else this.#listener.message(message);
  }

  /** @param {string} edition The gateway's. If it is not this page's, the program has changed. */
  #check(edition) {
    if (edition === find("edition", HTMLMetaElement).content) return;
    this.#abandon();
    // A cache on the way may go on giving the old page.
    if (history.state?.edition === edition) {
      const why = "the server has a newer version of this page, which a reload did not bring";
      return this.#listener.message({ type: "closed", why, passing: false });
    }
    history.replaceState({ edition }, "");
    location.reload();
  }

  /** @param {string} why */
  #lose(why) {
    this.#abandon();
    this.#timer = setTimeout(() => this.#open(), this.#delay);
    this.#delay = Math.min(2 * this.#delay, LONGEST_DELAY);
    this.#listener.lost(why);
  }

  #abandon() {
    clearTimeout(this.#timer);
    const socket = this.socket;
    if (!socket) return;
    [this.socket, socket.onopen, socket.onmessage, socket.onclose] = [undefined, null, null, null];
    if (socket.readyState === WebSocket.OPEN) this.#silent.add(socket);
    else socket.close();
  }

  /** @param {number} [code] */
  #closeSilent(code) {
    for (const socket of this.#silent) socket.close(code);
    this.#silent.clear();
  }
}
