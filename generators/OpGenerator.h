// Teaches the generator an op. docs/generator.md has an example.

#ifndef BUFSMITH_GENERATORS_OPGENERATOR_H
#define BUFSMITH_GENERATORS_OPGENERATOR_H

#include "generators/Indices.h"
#include "generators/Operands.h"
#include "generators/ProgramBuilder.h"

namespace bufsmith {

/// The programs that an op belongs in.
enum class Level { Tensors, Buffers, Both };

/// Defining one at namespace scope registers it.
class OpGenerator : public Feature {
public:
  /// Builds the op and defines its results, or declines by returning false.
  using Statement = bool (*)(ProgramBuilder &);
  /// Builds a value of the given form whose elements are all defined, or
  /// declines by returning null. The builder defines the value.
  using Source = mlir::Value (*)(ProgramBuilder &, const Form &);

  OpGenerator(std::string name, Odds odds, Statement statement,
              Level level = Level::Tensors);
  OpGenerator(std::string name, Odds odds, Source source, Origin origin,
              Level level = Level::Tensors);

  /// Null when `feature` is not an op generator.
  static const OpGenerator *lookUp(const Feature &feature);

  const Statement statement = nullptr;
  const Source source = nullptr;
  const Origin origin = Origin::Computed;
  const Level level;
};

} // namespace bufsmith

#endif // BUFSMITH_GENERATORS_OPGENERATOR_H
