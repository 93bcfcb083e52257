// Plays the gateway's cues. Each sound is fetched once the browser allows any.

/** @import { Cue, Sounds } from "./messages.js" */

import { find, recall, remember } from "./dom.js";

/** In seconds: how quickly a loop follows its volume. */
const GLIDE = 0.04;
const slider = find("volume", HTMLInputElement);
slider.value = recall("volume") ?? "0.6";

/** @type {Sounds | undefined} */
let sounds;
/** @type {GainNode | undefined} */
let master;
/** @type {AudioBuffer[]} */
const buffers = [];
/** @type {Map<number, { gain: AudioParam, pan: AudioParam }>} */
const loops = new Map();
let isMuted = false;

/** @param {Sounds} list */
export function prepare(list) {
  sounds = list;
  if (navigator.userActivation?.hasBeenActive) start();
}

export function toggle() {
  isMuted = !isMuted;
  setVolume();
}

function setVolume() {
  if (master) master.gain.value = isMuted ? 0 : slider.valueAsNumber ** 2;
}

function start() {
  if (master?.context instanceof AudioContext && master.context.state !== "running")
    master.context.resume();
  if (master || !sounds || slider.valueAsNumber === 0) return;
  const context = new AudioContext();
  master = context.createGain();
  master.connect(context.createDynamicsCompressor()).connect(context.destination);
  setVolume();
  // A sound that does not come is not played.
  for (const number of sounds.loops.keys()) load(number, sounds.rate).catch(() => {});
}

/**
 * @param {number} number
 * @param {number} sampleRate
 */
async function load(number, sampleRate) {
  const answer = await fetch(`sounds/${number}.pcm`, { priority: "low" });
  if (!answer.ok) return;
  const samples = Float32Array.from(new Int16Array(await answer.arrayBuffer()), (it) => it / 32768);
  buffers[number] = new AudioBuffer({ length: samples.length, sampleRate });
  buffers[number].copyToChannel(samples, 0);
}

/** @param {Cue[]} cues */
export function play(cues) {
  if (!sounds || master?.context.state !== "running") return;
  const now = master.context.currentTime;
  for (const [number, volume, pan] of cues.filter(([number]) => buffers[number])) {
    const loop = sounds.loops[number];
    const voice = loops.get(number) ?? begin(master, buffers[number], loop);
    voice.pan.value = pan / 100;
    if (loop) {
      loops.set(number, voice);
      voice.gain.cancelScheduledValues(now);
      voice.gain
        .setTargetAtTime(volume / 100, now, GLIDE)
        .setTargetAtTime(0, now + sounds.hold, GLIDE);
    } else {
      voice.gain.value = volume / 100;
    }
  }
}

/**
 * @param {AudioNode} output
 * @param {AudioBuffer} buffer
 * @param {boolean} loop
 */
function begin(output, buffer, loop) {
  const source = new AudioBufferSourceNode(output.context, { buffer, loop });
  const amplifier = new GainNode(output.context, { gain: 0 });
  const panner = new StereoPannerNode(output.context);
  source.connect(amplifier).connect(panner).connect(output);
  source.start();
  return { gain: amplifier.gain, pan: panner.pan };
}

for (const type of ["keydown", "pointerup"]) addEventListener(type, start);
slider.addEventListener("input", () => {
  isMuted = false;
  remember("volume", slider.value);
  start();
  setVolume();
});
