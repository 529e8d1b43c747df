// Makes a generated program one that stock tools can run.

#ifndef BUFSMITH_BENCHMARKS_CLOSEDPROGRAM_H
#define BUFSMITH_BENCHMARKS_CLOSEDPROGRAM_H

#include "generators/Generator.h"

namespace bufsmith::benchmark {

/// Supplies the external functions, and adds a `@main() -> i32` that calls the
/// entry on its first input, prints the results and returns zero.
void closeProgram(GeneratedProgram &program);

} // namespace bufsmith::benchmark

#endif // BUFSMITH_BENCHMARKS_CLOSEDPROGRAM_H
