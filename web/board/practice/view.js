// Shows an exercise, and the progress through its drill.

import { capital, otherSide } from "#views/words.js";

import { button, byId, today, write } from "../common/dom.js";
import { announce, showBoard, showEmptyBoard, showSides } from "../common/stage.js";
import { NEW, RESTING, urgencyOf } from "../storage/progress.js";

/** @import { Frame } from "../common/rules.js" */
/** @import { Answer } from "./answer.js" */
/** @import { Deck, Question } from "./drill.js" */
/**
 * @typedef {object} Exercise
 * @property {Question} question
 * @property {string} side the person's
 * @property {Frame} frame that is on the board
 * @property {"asking" | "waiting" | "over"} stage
 * @property {boolean} counts which it does not once its answer has been seen
 * @property {Answer} [answer] to the latest move
 * @property {string} [news] what has happened since
 */

/** @param {string} heading @param {string} task @param {(string | undefined)[]} explanation */
function showText(heading, task, explanation = []) {
  write("task-heading", heading);
  write("task", task);
  write("explanation", explanation.filter(Boolean).join(" "));
}

/** @param {Exercise} exercise */
export function showExercise({ question, side, frame, stage, answer, news }) {
  const isWrong = answer?.isRight === false;
  showBoard({ ...frame, legal: stage === "asking" ? frame.legal : [], isThinking: stage === "waiting", ...answer?.marks });
  showSides(frame, { [side]: "You", [otherSide(side)]: "" });
  announce(answer?.verdict, news, stage === "asking" && `${capital(side)} to move.`);
  if (stage === "over") showText(isWrong ? "Missed" : "Solved", isWrong ? "This position will come back soon." : "", answer?.explanation);
  else showText("Your task", question.task, answer?.explanation);
  // One button takes the place of the other, and with it the focus.
  const [gone, come] = stage === "over" ? ["give-up", "repeat"] : ["repeat", "give-up"];
  const hadFocus = document.activeElement === byId(gone);
  [byId(gone).hidden, byId(come).hidden] = [true, false];
  if (hadFocus) byId(come).focus();
  button("give-up").disabled = button("next-question").disabled = false;
  // Analyse would give the answer away, except in the review that a retry came from.
  button("study").disabled = stage !== "over" && !question.isRetried;
  write("next-question", stage === "over" ? "Next" : "Skip");
}

/** @param {string} status @param {string} [advice] @param {string} [action] what the first button does, if anything */
export function showNoExercise(status, advice = "", action = "") {
  showEmptyBoard(status);
  showText("Practice", advice || status);
  [byId("repeat").hidden, byId("give-up").hidden] = [true, false];
  button("give-up").disabled = button("study").disabled = true;
  button("next-question").disabled = !action;
  write("next-question", action || "Next");
}

/** For a drill with nothing to ask. @param {Deck} deck */
export function showNothingDue({ cards, progress, advice }) {
  if (!cards.size) return showNoExercise("There is nothing to practise yet.", advice);
  const due = [...cards.keys()].reduce((first, key) => Math.min(first, progress.get(key)?.due ?? first), Infinity);
  return showNoExercise("You have solved them all for now.", `The next position comes back on ${today(new Date(due))}.`, "Practise anyway");
}

/** @param {Deck} deck */
export function showProgress({ cards, progress, generate }) {
  const urgencies = [...cards.keys()].map((key) => urgencyOf(progress.get(key)));
  const due = urgencies.filter((it) => it < NEW).length;
  write("count-due", due);
  write("count-new", generate ? "∞" : urgencies.filter((it) => it === NEW).length);
  write("count-solved", generate ? progress.size - due : urgencies.filter((it) => it === RESTING).length);
}
