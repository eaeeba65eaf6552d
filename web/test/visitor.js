// Uses the board as a person would.

export class Visitor {
  errors = [];

  static async at(context, url) {
    const visitor = Object.assign(new Visitor(), { page: await context.newPage() });
    visitor.page.on("pageerror", (error) => visitor.errors.push(error));
    await visitor.page.setViewport({ width: 1280, height: 800 });
    // The pause before the computer's move is for people.
    await visitor.page.evaluateOnNewDocument(() => {
      const wait = window.setTimeout;
      window.setTimeout = (task, time) => wait(task, time === 600 ? 0 : time);
    });
    await visitor.page.goto(url);
    return visitor;
  }

  text = (selector) => this.page.$eval(selector, (it) => it.value ?? it.textContent);
  board = () => this.page.$eval("#board .board", (it) => it.dataset.board);
  click = (selector) => this.page.click(selector);
  square = (name) => this.click(`#board button[aria-label^="${name},"]`);
  squares = (kind) => this.page.$$eval(`#board .square.${kind}`, (all) => all.map((it) => it.dataset.square));

  async keys(...names) {
    for (const name of names) await this.page.keyboard.press(name);
  }

  async pick(id, value) {
    await this.page.select(`#${id}`, value);
  }

  /** Waits until an element's text matches, and gives it. */
  async see(selector, pattern) {
    const matches = (at, source) => new RegExp(source).test(document.querySelector(at)?.textContent);
    await this.page.waitForFunction(matches, { polling: 10, timeout: 60_000 }, selector, pattern.source).catch(async () => {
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
    for (let legal; (legal = await this.squares("legal")).length; ) await this.play(legal[0]);
    return this.text("#status");
  }

  /** Sends a paste, or with `drop` a file of these bytes. */
  give(text, kind = "paste") {
    return this.page.evaluate((content, type) => {
      const data = new DataTransfer();
      if (type === "paste") data.setData("text/plain", content);
      else data.items.add(new File([new Uint8Array(content)], "game"));
      const event = Object.assign(new Event(type, { bubbles: true, cancelable: true }), { clipboardData: data, dataTransfer: data });
      document.body.dispatchEvent(event);
    }, text, kind);
  }
}
