"""What Interpreter and Model share: a load that can change its shapes, and can be pickled."""

import operator
import threading
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any, NamedTuple, get_args

import numpy as np

from . import _fork, _native
from ._accelerators import Delegate, Fallback
from ._model_file import Array, Shape, declared_shape, dtype_of

InputShapes = Mapping[int, Shape]  # By the input's position in its subgraph.


@dataclass(frozen=True)
class Settings:
    threads: int
    delegates: tuple[Delegate, ...]
    fallback: Fallback
    portable: bool = False
    keep_everything: bool = False
    only_subgraph: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.threads, int) or self.threads < 1:
            raise ValueError(f"The number of threads must be 1 or more, not {self.threads!r}.")
        if self.fallback not in get_args(Fallback):
            raise ValueError(
                f"fallback must be one of {get_args(Fallback)}, not {self.fallback!r}."
            )
        for delegate in self.delegates:
            if not isinstance(delegate, Delegate):
                raise TypeError(f"A delegate must come from midge.load_delegate(): {delegate!r}")


class Layout(NamedTuple):
    dtype: np.dtype[Any]
    shape: Shape


class Endpoints(NamedTuple):
    inputs: list[Layout]
    outputs: list[Layout]


class Engine:
    """Whoever uses one holds its `lock`, since a session runs without the GIL."""

    def __init__(self, file: _native.ModelFile, settings: Settings) -> None:
        self.file = file
        self.bare_lock = _fork.new_lock()  # For a caller that gives way to a fork by itself.
        self.loaded = False
        self.settings = settings
        self._shapes: dict[int, InputShapes] = {}  # By subgraph.
        self._refused: frozenset[int] = frozenset()  # Signatures' subgraphs that cannot run.
        self._endpoints: dict[int, Endpoints] = {}
        self._state_use: _native.StateUse | None = None
        self.session: _native.Session

    @property
    def lock(self) -> "threading.RLock":
        _fork.give_way()
        return self.bare_lock

    def load(self, subgraph: int, shapes: InputShapes) -> bool:
        """Gives the inputs these shapes, and says whether that took a new session.

        A failure changes nothing.
        """
        if self.has(subgraph):
            inputs = self.endpoints(subgraph).inputs
            if all(inputs[position].shape == shape for position, shape in shapes.items()):
                return False
        all_shapes = self._shapes | {subgraph: {**self._shapes.get(subgraph, {}), **shapes}}
        try:
            session, refused = self._session_with(subgraph, all_shapes)
        except RuntimeError as error:
            if not shapes:
                raise
            raise RuntimeError(f"{self._compare(subgraph, shapes)}\n{error}") from None
        if self.loaded:
            self._inherit_state(session)
        self.session, self._shapes, self._endpoints, self.loaded = session, all_shapes, {}, True
        self._refused, self._state_use = refused, None
        return True

    def has(self, subgraph: int) -> bool:
        """Whether there is a session, and it does not leave this subgraph out."""
        return self.loaded and subgraph not in self._refused

    def entry_subgraphs(self) -> set[int]:
        """The main graph and the signatures, unless only one was asked for."""
        if self.settings.only_subgraph is not None:
            return {self.settings.only_subgraph}
        return {0, *(subgraph for subgraph, _, _ in self.file.signatures().values())}

    def seed(self, value: int) -> None:
        if operator.index(value) not in range(1 << 64):
            raise ValueError(f"A seed is from 0 to 2**64 - 1, and {value} was given.")
        if not self.loaded:
            raise RuntimeError("The model is not loaded yet. Give it its shapes, then seed it.")
        self.session.seed(value)

    def endpoints(self, subgraph: int) -> Endpoints:
        if subgraph not in self._endpoints:
            self._endpoints[subgraph] = Endpoints(
                *(
                    [Layout(dtype_of(type_name), shape) for type_name, shape in side]
                    for side in self.session.endpoints(subgraph)
                )
            )
        return self._endpoints[subgraph]

    def state_use(self) -> _native.StateUse:
        """It depends on the shapes, which say how many time steps a recurrent layer takes."""
        if self._state_use is None:
            self._state_use = self.session.state_use()
        return self._state_use

    def _session_with(
        self, subgraph: int, shapes: Mapping[int, InputShapes]
    ) -> tuple[_native.Session, frozenset[int]]:
        """A session for `subgraph` and each other signature that can run, and those that cannot."""
        refused = self._refused - {subgraph}
        entries = self.entry_subgraphs()
        try:
            return self._new_session(shapes, refused), refused
        except RuntimeError:
            if len(entries) == 1:
                raise

        def refusal(entry: int) -> RuntimeError | None:
            try:  # How much the delegates take is judged on the whole model.
                self._new_session(shapes, entries - {entry}, "full")
            except RuntimeError as error:
                return error
            return None

        if error := refusal(subgraph):
            raise error
        refused = frozenset(filter(refusal, entries - {subgraph}))
        return self._new_session(shapes, refused), refused

    def _new_session(
        self,
        shapes: Mapping[int, InputShapes],
        left_out: Set[int],
        fallback: Fallback | None = None,
    ) -> _native.Session:
        settings = self.settings
        if settings.keep_everything:
            keep = _native.Keep.everything
        else:  # Variables can be found only in a load that keeps its list of tensors.
            keep = _native.Keep.layer_tensors if self.file.variables() else _native.Keep.outputs
        return _native.Session(
            self.file.with_empty_subgraphs(list(left_out)) if left_out else self.file,
            settings.only_subgraph,
            {subgraph: given for subgraph, given in shapes.items() if subgraph not in left_out},
            _native.Kernels.portable if settings.portable else _native.Kernels.packed,
            keep,
            settings.threads,
            [delegate._plugin for delegate in settings.delegates],
            _native.Fallback[fallback or settings.fallback],
        )

    def _compare(self, subgraph: int, shapes: InputShapes) -> str:
        indices = self.file.inputs(subgraph)
        stored = {position: self.file.tensor(subgraph, indices[position]) for position in shapes}
        return " ".join(
            f"Input {tensor.name!r} has the shape {declared_shape(tensor)} in the model, and was "
            f"given {list(shapes[position])}."
            for position, tensor in stored.items()
        )

    def _inherit_state(self, session: _native.Session) -> None:
        """As in LiteRT, resource variables outlast a resize and variable tensors start afresh."""
        found = (session.tensor(*variable) for variable in self.file.variables())
        fresh = [(view, view.copy()) for _, view, _ in filter(None, found)]
        _copy_state(self.session.state(), session)
        for view, values in fresh:
            view[:] = values

    def __getstate__(self) -> tuple[Any, ...]:
        with self.lock:
            state = [piece.copy() for piece in self.session.state()] if self.loaded else None
            return self.file, self.settings, self._shapes, state

    def __setstate__(self, pickled: tuple[Any, ...]) -> None:
        file, settings, shapes, state = pickled
        Engine.__init__(self, file, settings)
        if state is not None:
            # Each subgraph that has shapes was loaded with them.
            self.session, self._refused = self._session_with(next(iter(shapes)), shapes)
            self._shapes, self.loaded = shapes, True
            _copy_state(state, self.session)


def _copy_state(pieces: Sequence[Array], session: _native.Session) -> None:
    """Copies all or nothing, since one piece may record that another has its initial value."""
    targets = session.state()
    if [piece.size for piece in pieces] == [target.size for target in targets]:
        for piece, target in zip(pieces, targets, strict=True):
            target[:] = piece
