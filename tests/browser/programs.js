// The programs that a browser meets: our own, an independent UDP client, and a proxy.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import http from "node:http";
import net from "node:net";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

/** In milliseconds. Only a failing test waits this long. */
export const PATIENCE = Number(process.env.PATIENCE ?? 120_000);
const path = (/** @type {string} */ relative) => fileURLToPath(new URL(relative, import.meta.url));
/** The programs keep a call sign and keys there. */
const HOME = mkdtempSync(`${tmpdir()}/xpilot-page-`);
process.on("exit", () => rmSync(HOME, { recursive: true, force: true }));
const BIN = process.env.XPILOT_BIN ?? path("../../target/debug");
process.setMaxListeners(0);
export const RANGE = path("range.xp");

/**
 * Gives the first answer that is not false.
 * @template T
 * @param {string} what
 * @param {() => T | Promise<T>} ask
 */
export async function until(what, ask) {
  for (const began = Date.now(); Date.now() - began < PATIENCE; await sleep(50)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`waited in vain for ${what}`);
}

/**
 * Runs a program until the test ends, and gathers the lines that it prints.
 * @param {{ after: (act: () => unknown) => void }} test
 * @param {string} program
 * @param {string[]} words
 */
function run(test, program, words) {
  // No display, and no settings of whoever runs the tests.
  const env = { PATH: process.env.PATH, HOME, RUST_LOG: "warn" };
  const child = spawn(program, words, { env, stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(child, "exit");
  /** @type {string[]} */
  const lines = [];
  createInterface(child.stdout).on("line", (line) => lines.push(line));
  const stop = (/** @type {NodeJS.Signals} */ signal) => (child.kill(signal) ? ended : undefined);
  test.after(() => stop("SIGKILL"));
  // A hook that fails keeps the later ones from running.
  process.once("exit", () => child.kill("SIGKILL"));
  return { lines, stop };
}

/**
 * Starts `xpilots` or `xpilot`, and waits for the link that it prints.
 * @param {Parameters<typeof run>[0]} test
 * @param {string} name
 * @param {string[]} flags
 */
export async function start(test, name, flags) {
  const { lines, stop } = run(test, `${BIN}/${name}`, flags);
  const [link] = await until(`${name}'s link`, () => lines.join("\n").match(/http:\S+/));
  const status = async () => (await fetch(`${link}status.json`)).json();
  return { link, port: lines[0].match(/:(\d+) /)?.[1], status, stop };
}

/**
 * @param {Parameters<typeof run>[0]} test
 * @param {string[]} flags Later ones win.
 */
export function serve(test, ...flags) {
  const usual = ["-serverHost", "127.0.0.1", "-port", "0", "-webPort", "0", "-map", RANGE];
  return start(test, "xpilots", [...usual, ...flags]);
}

/**
 * Joins by the original's protocol, and sits still.
 * @param {Parameters<typeof run>[0]} test
 * @param {{ port: string }} server
 * @param {string[]} flags
 */
export async function probe(test, { port }, ...flags) {
  const script = path("../../../shared/tools/probe.py");
  // Under its own login, "probe", it would be given a call sign.
  const usual = ["play", "--port", port, "--user", "tester", "--frames", "99999"];
  const { lines } = run(test, "python3", ["-B", script, ...usual, "--timeout", "120", ...flags]);
  const all = (/** @type {string} */ type) =>
    lines.filter((line) => line.startsWith(`{"type":"${type}"`)).map((line) => JSON.parse(line));
  await until("the probe to join", () => all("frame").length);
  const player = (/** @type {string} */ nick) => all("player").findLast((it) => it.nick === nick);
  return {
    player,
    seesShots: () =>
      all("frame")
        .at(-1)
        .packets.some((it) => it.type.includes("shot")),
    hears: (/** @type {string} */ words) =>
      until(words, () => all("message").some(({ text }) => text.includes(words))),
    /** Where the ship of that name is now, if in sight. */
    ship: (/** @type {string} */ nick) => {
      const id = player(nick)?.id;
      return all("frame")
        .at(-1)
        .packets.find((it) => it.type === "ship" && it.id === id);
    },
  };
}

/**
 * Serves the page under /games/xpilot/ to a browser that seems to be at 192.0.2.7.
 * @param {Parameters<typeof run>[0]} test
 * @param {{ link: string }} server
 */
export async function proxy(test, { link }) {
  const prefix = "/games/xpilot/";
  const { hostname: host, port } = new URL(link);
  /** @type {Set<import("node:stream").Duplex>} */
  const tunnels = new Set();
  /** @param {http.IncomingMessage} request */
  const forward = ({ method, url = "", headers }) => ({
    host,
    port,
    method,
    path: url.startsWith(prefix) ? url.slice(prefix.length - 1) : "/outside-the-prefix",
    headers: { ...headers, "x-forwarded-for": "192.0.2.7" },
  });
  const front = http.createServer((request, response) => {
    const inner = http.request(forward(request), (answer) => {
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers));
    });
    request.pipe(inner).on("error", () => response.destroy());
  });
  let isDown = false;
  front.on("upgrade", (request, outer) => {
    if (isDown) return void outer.destroy();
    const { path, headers } = forward(request);
    const inner = net.connect(Number(port), host);
    const head = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    inner.write(`GET ${path} HTTP/1.1\r\n${head.join("")}\r\n`);
    outer.pipe(inner).pipe(outer);
    for (const end of [outer, inner]) tunnels.add(end.on("error", () => end.destroy()));
  });
  await once(front.listen(0, "127.0.0.1"), "listening");
  /** @param {boolean} down While it is, WebSockets are cut with no goodbye. */
  const setDown = (down) => {
    isDown = down;
    for (const end of down ? tunnels : []) end.destroy();
  };
  test.after(() => {
    setDown(true);
    front.close().closeAllConnections();
  });
  return { link: `http://127.0.0.1:${front.address().port}${prefix}`, setDown };
}

/**
 * Serves the page from far away: all takes half of `roundTrip` milliseconds each way, give or take
 * half of `jitter`.
 * @param {Parameters<typeof run>[0]} test
 * @param {{ link: string }} server
 */
export async function relay(test, { link }, roundTrip = 150, jitter = 0) {
  const address = new URL(link);
  const { hostname: host, port } = address;
  /** @type {Set<net.Socket>} */
  const ends = new Set();
  let upward = Promise.resolve();
  /** @type {(from: net.Socket, to: net.Socket, gate: () => unknown) => void} */
  const pass = (from, to, gate) => {
    let last = Promise.resolve();
    const later = (/** @type {() => void} */ act) => {
      const waits = [last, gate(), sleep(roundTrip / 2 + jitter * (Math.random() - 0.5))];
      last = Promise.all(waits).then(act);
    };
    ends.add(from.setNoDelay().on("error", () => from.destroy()));
    from.on("data", (bytes) => later(() => to.write(bytes)));
    from.on("close", () => later(() => to.end()));
  };
  const front = net.createServer((outer) => {
    const inner = net.connect(Number(port), host);
    pass(outer, inner, () => upward);
    pass(inner, outer, () => {});
  });
  await once(front.listen(0, "127.0.0.1"), "listening");
  test.after(() => {
    front.close();
    for (const end of ends) end.destroy();
  });
  /** The gateway hears nothing more from the page until the result is called. */
  const holdBack = () => {
    let letGo = () => {};
    upward = new Promise((done) => {
      letGo = done;
    });
    return letGo;
  };
  address.port = front.address().port;
  return { link: address.href, holdBack };
}
