// Plays the gateway's cues. Each sound is fetched once the browser allows any.

/** @import { Cue, Sounds } from "./messages.js" */

/** In seconds: how quickly a loop follows its volume. */
const GLIDE = 0.04;

/** @type {Sounds | undefined} */
let sounds;
/** @type {GainNode | undefined} */
let master;
/** @type {AudioBuffer[]} */
const buffers = [];
/** @type {Map<number, { gain: AudioParam, pan: AudioParam }>} */
const loops = new Map();
let volume = 0;

/** @param {Sounds} list */
export function prepare(list) {
  sounds = list;
}

/** @param {number} percent */
export function setVolume(percent) {
  volume = (percent / 100) ** 2;
  if (master) master.gain.value = volume;
  if (navigator.userActivation?.hasBeenActive) start();
}

function start() {
  if (master?.context instanceof AudioContext && master.context.state !== "running")
    master.context.resume();
  if (master || !sounds || volume === 0) return;
  const context = new AudioContext();
  master = new GainNode(context, { gain: volume });
  master.connect(context.createDynamicsCompressor()).connect(context.destination);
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
  for (const [number, level, pan] of cues.filter(([number]) => buffers[number])) {
    const loop = sounds.loops[number];
    const voice = loops.get(number) ?? begin(master, buffers[number], loop);
    voice.pan.value = pan / 100;
    if (loop) {
      loops.set(number, voice);
      voice.gain.cancelScheduledValues(now);
      voice.gain
        .setTargetAtTime(level / 100, now, GLIDE)
        .setTargetAtTime(0, now + sounds.hold, GLIDE);
    } else {
      voice.gain.value = level / 100;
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
