// What the manual's C++ excerpts take for granted.
#pragma once

#include <midge/custom.h>
#include <midge/midge.h>
#include <stdio.h>

#include "digits.h"

extern const uint8_t model[100], model_bytes[100], wake_word_model[100], command_model[100];
extern uint8_t arena[100], shared[100], small_arena[100], other_small_arena[100];
extern midge::Interpreter net, wake_word, command;
constexpr midge::Operator kOperators[] = {midge::ops::reshape};

void print(const char* text);
void report(const char* layer, uint32_t time);
void use(float value);
uint32_t micros();
bool start_and_wait(int32_t count, void* input, void* output, void* scratch);
