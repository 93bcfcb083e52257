// Shows frames that come unevenly as steady motion.

/** @import { Moving, Row } from "./stream.js" */

import { Scene } from "./stream.js";

/** In milliseconds: a correction shrinks to about a third in this time. */
const EASING = 50;
/** The share of a frame's lateness by which the clock is put back. */
const CLOCK_GAIN = 0.05;
/** In milliseconds. A frame that is further from its time takes the clock along. */
const [MOST_EARLY, MOST_LATE] = [25, 60];
/** In the world's pixels, and in ticks. Beyond either the view has jumped, and is shown so. */
const [LONGEST_SLIDE, LONGEST_GAP] = [100, 6];
/** In turns. A greater difference is no misjudged turn, but a new heading. */
const WIDEST_SWING = 1 / 4;

/**
 * @typedef {object} Moment
 * @property {number} t Ticks since the frame's own time. It is below 0 if the frame came early.
 * @property {number} fade The share of each correction that has yet to be made.
 */

/** @param {number} age Of a correction, in milliseconds. */
export function fade(age) {
  return Math.exp(-age / EASING);
}

/**
 * The shorter way round.
 * @param {number} turns
 */
export function shortest(turns) {
  return turns - Math.round(turns);
}

/**
 * @param {Moving} it
 * @param {Moment} moment
 */
export function positionOf(it, { t, fade }) {
  return [it.x + it.vx * t + it.errorX * fade, it.y + it.vy * t + it.errorY * fade];
}

/**
 * @param {Row} row
 * @param {Moment} moment
 */
export function angleOf(row, { t, fade }) {
  return row.angle + row.spin * t + row.errorAngle * fade;
}

export class Playback {
  scene = new Scene();
  /** In milliseconds: how far from their time frames have lately come. */
  jitter = 0;
  /** When the latest frame came, and when its `t` is 0. */
  #arrived = 0;
  #due = Number.NEGATIVE_INFINITY;
  /** Without a further frame, things stop at this `t`. */
  #lastT = 0;

  /**
   * @param {number} now
   * @returns {Moment}
   */
  moment(now) {
    const t = Math.min(((now - this.#due) * this.scene.tickRate) / 1000, this.#lastT);
    return { t, fade: fade(now - this.#arrived) };
  }

  /**
   * Takes the next frame. All that it carries on is first drawn just where it was being drawn.
   * @param {ArrayBuffer} message
   * @param {number} now
   */
  read(message, now) {
    const [before, [lastWorld]] = [this.moment(now), this.scene.layers];
    const isFirst = this.scene.read(message);
    if (isFirst) this.#due = now;
    else if (this.scene.elapsed > 0) this.#setClock(now);
    this.#arrived = now;
    const [world] = this.scene.layers;
    if (isFirst || lastWorld.zoom !== world.zoom || this.scene.elapsed > LONGEST_GAP) return;

    const after = this.moment(now);
    /** @type {(earlier: Moving, it: Moving) => number[]} */
    const errorOf = (earlier, it) => {
      const [[x, y], [newX, newY]] = [positionOf(earlier, before), positionOf(it, after)];
      return [x - newX, y - newY];
    };
    const slide = errorOf(lastWorld, world);
    if (Math.hypot(...slide) > LONGEST_SLIDE * world.zoom) return;
    [world.errorX, world.errorY] = slide;
    for (const row of [...world.instances, ...world.texts]) {
      if (!row.earlier) continue;
      [row.errorX, row.errorY] = errorOf(row.earlier, row);
      const swing = shortest(angleOf(row.earlier, before) - angleOf(row, after));
      if (Math.abs(swing) < WIDEST_SWING) row.errorAngle = swing;
    }
  }

  /** @param {number} now */
  #setClock(now) {
    const { elapsed, tickRate } = this.scene;
    const due = this.#due + (1000 * elapsed) / tickRate;
    const late = now - due;
    this.#due = Math.min(Math.max(due + CLOCK_GAIN * late, now - MOST_LATE), now + MOST_EARLY);
    this.#lastT = Math.min(elapsed, 1) + (MOST_LATE * tickRate) / 1000;
    this.jitter = Math.max(Math.min(Math.abs(late), MOST_EARLY), (1 - CLOCK_GAIN) * this.jitter);
  }
}
