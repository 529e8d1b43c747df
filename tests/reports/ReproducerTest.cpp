// `reproduce.sh` exits 1 under an mlir-opt with a planted fault, and 0 under
// the stock one.

#include "Paths.h"
#include "tests/reports/Samples.h"

using namespace bufsmith;
using namespace llvm;
using testing::HasSubstr;

static const std::string stockOpt = BUFSMITH_LLVM_TOOLS_DIR "/mlir-opt";
static const std::string bufferize =
    "one-shot-bufferize{bufferize-function-boundaries}";
static const std::string deallocate =
    "ownership-based-buffer-deallocation,canonicalize,"
    "buffer-deallocation-simplification,bufferization-lower-deallocations,"
    "canonicalize";

static const std::string insertion = R"(
// INPUT: dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>, -91 : i32
func.func @main(%t: tensor<?x2xi32> {bufferization.writable = false}, %x: i32)
    -> (i1, tensor<?x2xi32>) {
  %c0 = arith.constant 0 : index
  %true = arith.constant true
  %r = tensor.insert %x into %t[%c0, %c0] : tensor<?x2xi32>
  return %true, %r : i1, tensor<?x2xi32>
})";

static const std::string temporary = R"(
// INPUT: dense<[0.5, -2.0]> : tensor<2xf32>
func.func @main(%m: memref<2xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %t = memref.alloc() : memref<2xf32>
  linalg.add ins(%m, %m : memref<2xf32>, memref<2xf32>) outs(%t : memref<2xf32>)
  memref.copy %t, %m : memref<2xf32> to memref<2xf32>
  %x = memref.load %t[%c1] : memref<2xf32>
  return %x : f32
})";

namespace {
class ReproducerTest : public FolderTest {
protected:
  /// Saves a finding whose tool runs the shell code `fault` in place of the
  /// pipeline on the case. There `opt` stands for the stock run.
  void plant(Verdict verdict, const std::string &pipeline,
             const std::string &program, const std::string &fault) {
    finding.optTool = scratch + "/faulty-opt";
    cantFail(writeFile(finding.optTool,
                       R"(#!/bin/bash
[[ $* == *pipeline*case.mlir* ]] || exec )" +
                           stockOpt + R"( "$@"
all=("$@")
[[ ${*: -2:1} == -o ]] && exec >"${*: -1}" && all=("${@:1:$#-2}")
opt() { )" + stockOpt + R"( "${all[@]}"; }
)" + fault,
                       /*executable=*/true));
    Diagnosis &diagnosis = finding.diagnosis;
    diagnosis.reduced = parseCases(program, "case.mlir").front();
    diagnosis.reduced.pipeline = pipeline;
    diagnosis.outcome.verdict = verdict;
    cantFail(writeFile(scratch + "/case.mlir", diagnosis.reduced.str()));
    if (verdict < Verdict::InvalidIr) {
      ASSERT_EQ(runShell("./faulty-opt '--pass-pipeline=builtin.module(" +
                         pipeline + ")' case.mlir"),
                0)
          << log;
      diagnosis.irAfter = log;
    }
    save(out, {}, finding);
  }

  int reproduce(const std::string &settings = "") {
    return runShell(settings + " out/findings/a/reproduce.sh");
  }

  void expectToShow(const std::string &symptom, const std::string &with = "") {
    EXPECT_EQ(reproduce(with), 1) << log;
    EXPECT_THAT(log, HasSubstr(symptom));
    EXPECT_EQ(reproduce("MLIR_OPT=" + stockOpt), 0) << log;
  }

  Finding finding = makeFinding("a", {});
};
} // namespace

TEST_F(ReproducerTest, ShowsUninitialisedResults) {
  plant(Verdict::WrongResult, bufferize, insertion, "opt | sed /memref.copy/d");
  expectToShow("result 1: element 1 is");
}

TEST_F(ReproducerTest, ShowsAWriteToAReadOnlyArgument) {
  plant(Verdict::WriteToReadonly, bufferize, insertion,
        R"(opt | sed -E 's/(memref.copy .* : (.*) to .*)/\1\n)"
        R"(memref.store %arg1, %arg0[%c0, %c0] : \2/')");
  expectToShow("a read-only argument was written");
}

TEST_F(ReproducerTest, ShowsALeak) {
  plant(Verdict::Leak, deallocate, temporary, "opt | sed /memref.dealloc/d");
  expectToShow("LeakSanitizer");
}

TEST_F(ReproducerTest, ShowsADoubleFree) {
  plant(Verdict::DoubleFree, deallocate, temporary,
        "opt | sed /memref.dealloc/p");
  expectToShow("double-free");
}

TEST_F(ReproducerTest, ShowsAMemrefArgumentLeftWrong) {
  plant(Verdict::WrongResult, deallocate, temporary,
        "opt | sed /memref.copy/d");
  expectToShow("argument 0: element 0 is 0.5, expected 1");
}

TEST_F(ReproducerTest, ShowsAResultThatIsAnArgument) {
  plant(Verdict::AbiViolation, deallocate, R"(
// INPUT: dense<[true, false]> : tensor<2xi1>
func.func @main(%m: memref<2xi1>) -> memref<2xi1> {
  return %m : memref<2xi1>
})",
        "opt | sed '/clone/d; s/return %0/return %arg0/'");
  expectToShow("a result shares an argument's allocation");
}

TEST_F(ReproducerTest, FollowsOutParamsAndSuppliesExternals) {
  plant(Verdict::WrongResult,
        "one-shot-bufferize{bufferize-function-boundaries "
        "function-boundary-type-conversion=identity-layout-map},"
        "buffer-results-to-out-params{modify-public-functions}",
        R"(
// INPUT: -9223372036854775808 : i64, 1.5 : bf16, 0.25 : f16
// LEAKS: allowed
func.func private @bufsmith_splat_a(i64) -> tensor<3xi64>
func.func private @bufsmith_scribble_a(tensor<3xi64>) -> i64
func.func @main(%x: i64, %b: bf16, %h: f16) -> (tensor<3xi64>, i64, bf16, f16) {
  %t = call @bufsmith_splat_a(%x) : (i64) -> tensor<3xi64>
  %sum = call @bufsmith_scribble_a(%t) : (tensor<3xi64>) -> i64
  return %t, %sum, %b, %h : tensor<3xi64>, i64, bf16, f16
})",
        R"(opt | sed -E 's/(call @bufsmith_scribble_a)\(%\w+/\1(%0/')");
  expectToShow("result 0: element 0 is 77");
  EXPECT_EQ(runShell("shellcheck out/findings/a/reproduce.sh"), 0) << log;
}

TEST_F(ReproducerTest, PassesVectors) {
  plant(Verdict::WrongResult, bufferize, R"(
// INPUT: dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>, dense<[[true, false, true], [false, false, true]]> : tensor<2x3xi1>
func.func @main(%v: vector<2x3xi8>, %mask: vector<2x3xi1>) -> vector<2x3xi8> {
  %sum = arith.addi %v, %v : vector<2x3xi8>
  %r = arith.select %mask, %sum, %v : vector<2x3xi1>, vector<2x3xi8>
  return %r : vector<2x3xi8>
})",
        "opt | sed s/addi/muli/");
  expectToShow("result 0: element 0 is 1, expected 2");
}

TEST_F(ReproducerTest, FinishesAFunctionBoundaryThatStillHasTensors) {
  plant(Verdict::WrongResult, "one-shot-bufferize", insertion,
        "opt | sed /memref.copy/d");
  expectToShow("result 1: element 1 is");
}

TEST_F(ReproducerTest, ComparesTheIrWhereRunningCannotShowTheFault) {
  finding.diagnosis.visibleToStockTools = false;
  plant(Verdict::OutOfBounds, deallocate, temporary,
        "opt | sed 's/alloc()/alloc() {alignment = 64}/'");
  EXPECT_EQ(reproduce(), 1) << log;
  EXPECT_THAT(log, HasSubstr("the same IR"));
  EXPECT_EQ(reproduce("MLIR_OPT=" + stockOpt), 2) << log;
  EXPECT_THAT(read(out + "/findings/a/issue.md"),
              HasSubstr("Stock tools may not show this fault"));
}

TEST_F(ReproducerTest, ShowsACrashThatNeedsAPerturbedHeap) {
  plant(Verdict::CompilerCrash, bufferize, insertion,
        "[[ $GLIBC_TUNABLES == *perturb* ]] && kill -SEGV $$; opt");
  expectToShow("the passes crash");
}

TEST_F(ReproducerTest, DoesNotCallACrashGoneInTheMlirThatHadIt) {
  save(out, {}, finding);
  EXPECT_EQ(reproduce(), 2) << log;
  finding.mlirVersion = "1.0.0";
  save(out, {}, finding);
  EXPECT_EQ(reproduce(), 0) << log;
}

TEST_F(ReproducerTest, ShowsAHang) {
  plant(Verdict::CompilerHang, bufferize, insertion, "exec sleep 1000");
  expectToShow("the passes hang", "TIMEOUT=3");
}

TEST_F(ReproducerTest, TellsInvalidIrFromARefusal) {
  std::string fail = "echo 'error: no' >&2; exit 1";
  plant(Verdict::InvalidIr, bufferize, insertion,
        "[[ $* == *verify-each=false* ]] && exit; " + fail);
  expectToShow("invalid IR");
  plant(Verdict::InvalidIr, bufferize, insertion, fail);
  EXPECT_EQ(reproduce(), 0) << log;
  EXPECT_THAT(log, HasSubstr("refuses"));
  plant(Verdict::InvalidIr, bufferize, insertion,
        "[[ $GLIBC_TUNABLES ]] && exit; " + fail);
  EXPECT_EQ(reproduce(), 1) << log;
  EXPECT_THAT(log, HasSubstr("depends on the state of the heap"));
}

TEST_F(ReproducerTest, CannotTellWithoutItsToolsOrItsPasses) {
  plant(Verdict::WrongResult, bufferize, insertion, "opt | sed /memref.copy/d");
  EXPECT_EQ(reproduce("MLIR_OPT=./missing"), 2) << log;
  EXPECT_EQ(reproduce("LLVM_BIN=missing MLIR_OPT=" + stockOpt), 2) << log;
  for (const char *pipeline : {"bufsmith-reference", "no-such-pass"}) {
    plant(Verdict::CompilerCrash, pipeline, insertion, "opt");
    EXPECT_EQ(reproduce(), 2) << log;
    EXPECT_EQ(runShell("shellcheck out/findings/a/reproduce.sh"), 0) << log;
  }
}
