// The page of `report --html`.

import { gameBrowser, linkCrosstable } from "#pages/games.js";
import { pageData } from "#pages/viewer.js";
import { byId } from "#views/elements.js";

/** @type {{ players: string[], files: string[], games: import("#pages/games.js").Game[] }} */
const report = pageData();
linkCrosstable(byId("crosstable", HTMLTableElement), report.players);
gameBrowser(report).setGames(report.games);
