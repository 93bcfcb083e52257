// Fills the ground of a polygon map, with a colour or a texture.

/** @import { Area, Texture } from "./stream.js" */

/** @type {WeakMap<Area, Path2D>} */
const outlines = new WeakMap();
/** @type {WeakMap<Texture, { pattern: CanvasPattern, width: number, height: number } | null>} */
const images = new WeakMap();

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Area} area
 * @param {number} pixel The size of one of the canvas's pixels.
 */
export function fillArea(pen, area, pixel) {
  const outline = outlineOf(area);
  const style = patternOf(pen, area) ?? `rgb(${area.colour.slice(0, 3)})`;
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [style, style, pixel];
  pen.fill(outline);
  // Without the hairline, a seam would show where two areas abut.
  pen.stroke(outline);
}

/** @param {Area} area */
function outlineOf(area) {
  const known = outlines.get(area);
  if (known) return known;
  const outline = new Path2D();
  for (const points of area.outlines) {
    outline.moveTo(...points[0]);
    for (const [x, y] of points.slice(1)) outline.lineTo(x, y);
    outline.closePath();
  }
  outlines.set(area, outline);
  return outline;
}

/**
 * There is none until the browser has decoded the texture.
 * @param {CanvasRenderingContext2D} pen
 * @param {Area} area
 */
function patternOf(pen, { tiling }) {
  if (!tiling) return undefined;
  const { texture, x, y } = tiling;
  if (!images.has(texture)) decode(pen, texture);
  const image = images.get(texture);
  if (!image) return undefined;
  const [a, d] = [texture.width / image.width, -texture.height / image.height];
  image.pattern.setTransform({ a, d, e: x, f: y });
  return image.pattern;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Texture} texture
 */
async function decode(pen, texture) {
  images.set(texture, null);
  const bitmap = await createImageBitmap(new Blob([texture.png], { type: "image/png" }));
  const pattern = pen.createPattern(bitmap, "repeat");
  if (pattern) images.set(texture, { pattern, width: bitmap.width, height: bitmap.height });
}
