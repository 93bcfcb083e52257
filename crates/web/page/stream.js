// Reads the scene stream, whose layout is in docs/scene-stream.md.

/**
 * @typedef {[number, number, number, number]} Colour Red, green, blue and opacity, up to 255.
 *
 * @typedef {object} Path
 * @property {"line" | "outline" | "convex" | "tiles" | "glow"} figure
 * @property {number} width
 * @property {Colour} colour
 * @property {[number, number][]} points
 *
 * @typedef {object} Texture
 * @property {number} width What one copy covers, in a shape's units.
 * @property {number} height
 * @property {Uint8Array<ArrayBuffer>} png
 *
 * @typedef {object} Area
 * @property {Colour} colour
 * @property {{ texture: Texture, x: number, y: number }} [tiling] With the top left of one copy.
 * @property {[number, number][][]} outlines
 *
 * @typedef {{ areas: Area[], paths: Path[] }} Shape
 *
 * @typedef {object} Moving The errors say how far from its place it was drawn when its frame came.
 * @property {number} x
 * @property {number} y
 * @property {number} vx
 * @property {number} vy
 * @property {number} errorX
 * @property {number} errorY
 *
 * @typedef {object} Look Angles are in turns.
 * @property {number} thing The number of its shape, or of its words.
 * @property {number} angle
 * @property {number} spin
 * @property {number} errorAngle
 * @property {number} scaleX
 * @property {number} scaleY
 * @property {number} colour
 * @property {Row} [earlier] The row of the last frame that it carries on.
 *
 * @typedef {Moving & Look} Row An instance of a shape, or a text whose size is `scaleX`.
 * @typedef {Moving & { zoom: number, instances: Row[], texts: Row[] }} Layer What moves is its origin.
 * @typedef {{ input: number, steps: number }} Applied The last input, and the steps that it has had.
 *
 * @typedef {object} OwnShip
 * @property {Row[]} parts The first is its hull.
 * @property {number} flame A shape's number.
 * @property {[number, number]} engine
 * @property {number} heading The server's.
 * @property {number} roomLeft How far it can turn before it meets a wall.
 * @property {number} roomRight
 * @property {boolean} isThrusting
 */

const FIGURES = /** @type {const} */ (["line", "outline", "convex", "tiles", "glow"]);
const [NEW_SHAPES, NEW_TABLES, OWN_SHIP, THRUSTING] = [1, 2, 4, 8];
const [THING, WHOLE, FINE, VELOCITY, TURN, SCALE, COLOUR, CARRIED] = [1, 2, 4, 8, 16, 32, 64, 128];
/** The parts of a unit that each field is counted in. */
const PARTS = { tick: 256, position: 8, velocity: 4, angle: 16384, scale: 256, heading: 128 };
const AREA_PARTS = 16;
const NO_WALL = 255;
const NO_ERROR = { errorX: 0, errorY: 0, errorAngle: 0 };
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
  earlier: undefined,
  ...NO_ERROR,
};
const utf8 = new TextDecoder();

/** The latest frame, and all that it refers to. */
export class Scene {
  /** Ticks in a second. */
  tickRate = 1;
  /** Ticks since the last frame. */
  elapsed = 0;
  /** @type {Applied} */
  applied = { input: 0, steps: 0 };
  /** @type {Shape[]} */
  shapes = [];
  /** @type {Texture[]} */
  textures = [];
  /** @type {Colour[]} */
  colours = [];
  /** @type {string[]} */
  words = [];
  /** @type {Layer[]} The world, and then the HUD. */
  layers = [];
  /** @type {OwnShip | undefined} */
  ownShip;

  /**
   * Says whether the frame stands alone, and carries nothing on from the last.
   * @param {ArrayBuffer} message The next one of the stream.
   */
  read(message) {
    const reader = new Reader(message);
    const flags = reader.byte();
    if (flags & NEW_SHAPES) [this.shapes, this.textures] = [[], []];
    if (flags & NEW_TABLES) [this.colours, this.words, this.layers] = [[], [], []];
    [this.tickRate, this.elapsed] = [reader.real(), reader.count() / PARTS.tick];
    this.applied = { input: reader.count(), steps: reader.count() };
    reader.each(() => this.shapes.push(readShape(reader, this.textures)));
    reader.each(() => this.colours.push(reader.colour()));
    reader.each(() => this.words.push(reader.text()));
    this.layers = [0, 1].map((n) => ({
      x: reader.real(),
      y: reader.real(),
      vx: reader.real(),
      vy: reader.real(),
      zoom: reader.real(),
      instances: readRows(reader, this.layers[n]?.instances ?? [], this.elapsed),
      texts: readRows(reader, this.layers[n]?.texts ?? [], this.elapsed),
      ...NO_ERROR,
    }));
    this.ownShip = flags & OWN_SHIP ? readOwnShip(reader, this.layers[0], flags) : undefined;
    return (flags & NEW_TABLES) !== 0;
  }
}

/**
 * @param {Reader} reader
 * @param {Layer} world
 * @param {number} flags
 * @returns {OwnShip}
 */
function readOwnShip(reader, world, flags) {
  const room = (/** @type {number} */ it) => (it === NO_WALL ? Infinity : it / PARTS.heading);
  return {
    parts: world.instances.slice(reader.count(), reader.count()),
    flame: reader.count(),
    engine: [reader.signed(), reader.signed()],
    heading: reader.real() / PARTS.heading,
    roomLeft: room(reader.byte()),
    roomRight: room(reader.byte()),
    isThrusting: (flags & THRUSTING) !== 0,
  };
}

/**
 * @param {Reader} reader
 * @param {Texture[]} textures A new one is added.
 * @returns {Shape}
 */
function readShape(reader, textures) {
  const tiling = () => {
    const number = reader.count();
    textures[number] ??= { width: reader.signed(), height: reader.signed(), png: reader.bytes() };
    const [x, y] = [reader.signed() / AREA_PARTS, reader.signed() / AREA_PARTS];
    return { texture: textures[number], x, y };
  };
  return {
    areas: reader.each(() => ({
      colour: reader.colour(),
      tiling: reader.each(tiling)[0],
      outlines: reader.each(() => readPoints(reader, AREA_PARTS)),
    })),
    paths: reader.each(() => readPath(reader)),
  };
}

/**
 * @param {Reader} reader
 * @returns {Path}
 */
function readPath(reader) {
  const kind = reader.byte();
  return {
    figure: FIGURES[kind & 7],
    width: reader.count() / 16,
    colour: reader.colour(),
    points: readPoints(reader, 1 << (kind >> 3)),
  };
}

/**
 * @param {Reader} reader
 * @param {number} parts
 * @returns {[number, number][]}
 */
function readPoints(reader, parts) {
  let [x, y] = [0, 0];
  return reader.each(() => {
    x += reader.signed() / parts;
    y += reader.signed() / parts;
    return [x, y];
  });
}

/**
 * @param {Reader} reader
 * @param {Row[]} last The same list in the last frame.
 * @param {number} elapsed
 */
function readRows(reader, last, elapsed) {
  /** @type {Row[]} */
  const rows = [];
  const count = reader.count();
  let next = 0;
  while (rows.length < count) {
    const fields = reader.byte();
    if (fields === CARRIED) {
      for (let run = reader.count(); run > 0; run--) rows.push(carry(last[next++], elapsed));
      continue;
    }
    const skip = fields & THING ? reader.signed() : 0;
    let row;
    if (fields & CARRIED) {
      next += skip;
      row = carry(last[next++], elapsed);
    } else {
      row = { ...(rows.at(-1) ?? ZERO), earlier: undefined };
      row.thing += skip;
    }
    /** @type {(x: number, y: number, parts: number) => [number, number]} */
    const plus = (x, y, parts) => [x + reader.signed() / parts, y + reader.signed() / parts];
    if (fields & WHOLE) [row.x, row.y] = plus(row.x, row.y, 1);
    if (fields & FINE) [row.x, row.y] = plus(row.x, row.y, PARTS.position);
    if (fields & VELOCITY) [row.vx, row.vy] = plus(row.vx, row.vy, PARTS.velocity);
    if (fields & TURN) [row.angle, row.spin] = plus(row.angle, row.spin, PARTS.angle);
    if (fields & SCALE) [row.scaleX, row.scaleY] = plus(row.scaleX, row.scaleY, PARTS.scale);
    if (fields & COLOUR) row.colour = reader.count();
    rows.push(row);
  }
  return rows;
}

/**
 * The row as it is `elapsed` ticks later. It is rounded just as the gateway rounds it.
 * @param {Row} earlier
 * @param {number} elapsed
 * @returns {Row}
 */
function carry(earlier, elapsed) {
  /** @type {(speed: number, parts: number) => number} */
  const travel = (speed, parts) => Math.floor(speed * elapsed * parts) / parts;
  // Or each row would keep all its past alive.
  earlier.earlier = undefined;
  return {
    ...earlier,
    x: earlier.x + travel(earlier.vx, PARTS.position),
    y: earlier.y + travel(earlier.vy, PARTS.position),
    angle: earlier.angle + travel(earlier.spin, PARTS.angle),
    earlier,
    ...NO_ERROR,
  };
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

  bytes() {
    const length = this.count();
    this.#at += length;
    return new Uint8Array(this.#view.buffer, this.#at - length, length);
  }

  text() {
    return utf8.decode(this.bytes());
  }

  /**
   * @template T
   * @param {() => T} read
   */
  each(read) {
    return Array.from({ length: this.count() }, read);
  }
}
