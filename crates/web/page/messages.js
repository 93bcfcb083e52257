// The types of the JSON on the WebSocket, as in `src/messages.rs`. No browser loads this file.

/** @import { Entry } from "./connection.js" */

/**
 * @typedef {{ size: [number, number], touch: boolean, foot: number }} Screen
 * @typedef {"send" | "talk" | "menu" | "mouse" | "fill"} KeyUse What the page does about a key.
 * @typedef {"left" | "right" | "thrust"} Role What a key does to the ship.
 * @typedef {{ isPassed: boolean, isLast: boolean }} Stage Of a lesson.
 * @typedef {{ rate: number, hold: number, loops: boolean[] }} Sounds
 * @typedef {[sound: number, volume: number, pan: number]} Cue The last two are in hundredths.
 *
 * @typedef {object} Turning The tables give the turns that an input has made after each step.
 * @property {number} step In milliseconds.
 * @property {number[]} held For a key that stays down.
 * @property {number[]} pushed For a push of 1 from the pointer.
 * @property {number} perPixel The push of a move, which lies between the next two.
 * @property {number} least
 * @property {number} most
 *
 * @typedef {object} Button
 * @property {string} label
 * @property {string} key What to press.
 * @property {"pad" | "gear" | "watching"} place
 * @property {number | null} count How many are aboard.
 * @property {boolean} isAdvised
 *
 * @typedef {{ label: string, sheet: string } & (
 *   | { kind: "switch", value: boolean }
 *   | { kind: "slider", value: number, range: [number, number], step: number, unit: string }
 *   | { kind: "choice", value: number, offers: string[] })} Dial
 *
 * @typedef {object} KeyRow
 * @property {string} option
 * @property {string} label
 * @property {string[]} keys
 * @property {boolean} hasRoom For another key.
 * @property {string | null} note
 * @property {boolean} canShare Whether the note is of a key that both actions could keep.
 *
 * @typedef {object} Sheet
 * @property {string | null} keep The new text to store, if there is one.
 * @property {string[]} doubts
 * @property {[label: string, isChosen: boolean][]} presets
 * @property {[heading: string, rows: KeyRow[]][]} groups
 * @property {Dial[]} dials
 * @property {number} volume In percent, and 0 while muted.
 *
 * @typedef {{ kind: "set", dial: string, value: number }
 *   | { kind: "preset", index: number }
 *   | { kind: "bind", option: string, slot: number, key: string | null }
 *   | { kind: "motion", reduced: boolean }
 *   | { kind: "keepBoth" }} Adjustment
 *
 * @typedef {Entry
 *   | { type: "screen" } & Screen
 *   | { type: "press" | "release", key: string }
 *   | { type: "keymap", typed: Record<string, string> }
 *   | { type: "stored", text: string }
 *   | { type: "adjust" } & Adjustment
 *   | { type: "records", text: string, offer: boolean }
 *   | { type: "follow", pilot: number }
 *   | { type: "menu", open: boolean }
 *   | { type: "releaseAll" }
 *   | { type: "steer", by: number }
 *   | { type: "draft", text: string }
 *   | { type: "talk", text: string, everyone: boolean }
 *   | { type: "seen", frames: number }} FromPage
 *
 * @typedef {{ type: "welcome", sounds: Sounds }
 *   | { type: "keys", uses: Record<string, KeyUse>, roles: Record<string, Role[]>,
 *       pointerSpeed: number }
 *   | { type: "settings" } & Sheet
 *   | { type: "course", id: string | null }
 *   | { type: "earned", text: string }
 *   | { type: "lesson", stage: Stage | null }
 *   | { type: "go", lesson: string | null }
 *   | { type: "panel", width: number }
 *   | { type: "buttons", buttons: Button[] }
 *   | { type: "help", goal: string, buttons: [label: string, does: string][] }
 *   | { type: "pilots", pilots: [id: number, name: string][], followed: number | null }
 *   | { type: "turning" } & Turning
 *   | { type: "reading", help: boolean, paused: boolean }
 *   | { type: "connecting", queue: number | null }
 *   | { type: "map", name: string }
 *   | { type: "motd", text: string }
 *   | { type: "lines", lines: string[] }
 *   | { type: "addressee", words: string, goes: boolean }
 *   | { type: "unsent", text: string, why: string, doubtful: boolean }
 *   | { type: "cues", cues: Cue[] }
 *   | { type: "heartbeat" }
 *   | { type: "closed", why: string, passing: boolean, wantsPassword?: boolean }} ToPage
 */

export {};
