// Lowers transfers, gathers and scatters to a loop over their lanes. MLIR's own
// patterns need a unit stride, which bufferization does not promise, and pack
// `i1` vectors as no buffer does.

#include "harness/jit/Lowering.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace {
/// Where one lane lies in memory, and whether it takes part.
struct Lane {
  SmallVector<Value> indices;
  Value isActive;
};

/// Builds the loop for one op. Vectors are flat inside it, since only those can
/// be indexed at run time.
class LaneLoop {
public:
  LaneLoop(Operation *op, PatternRewriter &rewriter)
      : op(op), loc(op->getLoc()), rewriter(rewriter) {}

  void lower(vector::TransferReadOp read) {
    Value padding = vector::BroadcastOp::create(
        rewriter, loc, getFlatType(read.getVectorType()), read.getPadding());
    load(read.getBase(), padding, locateTransfer(read));
  }
  void lower(vector::TransferWriteOp write) {
    store(write.getBase(), flatten(write.getVector()), locateTransfer(write));
  }
  void lower(vector::GatherOp gather) {
    load(gather.getBase(), flatten(gather.getPassThru()),
         locateIndexed(gather));
  }
  void lower(vector::ScatterOp scatter) {
    store(scatter.getBase(), flatten(scatter.getValueToStore()),
          locateIndexed(scatter));
  }

private:
  using Locator = std::function<Lane(Value lane)>;

  template <typename Op, typename... Operands>
  Value make(Operands... values) {
    return rewriter.createOrFold<Op>(loc, values...);
  }
  Value index(int64_t value) { return make<arith::ConstantIndexOp>(value); }
  Value getLane(Value flat, Value lane) {
    return vector::ExtractOp::create(rewriter, loc, flat, OpFoldResult(lane));
  }

  static VectorType getFlatType(VectorType type) {
    return VectorType::get(type.getNumElements(), type.getElementType());
  }
  Value flatten(Value vector) {
    return make<vector::ShapeCastOp>(
        getFlatType(cast<VectorType>(vector.getType())), vector);
  }

  Locator locateTransfer(VectorTransferOpInterface transfer) {
    Value mask = transfer.getMask() ? flatten(transfer.getMask()) : Value();
    return [=, this](Value lane) mutable {
      Lane result{transfer.getIndices(), make<arith::ConstantIntOp>(1, 1)};
      auto require = [&](Value condition) {
        result.isActive = make<arith::AndIOp>(condition, result.isActive);
      };
      // A mask has the buffer's order of dimensions, and no broadcast ones.
      std::map<unsigned, std::pair<Value, Value>> maskPositionsAndSizes;
      VectorType type = transfer.getVectorType();
      for (unsigned axis : llvm::reverse(llvm::seq<unsigned>(type.getRank()))) {
        Value size = index(type.getDimSize(axis));
        Value position = axis == 0 ? lane : make<arith::RemUIOp>(lane, size);
        lane = make<arith::DivUIOp>(lane, size);
        if (transfer.isBroadcastDim(axis))
          continue;
        unsigned dim = transfer.getPermutationMap().getDimPosition(axis);
        maskPositionsAndSizes[dim] = {position, size};
        Value &at = result.indices[dim];
        at = make<arith::AddIOp>(position, at);
        if (!transfer.isDimInBounds(axis))
          require(make<arith::CmpIOp>(
              arith::CmpIPredicate::slt, at,
              make<memref::DimOp>(transfer.getBase(), index(dim))));
      }
      if (!mask)
        return result;
      Value maskLane = index(0);
      for (auto [position, size] :
           llvm::make_second_range(maskPositionsAndSizes))
        maskLane =
            make<arith::AddIOp>(position, make<arith::MulIOp>(maskLane, size));
      require(getLane(mask, maskLane));
      return result;
    };
  }

  template <typename Op>
  Locator locateIndexed(Op access) {
    Value mask = flatten(access.getMask());
    Value steps = flatten(access.getIndices());
    return [=, this](Value lane) mutable {
      Lane result{access.getOffsets(), getLane(mask, lane)};
      Value step = getValueOrCreateCastToIndexLike(
          rewriter, loc, rewriter.getIndexType(), getLane(steps, lane));
      if (!result.indices.empty())
        result.indices.back() =
            make<arith::AddIOp>(step, result.indices.back());
      return result;
    };
  }

  /// Runs `access` for the active lanes of `flat`, each time with the vector
  /// that it last gave.
  Value forEachLane(Value flat, const Locator &locate,
                    function_ref<Value(Value, Value, ValueRange)> access) {
    OpBuilder::InsertionGuard guard(rewriter);
    Value count = index(cast<VectorType>(flat.getType()).getNumElements());
    auto loop =
        scf::ForOp::create(rewriter, loc, index(0), count, index(1), flat);
    rewriter.setInsertionPointToStart(loop.getBody());
    Value lane = loop.getInductionVar(), last = loop.getRegionIterArg(0);
    Lane place = locate(lane);
    auto branch = scf::IfOp::create(rewriter, loc, flat.getType(),
                                    place.isActive, /*withElseRegion=*/true);
    scf::YieldOp::create(rewriter, loc, branch.getResults());
    rewriter.setInsertionPointToStart(branch.thenBlock());
    scf::YieldOp::create(rewriter, loc, access(last, lane, place.indices));
    rewriter.setInsertionPointToStart(branch.elseBlock());
    scf::YieldOp::create(rewriter, loc, last);
    return loop.getResult(0);
  }

  void load(Value base, Value inactive, const Locator &locate) {
    Value flat = forEachLane(
        inactive, locate, [&](Value last, Value lane, ValueRange at) -> Value {
          Value element = memref::LoadOp::create(rewriter, loc, base, at);
          return vector::InsertOp::create(rewriter, loc, element, last,
                                          OpFoldResult(lane));
        });
    rewriter.replaceOp(
        op, make<vector::ShapeCastOp>(op->getResult(0).getType(), flat));
  }

  void store(Value base, Value flat, const Locator &locate) {
    forEachLane(flat, locate, [&](Value last, Value lane, ValueRange at) {
      memref::StoreOp::create(rewriter, loc, getLane(flat, lane), base, at);
      return last;
    });
    rewriter.eraseOp(op);
  }

  Operation *op;
  Location loc;
  PatternRewriter &rewriter;
};
} // namespace

template <typename Op>
static LogicalResult lowerByLanes(Op op, PatternRewriter &rewriter) {
  // The patterns for `vector.mask` turn it into an operand first.
  if (isa<vector::MaskOp>(op->getParentOp()) ||
      op.getVectorType().isScalable() ||
      !getElementTypeOrSelf(op.getBase()).isIntOrIndexOrFloat())
    return failure();
  LaneLoop(op, rewriter).lower(op);
  return success();
}

void bufsmith::jit::populateVectorAccessPatterns(RewritePatternSet &patterns) {
  constexpr unsigned benefit = 2;
  patterns.add(lowerByLanes<vector::TransferReadOp>, benefit);
  patterns.add(lowerByLanes<vector::TransferWriteOp>, benefit);
  patterns.add(lowerByLanes<vector::GatherOp>, benefit);
  patterns.add(lowerByLanes<vector::ScatterOp>, benefit);
}
