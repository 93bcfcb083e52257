// The types of the JSON on the WebSocket, as in `src/messages.rs`. No browser loads this file.

/** @import { Entry } from "./connection.js" */

/**
 * @typedef {{ size: [number, number], touch: boolean }} Screen
 * @typedef {"send" | "talk" | "menu" | "mouse" | "mute" | "fill"} KeyUse What the page does about a key.
 * @typedef {"left" | "right" | "thrust"} Role What a key does to the ship.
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
 * @typedef {Entry
 *   | { type: "screen" } & Screen
 *   | { type: "press" | "release", key: string }
 *   | { type: "keymap", typed: Record<string, string> }
 *   | { type: "menu", open: boolean }
 *   | { type: "releaseAll" }
 *   | { type: "steer", by: number }
 *   | { type: "draft", text: string }
 *   | { type: "talk", text: string, everyone: boolean }
 *   | { type: "seen", frames: number }} FromPage
 *
 * @typedef {{ type: "welcome", sounds: Sounds }
 *   | { type: "keys", uses: Record<string, KeyUse>, roles: Record<string, Role[]>,
 *       list: [string, string][], pointerSpeed: number }
 *   | { type: "turning" } & Turning
 *   | { type: "reading", help: boolean, paused: boolean }
 *   | { type: "connecting", queue: number | null }
 *   | { type: "map", name: string }
 *   | { type: "lines", lines: string[] }
 *   | { type: "addressee", words: string, goes: boolean }
 *   | { type: "unsent", text: string, why: string, doubtful: boolean }
 *   | { type: "cues", cues: Cue[] }
 *   | { type: "heartbeat" }
 *   | { type: "closed", why: string, passing: boolean }} ToPage
 */

export {};
