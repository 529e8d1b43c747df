// The few forms that a program starts from. With few forms, values often have
// the same one and can alias.

#ifndef BUFSMITH_GENERATORS_FORMPOOL_H
#define BUFSMITH_GENERATORS_FORMPOOL_H

#include "generators/Feature.h"
#include "generators/Form.h"

namespace bufsmith {

/// All tensors or all buffers, and never empty.
llvm::SmallVector<Form> drawFormPool(mlir::MLIRContext &context,
                                     Choices &choices, Swarm &swarm);

} // namespace bufsmith

#endif // BUFSMITH_GENERATORS_FORMPOOL_H
