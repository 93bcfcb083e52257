// The WebSocket to the gateway, which is opened again whenever it is lost.

/** @import { FromPage, Screen, ToPage } from "./messages.js" */

import { recall, remember } from "./dom.js";

/**
 * @typedef {{ name: string, ship: string, team: number | null }} Choice
 * @typedef {Choice & { watch: boolean }} Pilot
 * @typedef {{ type: "join", ticket: string, key: string } & Pilot & Screen
 *   | { type: "change" } & Choice} Entry
 *
 * @typedef {object} Listener
 * @property {() => Screen} screen
 * @property {(message: ToPage) => void} message
 * @property {(message: FromPage) => number | undefined} sending Gives its number, if it steers.
 * @property {(frame: ArrayBuffer) => void} frame
 * @property {(why: string) => void} lost Another try follows.
 */

/** The gateway says something every second. */
const PATIENCE = 8000;
const [FIRST_DELAY, LONGEST_DELAY] = [250, 5000];

/** @type {Connection | undefined} */
let current;

/**
 * With no connection the message is dropped, and this gives false.
 * @param {FromPage} message
 */
export function send(message) {
  return current?.send(message) ?? false;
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
const key = recall("key") ?? newSecret();

export class Connection {
  /** @type {WebSocket | undefined} */
  socket;
  /** How many this socket has brought. */
  frames = 0;
  #ticket = newSecret();
  #delay = FIRST_DELAY;
  #timer = 0;
  pilot;
  #listener;
  /**
   * Those that fell silent. Closing one says goodbye, so that waits until another has the ship.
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
    this.#ticket = this.#keep(null) ?? this.#ticket;
    remember("key", key);
    current = this;
    this.#open();
  }

  /** @param {FromPage} message */
  send(message) {
    if (this.socket?.readyState !== WebSocket.OPEN) return false;
    this.socket.send(JSON.stringify({ ...message, input: this.#listener.sending(message) }));
    return true;
  }

  close() {
    this.#abandon();
    this.#closeSilent();
  }

  /**
   * A page that is reloaded while its connection is lost needs the ticket, to get its ship back.
   * At other times none is kept, since a copy of the tab would take the ship. Gives the last one.
   * @param {string | null} ticket
   */
  #keep(ticket) {
    const name = `xpilot.ticket.${this.pilot.name}`;
    try {
      const last = sessionStorage.getItem(name);
      if (ticket) sessionStorage.setItem(name, ticket);
      else sessionStorage.removeItem(name);
      return last;
    } catch {
      return null;
    }
  }

  #open() {
    // It is relative, so that the page works under any path.
    const address = new URL("play", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = new WebSocket(address);
    [this.socket, this.frames] = [socket, 0];
    socket.binaryType = "arraybuffer";
    socket.onopen = () =>
      send({ type: "join", ticket: this.#ticket, key, ...this.pilot, ...this.#listener.screen() });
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
    this.#closeSilent();
    if (typeof data !== "string") {
      if (this.frames === 0) this.#keep(null);
      this.frames += 1;
      this.#delay = FIRST_DELAY;
      this.#listener.frame(data);
      return;
    }
    /** @type {ToPage} */
    const message = JSON.parse(data);
    if (message.type === "closed" && message.passing) this.#lose(message.why);
    else this.#listener.message(message);
  }

  /** @param {string} why */
  #lose(why) {
    this.#keep(this.#ticket);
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

  #closeSilent() {
    for (const socket of this.#silent) socket.close();
    this.#silent.clear();
  }
}
