"""Adds Flex operators, whose options are TensorFlow's NodeDef message inside a FlexBuffer."""

import struct

# TensorFlow's numbers for the types.
DATA_TYPES = {"float32": 1, "float64": 2, "int32": 3, "uint8": 4, "int16": 5, "int8": 6}
DATA_TYPES |= {"string": 7, "complex64": 8, "int64": 9, "bool": 10, "float16": 19}
DATA_TYPES |= {"complex128": 18}


def _varint(number):
    number &= (1 << 64) - 1
    groups = [number >> shift & 127 for shift in range(0, max(number.bit_length(), 1), 7)]
    return bytes([group | 128 for group in groups[:-1]] + groups[-1:])


def _field(number, value):
    if isinstance(value, bytes):
        return _varint(number << 3 | 2) + _varint(len(value)) + value
    return _varint(number << 3) + _varint(int(value))


def _attribute(value):
    if isinstance(value, str):
        return _field(6, DATA_TYPES[value]) if value in DATA_TYPES else _field(2, value.encode())
    if isinstance(value, list | tuple):
        return _field(1, _field(3, b"".join(_varint(int(item)) for item in value)))
    return _field(5 if isinstance(value, bool) else 3, value)


def options(name, **attributes):
    """An attribute is an integer, a boolean, a list of integers, a type's name or other text."""
    node = _field(2, name.encode())
    for key, value in attributes.items():
        node += _field(5, _field(1, key.encode()) + _field(2, _attribute(value)))
    # Python's FlexBuffer writer takes only strings that are UTF-8. Here all sizes take two bytes.
    data, starts = b"", []
    for text in (name.encode(), node):
        starts.append(len(data) + 2)
        data += struct.pack("<H", len(text)) + text + b"\0" * (2 - len(text) % 2)
    offsets = [len(data) + 2 + 2 * k - start for k, start in enumerate(starts)]
    string, vector = 5 << 2 | 1, 10 << 2 | 1
    return data + struct.pack("<3H5B", 2, *offsets, string, string, 6, vector, 1)


def flex(b, name, inputs, outputs=None, /, **attributes):
    """Adds TensorFlow's operator `name`. No peer has it, so the generator must call b.expect()."""
    b.distrust_both("it has no Flex operators")
    return b.custom(f"Flex{name}", inputs, outputs, options(name, **attributes))
