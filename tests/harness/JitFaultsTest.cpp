// Each run-time verdict fires on machine code, and not on its correct twin.

#include "tests/harness/JitFixture.h"

using namespace bufsmith;
using testing::HasSubstr;
using testing::StartsWith;

namespace {
class JitFaults : public JitFixture {
protected:
  /// `body` misbehaves when %bad is true, and otherwise returns 7. It may use
  /// %c0, %c1, %seven, and %n, which is 1 when %bad is true and else 0.
  void expectTwins(const std::string &body, const std::string &expected,
                   const std::string &prelude = "") {
    std::string text = prelude + R"(func.func @main(%bad: i1) -> i32 {
      %c0 = arith.constant 0 : index  %c1 = arith.constant 1 : index
      %seven = arith.constant 7 : i32  %n = arith.index_castui %bad : i1 to index
      )" + body + "\nreturn %r : i32 }";
    EXPECT_THAT(show(run(text, with({"true"}))),
                testing::ContainsRegex("^" + expected));
    EXPECT_EQ(show(run(text, with({"false"}))), "7");
  }

  const std::string filled =
      R"(%a = memref.alloc() {alignment = 64} : memref<1xi32>
      memref.store %seven, %a[%c0] : memref<1xi32>
      %r = memref.load %a[%c0] : memref<1xi32>
      )";
  const std::string release = " memref.dealloc %a : memref<1xi32> ";
};
} // namespace

TEST_F(JitFaults, Leak) {
  expectTwins(filled + "scf.if %bad {} else {" + release + "}",
              "leak: the 4-byte buffer from memref.alloc at case.mlir:4:12");
}

TEST_F(JitFaults, LeakOfAnEmptyBuffer) {
  expectTwins(R"(%a = memref.alloc(%c0) : memref<?xi32>
      %b = memref.alloc(%c0) : memref<?xi32>
      %keep = arith.select %bad, %a, %b : memref<?xi32>
      %true = arith.constant true
      bufferization.dealloc (%a, %keep : memref<?xi32>, memref<?xi32>) if (%true, %true)
      %r = arith.constant 7 : i32)",
              "leak: the 0-byte buffer from memref.alloc at case.mlir:5:");
}

TEST_F(JitFaults, DoubleFree) {
  expectTwins(filled + release + "\nscf.if %bad {" + release + "}",
              "double-free: memref.dealloc at case.mlir:8:.* case.mlir:4:.*"
              "already freed by memref.dealloc at case.mlir:7:");
}

TEST_F(JitFaults, UseAfterFree) {
  expectTwins(filled + release +
                  "scf.if %bad { %dead = memref.load %a[%c0] : memref<1xi32> }",
              "use-after-free: the program reads");
}

TEST_F(JitFaults, CopyAfterFree) {
  expectTwins(filled + release + R"(%b = memref.alloca() : memref<1xi32>
      scf.if %bad { memref.copy %b, %a : memref<1xi32> to memref<1xi32> })",
              "use-after-free: memref.copy at .* writes");
}

TEST_F(JitFaults, UseAfterReturn) {
  expectTwins(R"(%own = memref.alloca() : memref<i32>
      %theirs = func.call @escape() : () -> memref<i32>
      %a = arith.select %bad, %theirs, %own : memref<i32>
      memref.store %seven, %a[] : memref<i32>
      %r = memref.load %a[] : memref<i32>)",
              "use-after-free: .*whose scope has ended",
              R"(func.func @escape() -> memref<i32> {
      %a = memref.alloca() : memref<i32>  return %a : memref<i32> })");
}

TEST_F(JitFaults, UseAfterScope) {
  expectTwins(R"(%r, %a = memref.alloca_scope -> (i32, memref<i32>) {
        %s = memref.alloca() : memref<i32>
        scf.for %i = %c0 to %c1 step %c1 { memref.store %seven, %s[] : memref<i32> }
        %v = memref.load %s[] : memref<i32>
        memref.alloca_scope.return %v, %s : i32, memref<i32>
      }
      scf.if %bad { memref.store %seven, %a[] : memref<i32> })",
              "use-after-free: .*whose scope has ended");
}

TEST_F(JitFaults, FreeOfStackAndGlobal) {
  for (std::string source : {"memref.alloca()", "memref.get_global @g"})
    expectTwins(filled + release + "%b = " + source + R"( : memref<i32>
        scf.if %bad { memref.dealloc %b : memref<i32> })",
                "invalid-free", "memref.global @g : memref<i32> = dense<1>\n");
}

TEST_F(JitFaults, OverrunAndUnderrunByOneElement) {
  expectTwins(filled + "memref.store %seven, %a[%n] : memref<1xi32>" + release,
              "out-of-bounds: the program writes .* byte 4 of the 4-byte");
  expectTwins(filled + R"(%i = arith.subi %c0, %n : index
      %x = memref.load %a[%i] : memref<1xi32>)" +
                  release,
              "out-of-bounds: the program reads .* byte -4 of");
}

TEST_F(JitFaults, OverrunOfStackGlobalAndConstant) {
  for (std::string source :
       {"memref.alloca()", "memref.get_global @g", "memref.get_global @c"})
    expectTwins(filled + release + "%b = " + source + R"( : memref<1xi8>
        %x = memref.load %b[%n] : memref<1xi8>)",
                "out-of-bounds", R"(memref.global @g : memref<1xi8> = dense<1>
        memref.global constant @c : memref<1xi8> = dense<1>)");
}

TEST_F(JitFaults, AccessToAnEmptyBuffer) {
  expectTwins(R"(%size = arith.subi %c1, %n : index
      %a = memref.alloca(%size) : memref<?xi8>
      %x = memref.load %a[%c0] : memref<?xi8>  %r = arith.constant 7 : i32)",
              "out-of-bounds");
}

TEST_F(JitFaults, StridedCopyOutOfBounds) {
  expectTwins(filled + R"(%b = memref.alloca() : memref<1xi32>
      %v = memref.subview %a[%n][1][2] : memref<1xi32> to memref<1xi32, strided<[2], offset: ?>>
      memref.copy %v, %b : memref<1xi32, strided<[2], offset: ?>> to memref<1xi32>)" +
                  release,
              "out-of-bounds: memref.copy");
}

TEST_F(JitFaults, IndexFromUninitialisedMemory) {
  expectTwins(filled + R"(%b = memref.alloca() : memref<index>
      scf.if %bad {} else { memref.store %c0, %b[] : memref<index> }
      %i = memref.load %b[] : memref<index>
      %x = memref.load %a[%i] : memref<1xi32>)" +
                  release,
              "out-of-bounds");
}

TEST_F(JitFaults, UninitialisedResultIsPoison) {
  for (std::string op : {"alloc", "alloca"})
    expectTwins("%a = memref." + op + R"(() : memref<1xi32>
        scf.if %bad {} else { memref.store %seven, %a[%c0] : memref<1xi32> }
        %r = memref.load %a[%c0] : memref<1xi32>)" +
                    (op == "alloc" ? release : ""),
                std::to_string(0x7b7b7b7b));
}

TEST_F(JitFaults, WriteToConstant) {
  expectTwins(R"(%c = memref.get_global @c : memref<i32>
      scf.if %bad { memref.store %seven, %c[] : memref<i32> }
      %r = memref.load %c[] : memref<i32>)",
              "write-to-readonly: .*constant @c",
              "memref.global constant @c : memref<i32> = dense<7>\n");
}

TEST_F(JitFaults, AssertionAndDivision) {
  expectTwins(R"(%ok = arith.cmpi eq, %n, %c0 : index  cf.assert %ok, "no good"
      %r = arith.constant 7 : i32)",
              "undefined: cf.assert .* fails: no good");
  expectTwins(R"(%a = memref.alloca() : memref<2xi32>
      %zero = arith.constant 0 : i32  %one = arith.constant 1 : i32
      memref.store %one, %a[%c0] : memref<2xi32>  memref.store %zero, %a[%c1] : memref<2xi32>
      %e = memref.load %a[%n] : memref<2xi32>  %r = arith.divsi %seven, %e : i32)",
              "undefined: a division");
}

TEST_F(JitFaults, WriteToReadOnlyArgument) {
  const char *text = R"(func.func @main(%a: memref<i32>, %v: i32) {
      memref.store %v, %a[] : memref<i32>  return })";
  Call call = with({"dense<1> : tensor<i32>", "2 : i32"});
  EXPECT_EQ(show(run(text, call).arguments), "2; 2");
  call.arguments[0].readOnly = true;
  EXPECT_THAT(show(run(text, call)), StartsWith("write-to-readonly"));
}

TEST_F(JitFaults, WriteBetweenTheElementsOfAnArgument) {
  auto writeAt = [&](const char *index) {
    Call call = with({"dense<1> : tensor<2xi32>", index, "5 : i32"});
    call.scatter = true;
    return run(
        R"(func.func @main(%a: memref<2xi32, strided<[?]>>, %i: index, %v: i32) {
      %all = memref.reinterpret_cast %a to offset: [0], sizes: [3], strides: [1]
          : memref<2xi32, strided<[?]>> to memref<3xi32>
      memref.store %v, %all[%i] : memref<3xi32>  return })",
        call);
  };
  EXPECT_EQ(show(writeAt("2 : index").arguments), "[1, 5]; 2; 5");
  EXPECT_THAT(show(writeAt("1 : index")), StartsWith("out-of-bounds"));
}

TEST_F(JitFaults, FreedArgument) {
  const char *text = R"(func.func @main(%a: memref<i32>, %bad: i1) {
      scf.if %bad { memref.dealloc %a : memref<i32> }  return })";
  EXPECT_EQ(show(run(text, with({"dense<1> : tensor<i32>", "false"}))), "");
  EXPECT_THAT(show(run(text, with({"dense<1> : tensor<i32>", "true"}))),
              StartsWith("abi-violation"));
}

TEST_F(JitFaults, OwnershipOfResults) {
  const char *text = R"(
    memref.global constant @c : memref<i32> = dense<2>
    func.func @main(%a: memref<i32>, %which: index, %flag: i1)
        -> (memref<i32>, memref<i32>, i1, i1) {
      %r = scf.index_switch %which -> memref<i32>
      case 0 { scf.yield %a : memref<i32> }
      case 1 { %c = memref.get_global @c : memref<i32>  scf.yield %c : memref<i32> }
      default { %n = bufferization.clone %a : memref<i32> to memref<i32>
                scf.yield %n : memref<i32> }
      return %r, %r, %flag, %flag : memref<i32>, memref<i32>, i1, i1 })";
  auto returning = [&](int which, const char *flag, ResultOwnership ownership) {
    return show(run(text, with({"dense<1> : tensor<i32>",
                                std::to_string(which) + " : index", flag},
                               ownership)));
  };
  using enum ResultOwnership;
  EXPECT_EQ(returning(0, "true", Any), "1; 1; true; true");
  EXPECT_EQ(returning(1, "true", Any), "2; 2; true; true");
  EXPECT_EQ(returning(2, "true", Any), "1; 1; true; true");
  EXPECT_THAT(returning(0, "true", Caller), StartsWith("abi-violation"));
  EXPECT_THAT(returning(1, "true", Caller), StartsWith("abi-violation"));
  EXPECT_EQ(returning(2, "true", Caller), "1; 1; true; true");
  EXPECT_EQ(returning(0, "false", Flagged), "1; 1");
  EXPECT_THAT(returning(0, "true", Flagged), StartsWith("abi-violation"));
  EXPECT_EQ(returning(2, "true", Flagged), "1; 1");
  EXPECT_THAT(returning(2, "false", Flagged), StartsWith("leak"));
}

TEST_F(JitFaults, FreedResult) {
  const char *text = R"(func.func @main(%n: index) -> memref<?xi32> {
      %a = memref.alloc(%n) : memref<?xi32>
      memref.dealloc %a : memref<?xi32>  return %a : memref<?xi32> })";
  EXPECT_THAT(show(run(text, with({"1 : index"}))),
              StartsWith("use-after-free: the caller"));
  EXPECT_THAT(show(run(text, with({"0 : index"}))),
              StartsWith("double-free: the caller"));
}

TEST_F(JitFaults, LimitsAreNoFindings) {
  auto expectExhausted = [&](const char *text, const char *detail) {
    Observation observation = run(text);
    ASSERT_THAT(show(observation), HasSubstr(detail));
    EXPECT_EQ(observation.fault->verdict, Verdict::Unsupported);
    EXPECT_TRUE(observation.fault->exhausted);
  };
  expectExhausted("func.func @main() { cf.br ^a ^a: cf.br ^a }", "CPU time");
  expectExhausted("func.func @main() { call @main() : () -> ()  return }",
                  "stack");
  expectExhausted(R"(func.func @main() {
      %a = memref.alloc() : memref<1048576x1048576xi8>  return })",
                  "MiB");
}
