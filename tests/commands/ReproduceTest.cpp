// Stock tools confirm what a real campaign finds.

#include "tests/commands/Shell.h"

using namespace bufsmith;

using ReproduceTest = CommandTest;

TEST_F(ReproduceTest, ShowsEachFindingOfACampaignFromAnyFolder) {
  Result result = run(R"sh(
    bufsmith fuzz --programs 50 --seed 1 --engine interp --out 'my $out' --allow-leaks \
      --pipeline 'one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}' >&2 || exit
    for finding in 'my $out'/findings/*; do
      # Whether a pass crashes can depend on the state of the heap.
      grep -Eq '^// (EXPECT: .*compiler-|PIPELINE: bufsmith-reference)' "$finding/case.mlir" && continue
      mkdir alone; cp "$finding"/{case.mlir,reproduce.sh} alone
      shellcheck alone/reproduce.sh
      alone/reproduce.sh >&2
      echo $?
      rm -r alone
    done | sort -u)sh");
  EXPECT_EQ(result.out, "1\n") << result.err;
}
