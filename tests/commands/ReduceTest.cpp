// `bufsmith reduce`, and the causes that it gives.

#include "tests/commands/Cases.h"
#include "tests/commands/Shell.h"

using namespace bufsmith;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

namespace {
class ReduceTest : public CommandTest {
protected:
  /// Writes a generated program of about `size` ops that is clean but for
  /// `fault`.
  void generateFailing(const std::string &fault, unsigned size) {
    Result result =
        run("pipeline='" + bufferize +
            ",buffer-deallocation-pipeline'\n"
            "fault=" +
            fault + " size=" + std::to_string(size) +
            " flags='--engine interp'\\ \"" + withPlugin + "\"" + R"sh(
      for seed in $(seq 200); do
        bufsmith gen --seed $seed --size $size | grep -v '^// \(PIPELINE\|LEAKS\)' >body
        { echo "// PIPELINE: $pipeline,$fault,cse"; cat body; } >large.mlir
        bufsmith check $flags large.mlir | grep -qF "($fault)" && exit
      done; exit 1)sh");
    ASSERT_EQ(result.status, 0) << result.err;
  }
};
} // namespace

TEST_F(ReduceTest, ShrinksALargeProgramAndKeepsItsFault) {
  generateFailing("fault-double-free", 200);
  std::string before = read("large.mlir");
  Result result = run("bufsmith reduce large.mlir -o small.mlir" + withPlugin);
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(read("large.mlir"), before);
  EXPECT_THAT(read("small.mlir"), AllOf(HasSubstr("fault-double-free\n"),
                                        Not(HasSubstr("one-shot-bufferize"))));
  EXPECT_LE(std::stoi(run("grep -vc ^// small.mlir").out), 8)
      << read("small.mlir");
  EXPECT_THAT(run("bufsmith check small.mlir" + withPlugin).out,
              HasSubstr("double-free (fault-double-free)"));
}

TEST_F(ReduceTest, CopesWithACrash) {
  generateFailing("fault-crash", 60);
  Result result = run("bufsmith reduce large.mlir" + withPlugin);
  EXPECT_THAT(result.out, AllOf(HasSubstr("// PIPELINE: fault-crash\n"),
                                HasSubstr("func.func @main() {\n  return\n}")));
}

TEST_F(ReduceTest, DoesNotTakeASlowPassForAHungOne) {
  write("case.mlir", "// PIPELINE: fault-slow-loops,fault-break-ir"
                     R"(
    func.func @main() {
      %i = arith.constant 1 : index
      scf.for %k = %i to %i step %i {}
      return
    })");
  EXPECT_THAT(run("bufsmith reduce case.mlir" + withPlugin).out,
              HasSubstr("// EXPECT: invalid-ir\n"));
}

TEST_F(ReduceTest, NamesTheWriteAndTheReadOfAnAliasThatTheAnalysisMisses) {
  Result result =
      run("bufsmith reduce $SOURCE/corpus/known/index_switch_alias.mlir");
  EXPECT_THAT(result.err, AllOf(HasSubstr("Operand 1 of tensor.insert"),
                                HasSubstr("went in place")));
}

TEST_F(ReduceTest, RemovesABranchThatOnlyPassesOnAnElementInTheMiddle) {
  write("case.mlir", "// PIPELINE: " + bufferize + R"(
      // LEAKS: allowed
      // INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, 0 : index, 1 : index, 2 : index, true, 9 : i32
      func.func @main(%t: tensor<4xi32>, %i0: index, %i1: index, %i2: index, %c: i1, %v: i32) -> tensor<4xi32> {
        %r:2 = scf.for %i = %i0 to %i2 step %i1 iter_args(%p = %t, %q = %t) -> (tensor<4xi32>, tensor<4xi32>) {
          %s = scf.if %c -> tensor<4xi32> { scf.yield %p : tensor<4xi32> } else { scf.yield %t : tensor<4xi32> }
          %unused = tensor.insert %v into %q[%i2] : tensor<4xi32>
          %n = tensor.insert %v into %s[%i0] : tensor<4xi32>
          scf.yield %n, %n : tensor<4xi32>, tensor<4xi32>
        }
        return %r#1 : tensor<4xi32> })");
  EXPECT_THAT(run("bufsmith reduce case.mlir").out,
              HasSubstr("wrong data where scf.for yields one buffer twice"));
}

/// A loop that grows its tensor, which starts as `init`.
static std::string growingLoop(const std::string &init) {
  return R"(
      // LEAKS: allowed
      // INPUT: dense<[1, 2]> : tensor<2xi32>, dense<[3, 4, 5]> : tensor<3xi32>, 0 : index, 1 : index
      func.func @main(%t: tensor<2xi32>, %u: tensor<?xi32>, %i0: index, %i1: index) -> tensor<?xi32> {
        %c2 = arith.constant 2 : index
        %init = )" +
         init + R"(
        %r = scf.for %i = %i0 to %i1 step %i1 iter_args(%p = %init) -> tensor<?xi32> {
          %n = tensor.concat dim(0) %p, %t : (tensor<?xi32>, tensor<2xi32>) -> tensor<?xi32>
          scf.yield %n : tensor<?xi32>
        }
        return %r : tensor<?xi32> })";
}

TEST_F(ReduceTest, NamesTheGuiltyPatternWhateverLeadsToItOrSuffersFromIt) {
  for (std::string init : {"tensor.cast %t : tensor<2xi32> to tensor<?xi32>",
                           "tensor.extract_slice %u[0] [%c2] [1] : "
                           "tensor<?xi32> to tensor<?xi32>"})
    for (const std::string &tail :
         {std::string(), "," + bufferize + ",canonicalize"}) {
      write("case.mlir",
            "// PIPELINE: canonicalize" + tail + growingLoop(init));
      EXPECT_THAT(run("bufsmith reduce case.mlir").out,
                  HasSubstr("CAUSE: canonicalize: wrong data from "
                            "ForOpTensorCastFolder on scf.for\n"))
          << init << tail;
    }
}

TEST_F(ReduceTest, GivesOneCauseForAnyLinalgOpThatShowsIt) {
  for (std::string op : {"add", "mul"}) {
    write(
        "case.mlir",
        "// PIPELINE: " + bufferize + R"(
      // LEAKS: allowed
      // INPUT: dense<[1, 2, 3, 4]> : tensor<4xi32>, dense<[5, 6, 7]> : tensor<3xi32>, true
      func.func @main(%t: tensor<4xi32>, %u: tensor<3xi32>, %c: i1) -> tensor<3xi32> {
        %a = tensor.extract_slice %t[1] [3] [1] : tensor<4xi32> to tensor<3xi32>
        %b = tensor.extract_slice %t[0] [3] [1] : tensor<4xi32> to tensor<3xi32>
        %s = arith.select %c, %b, %a : tensor<3xi32>
        %r = linalg.)" +
            op +
            R"( ins(%s, %u : tensor<3xi32>, tensor<3xi32>) outs(%a : tensor<3xi32>) -> tensor<3xi32>
        return %r : tensor<3xi32> })");
    EXPECT_THAT(
        run("bufsmith reduce case.mlir").out,
        HasSubstr("with arith.select, linalg.generic, tensor.extract_slice\n"));
  }
}

TEST_F(ReduceTest, EachKnownCaseCanBeCalledCleanOnceItIsFixed) {
  Result result = run("bufsmith check --engine interp --allow-leaks --pipeline "
                      "symbol-dce $SOURCE/corpus/known");
  EXPECT_EQ(result.status, 0) << result.out;
  EXPECT_THAT(result.out, Not(HasSubstr(": undefined")));
}

TEST_F(ReduceTest, ShrinksASizeTogetherWithTheBoundsThatDependOnIt) {
  write("case.mlir", "// PIPELINE: " + bufferize + R"(
      // LEAKS: allowed
      func.func @main(%t: tensor<500xi32>, %v: i32) -> tensor<500xi32> {
        %r = scf.forall (%i) in (500) shared_outs(%out = %t) -> tensor<500xi32> {
          %unused = tensor.insert %v into %out[%i] : tensor<500xi32>
        }
        return %r : tensor<500xi32> })");
  EXPECT_THAT(run("bufsmith reduce case.mlir").out,
              AllOf(HasSubstr("scf.forall"), Not(HasSubstr("500"))));
}

TEST_F(ReduceTest, KeepsItsBestCaseWhenInterrupted) {
  generateFailing("fault-double-free", 200);
  Result result =
      run("set -m; bufsmith reduce large.mlir -o best.mlir" + withPlugin + R"(&
      until [ -e best.mlir ]; do sleep 0.01; done
      kill -INT $! 2>/dev/null; wait $! && bufsmith check best.mlir)" +
          withPlugin);
  EXPECT_THAT(result.out, HasSubstr("double-free (fault-double-free)"))
      << result.err;
}

TEST_F(ReduceTest, RefusesToOverwriteItsInputOrToReduceACleanCase) {
  write("case.mlir", writeThenRead);
  Result result =
      run("ln -s case.mlir link.mlir; bufsmith reduce case.mlir -o link.mlir");
  EXPECT_EQ(result.status, 2);
  EXPECT_EQ(read("case.mlir"), writeThenRead);
  result = run("bufsmith reduce case.mlir");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.err, HasSubstr("@main is clean"));
}

// A change to the reducer or to the causes must not turn known bugs into new
// ones, nor make two of them one.
TEST_F(ReduceTest, EachKnownCaseHasACauseThatItAloneLists) {
  Result result = run(R"sh(cd $SOURCE/corpus/known
    grep -h '^// CAUSE' *.mlir | sort | uniq -d
    for file in $(grep -L '^// EXPECT:.*clean' *.mlir); do
      cause=$(bufsmith reduce --engine interp $file 2>/dev/null | grep '^// CAUSE')
      [ -n "$cause" ] && grep -qxF "$cause" $file || echo "$file: $cause"
    done; ls *.mlir | wc -l >&2)sh");
  EXPECT_EQ(result.out, "");
  EXPECT_GE(std::stoi(result.err), 20);
}
