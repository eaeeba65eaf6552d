// The common commands as methods, whose replies have numbers, booleans and lists in place of text.

/** @import { Choice, Color, Commands, Engine, Fields, Limits } from "./index.js" */

const listOf = (/** @type {string} */ text) => (text ? text.split(",") : []);

/** @param {Fields} fields @returns {Choice} */
function choiceOf({ move, score, discs = score, unit, depth, nodes, exact, book, pv }) {
  return {
    move,
    score: Number(discs),
    unit: unit === "points" ? "points" : "discs",
    exact: exact === "true",
    fromBook: book === "true",
    depth: Number(depth),
    nodes: Number(nodes),
    pv: listOf(pv),
  };
}

/** @param {Limits} limits */
function wordsOf({ depth, nodes, movetime, infinite }) {
  const given = Object.entries({ depth, nodes, movetime }).filter(([, value]) => value !== undefined);
  return [...given.flat(), ...(infinite ? ["infinite"] : [])].join(" ");
}

/** @param {Engine["send"]} send @returns {Commands} */
export function typedCommands(send) {
  const run = async (/** @type {string} */ command) => void (await send(command));
  return {
    newGame: () => run("newgame"),
    setLevel: (level) => run(`level ${level}`),
    setPosition: (board, turn) => run(`setboard ${board} ${turn}`),
    play: (...moves) => run(`play ${moves.join(" ")}`),
    undo: (count = 1) => run(`undo ${count}`),
    resign: (side) => run(`resign ${side ?? ""}`),
    async state() {
      const [{ board, turn, history, flips, legal }, result] = await Promise.all(["board", "result"].map((it) => send(it)));
      return {
        board,
        turn: /** @type {Color} */ (turn),
        legal: listOf(legal),
        history: history.match(/../g) ?? [],
        flips: listOf(flips),
        black: Number(result.black),
        white: Number(result.white),
        over: result.state === "over",
        margin: result.state === "over" ? Number(result.margin) : null,
        resigned: result.termination !== "resign" ? null : result.winner === "black" ? "white" : "black",
      };
    },
    async go(limits = {}) {
      const reply = await send(`go ${wordsOf(limits)}`);
      return { ...choiceOf(reply), flips: listOf(reply.flips) };
    },
    async hint({ count = 1, level, onUpdate, ...limits } = {}) {
      let [ranking, next] = /** @type {Choice[][]} */ ([[], []]);
      const reply = await send(`hint ${count} ${level ? `level ${level}` : ""} ${wordsOf(limits)}`, (fields) => {
        next.push(choiceOf(fields));
        if (fields.rank !== fields.of) return;
        [ranking, next] = [next, []];
        onUpdate?.(ranking);
      });
      return ranking.length ? ranking : [choiceOf(reply)];
    },
    solve: async (limits = {}) => choiceOf(await send(`solve ${wordsOf(limits)}`)),
  };
}
