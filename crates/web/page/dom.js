// The page's elements and its memory. Text only ever goes in as text.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`the page has no fitting #${id}`);
  return /** @type {T} */ (found);
}

/**
 * @param {string} tag
 * @param {Record<string, string | boolean>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * Gives a table these rows under its head, and hides it if there are none.
 * @param {string} id
 * @param {string[][]} rows
 */
export function fillTable(id, rows) {
  const table = find(id, HTMLTableElement);
  const row = (/** @type {string[]} */ cells) =>
    make("tr", {}, ...cells.map((text) => make("td", {}, text)));
  table.hidden = rows.length === 0;
  (table.tBodies[0] ?? table.createTBody()).replaceChildren(...rows.map(row));
}

/** @param {string} clause As the gateway words its errors. */
export function sentence(clause) {
  return clause.charAt(0).toUpperCase() + clause.slice(1) + (/[.?!]$/.test(clause) ? "" : ".");
}

/** @typedef {"localStorage" | "sessionStorage"} Store The browser's memory, or this tab's alone. */

/**
 * @param {string} name
 * @param {Store} store
 */
export function recall(name, store = "localStorage") {
  try {
    return window[store].getItem(`xpilot.${name}`);
  } catch {
    return null;
  }
}

/**
 * Gives whether it was stored.
 * @param {string} name
 * @param {string} value
 * @param {Store} store
 */
export function remember(name, value, store = "localStorage") {
  try {
    window[store].setItem(`xpilot.${name}`, value);
    return true;
  } catch {
    // A browser that stores nothing still plays.
    return false;
  }
}

/**
 * Gives what this tab has noted as JSON, or null.
 * @param {string} name
 */
export function recallInTab(name) {
  try {
    return JSON.parse(recall(name, "sessionStorage") ?? "");
  } catch {
    return null;
  }
}
