/** The `key=value` fields of a line. */
export type Fields = Record<string, string>;

/** Gets each `info` line of a reply: its fields, and all that follows `info `. */
export type InfoListener = (fields: Fields, text: string) => void;

export type Color = "black" | "white";

/** A search ends at the first limit that it meets. With none, the level decides. */
export interface Limits {
  depth?: number;
  nodes?: number;
  /** In milliseconds. */
  movetime?: number;
  /** Search until the position is solved, or `stop()` is called. */
  infinite?: boolean;
}

/** A move, with what the search found. */
export interface Choice {
  /** A square such as `f5`, or `pass`. */
  move: string;
  /** For the side that moves. */
  score: number;
  /** The named levels score in points of their own until they solve. */
  unit: "discs" | "points";
  /** Whether the score is the proven final margin. */
  exact: boolean;
  fromBook: boolean;
  depth: number;
  nodes: number;
  /** The expected line of play, from the move on. */
  pv: string[];
}

export interface State {
  /** 64 characters, row by row from a1: `X` for Black, `O` for White and `-` for empty. */
  board: string;
  turn: Color;
  /** Only `pass` when that is forced, and none when the game is over. */
  legal: string[];
  /** The squares played so far. */
  history: string[];
  /** The discs that the last move flipped. */
  flips: string[];
  black: number;
  white: number;
  over: boolean;
  /** Black's final margin, with the empty squares going to the winner. */
  margin: number | null;
  /** The side that has resigned, and so lost by 64. */
  resigned: Color | null;
}

/** The common commands, with typed replies. Each rejects as `send` does. */
export interface Commands {
  newGame(): Promise<void>;
  /** Such as `easy`, `skill-5`, `8` or `max`. */
  setLevel(level: string | number): Promise<void>;
  setPosition(board: string, turn: Color): Promise<void>;
  /** Plays all of the moves, or none if one is illegal. */
  play(...moves: string[]): Promise<void>;
  /** Takes back this many discs, or all from a side's last one. A resignation counts as a disc. */
  undo(count?: number | Color): Promise<void>;
  /** Ends the game as a loss for a side, which by default is the one to move. */
  resign(side?: Color): Promise<void>;
  state(): Promise<State>;
  /** Has the engine choose a move and play it. */
  go(limits?: Limits): Promise<Choice & { flips: string[] }>;
  /** Scores the best moves, best first. `onUpdate` gets the ranking of each depth. */
  hint(options?: Limits & { count?: number | "all"; level?: string | number; onUpdate?: (ranking: Choice[]) => void }): Promise<Choice[]>;
  /** Finds the perfect move and the final margin, and plays nothing. */
  solve(limits?: Limits): Promise<Choice>;
}

export interface Engine extends Commands {
  /**
   * Sends one command of the native protocol, and gives the fields of its `ok`. Commands run in the
   * order sent. It rejects with an {@link EngineError} on `error`.
   */
  send(command: string, onInfo?: InfoListener): Promise<Fields>;
  /** Has every search sent so far answer now, with its best move. */
  stop(): void;
  /** Like `stop()`, but a `go` plays nothing, and rejects with the code `cancelled`. */
  cancel(): void;
  /** Ends the engine. Commands that are still waiting reject with the code `closed`. */
  close(): Promise<void>;
}

export interface Options {
  /** The WebSocket of `reversi gui`, such as `ws://127.0.0.1:8064/engine`, in place of WebAssembly. */
  url?: string | URL;
  /** Where the weights are, plain or gzipped. They are fetched when a command first needs them. */
  weights?: string | URL;
}

export class EngineError extends Error {
  constructor(code: string, message: string);
  /** One of the protocol's codes, `closed` once the engine is gone, or `fetch` if a part of it cannot be had. */
  code: string;
}

export function createEngine(options?: Options): Promise<Engine>;
