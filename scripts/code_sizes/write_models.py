"""write_models.py FOLDER SEEDS: writes the models that measure.py adds to those it is given."""

import importlib
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
# The tests have no annotations, and the type checker does not follow this kind of import.
builder, registry, serializer = (
    importlib.import_module(f"tests.differential.{name}")
    for name in ("builder", "registry", "serialize")
)


def empty_model() -> bytes:
    """It has one RESHAPE, which takes no step. Its firmware is what every model's starts from."""
    model = builder.Builder()
    x = model.tensor("int8", shape=[1, 4])
    model.main.inputs.append(x)
    shape = model.constant([4], "int32")
    model.main.outputs.append(model.op("RESHAPE", [x, shape], model.tensor("int8", shape=[4])))
    return bytes(serializer.serialize(model))


def main() -> None:
    folder = Path(sys.argv[1])
    (folder / "generated").mkdir(parents=True)
    (folder / "empty.tflite").write_bytes(empty_model())
    for seed in range(int(sys.argv[2])):
        for name in registry.names():
            path = folder / f"generated/{seed}_{name.replace('/', '_')}.tflite"
            path.write_bytes(serializer.serialize(registry.generate(name, seed)))


if __name__ == "__main__":
    main()
