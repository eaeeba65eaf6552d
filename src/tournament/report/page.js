// The page of `report --html`.

import { byId } from "../../../web/drawing/elements.js";
import { pageData } from "../../util/html/viewer.js";
import { gameBrowser, linkCrosstable } from "./games.js";

/** @type {{ players: string[], files: string[], games: import("./results.js").Game[] }} */
const report = pageData();
linkCrosstable(byId("crosstable", HTMLTableElement), report.players);
gameBrowser(report).setGames(report.games);
