// Makes values cross regions, branches and calls under a vaguer type.

#ifndef BUFSMITH_GENERATORS_WIDENING_H
#define BUFSMITH_GENERATORS_WIDENING_H

#include "generators/ProgramBuilder.h"

namespace bufsmith {

/// In a finished program, casts some of the values that are passed on to a
/// dynamic or unranked type, and casts them back where they arrive.
void widenPassedTypes(ProgramBuilder &b);

} // namespace bufsmith

#endif // BUFSMITH_GENERATORS_WIDENING_H
