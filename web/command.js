// The midge command, for the page. Each run has a worker of its own, which keeps the page alive,
// gives back all its memory and can be stopped at any time.
"use strict";

/**
 * @typedef {{name: string, bytes: ArrayBuffer}} Model
 * @typedef {{words: string[], model?: Model, output?: string}} Job It writes `output`.
 * @typedef {{status: number, report: string, errors: string, file: Blob | null}} Outcome
 */

/**
 * One of the files that assemble.py put in the page.
 * @param {string} id
 * @returns {Promise<ArrayBuffer>}
 */
function unpack(id) {
  const text = atob(document.getElementById(id).textContent);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) packed[i] = text.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).arrayBuffer();
}

async function load() {
  const program = await WebAssembly.compile(await unpack("program"));
  const script = new Blob([await unpack("worker")], {type: "text/javascript"});
  return {program, script: URL.createObjectURL(script)};
}

const loading = load();

/**
 * @param {Job} job
 * @param {AbortSignal} [signal] Stops it, and then the promise is rejected.
 * @returns {Promise<Outcome>}
 */
async function runMidge(job, signal) {
  const {program, script} = await loading;
  signal?.throwIfAborted();
  const worker = new Worker(script);
  try {
    return await new Promise((resolve, reject) => {
      signal?.addEventListener("abort", () => reject(signal.reason));
      worker.onmessage = ({data}) => resolve(data);
      worker.onerror = ({message}) => reject(new Error(message));
      worker.postMessage({...job, program});
    });
  } finally {
    worker.terminate();
  }
}
