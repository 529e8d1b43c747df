// The toy dialect: one op on tensors, and the op on buffers that it becomes.

include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Toy_Dialect : Dialect {
  let name = "toy";
  let cppNamespace = "::toy";
}

def Toy_ReverseOp : Op<Toy_Dialect, "reverse",
    [Pure, AllTypesMatch<["source", "dest", "result"]>]> {
  let summary = "The elements of `source` from last to first";
  let arguments = (ins 1DTensorOf<[AnyType]>:$source,
                       1DTensorOf<[AnyType]>:$dest);
  let results = (outs 1DTensorOf<[AnyType]>:$result);
  let assemblyFormat = "$source `into` $dest attr-dict `:` type($result)";
}

def Toy_ReverseBufferOp : Op<Toy_Dialect, "reverse_buffer"> {
  let summary = "Fills `dest` from first to last, reading `source` backwards";
  let arguments = (ins Arg<MemRefRankOf<[AnyType], [1]>, "", [MemRead]>:$source,
                       Arg<MemRefRankOf<[AnyType], [1]>, "", [MemWrite]>:$dest);
  let assemblyFormat =
      "$source `into` $dest attr-dict `:` type($source) `,` type($dest)";
}
