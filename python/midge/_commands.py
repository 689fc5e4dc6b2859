"""check(), bench(), compile() and eval(), each of which runs the command of that name."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, cast

import numpy as np
from numpy.typing import ArrayLike

import _midge_command

from ._accelerators import Fallback
from ._model_file import AnyPath, ModelBytes, ModelSource, Shapes, each_shape

Size = int | str  # Bytes, or text such as "64K".
Pixels = Literal["rgb565", "rgb565le", "rgb888", "grey"]
PixelRange = str | Sequence[float]  # Such as (0, 1), or "imagenet".
Regions = Mapping[str, Size]  # By name, fastest first.
Goal = Literal["speed", "ram"]
Format = Literal["plain", "arduino"]
State = Literal["carry", "reset"]
Kernels = Literal["tuned", "packed", "portable"]

_WRONG_USAGE = 2
_REPEATED_FLAGS = {"sources", "regions", "delegate_options"}  # Each flag takes one of them.


class Report(Mapping[str, Any]):
    """The keys of a command's `--json`. It prints as the command's text."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = dict(fields)
        self._text: str = self._fields.pop("text").rstrip()

    def __getitem__(self, key: str) -> Any:
        return self._fields[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __bool__(self) -> bool:
        """False if check() found a problem."""
        return bool(self.get("ok", True))

    def __repr__(self) -> str:
        return self._text


def check(
    model: ModelSource,
    *,
    target: str | None = None,
    board: str | None = None,
    clock: float | None = None,
    shape: Shapes | None = None,
    ram: Size | None = None,
    flash: Size | None = None,
    sources: AnyPath | Sequence[AnyPath] = (),
    accelerator: str | None = None,
    compiled: bool = False,
    optimize: Goal | None = None,
    quantized_io: bool = False,
    stream_input: bool = False,
    pixels: Pixels | None = None,
    range: PixelRange | None = None,
    regions: Regions | None = None,
    frontend: str | None = None,
    hop: int | None = None,
    sample_rate: int | None = None,
    audio_input: int | None = None,
    state: State | None = None,
    kernels: Kernels | None = None,
    signature: str | None = None,
) -> Report:
    """Says whether the model will run and fit, and if not, what to do. A no is a false Report."""
    return _run("check", model, **_as_options(locals()))


def bench(
    model: ModelSource,
    *inputs: ArrayLike,
    target: str | None = None,
    board: str | None = None,
    clock: float | None = None,
    compiled: bool = False,
    optimize: Goal | None = None,
    ram: Size | None = None,
    quantized_io: bool = False,
    stream_input: bool = False,
    pixels: Pixels | None = None,
    range: PixelRange | None = None,
    regions: Regions | None = None,
    frontend: str | None = None,
    hop: int | None = None,
    sample_rate: int | None = None,
    audio_input: int | None = None,
    state: State | None = None,
    kernels: Kernels | None = None,
    signature: str | None = None,
    shape: Shapes | None = None,
    firmware: AnyPath | None = None,
    threads: int | None = None,
    delegate: AnyPath | None = None,
    delegate_options: Mapping[str, object] | None = None,
    fallback: Fallback | None = None,
) -> Report:
    """Measures each layer, and a chip's RAM and flash. Without `inputs`, they are noise."""
    return _run("bench", model, *inputs, **_as_options(locals()))


def compile(
    model: ModelSource,
    output: AnyPath,
    *,
    target: str | None = None,
    board: str | None = None,
    name: str | None = None,
    format: Format | None = None,
    archive: bool = False,
    optimize: Goal | None = None,
    ram: Size | None = None,
    quantized_io: bool = False,
    stream_input: bool = False,
    pixels: Pixels | None = None,
    range: PixelRange | None = None,
    regions: Regions | None = None,
    frontend: str | None = None,
    hop: int | None = None,
    sample_rate: int | None = None,
    audio_input: int | None = None,
    state: State | None = None,
    kernels: Kernels | None = None,
    signature: str | None = None,
    shape: Shapes | None = None,
) -> Report:
    """Writes source code that runs the model, with a C API, into the folder `output`."""
    return _run("compile", model, **_as_options(locals()))


def eval(
    models: ModelSource | Sequence[ModelSource],
    *inputs: ArrayLike | AnyPath,
    truth: ArrayLike | AnyPath | None = None,
    labels: Sequence[str] | AnyPath | None = None,
    html: AnyPath | None = None,
    **options: object,
) -> Report:
    """Scores one model, or several against the first, on samples whose answers are known.

    Each input is an array of samples or a path, and so is `truth`, which may also be a list of
    names. `options` are the command's other flags, such as `output_index=1` or `range="0,1"`.
    """
    if truth is not None and not isinstance(truth, str | os.PathLike):
        truth = np.asarray(truth)
        if truth.dtype.kind in "OU":
            cells = [str(name).replace('"', '""') for name in truth.ravel()]
            options["truth"] = _Lines(f'"{cell}"' for cell in cells)
    if labels is not None and not isinstance(labels, str | os.PathLike):
        options["labels"] = _Lines(f"{number} {name}" for number, name in enumerate(labels))
    files = {"truth": truth, "labels": labels, "html": html}
    return _run("eval", models, *inputs, **files | _as_options(options))


class _Lines:
    """An option that the command takes as a text file."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.text = "".join(f"{line}\n" for line in lines)


def _as_file(value: object, stem: Path) -> object:
    """Saves what the command can only read from a file, and returns that file or else the value."""
    if isinstance(value, ModelBytes):
        (file := stem.with_suffix(".tflite")).write_bytes(value)
    elif isinstance(value, _Lines):
        (file := stem.with_suffix(".txt")).write_text(value.text, encoding="utf-8")
    elif isinstance(value, np.ndarray):
        np.save(file := stem.with_suffix(".npy"), value, allow_pickle=False)
    else:
        return value
    return file


def _as_options(arguments: Mapping[str, Any]) -> dict[str, object]:
    """A function's keyword arguments, with the names and the forms of the command's flags."""
    options: dict[str, object] = {}
    for name, value in arguments.items():
        if value is None or name in ("model", "inputs"):
            continue
        if name == "shape":
            value = [str(list(shape)) for shape in each_shape(value)]
        elif name == "range" and not isinstance(value, str):
            value = ",".join(map(str, value))
        elif isinstance(value, Mapping):
            value = [f"{key}={setting}" for key, setting in value.items()]
        options[name.removesuffix("s") if name in _REPEATED_FLAGS else name] = value
    return options


def _run(
    command: str,
    model: ModelSource | Sequence[ModelSource],
    *inputs: ArrayLike | AnyPath,
    **options: object,
) -> Report:
    models = [model] if isinstance(model, ModelBytes | str | os.PathLike) else model
    names = ["model"] if len(models) == 1 else [f"model_{k}" for k in range(len(models))]
    arrays = [x if isinstance(x, str | os.PathLike) else np.asarray(x) for x in inputs]
    with tempfile.TemporaryDirectory(prefix="midge-") as folder:
        paths = [_as_file(m, Path(folder, name)) for m, name in zip(models, names, strict=True)]
        options = {name: _as_file(value, Path(folder, name)) for name, value in options.items()}
        options["input"] = [_as_file(x, Path(folder, f"input_{k}")) for k, x in enumerate(arrays)]
        # An absolute path cannot be mistaken for a flag.
        absolute = [Path(cast("AnyPath", path)).absolute() for path in paths]
        done = subprocess.run(
            [_midge_command.PATH, command, *absolute, "--json", *_flags(options)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    # The folder is gone, so neither advice nor an error may name it.
    report = done.stdout.replace(json.dumps(folder + os.sep, ensure_ascii=False)[1:-1], "")
    errors = done.stderr.replace(folder + os.sep, "")
    if report:
        return Report(json.loads(report))
    message = errors.removeprefix("midge: ").rstrip()
    if done.returncode == _WRONG_USAGE:
        raise ValueError(message)
    raise RuntimeError(message or f"midge {command} was stopped, with status {done.returncode}.")


def _flags(options: Mapping[str, object]) -> Iterator[str]:
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        for item in value if isinstance(value, list | tuple) else [value]:
            if item is True:
                yield flag
            elif item is not None and item is not False:
                yield flag
                yield os.fspath(item) if isinstance(item, os.PathLike) else str(item)
