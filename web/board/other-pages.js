// The pages besides Play. `main.js` loads this when one of them is first needed.

import { AnalyseController } from "./analyse/controller.js";
import { GameListController } from "./analyse/game-list.js";
import { Importer } from "./analyse/import.js";
import { page as learn } from "./learn.js";
import { PracticeController } from "./practice/controller.js";
import { SetupController } from "./setup.js";
import { LibraryList } from "./storage/library.js";

const library = new LibraryList();
const list = new GameListController(library);

export const importer = new Importer(list);
/** @type {Record<string, import("./main.js").Page>} */
export const PAGES = { analyse: new AnalyseController(list), setup: new SetupController(), practice: new PracticeController(library), learn };
