/** @import { Bindings, Engine, Job, Reply } from "./types.js" */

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
  /** @param {Reply} reply */
  const send = (reply) => postMessage(reply);

  /** @param {number} id @param {Job} job */
  async function run(id, job) {
    if ("request" in job) return (engine ??= new bindings.Engine()).ask(job.request);
    engine?.free();
    engine = new bindings.Engine();
    // The browser reads all the files while the first ones are being copied in. An unreadable one yields nothing.
    const reads = job.inputs.map(({ name, blob }) => ({ name, read: blob.arrayBuffer().catch(() => undefined) }));
    for (let next = reads.shift(); next; next = reads.shift()) {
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

  /** @param {MessageEvent<{ module: WebAssembly.Module } | { id: number, job: Job }>} event */
  onmessage = ({ data }) => {
    if ("module" in data) {
      queue = bindings({ module_or_path: data.module });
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
