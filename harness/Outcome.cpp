#include "harness/Outcome.h"

#include "harness/JsonFields.h"

BUFSMITH_DEFINE_JSON(Variant, Variant::mapFields)
BUFSMITH_DEFINE_JSON(Outcome, Outcome::mapFields)
