#include "harness/triage/Diagnosis.h"

#include "harness/JsonFields.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace bufsmith;

static void mapDiagnosis(auto &field, auto &self) {
  field("cause", self.cause);
  field("reduced", self.reduced);
  field("original", self.original);
  field("outcome", self.outcome);
  field("explanation", self.explanation);
  field("ir_before", self.irBefore);
  field("ir_after", self.irAfter);
  field("guilty_lines", self.guiltyLines);
  field("guilty_lines_after", self.guiltyLinesAfter);
  field("visible_to_stock_tools", self.visibleToStockTools);
}
BUFSMITH_DEFINE_JSON(Diagnosis, mapDiagnosis)

std::string bufsmith::getFindingId(llvm::StringRef cause) {
  return llvm::utohexstr(llvm::xxh3_64bits(cause) >> 24, /*LowerCase=*/true,
                         /*Width=*/10);
}
