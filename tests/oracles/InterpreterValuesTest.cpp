// What ops compute, against values worked out by hand.

#include "tests/oracles/Interpret.h"

using namespace bufsmith;

using InterpreterValues = InterpreterTest;

TEST_F(InterpreterValues, IntegerArithmetic) {
  auto apply = [&](const char *op) {
    return runBody(with(R"(
      %a = arith.constant -7 : i8
      %b = arith.constant 2 : i8
      %r = arith.$ %a, %b : i8
      show %r : i8)",
                        op));
  };
  const std::pair<const char *, const char *> results[] = {
      {"addi", "-5"},       {"subi", "-9"},       {"muli", "-14"},
      {"divsi", "-3"},      {"divui", "124"},     {"ceildivsi", "-3"},
      {"floordivsi", "-4"}, {"ceildivui", "125"}, {"remsi", "-1"},
      {"remui", "1"},       {"andi", "0"},        {"ori", "-5"},
      {"xori", "-5"},       {"shli", "-28"},      {"shrsi", "-2"},
      {"shrui", "62"},      {"minsi", "-7"},      {"minui", "2"},
      {"maxsi", "2"},       {"maxui", "-7"}};
  for (auto [op, result] : results)
    EXPECT_EQ(apply(op), result) << op;
}

TEST_F(InterpreterValues, WideIntegersCastsAndIndexOps) {
  EXPECT_EQ(runBody(R"(
    %a = arith.constant 18446744073709551616 : i100
    %b = arith.addi %a, %a : i100
    show %b : i100
    %n = index.sub %c1, %c4
    %less = index.cmp slt(%n, %c0)
    %below = index.cmp ult(%n, %c0)
    %byte = arith.index_cast %n : index to i8
    %wide = arith.extui %byte : i8 to i32
    %power = math.ipowi %k3, %k4 : i32
    show %less : i1
    show %below : i1
    show %wide : i32
    show %power : i32)"),
            "36893488147419103232 true false 253 81");
}

TEST_F(InterpreterValues, AffineOps) {
  EXPECT_EQ(runBody(R"(
    %a = affine.apply affine_map<(d)[s] -> ((d - s) floordiv 2)>(%c1)[%c4]
    %b = affine.apply affine_map<(d)[s] -> ((d - s) mod 2)>(%c1)[%c4]
    %m = affine.min affine_map<(d) -> (d, 2)>(%c3)
    %d:2 = affine.delinearize_index %c4 into (2, 3) : index, index
    %l = affine.linearize_index [%d#1, %c2] by (2, 5) : index
    %sum = affine.for %i = 0 to 6 step 2 iter_args(%s = %c0) -> index {
      %x = affine.if affine_set<(d) : (d - 1 >= 0)>(%i) -> index {
        affine.yield %i : index
      } else {
        affine.yield %c1 : index
      }
      %next = arith.addi %s, %x : index
      affine.yield %next : index
    }
    %all = tensor.from_elements %a, %b, %m, %l, %sum : tensor<5xindex>
    show %all : tensor<5xindex>)"),
            "[-2, 1, 2, 7, 7]");
}

TEST_F(InterpreterValues, UpdatesLeaveOtherUsersAlone) {
  EXPECT_EQ(runBody(R"(
    %a = tensor.insert %k1 into %t[%c0] : tensor<4xi32>
    %view = tensor.extract_slice %a[0] [2] [2] : tensor<4xi32> to tensor<2xi32>
    %b = tensor.insert %k2 into %a[%c2] : tensor<4xi32>
    scf.for %i = %c0 to %c2 step %c1 {
      %c = tensor.insert %k0 into %b[%i] : tensor<4xi32>
      show %c : tensor<4xi32>
    }
    show %view : tensor<2xi32>)"),
            "[0, 11, 2, 13] [1, 0, 2, 13] [1, 12]");
}

TEST_F(InterpreterValues, BlocksShareValuesAcrossALoop) {
  EXPECT_EQ(runBody(R"(
    %a = tensor.insert %k1 into %t[%c3] : tensor<4xi32>
    cf.br ^loop(%c0 : index)
  ^loop(%i: index):
    %b = tensor.insert %k0 into %a[%i] : tensor<4xi32>
    show %b : tensor<4xi32>
    %next = arith.addi %i, %c1 : index
    %flag = arith.index_cast %next : index to i32
    cf.switch %flag : i32, [default: ^loop(%next : index), 2: ^end]
  ^end:)"),
            "[0, 11, 12, 1] [10, 0, 12, 1]");
}

TEST_F(InterpreterValues, ShapesOfTensors) {
  EXPECT_EQ(runBody(R"(
    %m = tensor.expand_shape %t [[0, 1]] output_shape [2, 2] : tensor<4xi32> into tensor<2x2xi32>
    %p = tensor.pad %m low[0, 1] high[1, 0] {
    ^bb0(%i: index, %j: index):
      %v = arith.index_cast %j : index to i32
      tensor.yield %v : i32
    } : tensor<2x2xi32> to tensor<3x3xi32>
    show %p : tensor<3x3xi32>
    %corner = tensor.extract_slice %p[1, 1] [2, 2] [1, 1] : tensor<3x3xi32> to tensor<2x2xi32>
    %flat = tensor.collapse_shape %corner [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
    %column = tensor.extract_slice %p[0, 2] [3, 1] [1, 1] : tensor<3x3xi32> to tensor<3xi32>
    %both = tensor.concat dim(0) %flat, %column : (tensor<4xi32>, tensor<3xi32>) -> tensor<7xi32>
    show %both : tensor<7xi32>
    %at = arith.constant dense<[[3], [0]]> : tensor<2x1xindex>
    %g = tensor.gather %t[%at] gather_dims([0]) : (tensor<4xi32>, tensor<2x1xindex>) -> tensor<2xi32>
    %s = tensor.scatter %g into %flat[%at] scatter_dims([0]) unique : (tensor<2xi32>, tensor<4xi32>, tensor<2x1xindex>) -> tensor<4xi32>
    show %s : tensor<4xi32>)"),
            "[[0, 10, 11], [0, 12, 13], [0, 1, 2]] [12, 13, 1, 2, 11, 13, 2] "
            "[10, 13, 1, 13]");
}

TEST_F(InterpreterValues, StructuredControlFlow) {
  EXPECT_EQ(runBody(R"(
    %w = scf.while (%x = %k1) : (i32) -> i32 {
      %more = arith.cmpi slt, %x, %k4 : i32
      scf.condition(%more) %x : i32
    } do {
    ^bb0(%x: i32):
      %y = arith.muli %x, %k3 : i32
      scf.yield %y : i32
    }
    %s = scf.index_switch %c2 -> i32
      case 1 { scf.yield %k1 : i32 }
      case 2 { scf.yield %k4 : i32 }
      default { scf.yield %k0 : i32 }
    %p = scf.parallel (%i) = (%c1) to (%c4) step (%c2) init (%k1) -> i32 {
      %e = tensor.extract %t[%i] : tensor<4xi32>
      scf.reduce(%e : i32) {
      ^bb0(%a: i32, %b: i32):
        %sum = arith.addi %a, %b : i32
        scf.reduce.return %sum : i32
      }
    }
    %all = tensor.from_elements %w, %s, %p : tensor<3xi32>
    show %all : tensor<3xi32>)"),
            "[9, 4, 25]");
}

TEST_F(InterpreterValues, LinalgOps) {
  EXPECT_EQ(runBody(R"(
    %a = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
    %m = linalg.matmul ins(%a, %a : tensor<2x2xi32>, tensor<2x2xi32>) outs(%a : tensor<2x2xi32>) -> tensor<2x2xi32>
    show %m : tensor<2x2xi32>
    %filter = arith.constant dense<[1, 2]> : tensor<2xi32>
    %zero = arith.constant dense<0> : tensor<3xi32>
    %c = linalg.conv_1d ins(%t, %filter : tensor<4xi32>, tensor<2xi32>) outs(%zero : tensor<3xi32>) -> tensor<3xi32>
    show %c : tensor<3xi32>
    %tiles = tensor.empty() : tensor<2x3xi32>
    %p = linalg.pack %t padding_value(%k0 : i32) inner_dims_pos = [0] inner_tiles = [3] into %tiles : tensor<4xi32> -> tensor<2x3xi32>
    show %p : tensor<2x3xi32>
    %plain = tensor.empty() : tensor<4xi32>
    %u = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [3] into %plain : tensor<2x3xi32> -> tensor<4xi32>
    show %u : tensor<4xi32>)"),
            "[[8, 12], [18, 26]] [32, 35, 38] [[10, 11, 12], [13, 0, 0]] "
            "[10, 11, 12, 13]");
}

TEST_F(InterpreterValues, LinalgInPlaceHazardShowsOnMemRefsOnly) {
  constexpr char reverse[] = R"(
    linalg.generic {iterator_types = ["parallel"], indexing_maps = [
        affine_map<(i) -> (3 - i)>, affine_map<(i) -> (i)>]}
        ins($) outs($) {
    ^bb0(%in: i32, %out: i32):
      linalg.yield %in : i32
    })";
  EXPECT_EQ(runBody("%r =" + with(reverse, "%t : tensor<4xi32>") +
                    " -> tensor<4xi32>\nshow %r : tensor<4xi32>"),
            "[13, 12, 11, 10]");
  EXPECT_EQ(
      runBody(
          "%m = bufferization.to_buffer %t : tensor<4xi32> to memref<4xi32>" +
          with(reverse, "%m : memref<4xi32>") + "\nshow %m : memref<4xi32>"),
      "[13, 12, 12, 13]");
}

TEST_F(InterpreterValues, TransfersPermutePadAndMask) {
  EXPECT_EQ(runBody(R"(
    %m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
    %mask = vector.create_mask %c1, %c3 : vector<2x3xi1>
    %v = vector.transfer_read %m[%c0, %c1], %k0, %mask {permutation_map = affine_map<(i, j) -> (j, i)>} : tensor<2x3xi32>, vector<3x2xi32>
    vector.print %v : vector<3x2xi32>
    %b = vector.transfer_read %m[%c1, %c2], %k0 {in_bounds = [true], permutation_map = affine_map<(i, j) -> (0)>} : tensor<2x3xi32>, vector<3xi32>
    %w = vector.transfer_write %b, %t[%c2] : vector<3xi32>, tensor<4xi32>
    show %w : tensor<4xi32>
    %one = vector.constant_mask [1] : vector<3xi1>
    %x = vector.mask %one { vector.transfer_write %b, %t[%c1] : vector<3xi32>, tensor<4xi32> } : vector<3xi1> -> tensor<4xi32>
    show %x : tensor<4xi32>)"),
            "[[2, 0], [3, 0], [0, 0]] [10, 11, 6, 6] [10, 6, 12, 13]");
}

TEST_F(InterpreterValues, GatherAndScatterSkipMaskedLanes) {
  EXPECT_EQ(runBody(R"(
    %at = arith.constant dense<[2, 99, 0]> : vector<3xi32>
    %mask = arith.constant dense<[true, false, true]> : vector<3xi1>
    %rest = vector.broadcast %k4 : i32 to vector<3xi32>
    %g = vector.gather %t[%c1] [%at], %mask, %rest : tensor<4xi32>, vector<3xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>
    vector.print %g : vector<3xi32>
    %s = vector.scatter %t[%c0] [%at], %mask, %g : tensor<4xi32>, vector<3xi32>, vector<3xi1>, vector<3xi32> -> tensor<4xi32>
    show %s : tensor<4xi32>)"),
            "[13, 4, 11] [11, 11, 13, 13]");
}

TEST_F(InterpreterValues, VectorsAreRearrangedAndReduced) {
  EXPECT_EQ(runBody(R"(
    %m = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
    %tr = vector.transpose %m, [1, 0] : vector<2x2xi32> to vector<2x2xi32>
    %row = vector.extract %tr[1] : vector<2xi32> from vector<2x2xi32>
    %in = vector.insert %row, %m[%c0] : vector<2xi32> into vector<2x2xi32>
    %flat = vector.shape_cast %in : vector<2x2xi32> to vector<4xi32>
    %mix = vector.shuffle %flat, %row [2, 4, 1] : vector<4xi32>, vector<2xi32>
    vector.print %mix : vector<3xi32>
    %product = vector.reduction <mul>, %flat, %k2 : vector<4xi32> into i32
    vector.print %product : i32
    %sums = vector.multi_reduction <add>, %m, %row [0] : vector<2x2xi32> to vector<2xi32>
    vector.print %sums : vector<2xi32>
    %mv = vector.contract {iterator_types = ["parallel", "reduction"], indexing_maps = [
        affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>]}
        %m, %row, %row : vector<2x2xi32>, vector<2xi32> into vector<2xi32>
    vector.print %mv : vector<2xi32>)"),
            "[3, 2, 4] 192 [6, 10] [12, 26]");
}

TEST_F(InterpreterValues, AStoreToAGlobalLeavesEarlierLoadsAlone) {
  EXPECT_EQ(runBody(R"(
    %old = ml_program.global_load @cell : tensor<4xi32>
    ml_program.global_store @cell = %t : tensor<4xi32>
    %new = ml_program.global_load @cell : tensor<4xi32>
    %sum = arith.addi %old, %new : tensor<4xi32>
    show %sum : tensor<4xi32>)",
                    "ml_program.global private mutable @cell(dense<5> : "
                    "tensor<4xi32>) : tensor<4xi32>"),
            "[15, 16, 17, 18]");
}

TEST_F(InterpreterValues, EachRunStartsWithFreshGlobals) {
  Interpreter interpreter(parse(R"(
    memref.global "private" @count : memref<i32> = dense<1>
    func.func @main() -> i32 {
      %g = memref.get_global @count : memref<i32>
      %old = memref.load %g[] : memref<i32>
      %new = arith.addi %old, %old : i32
      memref.store %new, %g[] : memref<i32>
      return %new : i32
    })"));
  EXPECT_EQ(interpreter.run({}).results.at(0).str(), "2");
  EXPECT_EQ(interpreter.run({}).results.at(0).str(), "2");
}
