// Shows a game in Play: the board, the status, the result card, the settings and the record.

import { describeResult, explainResult, winnerOf } from "#views/result.js";
import { capital, counted, signed } from "#views/words.js";

import { button, byId, input, select, write } from "../common/dom.js";
import { fillOpponents, nameOf } from "../common/opponents.js";
import { isPosition } from "../common/rules.js";
import { announce, showBoard, showEmptyBoard, showSides } from "../common/stage.js";
import { settings } from "../storage/settings.js";

/** @import { Game } from "./game.js" */

/** @param {string} status */
export function showNoGame(status) {
  showEmptyBoard(status);
  fillOpponents(select("level"), settings.level);
}

/** @param {Game} game */
export function showRecord(game) {
  byId("record").hidden = !game.hasComputer;
  const { title, next, ...counts } = game.record;
  write("record-heading", `Against ${nameOf(game.mode.level)}`);
  for (const [id, count] of Object.entries(counts)) write(id, id === "best" ? signed(count, 0) : count);
  const unranked = game.unrankedBecause && `This game is unranked: ${game.unrankedBecause}.`;
  write("title", [title && `Your title: ${title}.`, next && `Win by ${next[1]} for ${next[0]}.`, unranked].filter(Boolean).join(" "));
}

/** @param {Game} game */
function showResult(game) {
  const { now: { margin, discs }, record } = game;
  byId("result").hidden = margin === null;
  byId("play-actions").hidden = margin !== null;
  if (margin === null) return;
  const winner = winnerOf(game.now);
  byId("result").dataset.outcome = margin === 0 ? "drawn" : game.isHuman(winner) ? "won" : "lost";
  write("result-heading", describeResult({ margin }, game.nameOf));
  const isBest = game.isRanked && margin !== 0 && game.isHuman(winner) && Math.abs(margin) === record.best;
  const praise = isBest ? ` That is your best win against ${nameOf(game.mode.level)}${record.title ? `, and makes you ${record.title}` : ""}.` : "";
  write("result-text", `${counted(Math.max(...discs), "disc")} to ${Math.min(...discs)}. ${explainResult(game.now)}${praise}`);
}

/** The latest move. If the person had to pass just before it, that is still told. @param {Game} game */
function latestMoves(game) {
  const { frames, state: { imposed = 0 } } = game;
  const last = frames.length - 1;
  const followsOwnPass = game.hasComputer && frames[last - 1]?.passed === game.mode.color;
  return (followsOwnPass ? [last - 1, last] : [last]).flatMap((at) => [
    at === imposed && imposed > 0 && `The first ${imposed} moves were drawn at random.`,
    at > imposed && !game.isOver && `${game.nameOf(frames[at - 1].turn)} played ${frames[at].last}.`,
    frames[at].passed && `${game.nameOf(frames[at].passed)} had no move and passed.`,
  ]);
}

/** @param {Game} game */
function showSettings({ mode, hasComputer }) {
  fillOpponents(select("level"), mode.level);
  select("more-levels").value = "";
  select("color").value = mode.color;
  select("start").value = isPosition(mode.start) ? "own" : mode.start;
  select("movetime").value = String(settings.movetime);
  select("color").disabled = select("movetime").disabled = !hasComputer;
  byId("own-start").hidden = !settings.ownStart;
  input("dots").checked = settings.dots;
}

/** @param {Game} game @param {string} [news] in place of whose turn it is @param {string} [better] a square to mark */
export function showGame(game, news, better) {
  const { now, isOver } = game;
  const waits = !isOver && game.isHuman(now.turn);
  showBoard({ ...now, legal: waits ? now.legal : [], hidesDots: !settings.dots, better, isThinking: !isOver && !waits });
  showSides(now, { black: game.nameOf("black"), white: game.nameOf("white") });
  const prompt = !waits ? `${game.nameOf(now.turn)} is thinking…` : game.hasComputer ? "Your move." : `${capital(now.turn)} to move.`;
  announce(...latestMoves(game), isOver && `${describeResult(now, game.nameOf)}.`, news ?? (!isOver && prompt));
  button("undo").disabled = game.lastHumanMove < 0;
  button("hint").disabled = !waits;
  button("review-game").disabled = button("save-game").disabled = !game.hasMoves;
  showResult(game);
  showSettings(game);
  showRecord(game);
}
