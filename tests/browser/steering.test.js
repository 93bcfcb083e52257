// The page's own heading and its clock, in virtual time and with no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { angleOf, Playback, positionOf } from "../../crates/web/page/playback.js";
import { Steering } from "../../crates/web/page/steering.js";

/** One of the 128 headings, in turns. */
const NOTCH = 1 / 128;
const PICTURE = 16;

/** The same numbers from 0 to 1 in every run. */
function dice(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** One way of a connection, which keeps its messages in order. */
function way(delay, jitter, roll) {
  const queue = [];
  return {
    put: (now, it) => queue.push({ due: now + delay + jitter * roll(), it }),
    *take(now) {
      while (queue[0]?.due <= now) yield queue.shift().it;
    },
  };
}

/**
 * A pilot's messages, by their times, to a server 150 ms there and back. Its ship turns 5 headings a
 * tick with no inertia, or one for 8 pixels. Gives each picture, and the server's last heading.
 */
function fly(script, { steps, jitter = 0, seed = 1, room = Infinity }) {
  const [step, roll] = [72 / steps, dice(seed)];
  const [up, down] = [way(75 - jitter / 2, jitter, roll), way(75 - jitter / 2, jitter, roll)];
  const page = new Steering();
  const rate = (5 * NOTCH) / steps;
  page.roles = { Left: ["left"], Right: ["right"], Up: ["thrust"] };
  const pointer = { pushed: [0, NOTCH, NOTCH], perPixel: 1 / 8, least: 1 / 8, most: 640 };
  page.turning = { step, held: [0, rate, 2 * rate], ...pointer };
  const [keys, pictures] = [new Set(), []];
  let [heading, applied] = [0, { input: 0, steps: 0 }];
  for (let now = 0; now < 2500; now++) {
    if (script[now]) up.put(now, { ...script[now], input: page.note(script[now], now) });
    if (now % step === 0) {
      const tapped = new Set();
      for (const { type, key, by = 0, input } of up.take(now)) {
        if (type === "press") for (const set of [keys, tapped]) set.add(key);
        else keys.delete(key);
        heading -= (by / 8) * NOTCH;
        applied = { input, steps: 0 };
      }
      const isOn = (key) => keys.has(key) || tapped.has(key);
      heading = Math.min(heading + rate * (isOn("Left") - isOn("Right")), room);
      applied = { ...applied, steps: applied.steps + 1 };
      const [roomLeft, isThrusting] = [room - heading, isOn("Up")];
      const ownShip = { heading, roomLeft, roomRight: Infinity, isThrusting };
      if (now % Math.max(step, 36) === 0) down.put(now, { applied, ownShip });
    }
    for (const frame of down.take(now)) page.follow(frame, jitter, now);
    if (now % PICTURE === 0 && now > 200) pictures.push({ now, ...page.show(now) });
  }
  return { pictures, heading, after: (time) => pictures.find(({ now }) => now > time) };
}

const hold = (key, from, length) => ({
  [from]: { type: "press", key },
  [from + length]: { type: "release", key },
});

/** The most by which the heading ever goes back to the right, in headings. */
function swingBack(pictures) {
  let [farthest, most] = [-Infinity, 0];
  for (const { heading } of pictures) {
    farthest = Math.max(farthest, heading);
    most = Math.max(most, farthest - heading);
  }
  return most / NOTCH;
}

test("a held key turns the nose in the next picture, and it never swings back", () => {
  for (const steps of [1, 4]) {
    for (let seed = 1; seed <= 300; seed++) {
      const [from, length, jitter] = [400 + (seed % 73), 5 + 3 * seed, 20 * (seed % 2)];
      const flight = fly(hold("Left", from, length), { steps, jitter, seed });
      const which = `${steps} steps, seed ${seed}`;
      assert.ok(flight.after(from).heading > 0, which);
      assert.ok(swingBack(flight.pictures) < 0.01, which);
      assert.ok(Math.abs(flight.pictures.at(-1).heading - flight.heading) < 1e-6, which);
    }
  }
});

test("the nose turns evenly under jitter, and has all but stopped when the key is let go", () => {
  const { pictures, heading, after } = fly(hold("Left", 400, 1000), { steps: 4, jitter: 20 });
  const turning = pictures.filter(({ now }) => now > 500 && now < 1400);
  for (const [n, picture] of turning.slice(1).entries()) {
    const turn = (picture.heading - turning[n].heading) / NOTCH;
    assert.ok(Math.abs(turn - (5 * PICTURE) / 72) < 0.01, `${turn} at ${picture.now}`);
  }
  assert.ok((heading - after(1400).heading) / NOTCH < 4);
});

test("the mouse's turn shows whole in the next picture, and only once", () => {
  for (const steps of [1, 4]) {
    const moves = [400, 417, 434, 600].map((time) => [time, { type: "steer", by: -40 }]);
    const { pictures, after } = fly(Object.fromEntries(moves), { steps, jitter: 20 });
    assert.equal(after(400).heading, 5 * NOTCH);
    for (const { now, heading } of pictures.filter(({ now }) => now >= 600))
      assert.ok(Math.abs(heading - 20 * NOTCH) < 1e-9, `${heading / NOTCH} at ${now}`);
  }
});

test("the nose stops at a wall", () => {
  const { pictures } = fly(hold("Left", 400, 500), { steps: 4, room: 3 * NOTCH });
  assert.ok(pictures.every(({ heading }) => heading < 3.01 * NOTCH));
});

test("the flame burns just while the key is down", () => {
  const { pictures } = fly({ ...hold("Up", 400, 30), ...hold("Up", 800, 500) }, { steps: 4 });
  const isDown = (now) => (now >= 400 && now < 430) || (now >= 800 && now < 1300);
  for (const { now, hasFlame } of pictures) assert.equal(hasFlame, isDown(now), `at ${now}`);
});

/** A frame with one thing, which is told whole at first and then by how it differs. */
function frame(isFirst, elapsed, row) {
  const reals = (...all) => [...new Uint8Array(Float32Array.from(all).buffer)];
  const count = (it) => (it < 128 ? [it] : [128 + (it % 128), ...count(it >> 7)]);
  const still = reals(0, 0, 0, 0, 1);
  const fields = row.flatMap((it) => count(it < 0 ? -2 * it - 1 : 2 * it));
  const head = [isFirst ? 3 : 0, ...reals(12.5), ...count(256 * elapsed), 0, 0, 0, 0, 0];
  const [whole, velocity, turn, carried] = [2, 8, 16, 128];
  const first = whole + velocity + turn + (isFirst ? 0 : carried);
  return Uint8Array.from([...head, ...still, 1, first, ...fields, 0, ...still, 0, 0]).buffer;
}

/** Where a thing is drawn in each picture. It flies at 10 pixels a tick, until `change` says else. */
function watch(elapsed, jitter, change) {
  const [page, down, pictures] = [new Playback(), way(75, jitter, dice(5)), []];
  for (let now = 0; now < 6000; now++) {
    const row = now === 0 ? [0, 0, 40, 0, 0, 0] : (change[now] ?? [0, 0, 0, 0, 0, 0]);
    if (now % (80 * elapsed) === 0) down.put(now, frame(now === 0, elapsed, row));
    for (const message of down.take(now)) page.read(message, now);
    if (now % 4 !== 0 || now < 2000) continue;
    const [[thing], moment] = [page.scene.layers[0].instances, page.moment(now)];
    pictures.push({ x: positionOf(thing, moment)[0], angle: angleOf(thing, moment) });
  }
  const moves = pictures.slice(1).map(({ x, angle }, n) => ({
    x: x - pictures[n].x,
    angle: angle - pictures[n].angle,
  }));
  return { moves, last: pictures.at(-1) };
}

test("a steady flight is drawn at a steady speed, however unevenly the frames come", () => {
  for (const elapsed of [1, 0.5]) {
    for (const { x } of watch(elapsed, 40, {}).moves) assert.ok(Math.abs(x - 0.5) < 0.05, `${x}`);
  }
});

test("a bounce and a turn that no frame foretold are drawn without a jump", () => {
  // It bounced just after the last frame, so it is 20 pixels from where it was heading.
  const { moves, last } = watch(1, 20, { 4000: [-20, 0, -80, 0, 1024, 0] });
  assert.ok(moves.every(({ x, angle }) => Math.abs(x) < 3 && angle < NOTCH));
  assert.ok(Math.abs(moves.at(-1).x + 0.5) < 0.05 && Math.abs(last.angle - 8 * NOTCH) < 1e-6);
});
