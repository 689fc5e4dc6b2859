"""Runs one model with one plugin in LiteRT and in midge."""

import json
from dataclasses import dataclass

import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType, load_delegate


@dataclass
class Run:
    outputs: list  # Each has a leading axis of invocations.
    trace: list
    placement: dict | None = None

    def lines(self, *kinds):
        return [line for line in self.trace if line.split()[0] in kinds]


class Hosts:
    def __init__(self, shell, plugin):
        self.shell, self.plugin = shell, plugin
        self.trace = shell.folder / "trace.txt"

    def flags(self, **options):
        settings = [f"--delegate-option={key}={value}" for key, value in options.items()]
        return ["--delegate", self.plugin, *settings]

    def files(self, model, inputs):
        words = [self.shell.write("model.tflite", model)]
        for k, array in enumerate(inputs):
            words += ["-i", self.shell.write(f"input_{k}.npy", array)]
        return words

    def midge(self, model, inputs, **options):
        self.trace.write_text("")
        flags = [*self.flags(trace=self.trace, **options), "--fallback=full", "-o", "out", "--json"]
        report = json.loads(self.shell.succeeds("run", *self.files(model, inputs), *flags))
        count = len(report["outputs"])
        outputs = [np.load(self.shell.folder / f"out/output_{k}.npy") for k in range(count)]
        return Run(outputs, self.trace.read_text().splitlines(), report["placement"])

    def offered(self, model, **options):
        """What midge shows a plugin that then takes nothing, which ends the command."""
        self.trace.write_text("")
        self.shell.fails("bench", *self.files(model, []), *self.flags(trace=self.trace, **options))
        return Run([], self.trace.read_text().splitlines())

    def litert(self, model, inputs, **options):
        """With `inputs` None, the plugin only gets to see the model."""
        self.trace.write_text("")
        peer = Interpreter(
            model_content=model,
            experimental_delegates=[
                load_delegate(str(self.plugin), {"trace": self.trace} | options)
            ],
            experimental_op_resolver_type=OpResolverType.BUILTIN_REF,
        )
        outputs = [] if inputs is None else _invoke(peer, inputs)
        del peer
        return Run(outputs, self.trace.read_text().splitlines())


def _invoke(peer, inputs):
    sources = [details["index"] for details in peer.get_input_details()]
    for details, sequence in zip(peer.get_input_details(), inputs, strict=True):
        if tuple(details["shape"]) != sequence.shape[1:]:
            peer.resize_tensor_input(details["index"], sequence.shape[1:])
    peer.allocate_tensors()
    results = []
    for step in zip(*inputs, strict=True):
        for index, array in zip(sources, step, strict=True):
            peer.set_tensor(index, np.array(array, order="C"))
        peer.invoke()
        results.append([peer.get_tensor(details["index"]) for details in peer.get_output_details()])
    return [np.stack(sequence) for sequence in zip(*results, strict=True)]
