// The markup of Practice. It is here and not in index.html, so that a first move does not download it.

import { byId } from "../common/dom.js";

byId("practice").innerHTML = `
  <div class="row wide">
    <button id="next-question" class="primary">Next</button><button id="give-up">Show answer</button><button id="repeat" hidden>Try again</button>
    <button id="study">Analyse</button>
  </div>
  <div class="card wide"><h2 id="task-heading"></h2><p id="task"></p><p id="explanation" class="faint" aria-live="polite"></p></div>
  <div class="card">
    <h2><label for="drill">Drill</label></h2>
    <select id="drill" class="full">
      <option value="mistakes">My mistakes</option><option value="endgames">Endgames</option><option value="openings">Openings</option>
    </select>
    <label class="field" data-drill="endgames">Empty squares <select id="empties"></select></label>
    <select id="repertoire" class="full" data-drill="openings" aria-label="The game with your lines"></select>
    <label class="field" data-drill="openings">You play <select id="repertoire-color"><option value="black">Black</option><option value="white">White</option></select></label>
    <select id="mistakes-from" class="full" data-drill="mistakes" aria-label="Mistakes from"></select>
    <p id="reviewing" class="faint" data-drill="mistakes" role="status"></p>
    <div class="row links" data-drill="mistakes">
      <button id="pause-review" class="link" hidden></button><button id="open-mistakes" class="link">Open a file</button>
      <button id="open-collection-review" class="link">Review a collection</button><button id="remove-list" class="link" hidden>Delete this list</button>
    </div>
    <input type="file" id="mistakes-file" hidden>
  </div>
  <div class="card">
    <h2>Progress</h2>
    <dl class="figures">
      <div><dt>To repeat</dt><dd id="count-due"></dd></div><div><dt>New</dt><dd id="count-new"></dd></div><div><dt>Solved</dt><dd id="count-solved"></dd></div>
    </dl>
  </div>
  <details class="keys wide"><summary>Keys</summary>
    <p><kbd>←↑↓→</kbd> or <kbd>WASD</kbd> move, <kbd>Tab</kbd> next legal move, <kbd>Esc</kbd> leave the board, <kbd>Enter</kbd> or <kbd>Space</kbd> play,
    <kbd>N</kbd> next position, <kbd>H</kbd> show the answer, <kbd>R</kbd> try again</p>
  </details>
  <dialog id="collection-review" aria-labelledby="collection-review-heading">
    <form id="collection-review-form">
      <h2 id="collection-review-heading">Review a collection</h2>
      <p class="faint">The engine looks for one player's mistakes while you go on using the board.</p>
      <select id="review-collection" class="full" aria-label="Collection"></select>
      <input type="text" id="review-player" placeholder="Player" aria-label="Player" maxlength="200" pattern=".*[^\\s,].*" required autofocus>
      <p id="review-fault" class="bad" role="alert"></p>
      <div class="row"><button class="primary">Review</button><button formmethod="dialog" formnovalidate>Cancel</button></div>
    </form>
  </dialog>`;
