// For controls that tell what is down, and not what has changed.

import { send } from "./connection.js";

export class HeldKeys {
  /** @type {Set<string>} */
  #held = new Set();

  /** @param {string[]} buttons For each that is down, its key options with spaces between. */
  hold(buttons) {
    const keys = new Set(buttons);
    for (const key of keys) if (!this.#held.has(key)) send({ type: "press", key });
    for (const key of this.#held) if (!keys.has(key)) send({ type: "release", key });
    this.#held = keys;
  }
}
