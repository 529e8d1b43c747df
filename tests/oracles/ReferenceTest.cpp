// The reference keeps tensor semantics where in-place bufferization needs care,
// and the externals behave alike before and after it.

#include "oracles/Reference.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "oracles/Externals.h"
#include "tests/oracles/Interpret.h"

using namespace mlir;
using namespace bufsmith;

namespace {
class Reference : public InterpreterTest {
protected:
  static std::string print(ModuleOp module) {
    std::string text;
    llvm::raw_string_ostream(text) << module;
    return text;
  }

  /// The IR that the reference gives, or its diagnostic.
  std::string bufferize(StringRef text) {
    registerReferencePass();
    parse(text);
    std::string error;
    ScopedDiagnosticHandler handler(&getContext(), [&](Diagnostic &diagnostic) {
      error = diagnostic.str();
    });
    PassManager passes((*module)->getName());
    EXPECT_TRUE(succeeded(parsePassPipeline(referencePass, passes)));
    return succeeded(passes.run(*module)) ? print(*module) : error;
  }

  std::string results(StringRef text) {
    func::FuncOp entry = parse(text);
    supplyExternals(*module);
    Observation seen = Interpreter(entry).run({});
    if (seen.fault)
      return seen.fault->detail;
    return llvm::join(llvm::map_range(seen.results, std::mem_fn(&Datum::str)),
                      " ");
  }

  /// `body` returns two `!t`, and may use %c0, %c1, %c2, %nine and %t.
  void expectResults(StringRef body, StringRef expected,
                     StringRef declarations = "") {
    std::string text = ("!t = tensor<2xi32>\n" + declarations + R"(
      func.func @main() -> (!t, !t) {
        %c0 = arith.constant 0 : index  %c1 = arith.constant 1 : index
        %c2 = arith.constant 2 : index  %nine = arith.constant 9 : i32
        %t = arith.constant dense<[1, 2]> : !t
      )" + body + "}")
                           .str();
    EXPECT_EQ(results(text), expected);
    std::string bufferized = bufferize(text);
    ASSERT_THAT(bufferized, testing::StartsWith("module"));
    EXPECT_THAT(bufferized, testing::Not(testing::HasSubstr("tensor")));
    EXPECT_EQ(results(bufferized), expected);
  }
};
} // namespace

TEST_F(Reference, LoopThatYieldsOneTensorTwice) {
  expectResults(R"(
    %r:2 = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %t, %b = %t) -> (!t, !t) {
      %new = tensor.insert %nine into %a[%c0] : !t
      scf.yield %new, %new : !t, !t }
    %w = tensor.insert %nine into %r#0[%c1] : !t
    return %w, %r#1 : !t, !t)",
                "[9, 9] [9, 2]");
}

TEST_F(Reference, CalleeThatWritesAndReturnsItsArgument) {
  expectResults(R"(%r:2 = call @f(%t, %nine, %c0) : (!t, i32, index) -> (!t, !t)
    %w = tensor.insert %nine into %r#1[%c1] : !t
    return %r#0, %w : !t, !t)",
                "[9, 2] [1, 9]", R"(
    func.func @f(%a: !t {bufferization.buffer_layout = strided<[2], offset: 1>},
                 %v: i32, %i: index) -> (!t, !t) {
      %w = tensor.insert %v into %a[%i] : !t  return %w, %a : !t, !t })");
}

TEST_F(Reference, BranchesWithARepeatedSuccessorAndAnUnreachableBlock) {
  expectResults(R"(%w = tensor.insert %nine into %t[%c0] : !t
    %no = arith.cmpi eq, %c0, %c1 : index
    cf.cond_br %no, ^end(%t : !t), ^end(%w : !t)
    ^never(%n: !t): cf.br ^end(%n : !t)
    ^end(%a: !t): %x = tensor.insert %nine into %a[%c1] : !t
    return %x, %w : !t, !t)",
                "[9, 9] [9, 2]");
}

TEST_F(Reference, Forall) {
  expectResults(R"(%r = scf.forall (%i) in (2) shared_outs(%out = %t) -> !t {
      %other = arith.subi %c1, %i : index
      %s = tensor.extract_slice %t[%other][1][1] : !t to tensor<1xi32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %s into %out[%i][1][1] : tensor<1xi32> into !t } }
    return %r, %t : !t, !t)",
                "[2, 1] [1, 2]");
}

TEST_F(Reference, MaskedWrite) {
  expectResults(R"(%mask = vector.create_mask %c1 : vector<2xi1>
    %v = vector.broadcast %nine : i32 to vector<2xi32>
    %r = vector.mask %mask { vector.transfer_write %v, %t[%c0] : vector<2xi32>, !t }
        : vector<2xi1> -> !t
    return %r, %t : !t, !t)",
                "[9, 2] [1, 2]");
}

TEST_F(Reference, ElementwiseOpsAndSelectsBetweenShapes) {
  expectResults(R"(%sum = arith.addi %t, %t : !t
    %long = tensor.cast %t : !t to tensor<?xi32>
    %short = tensor.extract_slice %t[0][%c1][1] : !t to tensor<?xi32>
    %no = arith.cmpi eq, %c0, %c1 : index
    %pick = arith.select %no, %short, %long : tensor<?xi32>
    %r = tensor.cast %pick : tensor<?xi32> to !t
    return %sum, %r : !t, !t)",
                "[2, 4] [1, 2]");
}

TEST_F(Reference, WriteThroughAnUnrankedCast) {
  expectResults(R"(%u = tensor.cast %t : !t to tensor<*xi32>
    %a = tensor.cast %u : tensor<*xi32> to !t
    %w = tensor.insert %nine into %a[%c0] : !t
    %b = tensor.cast %u : tensor<*xi32> to !t
    return %w, %b : !t, !t)",
                "[9, 2] [1, 2]");
}

TEST_F(Reference, BuffersAndDestinations) {
  expectResults(R"(%m = bufferization.to_buffer %t : !t to memref<2xi32>
    memref.store %nine, %m[%c0] : memref<2xi32>
    %w = bufferization.to_tensor %m restrict : memref<2xi32> to !t
    %r = bufferization.materialize_in_destination %w in %t : (!t, !t) -> !t
    return %r, %t : !t, !t)",
                "[9, 2] [1, 2]");
}

TEST_F(Reference, GlobalThatIsStoredAfterItsLoad) {
  expectResults(R"(%old = ml_program.global_load @g : !t
    ml_program.global_store @g = %t : !t
    %new = ml_program.global_load @g : !t
    return %old, %new : !t, !t)",
                "[5, 5] [1, 2]",
                "ml_program.global private mutable @g(dense<5> : !t) : !t");
}

TEST_F(Reference, CollapseOfADynamicSizeAndAZero) {
  expectResults(R"(%e = tensor.empty(%c2) : tensor<?x0xi32>
    %flat = tensor.collapse_shape %e [[0, 1]] : tensor<?x0xi32> into tensor<?xi32>
    %zero = tensor.dim %flat, %c0 : tensor<?xi32>
    %w = tensor.insert %nine into %t[%zero] : !t
    return %w, %t : !t, !t)",
                "[9, 2] [1, 2]");
}

TEST_F(Reference, ConcatOfEmptyTensors) {
  expectResults(R"(%e = tensor.empty() : tensor<0xi32>
    %f = tensor.concat dim(0) %e, %e : (tensor<0xi32>, tensor<0xi32>) -> tensor<0xi32>
    %r = tensor.concat dim(0) %t, %f : (!t, tensor<0xi32>) -> !t
    return %r, %t : !t, !t)",
                "[1, 2] [1, 2]");
}

TEST_F(Reference, MemorySpacesAndNestedLoopsOfBlocks) {
  expectResults(R"(%m = bufferization.to_buffer %t : !t to memref<2xi32, 1>
    memref.store %nine, %m[%c0] : memref<2xi32, 1>
    %far = bufferization.to_tensor %m restrict : memref<2xi32, 1> to !t
    %no = arith.cmpi eq, %c0, %c1 : index
    cf.br ^outer(%far : !t)
    ^outer(%a: !t): cf.br ^inner(%a : !t)
    ^inner(%b: !t): cf.cond_br %no, ^inner(%b : !t), ^latch
    ^latch: cf.cond_br %no, ^outer(%b : !t), ^end
    ^end: return %b, %t : !t, !t)",
                "[9, 2] [1, 2]");
}

TEST_F(Reference, Externals) {
  expectResults(R"(%a = call @bufsmith_scribble(%t) : (!t) -> i32
    %s = call @bufsmith_splat_1(%a) : (i32) -> !t
    %b = call @bufsmith_sum(%s) : (!t) -> i32
    %w = tensor.insert %b into %t[%c0] : !t
    return %s, %w : !t, !t)",
                "[3, 3] [6, 2]", R"(func.func private @bufsmith_sum(!t) -> i32
    func.func private @bufsmith_scribble(!t) -> i32
    func.func private @bufsmith_splat_1(i32) -> !t)");
}

TEST_F(Reference, ExternalsThatWriteBuffers) {
  EXPECT_EQ(results(R"(!m = memref<2xi32>
    func.func private @bufsmith_splat(i32, !m)
    func.func private @bufsmith_scribble(!m) -> i32
    func.func @main() -> (i32, !m) {
      %m = memref.alloc() : !m  %four = arith.constant 4 : i32
      call @bufsmith_splat(%four, %m) : (i32, !m) -> ()
      %sum = call @bufsmith_scribble(%m) : (!m) -> i32
      return %sum, %m : i32, !m })"),
            "8 [77, 77]");
}

TEST_F(Reference, LeavesBuffersAlone) {
  const char *text = R"(func.func @main(%a: memref<2xi32, strided<[?]>>) {
    %b = memref.alloc() : memref<2xi32>
    memref.copy %a, %b : memref<2xi32, strided<[?]>> to memref<2xi32>
    memref.dealloc %b : memref<2xi32>  return })";
  parse(text);
  std::string before = print(*module);
  EXPECT_EQ(bufferize(text), before);
}

TEST_F(Reference, FailsWhereItCannotCopy) {
  EXPECT_THAT(bufferize(R"(func.func @main(%t: tensor<*xi32>) -> memref<*xi32> {
      %m = bufferization.to_buffer %t : tensor<*xi32> to memref<*xi32>
      return %m : memref<*xi32> })"),
              testing::HasSubstr("the reference cannot copy"));
}
