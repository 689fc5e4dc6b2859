"""Runs a program that has the recording driver, and plays its NPU."""

import subprocess
import tempfile
from collections import defaultdict

import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType

from tests.differential.serialize import serialize


def reference_values(case):
    """For each invocation of the model from before Vela, LiteRT's tensors by name."""
    peer = Interpreter(
        model_content=serialize(case, "litert"),
        experimental_op_resolver_type=OpResolverType.BUILTIN_REF,
        experimental_preserve_all_tensors=True,
    )
    peer.allocate_tensors()
    steps = []
    for step in range(case.steps):
        for tensor, sequence in zip(case.main.inputs, case.feed(), strict=True):
            peer.set_tensor(tensor.index, sequence[step])
        peer.invoke()
        results = [y for operator in case.main.operators for y in operator.outputs]
        named = [x for x in case.main.inputs + results if x.dtype != "resource"]
        steps.append({x.name: peer.get_tensor(x.index).tobytes() for x in named})
    return steps


class Npu:
    """Checks each call against the model's file. It does not execute the stream: it finds the
    inputs where the stream would, compares them with `values`, and puts the outputs' there too.
    It spoils every other byte that Vela may use, and gives the state arbitrary new contents."""

    def __init__(self, model):
        self.model = model
        self.values = {}
        self.calls = []
        self.is_present, self.result = True, 0
        self.rng = np.random.default_rng(0)
        self.reset()

    def reset(self):
        inputs = [x for region in self.model.regions for x in region.inputs]
        self.state = {x.offset: bytes([x.zero_point % 256]) * x.size for x in inputs if x.is_state}

    def invoke(self, call):
        """Returns the new scratch and fast scratch."""
        stream, addresses = bytes.fromhex(call["stream"][0]), list(map(int, call["address"]))
        bases = list(map(bytes.fromhex, call["base"]))
        region = next(
            r for r in self.model.regions if (r.stream.data, r.weights.data) == (stream, bases[0])
        )
        self.calls.append(call)
        in_area = [region.scratch, region.fast_scratch, *region.inputs, *region.outputs][:7]
        assert [len(base) for base in bases[1:]] == [x.size for x in in_area]
        assert [at - addresses[1] for at in addresses[1:]] == [x.offset for x in in_area]
        assert all(at % 16 == 0 for at in [int(call["stream_address"][0]), *addresses])
        assert addresses[1] % 32 == 0, "the scratch must start on a cache line"

        old = bases[1]
        new = bytearray(self.rng.bytes(len(old)))
        for x in region.bystanders + [x for x in region.inputs if x.offset in self.state]:
            new[x.place] = old[x.place]
        for x in region.inputs:
            assert old[x.place] == (self.state[x.offset] if x.is_state else self.read(x)), x.name
        for y in region.outputs + [x for x in region.inputs if x.is_variable]:
            if y.offset in self.state:
                new[y.place] = self.state[y.offset] = self.rng.bytes(y.size)
            else:
                new[y.place] = self.write(y)
        return new, self.rng.bytes(region.fast_scratch.size)

    def read(self, tensor):
        return self.values[tensor.name]

    write = read


class Firmware:
    """`facts` has what the program printed up to the end of its load."""

    def __init__(self, command, npu):
        self.npu = npu
        self.log = tempfile.TemporaryFile("w+")  # noqa: SIM115
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self.log}
        self.process = subprocess.Popen(list(map(str, command)), text=True, **pipes)
        self.facts = {key: int(values[0]) for key, values in self._listen()[1].items()}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate()
        self.log.close()

    def messages(self):
        self.log.seek(0)
        return " ".join(self.log.read().split())

    def invoke(self, inputs, reset=False):
        """What the program printed, as a list of values for each key."""
        self._say(int(reset), *inputs)
        heard = defaultdict(list)
        while True:
            question, lines = self._listen()
            for key, values in lines.items():
                heard[key] += values
            if question == "reset":
                return heard
            if question == "reserve":
                heard["reserve"].append(self.npu.is_present)
                self._say(int(self.npu.is_present))
            else:
                scratch, fast_scratch = self.npu.invoke(lines)
                self._say(self.npu.result, fast_scratch, scratch)

    def _say(self, number, *blocks):
        print(number, *(block.hex() for block in blocks), file=self.process.stdin, flush=True)

    def _listen(self):
        lines = defaultdict(list)
        for line in self.process.stdout:
            key, _, value = line.strip().partition(" ")
            if value == "?":
                return key, lines
            lines[key].append(value)
        raise AssertionError(f"the program died: {self.messages()}")
