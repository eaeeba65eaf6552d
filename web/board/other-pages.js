// The pages besides Play. `main.js` loads this when one of them is first needed.

import { AnalyseController } from "./analyse/controller.js";
import { GameListController } from "./analyse/game-list.js";
import { Importer } from "./analyse/import.js";
import { page as learn } from "./learn.js";
import { SetupController } from "./setup.js";

const list = new GameListController();

export const importer = new Importer(list);
/** @type {Record<string, import("./main.js").Page>} */
export const PAGES = { analyse: new AnalyseController(list), setup: new SetupController(), learn };
