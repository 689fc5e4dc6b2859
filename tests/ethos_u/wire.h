// How a test program talks to firmware.py: it prints lines of "key value...", and reads numbers and
// hex strings.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

inline void send_number(const char* key, uint64_t number) {
  printf("%s %llu\n", key, static_cast<unsigned long long>(number));
}

inline void send_address(const char* key, const void* address) {
  send_number(key, reinterpret_cast<uintptr_t>(address));
}

inline void send_bytes(const char* key, const void* data, size_t size) {
  printf("%s ", key);
  for (size_t i = 0; i < size; ++i) printf("%02x", static_cast<const uint8_t*>(data)[i]);
  printf("\n");
}

// The program ends when the test has no more to say.
inline int ask(const char* question) {
  printf("%s ?\n", question);
  fflush(stdout);
  int answer = 0;
  if (scanf("%d", &answer) != 1) _Exit(0);  // NOLINT(cert-err34-c)
  return answer;
}

inline void receive_bytes(void* data, size_t size) {
  for (size_t i = 0; i < size; ++i) {
    if (scanf("%2hhx", static_cast<uint8_t*>(data) + i) != 1) abort();  // NOLINT(cert-err34-c)
  }
}

struct Endpoint {
  void* data;
  size_t bytes;
};

// Runs a loaded model as the test says.
template <class Net>
[[noreturn]] void serve(Net& net) {
  for (;;) {
    if (ask("reset") != 0) net.reset();
    net.begin_turn();
    for (const Endpoint& input : net.inputs()) {
      send_address("input_address", input.data);
      receive_bytes(input.data, input.bytes);
    }
    send_number("status", net.invoke());
    for (const Endpoint& input : net.inputs()) send_bytes("input", input.data, input.bytes);
    for (const Endpoint& output : net.outputs()) {
      send_address("output_address", output.data);
      send_bytes("output", output.data, output.bytes);
    }
  }
}
