// The one way in which the pages drop an answer that has come too late.

/** Gives each new request a signal, and aborts the signal of the one before. */
export class Latest {
  #controller = new AbortController();

  cancel() {
    this.#controller.abort();
  }

  start() {
    this.cancel();
    return (this.#controller = new AbortController()).signal;
  }

  /** The signal of the request under way. */
  get signal() {
    return this.#controller.signal;
  }
}

/** Whether a request ended because another took its place. @param {unknown} fault */
export const isStale = (fault) => fault instanceof DOMException && fault.name === "AbortError";

/** The answer, unless the signal is aborted before it comes. @template T @param {Promise<T>} answer @param {AbortSignal} signal */
export const unlessStale = (answer, signal) => answer.finally(() => signal.throwIfAborted());
