// The pilot's own heading and flame, ahead of the server. It knows no physics: the gateway's tables
// say how far an input has turned the ship after so many steps, and the turns of inputs add up.

/** @import { FromPage, Role, Turning } from "./messages.js" */
/** @import { Applied, OwnShip } from "./stream.js" */

import { fade, shortest } from "./playback.js";

/**
 * @typedef {{ number: number, time: number }} Input
 * @typedef {{ side: number, from: Input, to?: Input }} Hold Of a turning key. Left is 1.
 * @typedef {{ push: number, input: Input }} Move Of the pointer.
 */

/**
 * Between a table's steps it goes straight, and past the last it goes on as it ended.
 * @param {number[]} table
 * @param {number} steps
 */
function lookUp(table, steps) {
  if (steps <= 0) return 0;
  const index = Math.min(Math.floor(steps), table.length - 2);
  return table[index] + (table[index + 1] - table[index]) * (steps - index);
}

export class Steering {
  /** @type {Record<string, Role[]>} What each key does to the ship. */
  roles = {};
  /** @type {Turning | undefined} Without it the frames are shown as they are. */
  turning;
  /** @type {Map<string, Role[]>} */
  #held = new Map();
  #count = 0;
  /** @type {Input[]} From the last that the server has applied. */
  #inputs = [];
  /** @type {Hold[]} */
  #holds = [];
  /** @type {Move[]} */
  #moves = [];
  #thrust = { isOn: false, since: 0 };
  /** @type {OwnShip | undefined} */
  #ship;
  /** The number of the last input that the frame shows. */
  #applied = 0;
  /** The time up to which the frame shows what the inputs do. */
  #shownUntil = 0;
  #jitter = 0;
  #error = { turns: 0, time: 0 };

  /**
   * To be told all that is sent. Gives the message's number as an input, if it steers.
   * @param {FromPage} message
   * @param {number} now
   */
  note(message, now) {
    if (!this.turning) return undefined;
    const input = { number: this.#count + 1, time: now };
    if (message.type === "steer") {
      const { perPixel, least, most } = this.turning;
      const size = Math.min(Math.max(Math.abs(message.by) * perPixel, least), most);
      this.#moves.push({ push: -Math.sign(message.by) * size, input });
    } else if (!this.#hold(message, input)) return undefined;
    this.#inputs.push(input);
    this.#count = input.number;
    return input.number;
  }

  /**
   * Says whether the message changes the side to turn to, or the thrust.
   * @param {FromPage} message
   * @param {Input} input
   */
  #hold(message, input) {
    if (message.type === "press") this.#held.set(message.key, this.roles[message.key] ?? []);
    else if (message.type === "release") this.#held.delete(message.key);
    else if (message.type === "releaseAll") this.#held.clear();
    else return false;
    const roles = [...this.#held.values()].flat();
    const side = Number(roles.includes("left")) - Number(roles.includes("right"));
    const open = this.#holds.find((hold) => !hold.to);
    const turns = side !== (open?.side ?? 0);
    if (turns) {
      this.#ease(input.time, () => {
        if (open) open.to = input;
        if (side) this.#holds.push({ side, from: input });
      });
    }
    const thrusts = roles.includes("thrust") !== this.#thrust.isOn;
    if (thrusts) this.#thrust = { isOn: !this.#thrust.isOn, since: input.number };
    return turns || thrusts;
  }

  /**
   * Takes what a frame says.
   * @param {{ applied: Applied, ownShip?: OwnShip }} frame
   * @param {number} jitter In milliseconds.
   * @param {number} now
   */
  follow({ applied, ownShip }, jitter, now) {
    if (!this.turning) return;
    const { step, held, pushed } = this.turning;
    this.#ease(now, () => {
      [this.#ship, this.#applied, this.#jitter] = [ownShip, applied.input, jitter];
      this.#inputs = this.#inputs.filter((input) => input.number >= applied.input);
      this.#shownUntil = (this.#inputs[0]?.time ?? 0) + applied.steps * step;
      const isOver = (/** @type {Input} */ input) =>
        this.#stepsShown(input) > Math.max(held.length, pushed.length);
      this.#holds = this.#holds.filter(({ to }) => !to || !isOver(to));
      this.#moves = this.#moves.filter(({ input }) => !isOver(input));
    });
  }

  /**
   * The heading is in turns. Gives nothing if the ship is to be drawn as the frame has it.
   * @param {number} now
   */
  show(now) {
    const heading = this.#heading(now);
    if (heading === undefined) return undefined;
    const isAhead = this.#thrust.since > this.#applied;
    return {
      heading: heading + this.#error.turns * fade(now - this.#error.time),
      hasFlame: isAhead ? this.#thrust.isOn : (this.#ship?.isThrusting ?? false),
    };
  }

  /**
   * Makes a change, and spreads what it does to the heading over the next moments.
   * @param {number} now
   * @param {() => void} change
   */
  #ease(now, change) {
    const before = this.show(now)?.heading;
    change();
    const after = this.#heading(now);
    const turns = before === undefined || after === undefined ? 0 : shortest(before - after);
    this.#error = { turns, time: now };
  }

  /**
   * The frame's heading, and what the inputs have done that it does not show yet.
   * @param {number} now
   */
  #heading(now) {
    if (!this.turning || !this.#ship) return undefined;
    const { step, held, pushed } = this.turning;
    const age = (/** @type {Input} */ input) => (now - input.time) / step;
    let turn = 0;
    for (const hold of this.#holds) {
      const { side, from, to } = hold;
      const pressed = lookUp(held, age(from) - this.#doubt(hold, now, step));
      turn += side * (pressed - lookUp(held, this.#stepsShown(from)));
      if (to) turn -= side * (lookUp(held, age(to)) - lookUp(held, this.#stepsShown(to)));
    }
    // All of a move counts in the step that takes it, so that step's turn is certain.
    for (const { push, input } of this.#moves)
      turn += push * (lookUp(pushed, age(input) + 1) - lookUp(pushed, this.#stepsShown(input)));
    const { heading, roomLeft, roomRight } = this.#ship;
    return heading + Math.min(Math.max(turn, -roomRight), roomLeft);
  }

  /**
   * For how many steps the input had been at work when the frame was made.
   * @param {Input} input
   */
  #stepsShown({ number, time }) {
    return this.turning && number <= this.#applied
      ? (this.#shownUntil - time) / this.turning.step
      : 0;
  }

  /**
   * The steps of a hold that the server may not count, since it counts whole steps and hears of the
   * two ends unevenly. They are left out until it has answered, so the nose never has to swing back.
   * @param {Hold} hold
   * @param {number} now
   * @param {number} step
   */
  #doubt({ from, to }, now, step) {
    if (to && to.number <= this.#applied) return 0;
    const [length, jitter] = [((to?.time ?? now) - from.time) / step, this.#jitter / step];
    // The shortest tap counts for one step, so the nose can set off at once.
    if (to) return length - Math.max(Math.floor(length - jitter), 1);
    return (1 + jitter) * Math.min(length / (2 + jitter), 1);
  }
}
