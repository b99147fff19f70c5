// Runs the core in workers: one for a command, and others for its chains. Aborting ends them all.
import * as embedded from "precisio-embedded";

const script = URL.createObjectURL(new Blob([embedded.worker], { type: "text/javascript" }));

async function compile(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(stream).arrayBuffer());
}

// A browser without relaxed SIMD refuses the first.
const compiling = compile(embedded.fused).catch(() => compile(embedded.plain));

/** How far a command goes: web_step of web/core/host.h. */
export const STEP = { read: 0, run: 1, write: 2 };

/** A worker that lives until `signal` aborts, as `ask(task, listen)`. */
function hire(signal) {
  signal.throwIfAborted();
  const worker = new Worker(script);
  let fail;
  signal.addEventListener("abort", () => {
    worker.terminate();
    fail?.(signal.reason);
  });
  const tell = (message, arrays = []) =>
    worker.postMessage(
      message,
      arrays.map((array) => array.buffer),
    );
  const ask = (task, listen = () => {}) =>
    new Promise((resolve, reject) => {
      fail = reject;
      worker.onerror = (event) => reject(new Error(event.message));
      worker.onmessage = ({ data }) => {
        if (!data.reply) Promise.resolve(listen(data, tell)).catch(reject);
        else if (data.reply.message == null) resolve(data.reply);
        else reject(new Error(data.reply.message));
      };
      tell(task, task.bytes && [task.bytes]);
    });
  return ask;
}

/** Runs `body(signal)`, and then ends the workers that it hired. */
async function withWorkers(outer, body) {
  const own = new AbortController();
  outer?.addEventListener("abort", () => own.abort(outer.reason));
  try {
    return await body(own.signal);
  } finally {
    own.abort();
  }
}

/** Runs one round's jobs, each on the next worker that is free, and tells how much is done. */
async function runRound(jobs, crew, tell) {
  const compiled = await compiling;
  const shares = jobs.map(() => 0);
  const waiting = jobs.keys();
  async function work(ask) {
    for (const index of waiting) {
      const reply = await ask({ task: "job", compiled, bytes: jobs[index] }, ({ progress }) => {
        shares[index] = progress.fraction;
        tell({ done: Math.min(0.999, shares.reduce((a, b) => a + b) / jobs.length) });
      });
      [jobs[index], shares[index]] = [reply.bytes, 1];
    }
  }
  await Promise.all(crew.map(work));
  tell({ done: 1, jobs }, jobs);
}

/**
 * Runs a command line, less its program and folder, among the `inputs` that it names.
 * @returns {Promise<{value: object, files: File[]}>} the core's answer, and any files written
 */
export async function runCommand({ words, inputs }, step, { signal, onProgress = () => {} }) {
  return withWorkers(signal, async (alive) => {
    const crew = [];
    const task = { task: "command", compiled: await compiling, words, inputs, step };
    return hire(alive)(task, ({ progress, jobs }, tell) => {
      if (progress) return onProgress(progress);
      while (crew.length < Math.min(jobs.length, navigator.hardwareConcurrency || 1)) {
        crew.push(hire(alive));
      }
      return runRound(jobs, crew, tell);
    });
  });
}

const askOnce = (task) => withWorkers(null, async (alive) => (await hire(alive)(task)).value);

export const listOptions = async (verb) =>
  askOnce({ task: "options", compiled: await compiling, verb });

/** Copies as plain CSV of those of a command's `tables` that are not that. Both go by option. */
export const plainTables = async (command, tables) =>
  askOnce({ task: "plain", compiled: await compiling, ...command, tables, step: STEP.read });

export const zip = (files) => askOnce({ task: "zip", files });
