/** @import { Bindings, Engine, Job, Message, Reply } from "./types.js" */

/**
 * The whole of the worker. It is started from its own source text, so it must refer to nothing outside itself.
 *
 * @param {() => Bindings} glue
 */
export function workerMain(glue) {
  const bindings = glue();
  /** @type {Engine | undefined} */
  let engine;
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();
  /** @type {{ name: string, read: Promise<ArrayBuffer | undefined> }[]} */
  const reads = [];
  /** @param {Reply} reply */
  const send = (reply) => postMessage(reply);

  /** Enough runs of a small example for the browser to optimise the analysis. docs/page.md has what they save. */
  const WARM_UP_RUNS = 50;
  /** Uses the time before the first input, a few milliseconds at a go. @param {number} left */
  function warmUp(left) {
    if (left === 0 || engine || reads.length > 0) return;
    bindings.Engine.warmUp();
    setTimeout(() => warmUp(left - 1));
  }

  /** @param {number} id @param {Job} job */
  async function run(id, job) {
    if ("request" in job) return (engine ??= new bindings.Engine()).ask(job.request);
    engine?.free();
    engine = new bindings.Engine();
    // Each is let go as soon as it is copied in, so that memory never holds all the inputs twice.
    const own = reads.splice(0).reverse();
    for (let next = own.pop(); next; next = own.pop()) {
      const bytes = await next.read;
      if (!bytes) throw `Could not read \`${next.name}\`. If it has changed or moved since you added it, add it again.`;
      engine.add(next.name, new Uint8Array(bytes));
    }
    let last = 0;
    return engine.explain(job.today, (done, total) => {
      if (performance.now() - last < 100) return;
      last = performance.now();
      send({ id, done, total });
    });
  }

  /** @param {MessageEvent<Message>} event */
  onmessage = ({ data }) => {
    if ("module" in data) {
      queue = bindings({ module_or_path: data.module });
      // A failure to start is reported with the first job.
      queue.then(() => warmUp(WARM_UP_RUNS), () => undefined);
      return;
    }
    if ("input" in data) {
      // One byte past the core's limit of 512 MiB is enough for it to refuse the input.
      const read = data.input.blob.slice(0, 2 ** 29 + 1).arrayBuffer();
      reads.push({ name: data.input.name, read: read.catch(() => undefined) });
      return;
    }
    const { id, job } = data;
    queue = queue
      .then(() => run(id, job))
      .then(
        (text) => send({ id, text }),
        // A refusal is thrown as a plain string. Anything else is a trap, after which the module cannot be trusted.
        (error) => send({ id, error: String(error), crashed: typeof error !== "string" }),
      );
  };
}
