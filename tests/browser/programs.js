// The programs that a browser meets: our own, an independent UDP client, a proxy and a bad line.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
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

/** Debian's, which is not on every user's path. */
export const NGINX = process.env.NGINX ?? "/usr/sbin/nginx";

/**
 * Serves the page over HTTPS at `site`, with the manual's own lines and a new certificate.
 * @param {Parameters<typeof run>[0]} test
 * @param {{ link: string }} server
 * @param {string} site
 */
export async function tlsProxy(test, { link }, site) {
  const manual = readFileSync(path("../../docs/browser.md"), "utf8");
  const [, location] = /```nginx\n(.*?)```/s.exec(manual);
  const folder = mkdtempSync(`${HOME}/nginx-`);
  const making = `req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=${site}`;
  execFileSync("openssl", making.split(" "), { cwd: folder, stdio: "pipe" });
  // nginx cannot choose a free port itself.
  const finder = net.createServer().listen(0, "127.0.0.1");
  await once(finder, "listening");
  const { port } = finder.address();
  await once(finder.close(), "close");
  const buffers = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  const settings = `daemon off; master_process off; pid pid; events {}
    http {
      access_log off;
      ${buffers.map((kind) => `${kind}_temp_path ${kind};`).join(" ")}
      server {
        listen 127.0.0.1:${port} ssl http2;
        ssl_certificate cert.pem;
        ssl_certificate_key key.pem;
        ${location.replace("127.0.0.1:8080", new URL(link).host)}
      }
    }`;
  writeFileSync(`${folder}/nginx.conf`, settings);
  run(test, NGINX, ["-p", folder, "-c", "nginx.conf", "-e", "errors"]);
  // It writes this file once it is listening.
  await until("nginx", () => existsSync(`${folder}/pid`));
  return { link: `https://${site}:${port}${/location (\S+)/.exec(location)[1]}` };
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
  let [upward, downward] = [Promise.resolve(), Promise.resolve()];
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
    pass(inner, outer, () => downward);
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
  /** Nothing passes either way until the result is called, and neither end is told. */
  const cut = () => {
    const mend = holdBack();
    downward = upward;
    return mend;
  };
  address.port = front.address().port;
  return { link: address.href, holdBack, cut };
}
