version: "0.1.0"
description: Runs .tflite models, as a drop-in for TensorFlow Lite Micro.
license: MIT
dependencies:
  idf: ">=5.1"
files:
  exclude: ["**/*"]
  include: [CMakeLists.txt, LICENSE, README.md, idf_component.yml, "cmake/*", "device/**/*"]
