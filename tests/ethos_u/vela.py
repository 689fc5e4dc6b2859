"""Runs the real Vela, and reads what it wrote without midge's help."""

import contextlib
import io
import math
import re
from dataclasses import dataclass

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ethosu.vela import vela
from tflite_micro.python.tflite_micro import runtime

from tests.differential.case import Case
from tests.differential.draws import Random
from tests.differential.serialize import _AlignedBuffer, serialize

U55 = ("--accelerator-config", "ethos-u55-128")
U65 = ("--accelerator-config", "ethos-u65-256")  # These two default to SRAM of their own.
U85 = ("--accelerator-config", "ethos-u85-256")
OLDER = (*U55, "--debug-force-legacy-core")  # The compiler behind most published models.
TYPES = {number: name.lower() for name, number in vars(schema.TensorType).items()}


def run_vela(*arguments):
    with contextlib.redirect_stdout(io.StringIO()):
        assert vela.main(list(map(str, arguments))) == 0


def build(network):
    """The Case, and the operators to leave on the CPU."""
    case = Case(Random(np.random.PCG64(1)))
    case.steps = 3
    return case, network(case)


def compile_network(network, folder, flags=U55):
    """The Case and the path of Vela's output."""
    case, ignored = build(network)
    source = folder / "model.tflite"
    source.write_bytes(serialize(case))
    flags = [*flags, *(["--ignore-ops", ignored] if ignored else [])]
    run_vela(source, "--output-dir", folder, *flags)
    return case, folder / "model_vela.tflite"


@dataclass(frozen=True)
class Tensor:
    name: str
    offset: int
    size: int
    data: bytes
    zero_point: int
    is_variable: bool
    is_state: bool

    @property
    def place(self):
        return slice(self.offset, self.offset + self.size)


@dataclass
class Region:
    """One ethos-u operator. `bystanders` are the other tensors that are alive across it."""

    stream: Tensor
    weights: Tensor
    scratch: Tensor
    fast_scratch: Tensor
    inputs: list
    outputs: list
    bystanders: list


class VelaModel:
    def __init__(self, path):
        self.file = schema.ModelT.InitFromPackedBuf(path.read_bytes(), 0)
        (self.plan_entry,) = (m for m in self.file.metadata if m.name == b"OfflineMemoryAllocation")
        self.plan = np.frombuffer(self.file.buffers[self.plan_entry.buffer].data, np.int32).copy()
        offsets = iter(self.plan[3:].tolist())
        self.tensors = [self._tensors(graph, offsets) for graph in self.file.subgraphs]
        self.regions = [
            self._region(graph, tensors, at)
            for graph, tensors in zip(self.file.subgraphs, self.tensors, strict=True)
            for at, operator in enumerate(graph.operators)
            if self.file.operatorCodes[operator.opcodeIndex].customCode == b"ethos-u"
        ]
        main = self.file.subgraphs[0]
        self.inputs = [self.tensors[0][index] for index in main.inputs]
        self.outputs = [self.tensors[0][index] for index in main.outputs]

    def save(self, path):
        """Writes `file` and `plan`, as a test has changed them."""
        self.file.buffers[self.plan_entry.buffer].data = self.plan.view(np.uint8)
        self.file.buffers = [_AlignedBuffer(data=buffer.data) for buffer in self.file.buffers]
        builder = flatbuffers.Builder()
        builder.Finish(self.file.Pack(builder), file_identifier=b"TFL3")
        path.write_bytes(builder.Output())
        return path

    def _tensors(self, graph, offsets):
        written = {
            *listed(graph.inputs),
            *(k for op in graph.operators for k in listed(op.outputs)),
        }
        tensors = []
        for index, stored in enumerate(graph.tensors):
            data = bytes(listed(self.file.buffers[stored.buffer].data))
            dtype = TYPES[stored.type].replace("resource", "int32")
            size = math.prod(listed(stored.shape)) * np.dtype(dtype).itemsize
            zero_point = listed(stored.quantization and stored.quantization.zeroPoint) or [0]
            is_state = stored.isVariable or not (data or index in written)
            tensors.append(
                Tensor(
                    stored.name.decode(),
                    next(offsets),
                    size,
                    data,
                    zero_point[0],
                    stored.isVariable,
                    is_state,
                )
            )
        return tensors

    @staticmethod
    def _region(graph, tensors, at):
        operator = graph.operators[at]
        made = {
            *listed(graph.inputs),
            *(k for op in graph.operators[:at] for k in listed(op.outputs)),
        }
        needed = {
            *listed(graph.outputs),
            *(k for op in graph.operators[at + 1 :] for k in listed(op.inputs)),
        }
        inputs, outputs = (
            [tensors[k] for k in side] for side in (operator.inputs, operator.outputs)
        )
        bystanders = [tensors[k] for k in made & needed if tensors[k].offset >= 0]
        return Region(*inputs[:4], inputs[4:], outputs, bystanders)


def listed(vector):
    return [] if vector is None else np.asarray(vector).tolist()


def tflm_arena_bytes(path, capfd):
    """What the real TFLM takes on this machine. Its wheel has no ethos-u, so an operator that
    prepares nothing and allocates nothing stands in."""
    model = VelaModel(path)
    for graph in model.file.subgraphs:
        for operator in graph.operators:
            operator.customOptions = None
    for code in model.file.operatorCodes:
        if code.customCode == b"ethos-u":
            code.builtinCode = code.deprecatedBuiltinCode = schema.BuiltinOperator.FLOOR
    stand_in = model.save(path.with_name("stand_in.tflite")).read_bytes()
    runtime.Interpreter.from_bytes(stand_in, arena_size=1 << 20).print_allocations()
    return int(re.search(r"allocation total (\d+)", capfd.readouterr().err)[1])
