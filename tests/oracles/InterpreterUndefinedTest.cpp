// Each way for a source program to be undefined, beside its defined twin.

#include "tests/oracles/Interpret.h"

using namespace bufsmith;

using InterpreterUndefined = InterpreterTest;

TEST_F(InterpreterUndefined, ElementsSpreadWithoutAFault) {
  EXPECT_EQ(runBody(R"(
    %e = tensor.empty() : tensor<4xi32>
    %half = tensor.insert %k1 into %e[%c1] : tensor<4xi32>
    %sum = arith.addi %half, %t : tensor<4xi32>
    show %sum : tensor<4xi32>
    %poison = ub.poison : i1
    %settled = arith.andi %poison, %false : i1
    %open = arith.andi %poison, %true : i1
    show %settled : i1
    show %open : i1)"),
            "[?, 12, ?, ?] false ?");
}

TEST_F(InterpreterUndefined, BranchIndexAndDivisor) {
  const std::string value = R"(
    %e = tensor.empty() : tensor<2xindex>
    %half = tensor.insert %c1 into %e[%c0] : tensor<2xindex>
    %x = tensor.extract %half[$] : tensor<2xindex>
  )";
  for (const char *use :
       {"%b = arith.cmpi eq, %x, %c1 : index\nscf.if %b {}",
        "scf.for %i = %c0 to %x step %c1 {}",
        "tensor.extract %t[%x] : tensor<4xi32>",
        "tensor.empty(%x) : tensor<?xi32>", "arith.divui %c1, %x : index"}) {
    EXPECT_EQ(runBody(with(value + use, "%c0")), "") << use;
    EXPECT_EQ(runBody(with(value + use, "%c1")), "undefined") << use;
  }
}

TEST_F(InterpreterUndefined, BrokenPreconditions) {
  struct Twins {
    const char *body, *right, *wrong;
  };
  const Twins twins[] = {
      {"arith.remsi %k4, $ : i32", "%k1", "%k0"},
      {"cf.assert $, \"no\"", "%true", "%false"},
      {"shape.cstr_require $, \"no\"", "%true", "%false"},
      {"scf.for %i = %c0 to %c2 step $ {}", "%c1", "%c0"},
      {"tensor.dim %t, $ : tensor<4xi32>", "%c0", "%c1"},
      {R"(%e = tensor.empty($) : tensor<?xi32>
          tensor.cast %e : tensor<?xi32> to tensor<4xi32>)",
       "%c4", "%c3"},
      {R"(%e = tensor.empty($) : tensor<?xi32>
          linalg.copy ins(%t : tensor<4xi32>) outs(%e : tensor<?xi32>) -> tensor<?xi32>)",
       "%c4", "%c3"},
      {R"(%e = tensor.empty(%c2) : tensor<?xi32>
          tensor.insert_slice %e into %t[0] [$] [1] : tensor<?xi32> into tensor<4xi32>)",
       "%c2", "%c3"},
      {R"(%e = tensor.empty(%c4) : tensor<?xi32>
          tensor.expand_shape %e [[0, 1]] output_shape [$, 2] : tensor<?xi32> into tensor<?x2xi32>)",
       "%c2", "%c3"},
      {R"(%m = memref.alloca() : memref<4xi32>
          %v = memref.subview %m[$] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: ?>>
          memref.cast %v : memref<2xi32, strided<[1], offset: ?>> to memref<2xi32>)",
       "%c0", "%c1"},
  };
  for (auto [body, right, wrong] : twins) {
    EXPECT_EQ(runBody(with(body, right)), "") << body;
    EXPECT_EQ(runBody(with(body, wrong)), "undefined") << body;
  }
}

TEST_F(InterpreterUndefined, OutOfBounds) {
  for (const char *body :
       {"tensor.extract %t[$] : tensor<4xi32>",
        "tensor.insert %k0 into %t[$] : tensor<4xi32>",
        "tensor.extract_slice %t[0] [2] [$] : tensor<4xi32> to tensor<2xi32>",
        "vector.transfer_read %t[$], %k0 {in_bounds = [true]} : "
        "tensor<4xi32>, vector<1xi32>"}) {
    EXPECT_EQ(runBody(with(body, "%c3")), "") << body;
    EXPECT_EQ(runBody(with(body, "%c4")), "out-of-bounds") << body;
  }
}

TEST_F(InterpreterUndefined, OverflowIsPoisonOnlyWherePromised) {
  constexpr char body[] = R"(
    %big = arith.constant 100 : i8
    %sum = arith.addi %big, %big $ : i8
    show %sum : i8)";
  EXPECT_EQ(runBody(with(body, "")), "-56");
  EXPECT_EQ(runBody(with(body, "overflow<nuw>")), "-56");
  EXPECT_EQ(runBody(with(body, "overflow<nsw>")), "?");
}

TEST_F(InterpreterUndefined, RacesInForall) {
  constexpr char body[] = R"(
    %r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<4xi32> {
      %twice = arith.muli %i, %c2 : index
      %odd = arith.addi %twice, %c1 : index
      $
      %part = tensor.extract_slice %o[%from] [1] [1] : tensor<4xi32> to tensor<1xi32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %part into %o[%to] [1] [1] : tensor<1xi32> into tensor<4xi32>
      }
    }
    show %r : tensor<4xi32>)";
  auto copy = [&](std::string from, std::string to) {
    return runBody(with(body, "%from = index.add %c0, " + from +
                                  "\n%to = index.add %c0, " + to));
  };
  EXPECT_EQ(copy("%odd", "%twice"), "[11, 11, 13, 13]");
  EXPECT_EQ(copy("%odd", "%c0"), "undefined");
  EXPECT_EQ(copy("%c0", "%twice"), "[10, 11, ?, 13]");
}

TEST_F(InterpreterUndefined, AnInitThatIsNotReadIsNotKept) {
  constexpr char body[] = R"(
    %m = arith.constant dense<7> : tensor<2x2xi32>
    %r = linalg.generic {iterator_types = ["parallel"],
        indexing_maps = [affine_map<(i) -> (i, i)>]} outs(%m : tensor<2x2xi32>) {
    ^bb0(%old: i32):
      %new = arith.addi $, %k1 : i32
      linalg.yield %new : i32
    } -> tensor<2x2xi32>
    show %r : tensor<2x2xi32>)";
  EXPECT_EQ(runBody(with(body, "%old")), "[[8, 7], [7, 8]]");
  EXPECT_EQ(runBody(with(body, "%k1")), "[[2, ?], [?, 2]]");
}

TEST_F(InterpreterUndefined, ToBufferIsACopyThatMayBeReadOnly) {
  constexpr char body[] = R"(
    %m = bufferization.to_buffer %t $ : tensor<4xi32> to memref<4xi32>
    memref.store %k0, %m[%c0] : memref<4xi32>
    show %m : memref<4xi32>
    show %t : tensor<4xi32>)";
  EXPECT_EQ(runBody(with(body, "")), "[0, 11, 12, 13] [10, 11, 12, 13]");
  EXPECT_EQ(runBody(with(body, "read_only")), "write-to-readonly");
}

TEST_F(InterpreterUndefined, AnUpdateMayChangeAReadOnlyBuffer) {
  constexpr char body[] = R"(
    %a = tensor.splat %k1 : tensor<2xi32>
    %m = bufferization.to_buffer %a $ : tensor<2xi32> to memref<2xi32>
    %b = tensor.insert %k2 into %a[%c0] : tensor<2xi32>
    show %m : memref<2xi32>)";
  EXPECT_EQ(runBody(with(body, "")), "[1, 1]");
  EXPECT_EQ(runBody(with(body, "read_only")), "[?, ?]");
}

TEST_F(InterpreterUndefined, ToTensorSeesStoresAndMayLendItsMemory) {
  constexpr char body[] = R"(
    %m = memref.alloca() : memref<2xi32>
    %a = bufferization.to_tensor %m restrict $ : memref<2xi32> to tensor<2xi32>
    linalg.fill ins(%k1 : i32) outs(%m : memref<2xi32>)
    %b = tensor.insert %k2 into %a[%c0] : tensor<2xi32>
    show %a : tensor<2xi32>
    show %m : memref<2xi32>
    bufferization.materialize_in_destination %b in writable %m : (tensor<2xi32>, memref<2xi32>) -> ()
    show %m : memref<2xi32>
    show %b : tensor<2xi32>)";
  EXPECT_EQ(runBody(with(body, "")), "[1, 1] [1, 1] [2, 1] [2, 1]");
  EXPECT_EQ(runBody(with(body, "writable")), "[1, 1] [?, ?] [2, 1] [2, 1]");
}

TEST_F(InterpreterUndefined, AnUpdatedTensorDependsOnLentMemory) {
  constexpr char body[] = R"(
    %m = memref.alloc() : memref<1xi32>
    %a = bufferization.to_tensor %m restrict $ : memref<1xi32> to tensor<1xi32>
    %b = tensor.insert %k2 into %a[%c0] : tensor<1xi32>
    memref.dealloc %m : memref<1xi32>
    show %b : tensor<1xi32>)";
  EXPECT_EQ(runBody(with(body, "")), "[2]");
  EXPECT_EQ(runBody(with(body, "writable")), "use-after-free");
}

TEST_F(InterpreterUndefined, TwoRestrictTensorsOverOneBuffer) {
  constexpr char body[] = R"(
    %m = memref.alloca() : memref<2xi32>
    %n = memref.alloca() : memref<2xi32>
    bufferization.to_tensor %m restrict : memref<2xi32> to tensor<2xi32>
    bufferization.to_tensor $ restrict : memref<2xi32> to tensor<2xi32>)";
  EXPECT_EQ(runBody(with(body, "%n")), "");
  EXPECT_EQ(runBody(with(body, "%m")), "undefined");
}
