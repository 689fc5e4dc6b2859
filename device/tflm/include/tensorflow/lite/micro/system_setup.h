#pragma once

namespace tflite {

// midge needs no setting up. Define this in your program to replace its empty one.
void InitializeTarget();

}  // namespace tflite
