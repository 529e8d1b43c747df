#include "generators/Choices.h"

#include "llvm/ADT/STLExtras.h"

using namespace bufsmith;

/// SplitMix64. Unlike LLVM's hashes, it is the same in every build and process.
static uint64_t scramble(uint64_t value) {
  value = (value + 1) * 0x9e3779b97f4a7c15;
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

Choices Choices::fromSeed(uint64_t seed, uint64_t index) {
  Choices choices;
  choices.state = scramble(scramble(seed) + index);
  return choices;
}

Choices Choices::fromBytes(llvm::ArrayRef<uint8_t> bytes) {
  Choices choices;
  choices.bytes = bytes;
  return choices;
}

Choices::Record::Record(Choices &choices, unsigned width)
    : choices(choices), outer(choices.window) {
  choices.window = {choices.nextRecord, width};
  choices.nextRecord += width;
}

/// Fixed noise follows the bytes, so that a short input is a whole program.
uint8_t Choices::byteAt(size_t position) const {
  return position < bytes.size() ? bytes[position] : scramble(position);
}

double Choices::fraction() {
  if (state)
    return (scramble((*state)++) >> 32) * 0x1p-32;

  // One byte decides the draw. The next only fills in the low bits, which puts
  // rare outcomes within reach.
  uint64_t draw = window.draws++;
  uint64_t own = byteAt(window.start + draw % window.width);
  uint64_t next = byteAt(window.start + (draw + 1) % window.width);
  uint64_t high = scramble(draw << 8) + own * (2 * (draw / window.width) + 1);
  uint64_t low = scramble(draw << 16 | own << 8 | next);
  return ((high & 0xff) << 24 | low >> 40) * 0x1p-32;
}

size_t Choices::weighted(llvm::ArrayRef<double> weights) {
  double left = fraction() * llvm::sum_of(weights);
  size_t position = 0;
  while (position + 1 < weights.size() && (left -= weights[position]) >= 0)
    ++position;
  return position;
}
