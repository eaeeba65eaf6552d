// Uses the board as a person would.

import assert from "node:assert/strict";
import { after, before } from "node:test";

import { ask, BACK_ENDS, launch } from "./setting.js";

export const WIPE_OUT = "d3c3b3d2e1d6d7e3f4";
export const boardAfter = (moves) => ask(`play ${moves}`, "board")[1].match(/board=(\S+)/)[1];

/** A seeded source of whole numbers below a bound. */
export function numbersFrom(seed) {
  return (bound) => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) % 65521 % bound;
}

/** Starts a browser and a back end for the tests of a suite. */
export function using(browser, backEnd) {
  const setting = { backEnd };
  before(async () => Object.assign(setting, { browser: await launch(browser), server: await BACK_ENDS[backEnd]() }));
  after(async () => (await setting.browser.close(), setting.server.close()));
  return setting;
}

/** Runs a test as a new visitor, whose page must throw nothing. */
export const visit = (setting, address, body) => async () => {
  const context = await setting.browser.createBrowserContext();
  try {
    const visitor = await Visitor.at(context, setting.server.url + address);
    await visitor.see("#status", /move\.$/);
    await body(visitor, context);
    assert.deepEqual(visitor.errors, []);
  } finally {
    await context.close();
  }
};

export class Visitor {
  errors = [];

  /** A tab that `isDeaf` hears nothing from the others, like one that the browser has frozen. */
  static async at(context, url, { isDeaf = false, beforeLoad = () => {} } = {}) {
    const visitor = Object.assign(new Visitor(), { page: await context.newPage() });
    visitor.page.on("pageerror", (error) => visitor.errors.push(error));
    await visitor.page.setViewport({ width: 1280, height: 800 });
    // The pause before the computer's move, and the turning of the discs, are for people.
    await visitor.page.evaluateOnNewDocument(() => {
      const wait = window.setTimeout;
      window.setTimeout = (task, time) => wait(task, time === 600 ? 0 : time);
      addEventListener("DOMContentLoaded", () => {
        const sheet = new CSSStyleSheet();
        sheet.replaceSync("* { transition: none !important; animation: none !important; }");
        document.adoptedStyleSheets = [sheet];
      });
    });
    await visitor.page.evaluateOnNewDocument(() => {
      if (navigator.storage) navigator.storage.persist = async () => (window.hasAskedToKeep = true);
    });
    if (isDeaf) await visitor.page.evaluateOnNewDocument(() => Object.defineProperty(BroadcastChannel.prototype, "onmessage", { set() {} }));
    await visitor.page.evaluateOnNewDocument(beforeLoad);
    await visitor.page.goto(url);
    return visitor;
  }

  text = (selector) => this.page.$eval(selector, (it) => it.value ?? it.textContent);
  board = () => this.page.$eval("#board .board", (it) => it.dataset.board);
  square = (name) => this.click(`#board button[aria-label^="${name},"]`);
  squares = (kind) => this.page.$$eval(`#board .square.${kind}`, (all) => all.map((it) => it.dataset.square));

  /** Clicks an element once it is there to be clicked: its page may still be loading, or its list being drawn again. */
  async click(selector) {
    for (const deadline = Date.now() + 30_000; ; await new Promise((done) => setTimeout(done, 20))) {
      try {
        return await this.page.click(selector);
      } catch (fault) {
        if (Date.now() > deadline) throw fault;
      }
    }
  }

  async keys(...names) {
    for (const name of names) await this.page.keyboard.press(name);
  }

  async pick(id, value) {
    await this.page.select(`#${id}`, value);
  }

  /** Waits until an element's text matches, and gives it. */
  async see(selector, pattern) {
    const matches = (at, source) => new RegExp(source).test(document.querySelector(at)?.textContent);
    await this.page.waitForFunction(matches, { polling: 10, timeout: 45_000 }, selector, pattern.source).catch(async () => {
      throw new Error(`${selector} never matched ${pattern}: "${await this.text(selector)}" ${await this.text("#alert-text")} ${this.errors}`);
    });
    return this.text(selector);
  }

  /** Plays a move, and waits until the board has changed and a person has the turn. */
  async play(name) {
    const before = await this.board();
    await this.square(name);
    await this.page.waitForFunction((old) => document.querySelector("#board .board").dataset.board !== old, { polling: 10 }, before);
    return this.see("#status", /move\.$|\(\d+–\d+\)/);
  }

  /** Plays the first legal move until the end, and gives the result. */
  async finish() {
    await this.page.waitForFunction(() => {
      document.querySelector("#board .legal")?.click();
      return !document.querySelector("#result").hidden;
    }, { polling: 20, timeout: 90_000 });
    return this.text("#status");
  }

  /** Answers the page's question, once it takes an answer. */
  async answer(question, agrees = true) {
    await this.page.waitForSelector("#question[open] #agree:enabled");
    assert.match(await this.text("#question"), question);
    await this.click(agrees ? "#agree" : "#refuse");
  }

  /** Waits until the analysis has done all that it was asked to, since a dialog opens only after that. */
  async settle() {
    await this.page.evaluate(() => new Promise((done) => {
      const share = document.querySelector("#share");
      share.showModal = () => done(delete share.showModal);
      document.querySelector("#open-share").click();
    }));
  }

  /** Presses one of the analysis's controls that fit a selector, if there is any, and waits for the effect. */
  async press(selector, at = 0) {
    await this.page.$$eval(selector, (all, index) => all[index % all.length]?.click(), at);
    await this.settle();
  }

  visitMove = (label) => this.press(`#moves [aria-label^="${label}"]`);

  async comment(text) {
    await this.page.$eval("#comment", (it, value) => (it.onfocus(), Object.assign(it, { value }).oninput()), text);
    await this.settle();
  }

  /** The text of the file that a button saves. */
  download(selector) {
    return this.page.$eval(selector, (button) => new Promise((done) => {
      HTMLAnchorElement.prototype.click = () => {};
      const create = URL.createObjectURL;
      URL.createObjectURL = (blob) => (blob.size && done(blob.text()), create(blob));
      button.click();
    }));
  }

  backup = async () => JSON.parse(await this.download("#backup"));

  storeAsVersion1(values) {
    const texts = Object.entries(values).map(([key, value]) => [key, typeof value === "string" ? value : JSON.stringify(value)]);
    return this.page.evaluate((all) => all.forEach(([key, text]) => localStorage.setItem(key, text)), texts);
  }

  /** From the next load, the clock is this many days on. */
  skipDays(days) {
    return this.page.evaluateOnNewDocument((time) => {
      const Real = Date;
      window.Date = class extends Real {
        constructor(...parts) { super(...(parts.length ? parts : [Real.now() + time])); }
        static now = () => Real.now() + time;
      };
    }, days * 24 * 3600 * 1000);
  }

  /** Turns the live scores off, which leaves the cores to the test. */
  quiet = () => this.page.$eval("#live", (box) => box.checked && box.click());

  /** Reloads the page, no sooner than a person could: the address follows the board within 250 ms. */
  async reload(status = /./) {
    await this.page.evaluate(() => new Promise((done) => setTimeout(done, 250)));
    await this.page.reload();
    await this.page.waitForSelector("#board .board[data-board]");
    await this.see("#status", status);
  }

  /** The move list as text, with each variation in brackets. */
  tree() {
    return this.page.$eval("#moves", function textOf(list) {
      const word = (it) => (it.matches(".variation") ? `(${textOf(it)})` : it.matches(".comment") ? `{${it.textContent}}` : it.textContent);
      return [...list.children].map(word).join(" ");
    });
  }

  async exported(format) {
    await this.page.$eval("#format", (menu, value) => (menu.value = value), format);
    await this.page.$eval("#open-export", (it) => it.click());
    await this.page.waitForSelector("#export[open]");
    const texts = await Promise.all(["#export-text", "#export-note"].map(this.text));
    await this.page.$eval("#export", (it) => it.close());
    return texts;
  }

  paste = (text) => this.#transfer("paste", text);
  /** Drops files, given as the contents for each name. */
  drop = (files) => this.#transfer("drop", Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64")]));

  #transfer(kind, contents) {
    return this.page.evaluate((content, type) => {
      const data = new DataTransfer();
      if (type === "paste") data.setData("text/plain", content);
      else for (const [name, bytes] of content) data.items.add(new File([Uint8Array.fromBase64?.(bytes) ?? Uint8Array.from(atob(bytes), (it) => it.charCodeAt(0))], name));
      const event = Object.assign(new Event(type, { bubbles: true, cancelable: true }), { clipboardData: data, dataTransfer: data });
      document.body.dispatchEvent(event);
    }, contents, kind);
  }
}
