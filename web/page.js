// Turns the form into midge's own commands, and shows what they say. What comes from a model is
// only ever set as text, or lies in the page of `midge inspect`, in a frame that runs no scripts.
"use strict";

// A tab has about 2 GB, and a model is in it several times.
const MOST_MEGABYTES = 256;

/** @param {string} id */
const element = (id) => document.getElementById(id);

/** @type {Model | null} */
let model = null;
// New choices stop whatever the old ones started.
let current = new AbortController();

/** @param {string} task What is being done, or "" once it is over. */
function showProgress(task) {
  element("task").textContent = task;
  element("progress").hidden = !task;
  for (const button of element("downloads").querySelectorAll("button")) button.disabled = !!task;
}

/**
 * @param {boolean} isYes
 * @param {string} verdict
 * @param {string} report
 */
function showAnswer(isYes, verdict, report) {
  element("answer").className = isYes ? "yes" : "no";
  element("answer").hidden = false;
  element("verdict").textContent = verdict;
  // Sentences wrap on a narrow screen, and tables scroll.
  const paragraphs = report.trim().split(/(?<=\n\n)/).filter(Boolean).map((text) => {
    const paragraph = document.createElement("span");
    paragraph.textContent = text;
    if (/\S {2,}\S/.test(text.split("\n")[0])) paragraph.className = "table";
    return paragraph;
  });
  element("report").replaceChildren(...paragraphs);
}

/** @param {Outcome} outcome */
const complaintOf = ({errors}) => errors.replace(/^midge: /, "").trim();

/**
 * The words that check, inspect and compile all take.
 * @returns {string[]}
 */
function modelWords() {
  const path = model.name.startsWith("-") ? `./${model.name}` : model.name;
  const array = element("array").value.trim();
  const goal = element("engine").value;
  const typed = element("flags").value.matchAll(/"([^"]*)"|'([^']*)'|\S+/g);
  return [
    array ? `${path}:${array}` : path,
    element("board").value,
    ...(["speed", "ram"].includes(goal) ? ["--optimize", goal] : []),
    ...Array.from(typed, (match) => match[1] ?? match[2] ?? match[0]),
  ];
}

/**
 * Runs `work` in place of any earlier work, and shows what the browser has against it.
 * @param {(signal: AbortSignal) => Promise<void>} work
 */
async function start(work) {
  current.abort();
  const {signal} = (current = new AbortController());
  try {
    await work(signal);
  } catch (error) {
    if (!signal.aborted) showAnswer(false, "The browser could not do this.", String(error));
  }
  if (!signal.aborted) showProgress("");
}

function clearResults() {
  for (const id of ["answer", "downloads", "map", "no-map"]) element(id).hidden = true;
  element("next-step").textContent = "";
}

/** @param {AbortSignal} signal */
async function examine(signal) {
  if (!model) return;
  clearResults();
  const words = modelWords();
  if (element("engine").value !== "interpreter") words.push("--compiled");

  showProgress("Checking the model (step 1 of 2)…");
  const check = await runMidge({words: ["check", ...words, "--json"], model}, signal);
  if (!check.report.startsWith("{")) {
    showAnswer(false, "midge cannot check this.", complaintOf(check) || check.report);
    return;
  }
  const report = JSON.parse(check.report);
  showAnswer(report.ok, report.verdict, report.text.replace(report.verdict, ""));
  // Without these figures, the model cannot be loaded or compiled at all.
  if (!report.interpreter && !report.compiled) return;
  element("downloads").hidden = !report.compiled;

  showProgress("Drawing its memory and layers (step 2 of 2)…");
  const output = "/map.html";
  const job = {words: ["inspect", ...words, "--html", output], model, output};
  const inspect = await runMidge(job, signal);
  const page = await inspect.file?.text();
  signal.throwIfAborted();
  if (page) element("map").srcdoc = page;
  element("no-map").textContent = page ? "" : `There is no memory map: ${complaintOf(inspect)}`;
  element(page ? "map" : "no-map").hidden = false;
}

/**
 * @param {string} fileName
 * @param {string[]} words A command that writes a zip, without its -o.
 */
function download(fileName, words) {
  return start(async (signal) => {
    showProgress(`Making ${fileName}…`);
    const output = "/download.zip";
    const made = await runMidge({words: [...words, "-o", output], model, output}, signal);
    element("next-step").className = made.file ? "" : "no";
    element("next-step").textContent =
      made.file ? made.report.replace(output, () => fileName) : complaintOf(made);
    if (!made.file) return;
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([made.file], {type: "application/zip"}));
    link.download = fileName;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  });
}

/** @param {string} format */
function downloadCode(format) {
  const name = element("name").value.trim();
  return download(
    `${name}.zip`, ["compile", ...modelWords(), `--name=${name}`, "--format", format]);
}

/** @param {File} file */
function openFile(file) {
  return start(async (signal) => {
    model = null;
    clearResults();
    element("file-name").textContent = file.name;
    element("invitation").textContent = "Drop or choose another file";
    element("offer").hidden = true;
    if (file.size > MOST_MEGABYTES * 2 ** 20) {
      const limit = `This page takes up to ${MOST_MEGABYTES} MB. Use the midge command.`;
      showAnswer(false, "The file is too large.", limit);
      return;
    }
    showProgress("Reading the file…");
    const bytes = await file.arrayBuffer();
    signal.throwIfAborted();
    model = {name: file.name, bytes};
    await boardsListed;
    await examine(signal);
  });
}

async function listBoards() {
  const {boards, targets} = JSON.parse((await runMidge({words: ["boards", "--json"]})).report);
  const others = document.createElement("optgroup");
  others.label = "Any other board, by its chip";
  for (const target of targets) {
    if (target !== "host") others.append(new Option(target, `--target=${target}`));
  }
  const named = boards.map((board) => new Option(board.title, `--board=${board.name}`));
  element("board").append(...named, others);
}

// The frame is as tall as its page, so that there is one thing to scroll.
function fitFrame() {
  const frame = element("map");
  const page = frame.contentDocument;
  page.body.style.padding = "0";
  new ResizeObserver(() => {
    frame.style.height = `${Math.ceil(page.documentElement.getBoundingClientRect().height)}px`;
  }).observe(page.documentElement);
  // It would otherwise be a hole in the page, where the browser opens a dropped file itself.
  takeDrops(page);
}

/** @param {Document} page */
function takeDrops(page) {
  /** @param {boolean} isOver */
  const highlight = (isOver) => document.body.classList.toggle("dragging", isOver);
  page.addEventListener("dragover", (event) => {
    event.preventDefault();
    highlight(true);
  });
  page.addEventListener("dragleave", () => highlight(false));
  page.addEventListener("drop", (event) => {
    highlight(false);
    const [file, ...others] = event.dataTransfer.files;
    if (!file) return;
    event.preventDefault();
    if (others.length === 0) {
      openFile(file);
      return;
    }
    start(async () => {
      clearResults();
      const advice = "Drop only the .tflite file, or the source file that has the model's bytes.";
      showAnswer(false, "That was several files.", advice);
    });
  });
}

const boardsListed = listBoards();
start(async () => {
  await boardsListed.catch((error) => {
    throw new Error(`${error.message}. This page needs a browser from 2023 or later.`);
  });
});

takeDrops(document);
element("map").addEventListener("load", fitFrame);
element("choices").addEventListener("submit", (event) => event.preventDefault());
for (const id of ["board", "engine", "array", "flags"]) {
  element(id).addEventListener("change", () => model && start(examine));
}
element("file").addEventListener("change", ({target}) => {
  if (target.files.length > 0) openFile(target.files[0]);
  // So that the same file can be chosen again, once it has been converted again.
  target.value = "";
});
element("example").addEventListener("click", async () => {
  openFile(new File([await unpack("digits")], "digits.tflite"));
});
element("get-arduino").addEventListener("click", () => downloadCode("arduino"));
element("get-plain").addEventListener("click", () => downloadCode("plain"));
element("get-interpreter").addEventListener("click", () => {
  download("midge.zip", ["package", "arduino"]);
});
