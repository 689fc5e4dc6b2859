// Runs the midge command once, in a file system of its own. It follows Emscripten's createMidge().
"use strict";

/** @param {MessageEvent<Job & {program: WebAssembly.Module}>} event */
onmessage = async ({data: {program, words, model, output}}) => {
  /** @type {Outcome} */
  const outcome = {status: 1, report: "", errors: "", file: null};
  try {
    const midge = await createMidge({
      instantiateWasm: (imports, receive) => receive(new WebAssembly.Instance(program, imports)),
      print: (line) => (outcome.report += `${line}\n`),
      printErr: (line) => (outcome.errors += `${line}\n`),
    });
    midge.FS.mkdir("/models");
    midge.FS.chdir("/models");
    if (model) {
      const bytes = new Uint8Array(model.bytes);
      midge.FS.writeFile(model.name, bytes, {canOwn: true});
    }
    outcome.status = midge.callMain(words);
    if (output && outcome.status === 0) outcome.file = new Blob([midge.FS.readFile(output)]);
  } catch (error) {
    outcome.status = 1;
    outcome.errors += `The browser stopped midge (${error.message}). Try the midge command.`;
  }
  postMessage(outcome);
};
