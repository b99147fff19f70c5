// One instance of the WebAssembly module, in a worker. web/core/host.h is the other side.
import createRuntime from "precisio-runtime";

/** Room for the C stack's frames while a call sleeps. */
const SAVED_STACK_BYTES = 1 << 16;
const UNWINDING = 1;
const REWINDING = 2;

/** `host` has `progress(stage, fraction, left)`, `send(address, size)`, and `wait()`, a promise. */
export async function instantiate(compiled, host) {
  let core, answer, savedStack, news;

  // Binaryen's Asyncify lets C sleep: the call returns early, and is later wound back to here.
  function wait() {
    if (core.asyncify_get_state() === REWINDING) {
      core.asyncify_stop_rewind();
      return news;
    }
    savedStack ??= runtime._malloc(SAVED_STACK_BYTES);
    const bounds = new Uint32Array(runtime.HEAPU8.buffer, savedStack, 2);
    bounds.set([savedStack + bounds.byteLength, savedStack + SAVED_STACK_BYTES]);
    core.asyncify_start_unwind(savedStack);
  }

  const own = { ...host, wait, answer: (text) => (answer = text) };
  const runtime = await new Promise((resolve, reject) => {
    const instantiateWasm = (imports, receive) =>
      WebAssembly.instantiate(compiled, imports).then((instance) => {
        core = instance.exports;
        receive(instance, compiled);
      }, reject);
    createRuntime({ instantiateWasm, host: own }).then(resolve, reject);
  });

  return {
    files: runtime.FS,
    /** A view of the module's memory, which is good until the next call. */
    view: (address, size) => runtime.HEAPU8.subarray(address, address + size),
    /** Copies bytes into the module's memory, and gives their address. */
    put(bytes) {
      const address = runtime._malloc(bytes.length);
      if (!address) throw new RangeError("out of memory");
      runtime.HEAPU8.set(bytes, address);
      return address;
    },
    free: runtime._free,
    /** Calls a function of host.h, and gives its `value` or the `message` of its failure. */
    async call(name, ...words) {
      let status = core[`web_${name}`](...words);
      while (core.asyncify_get_state() === UNWINDING) {
        core.asyncify_stop_unwind();
        news = await host.wait();
        core.asyncify_start_rewind(savedStack);
        status = core[`web_${name}`](...words);
      }
      return status === 0 ? { value: JSON.parse(answer) } : { message: answer };
    },
  };
}
