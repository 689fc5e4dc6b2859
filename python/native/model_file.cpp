#include "model_file.h"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "formats/model_file.h"
#include "load/model_edit.h"
#include "midge/base/limits.h"

namespace midge::python {
namespace {

template <class T>
nb::list to_list(Vector<T> values) {
  nb::list list;
  for (int32_t i = 0; i < values.size(); ++i) list.append(values[i]);
  return list;
}

// Follows the offsets of everything that Python will ask for.
bool is_whole(const File& file) {
  if (!Model::has_identifier(file)) return false;
  const Model model(file);
  const int32_t subgraphs = model.subgraph_count();
  if (subgraphs == 0 || subgraphs > kMaxSubgraphs) return false;
  int64_t tensors = 0;
  for (int32_t i = 0; i < subgraphs; ++i) {
    const Subgraph graph = model.subgraph(i);
    if ((tensors += graph.tensor_count()) > kMaxTensors) return false;
    for (int32_t k = 0; k < graph.tensor_count(); ++k) model.buffer(graph.tensor(k).buffer());
    for (const Vector<int32_t> ends : {graph.inputs(), graph.outputs()}) {
      for (int32_t k = 0; k < ends.size(); ++k) graph.tensor(ends[k]);
    }
  }
  for (int32_t i = 0; i < model.signature_count(); ++i)
    model.subgraph(model.signature(i).subgraph());
  return !file.damaged;
}

nb::dict tensors_by_name(Tables entries) {
  nb::dict indices;
  for (int32_t i = 0; i < entries.size(); ++i) {
    indices[to_text(entries[i].string(0))] = entries[i].get<int32_t>(1);
  }
  return indices;
}

nb::dict signatures(const ModelFile& file) {
  nb::dict all;
  for (int32_t i = 0; i < file.model().signature_count(); ++i) {
    const Signature signature = file.model().signature(i);
    all[to_text(signature.name())] =
        nb::make_tuple(signature.subgraph(), tensors_by_name(signature.inputs()),
                       tensors_by_name(signature.outputs()));
  }
  return all;
}

// The field is a union of vectors of int32, uint16 and uint8.
nb::list sparse_indices(Table level, int field) {
  const Table holder = level.table(field + 1);
  const auto kind = level.get<uint8_t>(field);
  if (kind == 1) return to_list(holder.vector<int32_t>(0));
  return kind == 2 ? to_list(holder.vector<uint16_t>(0)) : to_list(holder.vector<uint8_t>(0));
}

nb::dict sparsity(const StoredTensor& tensor) {
  enum Field { kTraversalOrder, kBlockMap, kLevels };
  enum LevelField { kFormat, kDenseSize, kSegments, kIndices = 4 };
  const Table table = tensor.sparsity();
  nb::dict parameters;
  if (!table.present()) return parameters;
  nb::list levels;
  for (int32_t i = 0; i < table.tables(kLevels).size(); ++i) {
    const Table stored = table.tables(kLevels)[i];
    nb::dict level;
    level["format"] = stored.get<uint8_t>(kFormat);
    if (stored.get<uint8_t>(kFormat) == 0) {
      level["dense_size"] = stored.get<int32_t>(kDenseSize);
    } else {
      level["array_segments"] = sparse_indices(stored, kSegments);
      level["array_indices"] = sparse_indices(stored, kIndices);
    }
    levels.append(level);
  }
  parameters["traversal_order"] = to_list(table.vector<int32_t>(kTraversalOrder));
  const Vector<int32_t> block_map = table.vector<int32_t>(kBlockMap);
  if (block_map.data() != nullptr) parameters["block_map"] = to_list(block_map);
  parameters["dim_metadata"] = levels;
  return parameters;
}

void bind_stored_tensor(nb::module_& module) {
  using Self = const StoredTensor&;
  constexpr int kBlockSize = 2;  // The field of BlockwiseQuantization.
  nb::class_<StoredTensor>(module, "StoredTensor")
      .def_prop_ro("name", [](Self self) { return to_text(self.name()); })
      .def_prop_ro("type", [](Self self) { return type_name(self.type()); })
      .def_prop_ro("shape", [](Self self) { return to_list(self.shape()); })
      .def_prop_ro("shape_signature", [](Self self) { return to_list(self.shape_signature()); })
      .def_prop_ro("scales", [](Self self) { return to_list(self.quantization().scales()); })
      .def_prop_ro("zero_points",
                   [](Self self) { return to_list(self.quantization().zero_points()); })
      .def_prop_ro("quantized_axis", [](Self self) { return self.quantization().axis(); })
      .def_prop_ro(
          "block_size",
          [](Self self) { return self.quantization().blockwise().get<int32_t>(kBlockSize); })
      .def_prop_ro("sparsity", &sparsity);
}

nb::list variables(const ModelFile& file) {
  nb::list found;
  for (int32_t i = 0; i < file.model().subgraph_count(); ++i) {
    const Subgraph graph = file.model().subgraph(i);
    for (int32_t k = 0; k < graph.tensor_count(); ++k) {
      if (graph.tensor(k).is_variable()) found.append(nb::make_tuple(i, k));
    }
  }
  return found;
}

std::vector<uint8_t> read_model(const nb::bytes& path) {
  try {
    return host::read_model({path.c_str(), path.size()});
  } catch (const host::Error& error) {
    throw std::invalid_argument(error.what());
  }
}

}  // namespace

nb::str to_text(const char* bytes) {
  const auto size = static_cast<Py_ssize_t>(std::strlen(bytes));
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(bytes, size, "backslashreplace"));
}

ModelFile::ModelFile(std::vector<uint8_t> bytes)
    : bytes_(std::make_shared<std::vector<uint8_t>>(std::move(bytes))),
      file_{bytes_->data(), static_cast<uint32_t>(std::min<size_t>(bytes_->size(), kMaxBytes)),
            false} {
  if (is_whole(file_)) return;
  try {
    const host::Session session(bytes_);  // For the load's explanation.
  } catch (const host::Error& error) {
    throw std::invalid_argument(error.what());
  }
}

void bind_model_file(nb::module_& module) {
  using Self = const ModelFile&;
  bind_stored_tensor(module);
  nb::class_<ModelFile>(module, "ModelFile")
      .def("__init__",
           [](ModelFile* self, const nb::bytes& bytes) {
             const auto* first = static_cast<const uint8_t*>(bytes.data());
             new (self) ModelFile({first, first + bytes.size()});
           })
      .def_static("read", [](const nb::bytes& path) { return new ModelFile(read_model(path)); })
      .def("__reduce__",
           [](Self self) {
             const nb::bytes bytes(self.bytes()->data(), self.bytes()->size());
             return nb::make_tuple(nb::type<ModelFile>(), nb::make_tuple(bytes));
           })
      .def("subgraph_count", [](Self self) { return self.model().subgraph_count(); })
      .def("tensor_count",
           [](Self self, int graph) { return self.model().subgraph(graph).tensor_count(); })
      .def("inputs",
           [](Self self, int graph) { return to_list(self.model().subgraph(graph).inputs()); })
      .def("outputs",
           [](Self self, int graph) { return to_list(self.model().subgraph(graph).outputs()); })
      .def(
          "tensor",
          [](Self self, int graph, int index) {
            return self.model().subgraph(graph).tensor(index);
          },
          nb::keep_alive<0, 1>())
      .def("constant",
           [](Self self, int graph, int index) {
             const Model model = self.model();
             const Vector<uint8_t> bytes =
                 model.buffer(model.subgraph(graph).tensor(index).buffer());
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("with_empty_subgraphs",
           [](Self self, const std::vector<int32_t>& graphs) {
             return new ModelFile(host::with_empty_subgraphs(*self.bytes(), graphs));
           })
      .def("signatures", &signatures)
      .def("variables", &variables);
}

}  // namespace midge::python
