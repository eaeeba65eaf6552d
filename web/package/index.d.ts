/** The `key=value` fields of a line. */
export type Fields = Record<string, string>;

/** Gets each `info` line of a reply: its fields, and all that follows `info `. */
export type InfoListener = (fields: Fields, text: string) => void;

export interface Engine {
  /**
   * Sends one command of the native protocol, and gives the fields of its `ok`. Commands run in the
   * order sent. It rejects with an {@link EngineError} on `error`.
   */
  send(command: string, onInfo?: InfoListener): Promise<Fields>;
  /** Has every search sent so far answer now, with its best move. */
  stop(): void;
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
