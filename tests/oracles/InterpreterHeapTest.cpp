// Each fault of a compiled program, beside its correct twin.

#include "tests/oracles/Interpret.h"

using namespace bufsmith;
using testing::HasSubstr;

namespace {
class InterpreterHeap : public InterpreterTest {
protected:
  /// `%m` is a heap buffer of four ones.
  std::string runOnBuffer(const std::string &body) {
    return runBody(R"(
      %m = memref.alloc() : memref<4xi32>
      linalg.fill ins(%k1 : i32) outs(%m : memref<4xi32>)
    )" + body);
  }

  static Call callWithPair(llvm::StringRef type) {
    return {{{datum("dense<[1, 2]> : tensor<2xi32>", type)}}};
  }

  const std::string dealloc = "memref.dealloc %m : memref<4xi32>\n";
  const std::string load = "memref.load %m[%c0] : memref<4xi32>\n";
};
} // namespace

TEST_F(InterpreterHeap, Lifetimes) {
  EXPECT_EQ(runOnBuffer(load + dealloc), "");
  EXPECT_EQ(runOnBuffer(load), "leak");
  EXPECT_EQ(runOnBuffer(dealloc + load), "use-after-free");
  EXPECT_EQ(runOnBuffer(dealloc + dealloc), "double-free");
  EXPECT_EQ(runBody("%m = memref.alloca() : memref<4xi32>\n" + dealloc),
            "invalid-free");
}

TEST_F(InterpreterHeap, AFaultNamesItsThreeOps) {
  Fault fault = observe(R"(func.func @main() {
    %m = memref.alloc() : memref<i32>
    memref.dealloc %m : memref<i32>
    memref.load %m[] : memref<i32>
    return
  })")
                    .fault.value();
  EXPECT_THAT(fault.detail, HasSubstr("memref.alloc at test.mlir:2:10"));
  EXPECT_THAT(fault.detail, HasSubstr("memref.dealloc at test.mlir:3:5"));
  EXPECT_THAT(fault.detail, HasSubstr("memref.load at test.mlir:4:5"));
  EXPECT_EQ(fault.allocatingOp->getNextNode(), fault.freeingOp);
  EXPECT_EQ(fault.freeingOp->getNextNode(), fault.faultingOp);
}

TEST_F(InterpreterHeap, AFreedBufferMayBeInspected) {
  EXPECT_EQ(runOnBuffer(dealloc + R"(
    %base:4 = memref.extract_strided_metadata %m : memref<4xi32> -> memref<i32>, index, index, index
    memref.extract_aligned_pointer_as_index %m : memref<4xi32> -> index
    %end = memref.subview %m[%c4] [0] [1] : memref<4xi32> to memref<0xi32, strided<[1], offset: ?>>
    show %end : memref<0xi32, strided<[1], offset: ?>>
    show %base#2 : index)"),
            "[] 4");
}

TEST_F(InterpreterHeap, EmptyBuffersHaveDistinctAddresses) {
  EXPECT_EQ(runBody(R"(
    %a = memref.alloca() : memref<0xi32>
    %b = memref.alloca() : memref<0xi32>
    %p = memref.extract_aligned_pointer_as_index %a : memref<0xi32> -> index
    %q = memref.extract_aligned_pointer_as_index %b : memref<0xi32> -> index
    %same = arith.cmpi eq, %p, %q : index
    show %same : i1)"),
            "false");
}

TEST_F(InterpreterHeap, AccessOutsideAViewOrAnAllocation) {
  const std::string inView = R"(
    %v = memref.subview %m[0] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1]>>
    memref.load %v[$] : memref<2xi32, strided<[1]>>
  )" + dealloc;
  const std::string inAllocation = R"(
    %v = memref.reinterpret_cast %m to offset: [0], sizes: [3], strides: [2] : memref<4xi32> to memref<3xi32, strided<[2]>>
    memref.load %v[$] : memref<3xi32, strided<[2]>>
  )" + dealloc;
  for (const std::string &body : {inView, inAllocation}) {
    EXPECT_EQ(runOnBuffer(with(body, "%c1")), "");
    EXPECT_EQ(runOnBuffer(with(body, "%c2")), "out-of-bounds");
  }
}

TEST_F(InterpreterHeap, StackBuffersEndWithTheirScope) {
  constexpr char body[] = R"(
    %outer = memref.alloca() : memref<i32>
    %r = memref.alloca_scope -> memref<i32> {
      %inner = memref.alloca() : memref<i32>
      memref.alloca_scope.return $ : memref<i32>
    }
    memref.store %k0, %r[] : memref<i32>)";
  EXPECT_EQ(runBody(with(body, "%outer")), "");
  EXPECT_EQ(runBody(with(body, "%inner")), "use-after-free");
  EXPECT_EQ(run(R"(func.func @main() -> memref<i32> {
    %m = memref.alloca() : memref<i32>
    return %m : memref<i32>
  })"),
            "use-after-free");
}

TEST_F(InterpreterHeap, OverlappingCopies) {
  constexpr char alias[] = "!part = memref<3xi32, strided<[1], offset: ?>>";
  auto copyTo = [&](const char *offset) {
    return runBody(with(R"(
      %m = bufferization.to_buffer %t : tensor<4xi32> to memref<4xi32>
      %from = memref.subview %m[%c0] [3] [1] : memref<4xi32> to !part
      %to = memref.subview %m[$] [3] [1] : memref<4xi32> to !part
      memref.copy %from, %to : !part to !part
      show %m : memref<4xi32>)",
                        offset),
                   alias);
  };
  EXPECT_EQ(copyTo("%c0"), "[10, 11, 12, 13]");
  EXPECT_EQ(copyTo("%c1"), "[10, 10, ?, ?]");
}

TEST_F(InterpreterHeap, ConstantsAllowOnlyASelfCopy) {
  auto copyFrom = [&](const char *source) {
    return runBody(with(R"(
          %g = memref.get_global @g : memref<2xi32>
          %m = memref.alloca() : memref<2xi32>
          memref.copy $, %g : memref<2xi32> to memref<2xi32>)",
                        source),
                   "memref.global constant @g : memref<2xi32> = dense<1>");
  };
  EXPECT_EQ(copyFrom("%g"), "");
  EXPECT_EQ(copyFrom("%m"), "write-to-readonly");
}

TEST_F(InterpreterHeap, DeallocFreesOnceWhatIsOwnedAndNotRetained) {
  constexpr char body[] = R"(
    %n = bufferization.clone %m : memref<4xi32> to memref<4xi32>
    memref.store %k2, %n[%c0] : memref<4xi32>
    %owned = bufferization.dealloc (%m, %m, %n : memref<4xi32>, memref<4xi32>, memref<4xi32>)
        if ($, $, %true) retain (%n : memref<4xi32>)
    show %n : memref<4xi32>
    bufferization.dealloc (%n : memref<4xi32>) if (%owned))";
  EXPECT_EQ(runOnBuffer(with(body, "%true")), "[2, 1, 1, 1]");
  EXPECT_EQ(runOnBuffer(with(body, "%false")), "leak");
}

TEST_F(InterpreterHeap, ReallocMovesTheContents) {
  const std::string body = R"(
    %n = memref.realloc %m : memref<4xi32> to memref<5xi32>
    show %n : memref<5xi32>
    memref.dealloc %n : memref<5xi32>
  )";
  EXPECT_EQ(runOnBuffer(body), "[1, 1, 1, 1, ?]");
  EXPECT_EQ(runOnBuffer(body + load), "use-after-free");
}

TEST_F(InterpreterHeap, ArgumentsAreScatteredWrittenAndNotFreed) {
  constexpr char program[] = R"(
    !any = memref<2xi32, strided<[?], offset: ?>>
    func.func @main(%m: !any) {
      %c1 = arith.constant 1 : index
      %k = arith.constant 9 : i32
      $
      return
    })";
  std::string store = with(program, "memref.store %k, %m[%c1] : !any");
  std::string cast = with(program, "memref.cast %m : !any to memref<2xi32>");
  Call call = callWithPair("memref<2xi32>");
  EXPECT_EQ(run(cast, call), "");
  call.scatter = true;
  EXPECT_EQ(run(cast, call), "undefined");
  EXPECT_EQ(observe(store, call).arguments.at(0).str(), "[1, 9]");
  EXPECT_EQ(run(with(program, "memref.dealloc %m : !any"), call),
            "abi-violation");
  call.arguments[0].readOnly = true;
  EXPECT_EQ(run(store, call), "write-to-readonly");
}

TEST_F(InterpreterHeap, ToBufferIsTheArgumentOnceBufferized) {
  constexpr char program[] = R"(
    func.func @main(%t: tensor<2xi32>) -> tensor<2xi32> {
      %k = arith.constant 9 : i32
      %m = bufferization.to_buffer %t : tensor<2xi32> to memref<2xi32>
      %copy = memref.alloc() : memref<2xi32>
      linalg.fill ins(%k : i32) outs($ : memref<2xi32>)
      %r = bufferization.to_tensor $ : memref<2xi32> to tensor<2xi32>
      return %r : tensor<2xi32>
    })";
  Call call = callWithPair("tensor<2xi32>");
  call.arguments[0].readOnly = true;
  call.bufferized = true;
  EXPECT_EQ(run(with(program, "%copy"), call), "[9, 9]");
  EXPECT_EQ(run(with(program, "%m"), call), "write-to-readonly");
}

TEST_F(InterpreterHeap, OwnershipOfResults) {
  constexpr char program[] = R"(
    func.func @main(%m: memref<2xi32>) -> (memref<2xi32>, memref<2xi32>) {
      %new = bufferization.clone %m : memref<2xi32> to memref<2xi32>
      return %new, $ : memref<2xi32>, memref<2xi32>
    })";
  Call call = callWithPair("memref<2xi32>");
  EXPECT_EQ(run(with(program, "%m"), call), "[1, 2] [1, 2]");
  call.ownership = ResultOwnership::Caller;
  EXPECT_EQ(run(with(program, "%new"), call), "[1, 2] [1, 2]");
  EXPECT_EQ(run(with(program, "%m"), call), "abi-violation");

  MemoryUse use = observe(with(program, "%new"), call).memory;
  EXPECT_EQ(use.allocations, 1U);
  EXPECT_EQ(use.bytesCopied, 8U);
  EXPECT_EQ(use.peakBytes, 8U);
}

TEST_F(InterpreterHeap, OwnershipFlags) {
  constexpr char program[] = R"(
    func.func @main(%m: memref<2xi32>) -> (memref<2xi32>, memref<2xi32>, i1, i1) {
      %yes = arith.constant true
      %no = arith.constant false
      %new = bufferization.clone %m : memref<2xi32> to memref<2xi32>
      return %m, %new, $ : memref<2xi32>, memref<2xi32>, i1, i1
    })";
  Call call = callWithPair("memref<2xi32>");
  call.ownership = ResultOwnership::Flagged;
  EXPECT_EQ(run(with(program, "%no, %yes"), call), "[1, 2] [1, 2]");
  EXPECT_EQ(run(with(program, "%no, %no"), call), "leak");
  EXPECT_EQ(run(with(program, "%yes, %yes"), call), "abi-violation");
}
