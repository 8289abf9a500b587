/** @import { Bindings, Job, NamedBlob, Reply } from "./types.js" */
import { workerMain } from "./worker.js";

/** How long to hand over files before a pause. Each takes up to a millisecond, and a folder may hold thousands. */
const SLICE_MS = 20;

const NO_WORKER = "The browser would not start plansift's worker, so there is no answer. Reload the page, and try again.";

/**
 * The address of a script that calls `main` with `glue`. Both go into it as their source text, because a worker file
 * does not load from `file://` or in a sandboxed frame.
 *
 * @template T
 * @param {(glue: () => T) => void} main
 * @param {() => T} glue
 */
export function workerUrl(main, glue) {
  return URL.createObjectURL(new Blob([`(${main})(${glue})`], { type: "text/javascript" }));
}

/** @param {string} cause */
const crashMessage = (cause) =>
  `plansift crashed while it worked on these inputs (${cause}), so it has no answer. Your inputs are kept. ` +
  "If they are very large, the browser may have run out of memory: use the command line instead.";

/**
 * @typedef {object} Waiting
 * @property {(text: string) => void} resolve
 * @property {(message: string | undefined) => void} reject Gets no message when the job was cancelled.
 * @property {(done: number, total: number) => void} [onProgress]
 */

/** The page's end of the worker: it starts one, hands it jobs, and replaces it after a cancellation or a crash. */
export class WorkerClient {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Map<number, Waiting>} */
  #waiting = new Map();
  /** @type {Worker | undefined} The worker, while it has only some of the inputs. */
  #sending;
  #nextId = 0;
  #module;
  #url;

  /** @param {() => Bindings} glue @param {WebAssembly.Module} module */
  constructor(glue, module) {
    this.#module = module;
    this.#url = workerUrl(workerMain, glue);
    // Started now, so that it is ready by the time that something is pasted.
    this.#worker = this.#spawn();
  }

  /**
   * Explains the inputs, and gives the overview of the report. The report itself stays in the worker.
   *
   * @param {NamedBlob[]} inputs
   * @param {Waiting["onProgress"]} onProgress
   */
  async explain(inputs, onProgress) {
    if (this.#sending || this.#waiting.size > 0) this.stop();
    const worker = (this.#sending = this.#worker ??= this.#spawn());
    let since = performance.now();
    for (const input of inputs) {
      if (performance.now() - since > SLICE_MS) {
        await new Promise((resolve) => setTimeout(resolve));
        if (this.#worker !== worker) return Promise.reject(undefined);
        since = performance.now();
      }
      worker?.postMessage({ input });
    }
    this.#sending = undefined;
    return this.#send({ today: new Date().toISOString().slice(0, 10) }, onProgress);
  }

  /**
   * Asks for a part of the last report.
   *
   * @param {string} request
   */
  ask(request) {
    return this.#send({ request });
  }

  /**
   * Ends the worker, with its jobs and all that it holds.
   *
   * @param {string} [message] Why, unless it was asked for.
   */
  stop(message) {
    this.#worker?.terminate();
    this.#worker = this.#sending = undefined;
    for (const { reject } of this.#waiting.values()) reject(message);
    this.#waiting.clear();
  }

  /** Stops for good. */
  close() {
    this.stop();
    URL.revokeObjectURL(this.#url);
  }

  #spawn() {
    try {
      const worker = new Worker(this.#url);
      worker.onmessage = ({ data }) => this.#receive(data);
      worker.onmessageerror = worker.onerror = () => this.stop(NO_WORKER);
      worker.postMessage({ module: this.#module });
      return worker;
    } catch {
      return undefined;
    }
  }

  /** @param {Job} job @param {Waiting["onProgress"]} [onProgress] @returns {Promise<string>} */
  #send(job, onProgress) {
    const worker = (this.#worker ??= this.#spawn());
    if (!worker) return Promise.reject(NO_WORKER);
    return new Promise((resolve, reject) => {
      const id = this.#nextId++;
      this.#waiting.set(id, { resolve, reject, onProgress });
      worker.postMessage({ id, job });
    });
  }

  /** @param {Reply} reply */
  #receive(reply) {
    const waiting = this.#waiting.get(reply.id);
    if ("done" in reply) return waiting?.onProgress?.(reply.done, reply.total);
    if ("crashed" in reply && reply.crashed) return this.stop(crashMessage(reply.error));
    this.#waiting.delete(reply.id);
    return "text" in reply ? waiting?.resolve(reply.text) : waiting?.reject(reply.error);
  }
}
