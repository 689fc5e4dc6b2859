// A model of the ESP32-S3's vector instructions (PIE), which QEMU lacks and traps as illegal.
//
// It is only as good as its evidence, which is that ESP-NN's kernels give the reference's results
// on it. Those kernels never saturate a sum, and shift an accumulator by only one amount. So the
// model refuses to, and a kernel that relies on such a thing fails its tests.
//
// It runs inside the trap, so it must need no instruction that traps: no product has 64 bits, and
// it divides only by powers of two.
#include <stdint.h>

namespace {

template <class Lane>
struct __attribute__((may_alias, aligned(4))) Lanes {
  static constexpr int kCount = 16 / sizeof(Lane);
  Lane at[kCount];
};
using Vector = Lanes<int8_t>;

Vector vectors[8];     // q0 to q7.
uint32_t byte_offset;  // SAR_BYTE.
int32_t accx;          // It has 40 bits, but only sums that fit 32 are proven.

// QACC is 16 lanes of 20 bits for products of bytes, and 8 lanes of 40 bits for those of halfwords,
// of which 32 are proven. Nothing is assumed of one view once the other is used or read.
enum class Holds : uint8_t { kUnknown, kZero, kBytes, kHalfwords };
Holds qacc_holds;
int32_t qacc[16];

bool is_proven;
void require(bool condition) { is_proven = is_proven && condition; }

// Where the operands lie. A digit is that bit of the field, for the fields that are split.
//
//   bit    31 ..  27 26 25 24 23 22 21 20 19 .. 15 14 13 12 11 10  9  8  7  6  5  4  3  2  1  0
//   q                                2  1        0
//   x                                                           2  1  0
//   y                                               2     1  0
//   w                                               2  1  0
//   z                                                                       2  1  0
//   a                                                                    3  2  1  0
//   d                                                        3  2  1  0
//   step                          7                 6  5  4  3  2  1  0
//
// An instruction that both multiplies and loads has four bytes, with `a` and `d` as above:
//
//   q                    2  1              0
//   x                                            1  0                                        2
//   y                          0                       2  1
//   step           5  4                                      3  2  1  0
struct Instruction {
  uint32_t word;
  uint32_t* registers;
  uint32_t sar;

  uint32_t bits(int high, int low) const { return word >> low & ((2U << (high - low)) - 1); }
  uint32_t bit(int at) const { return bits(at, at); }

  uint32_t q_number() const { return bits(21, 20) << 1 | bit(15); }
  Vector& q() const { return vectors[q_number()]; }
  Vector& x() const { return vectors[bits(10, 8)]; }
  Vector& y() const { return vectors[bit(14) << 2 | bits(12, 11)]; }
  Vector& w() const { return vectors[bits(14, 12)]; }
  Vector& z() const { return vectors[bits(6, 4)]; }
  uint32_t& a() const { return registers[bits(7, 4)]; }
  uint32_t& d() const { return registers[bits(11, 8)]; }
  uint32_t step() const { return bits(14, 8) - (bit(22) << 7); }

  Vector& wide_q() const { return vectors[bits(25, 24) << 1 | bit(19)]; }
  Vector& wide_x() const { return vectors[bit(0) << 2 | bits(15, 14)]; }
  Vector& wide_y() const { return vectors[bits(13, 12) << 1 | bit(23)]; }
  uint32_t wide_step() const { return (bit(26) << 4 | bits(11, 8)) - (bit(27) << 5); }

  // An access ignores the low bits of its address, and then moves the address on.
  template <class T>
  T& access_anywhere(uint32_t advance) const {
    const uintptr_t address = a() / sizeof(T) * sizeof(T);
    a() += advance;
    return *reinterpret_cast<T*>(address);
  }
  // For most instructions, that is only proven where those bits are zero.
  template <class T>
  T& access(uint32_t advance) const {
    require(a() % sizeof(T) == 0);
    return access_anywhere<T>(advance);
  }
};

// The bits that each form of pie.def gives to its operands.
namespace form {
constexpr uint32_t none = 0;
constexpr uint32_t q = 0x308000;
constexpr uint32_t q_a = q | 0xF0;
constexpr uint32_t q_a_a = q_a | 0xF00;
constexpr uint32_t q_a_lane = q_a | 0xC00;
constexpr uint32_t q_a_zero = q_a;
constexpr uint32_t a_a_zero = 0xFF0;
constexpr uint32_t a_step4 = 0x407FF0;
constexpr uint32_t a_step16 = a_step4;
constexpr uint32_t q_a_step8 = q | a_step4;
constexpr uint32_t q_a_step16 = q | a_step4;
constexpr uint32_t x_y = 0x5F00;
constexpr uint32_t q_x_y = q | x_y;
constexpr uint32_t x_y_lane = q | x_y;
constexpr uint32_t w_q = q | 0x7000;
constexpr uint32_t z_w_q = w_q | 0x70;
constexpr uint32_t logic = q | 0xCF0;
constexpr uint32_t wide_a = 0x0388FFF1;
constexpr uint32_t wide_step = wide_a | 0x0C000000;
}  // namespace form

template <class Lane>
Lanes<Lane>& as(Vector& vector) {
  return reinterpret_cast<Lanes<Lane>&>(vector);
}

void accumulate(int32_t& total, int32_t term) {
  require(!__builtin_add_overflow(total, term, &total));
}

// Loads and stores.

void load(const Instruction& i) { i.q() = i.access_anywhere<Vector>(16 * i.step()); }
void load_by_register(const Instruction& i) { i.q() = i.access<Vector>(i.d()); }
void load_and_keep_offset(const Instruction& i) {
  byte_offset = i.a() % 16;
  load(i);
}
void store(const Instruction& i) { i.access<Vector>(16 * i.step()) = i.q(); }
void store_by_register(const Instruction& i) { i.access<Vector>(i.d()) = i.q(); }
void store_low_half(const Instruction& i) {
  i.access<int64_t>(8 * i.step()) = as<int64_t>(i.q()).at[0];
}

// Moving lanes about.

void zero(const Instruction& i) { i.q() = {}; }
void read_lane(const Instruction& i) { i.a() = as<uint32_t>(i.q()).at[i.bits(11, 10)]; }
void write_lane(const Instruction& i) { as<uint32_t>(i.q()).at[i.bits(11, 10)] = i.a(); }

// The 16 bytes that start at byte_offset in a pair of vectors.
void join(const Instruction& i) {
  const Vector pair[2] = {i.w(), i.q()};
  for (uint32_t lane = 0, from = byte_offset; lane < 16; ++lane, ++from) {
    i.z().at[lane] = pair[from / 16].at[from % 16];
  }
}
void join_and_move_up(const Instruction& i) {
  require(&i.z() != &i.w() && &i.z() != &i.q());
  join(i);
  i.w() = i.q();
}

template <class Lane>
void zip(const Instruction& i) {
  constexpr int kCount = Lanes<Lane>::kCount;
  const Lanes<Lane> pair[2] = {as<Lane>(i.w()), as<Lane>(i.q())};
  require(&i.w() != &i.q());
  for (int k = 0; k < 2 * kCount; ++k) {
    as<Lane>(k < kCount ? i.w() : i.q()).at[k % kCount] = pair[k % 2].at[k / 2];
  }
}
template <class Lane>
void unzip(const Instruction& i) {
  constexpr int kCount = Lanes<Lane>::kCount;
  const Lanes<Lane> pair[2] = {as<Lane>(i.w()), as<Lane>(i.q())};
  require(&i.w() != &i.q());
  for (int k = 0; k < 2 * kCount; ++k) {
    as<Lane>(k % 2 == 0 ? i.w() : i.q()).at[k / 2] = pair[k / kCount].at[k % kCount];
  }
}

// Arithmetic on each lane.

int32_t sum(int32_t x, int32_t y, uint32_t /*sar*/) { return x + y; }
int32_t larger(int32_t x, int32_t y, uint32_t /*sar*/) { return x > y ? x : y; }
int32_t smaller(int32_t x, int32_t y, uint32_t /*sar*/) { return x < y ? x : y; }
int32_t is_less(int32_t x, int32_t y, uint32_t /*sar*/) { return x < y ? -1 : 0; }
int32_t high_product(int32_t x, int32_t y, uint32_t sar) {
  require(sar == 16);
  return x * y >> 16;
}

template <class Lane, int32_t (*kOperation)(int32_t, int32_t, uint32_t)>
void lanewise(const Instruction& i) {
  for (int k = 0; k < Lanes<Lane>::kCount; ++k) {
    const int32_t result = kOperation(as<Lane>(i.x()).at[k], as<Lane>(i.y()).at[k], i.sar);
    require(result == static_cast<Lane>(result));
    as<Lane>(i.q()).at[k] = static_cast<Lane>(result);
  }
}

void and_bits(const Instruction& i) {
  const auto& x = as<uint32_t>(vectors[i.bits(7, 6) << 1 | i.bit(4)]);
  const auto& y = as<uint32_t>(vectors[i.bits(11, 10) << 1 | i.bit(5)]);
  for (int k = 0; k < 4; ++k) as<uint32_t>(i.q()).at[k] = x.at[k] & y.at[k];
}

// ACCX, which adds up the products of all lanes.

void add_to_accx(const Vector& x, const Vector& y) {
  int32_t total = 0;
#pragma GCC unroll 16
  for (int k = 0; k < 16; ++k) total += x.at[k] * y.at[k];
  accumulate(accx, total);
}
void zero_accx(const Instruction& /*i*/) { accx = 0; }
void dot(const Instruction& i) { add_to_accx(i.x(), i.y()); }
void dot_and_load(const Instruction& i) {
  add_to_accx(i.wide_x(), i.wide_y());
  i.wide_q() = i.access_anywhere<Vector>(16 * i.wide_step());
}
void read_accx(const Instruction& i) {
  require(i.a() == 0);  // The shift.
  i.d() = accx;
}

// QACC, which keeps the lanes apart.

void use_qacc_for(Holds view) {
  require(qacc_holds == Holds::kZero || qacc_holds == view);
  qacc_holds = view;
}
void zero_qacc(const Instruction& /*i*/) {
  for (int32_t& lane : qacc) lane = 0;
  qacc_holds = Holds::kZero;
}

void add_to_qacc(const Vector& x, const Vector& y) {
  use_qacc_for(Holds::kBytes);
  uint32_t excess = 0;
  for (int k = 0; k < 16; ++k) excess |= (qacc[k] += x.at[k] * y.at[k]) + (1 << 19);
  require(excess < 1 << 20);
}
void multiply_lanes(const Instruction& i) { add_to_qacc(i.x(), i.y()); }
void multiply_lanes_and_load(const Instruction& i) {
  add_to_qacc(i.wide_x(), i.wide_y());
  i.wide_q() = i.access<Vector>(i.d());
}

// Stores part of the 20 bytes in which eight lanes lie end to end.
template <int kFirstLane, int kFirstByte, int kBytes>
void store_qacc(const Instruction& i) {
  struct Part {
    uint8_t bytes[kBytes];
  };
  use_qacc_for(Holds::kBytes);
  Part& part = i.access<Part>(kBytes * i.step());
  uint8_t bytes[20];
  for (int pair = 0; pair < 4; ++pair) {
    const uint32_t even = qacc[kFirstLane + 2 * pair];
    const uint32_t odd = qacc[kFirstLane + 2 * pair + 1];
    const uint32_t low = (even & 0xFFFFF) | odd << 20;
    for (int k = 0; k < 4; ++k) bytes[5 * pair + k] = low >> 8 * k;
    bytes[5 * pair + 4] = odd >> 12;
  }
  for (int k = 0; k < kBytes; ++k) part.bytes[k] = bytes[kFirstByte + k];
}

void multiply_by_lane(const Instruction& i) {
  use_qacc_for(Holds::kHalfwords);
  const int32_t factor = as<int16_t>(i.y()).at[i.q_number()];
  for (int k = 0; k < 8; ++k) accumulate(qacc[k], as<int16_t>(i.x()).at[k] * factor);
}
void read_qacc(const Instruction& i) {
  use_qacc_for(Holds::kHalfwords);
  require(i.a() == 16);  // The shift.
  for (int k = 0; k < 8; ++k) as<int16_t>(i.q()).at[k] = static_cast<int16_t>(qacc[k] >> 16);
  qacc_holds = Holds::kUnknown;
}

}  // namespace

// For the trap handler in xtensa.cpp. Returns the length of the instruction whose bytes are `word`,
// or 0 if it is not in pie.def or has done something that is unproven.
extern "C" int pie_execute(uint32_t word, uint32_t* registers, uint32_t sar) {
  const int length = (word & 14) == 14 ? 4 : 3;
  const Instruction instruction = {length == 4 ? word : word & 0xFFFFFF, registers, sar};
  is_proven = true;
#define MIDGE_PIE(mnemonic, operands, bits, action)     \
  if ((instruction.word & ~form::operands) == (bits)) { \
    action(instruction);                                \
    return is_proven ? length : 0;                      \
  }
#include "firmware/pie.def"
#undef MIDGE_PIE
  return 0;
}
