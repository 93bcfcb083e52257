// Draws a scene on a canvas. It knows nothing of the game.

/** @import { Moment } from "./playback.js" */
/** @import { Colour, Path, Scene } from "./stream.js" */

import { fillArea } from "./areas.js";
import { angleOf, positionOf } from "./playback.js";

/**
 * @typedef {object} Stroke Neighbouring paths that are painted in one go.
 * @property {Path} style
 * @property {Path2D} outline
 * @property {Colour} [tint] The last that it had, which `css` was made for.
 * @property {string} css
 */

/** @type {WeakMap<Path[], Stroke[]>} */
const prepared = new WeakMap();
/** @type {Map<number, CanvasGradient>} By their red, green and blue. */
const gradients = new Map();
/** A glow's opacity on the way to its rim, as `Figure::GLOW` in the crate `scene`. */
const GLOW = [
  [0, 1],
  [0.28, 0.55],
  [0.6, 0.15],
  [1, 0],
];
const SQUARE = new Path2D("M-1-1H1V1H-1Z");
const lessMotion = matchMedia("(prefers-reduced-motion: reduce)");
const WHITE = /** @type {Colour} */ ([255, 255, 255, 255]);

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Scene} scene
 * @param {number} density The canvas's pixels to one of the scene's units.
 * @param {Moment} moment
 * @param {{ heading: number, hasFlame: boolean }} [steered] Overrules the frame for the pilot's ship.
 */
export function paint(pen, scene, density, moment, steered) {
  pen.resetTransform();
  pen.fillStyle = "#000";
  pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
  pen.lineJoin = "round";
  for (const layer of scene.layers) {
    const zoom = layer.zoom * density;
    // On whole pixels the walls stay sharp as they pass.
    const [left, bottom] = positionOf(layer, moment).map((it) => Math.round(it * density));
    const locate = (/** @type {number[]} */ [x, y]) => [
      left + x * zoom,
      pen.canvas.height - bottom - y * zoom,
    ];
    /** @type {(position: number[], turns: number) => void} */
    const goTo = (position, turns) => {
      const [[x, y], [cos, sin]] = [locate(position), turned([zoom, 0], turns)];
      pen.setTransform(cos, -sin, -sin, -cos, x, y);
    };

    const seamWidth = layer === scene.layers[0] && !Number.isInteger(zoom) ? 1 / zoom : 0;
    const ship = scene.ownShip;
    for (const row of layer.instances) {
      if (steered && row.thing === ship?.flame) continue;
      let [position, angle] = [positionOf(row, moment), angleOf(row, moment)];
      if (steered && ship?.parts.includes(row)) {
        const [hull] = ship.parts;
        const [[x, y], turn] = [positionOf(hull, moment), steered.heading - angleOf(hull, moment)];
        if (row === hull && steered.hasFlame) {
          goTo(turned(ship.engine, steered.heading, [x, y]), steered.heading);
          const size = lessMotion.matches ? 1 : 0.85 + 0.3 * Math.random();
          const flicker = { scaleX: size, scaleY: size };
          instance(pen, strokesOf(scene.shapes[ship.flame].paths), flicker, WHITE, 0);
        }
        position = turned([position[0] - x, position[1] - y], turn, [x, y]);
        angle += turn;
      }
      goTo(position, angle);
      const { areas, paths } = scene.shapes[row.thing];
      for (const area of areas) fillArea(pen, area, 1 / zoom);
      instance(pen, strokesOf(paths), row, scene.colours[row.colour], seamWidth);
    }

    pen.resetTransform();
    let size = 0;
    for (const row of layer.texts) {
      if (row.scaleX * zoom !== size) {
        size = row.scaleX * zoom;
        pen.font = `${size}px Hack, monospace`;
      }
      const [x, y] = locate(positionOf(row, moment));
      pen.fillStyle = css(scene.colours[row.colour], WHITE);
      // From the middle of a capital down to its baseline.
      pen.fillText(scene.words[row.thing], x, Math.round(y + size * 0.36));
    }
  }
}

/**
 * Where an arm ends that is turned about a centre.
 * @param {number[]} arm
 * @param {number} turns
 */
function turned([x, y], turns, [centreX, centreY] = [0, 0]) {
  const [cos, sin] = [Math.cos(2 * Math.PI * turns), Math.sin(2 * Math.PI * turns)];
  return [centreX + x * cos - y * sin, centreY + x * sin + y * cos];
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Stroke[]} strokes
 * @param {{ scaleX: number, scaleY: number }} scale
 * @param {Colour} tint
 * @param {number} seamWidth How wide a line hides the seam between two tiled areas.
 */
function instance(pen, strokes, { scaleX, scaleY }, tint, seamWidth) {
  // Lines keep their width, which the pen can arrange only if both scales are the same.
  const isEven = scaleX === scaleY && scaleX > 0;
  if (isEven) pen.scale(scaleX, scaleY);
  for (const stroke of strokes) {
    const { figure, width, colour } = stroke.style;
    if (figure === "glow") {
      glow(pen, stroke.style, tint, isEven ? [1, 1] : [scaleX, scaleY]);
      continue;
    }
    if (stroke.tint !== tint) [stroke.tint, stroke.css] = [tint, css(colour, tint)];
    let outline = stroke.outline;
    if (!isEven) {
      outline = new Path2D();
      outline.addPath(stroke.outline, { a: scaleX, d: scaleY });
    }
    if (figure === "convex" || figure === "tiles") {
      pen.fillStyle = stroke.css;
      pen.fill(outline);
    }
    const line = figure === "tiles" && colour[3] === 255 ? seamWidth : width;
    if (line > 0) {
      pen.strokeStyle = stroke.css;
      pen.lineWidth = isEven ? line / scaleX : line;
      pen.stroke(outline);
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Path} path
 * @param {Colour} tint
 * @param {number[]} scale
 */
function glow(pen, { colour, points: [[x, y], [right, top]] }, tint, [scaleX, scaleY]) {
  const [red, green, blue, alpha] = tinted(colour, tint);
  // Near colours share a gradient, so that a fading fire makes few.
  const key = ((red >> 3) << 10) | ((green >> 3) << 5) | (blue >> 3);
  let gradient = gradients.get(key);
  if (!gradient) {
    gradient = pen.createRadialGradient(0, 0, 0, 0, 0, 1);
    for (const [share, opacity] of GLOW)
      gradient.addColorStop(share, `rgba(${red},${green},${blue},${opacity})`);
    gradients.set(key, gradient);
  }
  pen.save();
  pen.transform((right - x) * scaleX, 0, 0, (top - y) * scaleY, x * scaleX, y * scaleY);
  [pen.fillStyle, pen.globalAlpha] = [gradient, alpha / 255];
  pen.fill(SQUARE);
  pen.restore();
}

/** @param {Path[]} shape */
function strokesOf(shape) {
  const known = prepared.get(shape);
  if (known) return known;
  /** @type {Stroke[]} */
  const strokes = [];
  for (const path of shape) {
    const last = strokes.at(-1);
    const outline = last && isAlike(last.style, path) ? last.outline : new Path2D();
    if (outline !== last?.outline) strokes.push({ style: path, outline, css: "" });
    const corners = path.figure === "tiles" ? 4 : path.points.length;
    for (const [n, [x, y]] of path.points.entries()) {
      if (n % corners === 0) outline.moveTo(x, y);
      else outline.lineTo(x, y);
      if (n % corners === corners - 1 && path.figure !== "line") outline.closePath();
    }
  }
  prepared.set(shape, strokes);
  return strokes;
}

/**
 * Only lines are joined: two areas that wind in opposite ways would cancel.
 * @param {Path} a
 * @param {Path} b
 */
function isAlike(a, b) {
  return a.width > 0 && a.width === b.width && a.colour.every((it, n) => it === b.colour[n]);
}

/**
 * @param {Colour} colour
 * @param {Colour} tint
 */
function tinted(colour, tint) {
  return colour.map((it, n) => Math.floor((it * tint[n]) / 255));
}

/**
 * @param {Colour} colour
 * @param {Colour} tint
 */
function css(colour, tint) {
  const [red, green, blue, alpha] = tinted(colour, tint);
  return `rgba(${red},${green},${blue},${alpha / 255})`;
}
