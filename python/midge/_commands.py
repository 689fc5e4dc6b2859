"""check(), bench() and compile(), each of which runs the command of that name."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

import _midge_command

from ._accelerators import Fallback
from ._model_file import AnyPath, ModelBytes, ModelSource, Shapes, each_shape

Size = int | str  # Bytes, or text such as "64K".
Goal = Literal["speed", "ram"]
Format = Literal["plain", "arduino"]
Kernels = Literal["tuned", "packed", "portable"]

_WRONG_USAGE = 2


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
    target: str = "host",
    shape: Shapes | None = None,
    ram: Size | None = None,
    flash: Size | None = None,
    sources: AnyPath | Sequence[AnyPath] = (),
    accelerator: str | None = None,
) -> Report:
    """Says whether the model will run and fit, and if not, what to do. A no is a false Report."""
    return _run(
        "check",
        model,
        target=target,
        shape=_texts(shape),
        ram=ram,
        flash=flash,
        source=sources,
        accelerator=accelerator,
    )


def bench(
    model: ModelSource,
    *inputs: ArrayLike,
    target: str = "host",
    compiled: bool = False,
    optimize: Goal | None = None,
    ram: Size | None = None,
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
    return _run(
        "bench",
        model,
        *inputs,
        target=target,
        compiled=compiled,
        optimize=optimize,
        ram=ram,
        kernels=kernels,
        signature=signature,
        shape=_texts(shape),
        firmware=firmware,
        threads=threads,
        delegate=delegate,
        delegate_option=[f"{key}={value}" for key, value in (delegate_options or {}).items()],
        fallback=fallback,
    )


def compile(
    model: ModelSource,
    output: AnyPath,
    *,
    target: str,
    name: str | None = None,
    format: Format | None = None,
    archive: bool = False,
    optimize: Goal | None = None,
    ram: Size | None = None,
    kernels: Kernels | None = None,
    signature: str | None = None,
    shape: Shapes | None = None,
) -> Report:
    """Writes source code that runs the model, with a C API, into the folder `output`."""
    return _run(
        "compile",
        model,
        output=output,
        target=target,
        name=name,
        format=format,
        archive=archive,
        optimize=optimize,
        ram=ram,
        kernels=kernels,
        signature=signature,
        shape=_texts(shape),
    )


def _texts(shapes: Shapes | None) -> list[str]:
    return [] if shapes is None else [str(list(shape)) for shape in each_shape(shapes)]


def _run(command: str, model: ModelSource, *inputs: ArrayLike, **options: object) -> Report:
    with tempfile.TemporaryDirectory(prefix="midge-") as folder:
        if isinstance(model, ModelBytes):
            content, model = model, Path(folder, "model.tflite")
            model.write_bytes(content)
        files = [Path(folder, f"input_{k}.npy") for k in range(len(inputs))]
        for file, array in zip(files, inputs, strict=True):
            np.save(file, array, allow_pickle=False)
        flags = _flags(options | {"input": files})
        done = subprocess.run(
            # An absolute path cannot be mistaken for a flag.
            [_midge_command.PATH, command, Path(model).absolute(), "--json", *flags],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
        )
    # The folder is gone, so neither advice nor an error may name it.
    report, errors = (text.replace(folder + os.sep, "") for text in (done.stdout, done.stderr))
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
