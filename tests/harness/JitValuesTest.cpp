// The JIT passes, computes and prints values of every supported type, refuses
// what it cannot run, and outlasts the death of a worker.

#include "oracles/Reference.h"
#include "tests/harness/JitFixture.h"

#include <csignal>
#include <sys/wait.h>

using namespace bufsmith;
using testing::HasSubstr;
using JitValues = JitFixture;

TEST_F(JitValues, ScalarsAndVectorsOfAnyWidth) {
  EXPECT_EQ(show(run(R"(
    func.func private @main(%a: i3, %b: i128, %c: f16, %d: bf16, %e: f64, %v: vector<2x2xi16>)
        -> (i3, i128, f16, bf16, f64, vector<2x2xi16>) {
      %0 = arith.addi %a, %a : i3    %wide = arith.extsi %a : i3 to i128
      %1 = arith.divsi %b, %wide : i128
      %2 = arith.addf %c, %c : f16   %3 = arith.mulf %d, %d : bf16
      %4 = math.cbrt %e : f64
      %5 = vector.transpose %v, [1, 0] : vector<2x2xi16> to vector<2x2xi16>
      return %0, %1, %2, %3, %4, %5 : i3, i128, f16, bf16, f64, vector<2x2xi16> })",
                     with({"3 : i3", "300000000000000000000 : i128",
                           "1.5 : f16", "3.0 : bf16", "8.0 : f64",
                           "dense<[[1, 2], [3, 4]]> : vector<2x2xi16>"}))),
            "-2; 100000000000000000000; 3; 9; 2; [[1, 3], [2, 4]]");
}

TEST_F(JitValues, ElementsOfOddWidthsAndMemorySpaces) {
  for (std::string type : {"i1", "i24", "i65", "i130"}) {
    std::string memref = "memref<3x" + type + ", \"far\">";
    Call call = with({"dense<[1, 0, 1]> : tensor<3x" + type + ">"});
    EXPECT_EQ(show(run("!m = " + memref + R"(
      func.func @main(%a: !m) -> !m {
        %b = memref.alloc() : !m
        linalg.copy ins(%a : !m) outs(%b : !m)  return %b : !m })",
                       call)),
              call.arguments[0].value.str());
  }
}

TEST_F(JitValues, ViewsOfAScatteredArgument) {
  Call call = with({"dense<[[1, 2, 3, 4], [5, 6, 7, 8]]> : tensor<2x4xi32>",
                    "1 : index", "2 : index"});
  call.scatter = true;
  EXPECT_EQ(show(run(R"(
    !any = memref<?x?xi32, strided<[?, ?], offset: ?>>
    !row = memref<?xi32, strided<[?], offset: ?>>
    func.func @main(%a: !any, %one: index, %two: index) -> (!row, !any, !row) {
      %odd = memref.subview %a[1, 1][1, %two][1, 2] : !any to !row
      %row = memref.subview %a[0, 0][1, 4][1, 1] : !any to memref<4xi32, strided<[?], offset: ?>>
      %cast = memref.cast %row : memref<4xi32, strided<[?], offset: ?>> to !row
      %square = memref.expand_shape %cast [[0, 1]] output_shape [%two, %two] : !row into !any
      %column = memref.subview %a[0, 2][%two, %one][1, 1] : !any to !any
      %flat = memref.collapse_shape %column [[0, 1]] : !any into !row
      return %odd, %square, %flat : !row, !any, !row })",
                     call)),
            "[6, 8]; [[1, 2], [3, 4]]; [3, 7]");
}

TEST_F(JitValues, CloneWithAStaticOffset) {
  Observation observation = run(
      R"(
    !slice = memref<2xi32, strided<[2], offset: 1>>
    func.func @main(%a: memref<4xi32>) -> !slice {
      %v = memref.subview %a[1][2][2] : memref<4xi32> to !slice
      %c = bufferization.clone %v : !slice to !slice  return %c : !slice })",
      with({"dense<[1, 2, 3, 4]> : tensor<4xi32>"}, ResultOwnership::Caller));
  EXPECT_EQ(show(observation), "[2, 4]");
  EXPECT_EQ(observation.memory.allocations, 1u);
  EXPECT_EQ(observation.memory.bytesCopied, 8u);
}

TEST_F(JitValues, UnrankedMemRefs) {
  EXPECT_EQ(show(run(R"(
    func.func @copy(%a: memref<*xf32>) -> memref<*xf32> {
      %c = bufferization.clone %a : memref<*xf32> to memref<*xf32>
      return %c : memref<*xf32> }
    func.func @main(%a: memref<*xf32>) -> (memref<*xf32>, index) {
      %t = call @copy(%a) : (memref<*xf32>) -> memref<*xf32>
      %c = call @copy(%t) : (memref<*xf32>) -> memref<*xf32>
      memref.dealloc %t : memref<*xf32>
      %rank = memref.rank %a : memref<*xf32>
      return %c, %rank : memref<*xf32>, index })",
                     with({"dense<[[1.0], [2.0]]> : tensor<2x1xf32>"},
                          ResultOwnership::Caller))),
            "[[1], [2]]; 2");
}

TEST_F(JitValues, MaskedTransfersAndRealloc) {
  EXPECT_EQ(
      show(run(R"(
    func.func @main(%a: memref<?x?xi32>, %n: index) -> (vector<2x3xi32>, memref<2xi32>) {
      %c0 = arith.constant 0 : index  %pad = arith.constant 9 : i32
      %mask = vector.create_mask %n, %n : vector<2x3xi1>
      %v = vector.mask %mask { vector.transfer_read %a[%c0, %c0], %pad
          : memref<?x?xi32>, vector<2x3xi32> } : vector<2x3xi1> -> vector<2x3xi32>
      %small = memref.alloc() : memref<1xi32>
      memref.store %pad, %small[%c0] : memref<1xi32>
      %large = memref.realloc %small : memref<1xi32> to memref<2xi32>
      affine.store %pad, %large[1] : memref<2xi32>
      return %v, %large : vector<2x3xi32>, memref<2xi32> })",
               with({"dense<[[1, 2, 3]]> : tensor<1x3xi32>", "2 : index"}))),
      "[[1, 2, 9], [9, 9, 9]]; [9, 9]");
}

TEST_F(JitValues, PermutedTransfersOfBitsAtAStaticStride) {
  Observation observation =
      run(R"(
    !m = memref<2x2xi1, strided<[7, 2], offset: 1>>
    func.func @main(%a: !m) {
      %c0 = arith.constant 0 : index  %pad = arith.constant false
      %v = vector.transfer_read %a[%c0, %c0], %pad
          {permutation_map = affine_map<(i, j) -> (j, i)>} : !m, vector<3x2xi1>
      vector.transfer_write %v, %a[%c0, %c0] : vector<3x2xi1>, !m  return })",
          with({"dense<[[true, true], [false, false]]> : tensor<2x2xi1>"}));
  EXPECT_EQ(show(observation.arguments), "[[true, false], [true, false]]");
}

TEST_F(JitValues, ExtraLoweringRunsFirst) {
  registerReferencePass();
  auto module = mlir::parseSourceString<mlir::ModuleOp>(
      R"(func.func @main(%t: tensor<2xi32>) -> tensor<2xi32> {
        %r = arith.muli %t, %t : tensor<2xi32>  return %r : tensor<2xi32> })",
      &*context);
  auto observations =
      Jit(*context, *executor, referencePass)
          .run(*module, "main", with({"dense<[2, 3]> : tensor<2xi32>"}));
  EXPECT_EQ(show(llvm::cantFail(std::move(observations))[0].results), "[4, 9]");
}

TEST_F(JitValues, TensorsAtTheBoundaries) {
  EXPECT_EQ(show(run(R"(
    !any = memref<?xi32, strided<[?], offset: ?>>
    func.func @tail(%t: tensor<?xi32>) -> tensor<?xi32> {
      %m = bufferization.to_buffer %t : tensor<?xi32> to !any
      %n = arith.constant 2 : index
      %v = memref.subview %m[1][%n][1] : !any to !any
      %r = bufferization.to_tensor %v : !any to tensor<?xi32>
      return %r : tensor<?xi32> }
    func.func @main(%t: tensor<?xi32>) -> tensor<?xi32> {
      %r = call @tail(%t) : (tensor<?xi32>) -> tensor<?xi32>
      return %r : tensor<?xi32> })",
                     with({"dense<[1, 2, 3]> : tensor<3xi32>"}))),
            "[2, 3]");
}

TEST_F(JitValues, EachRunHasFreshGlobalsAndTheFirstFaultEndsThem) {
  auto observations = llvm::cantFail(tryRun(
      R"(memref.global @g : memref<1xi32> = dense<5>
    func.func @main(%i: index) -> i32 {
      %g = memref.get_global @g : memref<1xi32>
      %old = memref.load %g[%i] : memref<1xi32>
      %new = arith.addi %old, %old : i32
      memref.store %new, %g[%i] : memref<1xi32>  return %old : i32 })",
      {with({"0 : index"}), with({"0 : index"}), with({"1 : index"}),
       with({"0 : index"})}));
  ASSERT_EQ(observations.size(), 3u);
  EXPECT_EQ(show(observations[0]), "5");
  EXPECT_EQ(show(observations[1]), "5");
  EXPECT_THAT(show(observations[2]), HasSubstr("out-of-bounds"));
}

TEST_F(JitValues, Printing) {
  EXPECT_EQ(show(run(R"(
    func.func private @printMemrefI32(memref<*xi32>) attributes {llvm.emit_c_interface}
    func.func private @printF32(f32)
    func.func private @printNewline()
    func.func @main(%a: memref<2xi32>, %x: f32, %v: vector<2xi1>) {
      %u = memref.cast %a : memref<2xi32> to memref<*xi32>
      call @printMemrefI32(%u) : (memref<*xi32>) -> ()
      call @printF32(%x) : (f32) -> ()  call @printNewline() : () -> ()
      vector.print str "text"  vector.print %v : vector<2xi1>  return })",
                     with({"dense<[1, 2]> : tensor<2xi32>", "0.5 : f32",
                           "dense<[true, false]> : vector<2xi1>"}))
                     .printed),
            "[1, 2]; 0.5; [true, false]");
}

TEST_F(JitValues, CallsOnlyListedExternalsAndIgnoresTheUnreachable) {
  EXPECT_EQ(show(run(R"(func.func private @sqrtf(f32) -> f32
    func.func private @getpid() -> i32
    func.func @unused() -> i32 { %r = call @getpid() : () -> i32  return %r : i32 }
    func.func @main(%x: f32) -> f32 {
      %r = call @sqrtf(%x) : (f32) -> f32  return %r : f32 })",
                     with({"9.0 : f32"}))),
            "3");
  EXPECT_THAT(show(run(R"(func.func private @getpid() -> i32
    func.func @main() -> i32 { %r = call @getpid() : () -> i32  return %r : i32 })")),
              HasSubstr("the external function @getpid"));
  EXPECT_THAT(show(run(R"(llvm.func @getpid() -> i32
    func.func @main() -> i32 { %r = llvm.call @getpid() : () -> i32  return %r : i32 })")),
              HasSubstr("getpid"));
}

TEST_F(JitValues, SaysWhyItCannotRun) {
  EXPECT_THAT(show(run(R"(func.func @main() -> tensor<2xi32> {
      %t = tensor.empty() : tensor<2xi32>  return %t : tensor<2xi32> })")),
              HasSubstr("'tensor.empty' op is not bufferized"));
  EXPECT_THAT(show(run(R"(func.func @main() -> !shape.size {
      %s = shape.const_size 1  return %s : !shape.size })")),
              HasSubstr("failed to legalize"));
  EXPECT_THAT(show(run("func.func @other() { return }")), HasSubstr("@main"));
  EXPECT_THAT(
      show(run("func.func @main(%a: i32) { return }", with({"1 : i64"}))),
      HasSubstr("argument 0 is no value of type i32"));
}

TEST_F(JitValues, ExecutorOutlastsAWorkerKilledInMidRun) {
  pid_t worker = fork();
  if (worker == 0) {
    alarm(1);
    while (true)
      run("func.func @main() { cf.br ^a ^a: cf.br ^a }");
  }
  int status = 0;
  waitpid(worker, &status, 0);
  ASSERT_EQ(WTERMSIG(status), SIGALRM);
  EXPECT_EQ(show(run("func.func @main(%a: i32) -> i32 { return %a : i32 }",
                     with({"4 : i32"}))),
            "4");
}
