#!/usr/bin/env bash
# Reproduces bufsmith's finding {{id}} ({{verdict}}) with stock LLVM tools.
# Exits 1 while the bug is there, 0 once it is gone, and 2 if it cannot tell.
#
#   MLIR_OPT  the mlir-opt under test
#   LLVM_BIN  the folder of mlir-opt, mlir-translate and clang
#   TIMEOUT   the seconds after which a step counts as hung
#
# shellcheck disable=SC2016
set -u

finish() {
  printf '%s\n' "$2"
  exit "$1"
}
{{#reference}}

finish 2 "cannot tell: only bufsmith has the reference pass; run bufsmith check case.mlir"
{{/reference}}
{{^reference}}

llvm_bin={{toolsDir}}
llvm_bin=${LLVM_BIN:-$llvm_bin}
opt=("${MLIR_OPT:-}" --mlir-disable-threading{{plugins}})
[[ ${opt[0]} ]] || opt[0]={{tool}}
pipeline={{pipeline}}
case=$(dirname -- "${BASH_SOURCE[0]}")/case.mlir

work=$(mktemp -d) || exit 2
trap 'rm -rf "$work"' EXIT
ulimit -c 0

# Runs a command, and keeps what it and the shell say of it in the log.
step() {
  { timeout -k 5 "${TIMEOUT:-20}" "$@"; } >"$work/log" 2>&1
}

present() {
  head -n 40 "$work/log"
  finish 1 "the bug is there: $1"
}

unsure() {
{{#faulty}}
  check_same_ir
{{/faulty}}
  head -n 20 "$work/log"
  finish 2 "cannot tell: $1"
}
{{#faulty}}

# Where running cannot show the fault, the same output still proves it is there.
check_same_ir() {
  "${opt[@]}" -o "$work/faulty.mlir" 2>/dev/null {{faulty}}
  if [[ -s $work/faulty.mlir && -s $work/out.mlir ]] &&
    [[ $("${opt[@]}" "$work/out.mlir" 2>&1) == "$(<"$work/faulty.mlir")" ]]; then
    cat "$work/out.mlir"
    finish 1 "the bug is there: the passes give the same IR that bufsmith found faulty"
  fi
}
{{/faulty}}

step "${opt[@]}" "$case" || unsure "${opt[0]} cannot read case.mlir"
step "${opt[@]}" "$pipeline" /dev/null || unsure "${opt[0]} cannot run the pipeline"

# A pass that reads freed memory may only fail once glibc overwrites it.
tries=0 refusals=0
for perturb in {{perturbations}}; do
  ((++tries))
  tunables=
  ((perturb)) && tunables=glibc.malloc.tcache_count=0:glibc.malloc.perturb=$perturb
  GLIBC_TUNABLES=$tunables step "${opt[@]}" "$pipeline" "$case" -o "$work/out.mlir"
  status=$?
  ((status == 124)) && present "the passes hang"
  ((status > 128)) && present "the passes crash"
  grep -q 'ERROR: AddressSanitizer' "$work/log" && present "the passes crash"
  if ((status)); then
    "${opt[@]}" "$pipeline" --verify-each=false "$case" >/dev/null 2>&1 &&
      present "the passes give invalid IR"
    grep -q 'error:' "$work/log" || unsure "${opt[0]} failed"
    ((++refusals))
  fi
done
((refusals == tries)) && cat "$work/log" && finish 0 "the bug is gone: a pass now refuses the program"
((refusals)) && present "whether the passes succeed depends on the state of the heap"
{{#linkedVersion}}

# A pass that reads uninitialised memory can fail in one program and not another.
if [[ -z ${MLIR_OPT:-}${LLVM_BIN:-} ]] && "${opt[@]}" --version | grep -qwF {{linkedVersion}}; then
  unsure "the passes end well here, yet this is the MLIR in which bufsmith saw them fail"
fi
{{/linkedVersion}}
{{#driver}}

lowering=(
  expand-realloc bufferization-lower-deallocations convert-bufferization-to-memref
  'func.func(llvm-request-c-wrappers,lower-vector-mask,lower-vector-multi-reduction)'
  convert-linalg-to-loops convert-vector-to-scf scf-forall-to-for memref-expand
  expand-strided-metadata lower-affine arith-expand convert-scf-to-cf
  convert-math-to-llvm convert-math-to-libm convert-vector-to-llvm
  finalize-memref-to-llvm convert-to-llvm reconcile-unrealized-casts
)
detect_leaks={{detectLeaks}}

# Turns NAME.mlir into NAME.ll, marked for AddressSanitizer.
lower() {
  local IFS=, first=
  if grep -q 'tensor<' "$work/$1.mlir"; then
    first='convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops},'
    detect_leaks=0
  fi
  sed -E 's/(to_tensor %[^ ]+) :/\1 restrict :/' "$work/$1.mlir" >"$work/source.mlir"
  step "$llvm_bin/mlir-opt" "--pass-pipeline=builtin.module($first${lowering[*]})" \
    "$work/source.mlir" -o "$work/lowered.mlir" || unsure "stock passes cannot lower the output"
  step "$llvm_bin/mlir-translate" --mlir-to-llvmir "$work/lowered.mlir" -o "$work/plain" ||
    unsure "mlir-translate failed"
  sed -E 's/^(define .*) \{$/\1 sanitize_address {/; s/@main\(/@case_main(/' \
    "$work/plain" >"$work/$1.ll"
}

lower out
{{#glue}}
cat >"$work/glue.mlir" {{glue}}
lower glue
{{/glue}}

cat >"$work/driver.c" {{driver}}

lib=$(dirname -- "$(realpath -- "$llvm_bin/mlir-opt")")/../lib
step "$llvm_bin/clang" -std=c23 -w -fsanitize=address --rtlib=compiler-rt --unwindlib=libgcc \
  "$work/driver.c" "$work"/*.ll \
  "-L$lib" "-Wl,-rpath,$lib" -lmlir_c_runner_utils -lm -o "$work/program" ||
  unsure "clang cannot build the program"

# Uninitialised memory differs from any right value under one of two fillings.
for fill in 165 90; do
  ASAN_OPTIONS=detect_leaks=$detect_leaks:detect_stack_use_after_return=1:malloc_fill_byte=$fill:max_malloc_fill_size=16777216 \
    LSAN_OPTIONS=use_stacks=0:use_registers=0 step "$work/program" && continue
  grep -Eq '^wrong: |ERROR: (Address|Leak)Sanitizer' "$work/log" && present "the program misbehaves"
  unsure "the program did not finish"
done
{{/driver}}

{{#limit}}
unsure {{limit}}
{{/limit}}
{{^limit}}
{{#faulty}}
check_same_ir
{{/faulty}}
finish 0 "the bug is gone"
{{/limit}}
{{/reference}}
