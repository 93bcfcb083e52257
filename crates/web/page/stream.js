// Reads the scene stream, whose layout is in docs/scene-stream.md.

/**
 * @typedef {[number, number, number, number]} Colour Red, green, blue and opacity, up to 255.
 *
 * @typedef {object} Path
 * @property {"line" | "outline" | "convex" | "tiles"} figure
 * @property {number} width
 * @property {Colour} colour
 * @property {[number, number][]} points
 *
 * @typedef {object} Row An instance of a shape, or a text whose size is `scaleX`.
 * @property {number} thing The number of its shape, or of its words.
 * @property {number} x
 * @property {number} y
 * @property {number} vx
 * @property {number} vy
 * @property {number} angle
 * @property {number} spin
 * @property {number} scaleX
 * @property {number} scaleY
 * @property {number} colour
 *
 * @typedef {object} Layer
 * @property {number} x
 * @property {number} y
 * @property {number} driftX
 * @property {number} driftY
 * @property {number} zoom
 * @property {Row[]} instances
 * @property {Row[]} texts
 */

const FIGURES = /** @type {const} */ (["line", "outline", "convex", "tiles"]);
const [NEW_SHAPES, NEW_TABLES, NEW_TICK] = [1, 2, 4];
const [THING, WHOLE, FINE, VELOCITY, TURN, SCALE, COLOUR, COPY] = [1, 2, 4, 8, 16, 32, 64, 128];
const RADIANS = (2 * Math.PI) / 16384;
/** @type {Row} */
const ZERO = {
  thing: 0,
  x: 0,
  y: 0,
  vx: 0,
  vy: 0,
  angle: 0,
  spin: 0,
  scaleX: 0,
  scaleY: 0,
  colour: 0,
};
const utf8 = new TextDecoder();

/** The latest frame, and all that it refers to. */
export class Scene {
  /** Ticks in a second, or 0 if the picture stands still. */
  rate = 0;
  /** @type {Path[][]} */
  shapes = [];
  /** @type {Colour[]} */
  colours = [];
  /** @type {string[]} */
  words = [];
  /** @type {Layer[]} The world, and then the HUD. */
  layers = [];

  /**
   * Says whether the frame begins a tick. One that does not keeps the last one's clock.
   * @param {ArrayBuffer} message The next one of the stream.
   */
  read(message) {
    const reader = new Reader(message);
    const flags = reader.byte();
    if (flags & NEW_SHAPES) this.shapes = [];
    if (flags & NEW_TABLES) [this.colours, this.words, this.layers] = [[], [], []];
    this.rate = reader.count();
    reader.each(() => this.shapes.push(reader.each(() => readPath(reader))));
    reader.each(() => this.colours.push(reader.colour()));
    reader.each(() => this.words.push(reader.text()));
    this.layers = [0, 1].map((n) => ({
      x: reader.real(),
      y: reader.real(),
      driftX: reader.real(),
      driftY: reader.real(),
      zoom: reader.real(),
      instances: readRows(reader, this.layers[n]?.instances ?? []),
      texts: readRows(reader, this.layers[n]?.texts ?? []),
    }));
    return (flags & NEW_TICK) !== 0;
  }
}

/**
 * @param {Reader} reader
 * @returns {Path}
 */
function readPath(reader) {
  const kind = reader.byte();
  const parts = 1 << (kind >> 2);
  let [x, y] = [0, 0];
  return {
    figure: FIGURES[kind & 3],
    width: reader.count() / 16,
    colour: reader.colour(),
    points: reader.each(() => {
      x += reader.signed() / parts;
      y += reader.signed() / parts;
      return [x, y];
    }),
  };
}

/**
 * @param {Reader} reader
 * @param {Row[]} last The same list in the last frame.
 */
function readRows(reader, last) {
  /** @type {Row[]} */
  const rows = [];
  const count = reader.count();
  while (rows.length < count) {
    const fields = reader.byte();
    if (fields === COPY) {
      const start = reader.count();
      for (const row of last.slice(start, start + reader.count())) rows.push(row);
      continue;
    }
    const row = { ...(rows.at(-1) ?? ZERO) };
    if (fields & THING) row.thing = reader.count();
    if (fields & WHOLE) [row.x, row.y] = [row.x + reader.signed(), row.y + reader.signed()];
    if (fields & FINE) [row.x, row.y] = [row.x + reader.signed() / 8, row.y + reader.signed() / 8];
    if (fields & VELOCITY) [row.vx, row.vy] = [reader.signed() / 4, reader.signed() / 4];
    if (fields & TURN)
      [row.angle, row.spin] = [reader.signed() * RADIANS, reader.signed() * RADIANS];
    if (fields & SCALE) [row.scaleX, row.scaleY] = [reader.signed() / 256, reader.signed() / 256];
    if (fields & COLOUR) row.colour = reader.count();
    rows.push(row);
  }
  return rows;
}

/** Reading past the end throws a `RangeError`. */
class Reader {
  #view;
  #at = 0;

  /** @param {ArrayBuffer} message */
  constructor(message) {
    this.#view = new DataView(message);
  }

  byte() {
    return this.#view.getUint8(this.#at++);
  }

  count() {
    let count = 0;
    for (let worth = 1; ; worth *= 128) {
      const byte = this.byte();
      count += (byte & 127) * worth;
      if (byte < 128) return count;
    }
  }

  signed() {
    const count = this.count();
    return count % 2 ? -(count + 1) / 2 : count / 2;
  }

  real() {
    this.#at += 4;
    return this.#view.getFloat32(this.#at - 4, true);
  }

  /** @returns {Colour} */
  colour() {
    return [this.byte(), this.byte(), this.byte(), this.byte()];
  }

  text() {
    const length = this.count();
    this.#at += length;
    return utf8.decode(new Uint8Array(this.#view.buffer, this.#at - length, length));
  }

  /**
   * @template T
   * @param {() => T} read
   */
  each(read) {
    return Array.from({ length: this.count() }, read);
  }
}
