// Calls the compiled @main, and checks what it gives and who owns that.
#include <math.h>
#include <sanitizer/allocator_interface.h>
#include <stdio.h>
#include <stdlib.h>

// A memref is an array of longs: base, data, offset, sizes and strides.
typedef long *Memref;
// Any value is right for an element whose tolerance is infinite.
typedef struct { long double value, tolerance; } Element;
typedef struct { int rank; long *sizes, count; Element *elements; } Data;

static long locate(Memref memref, int rank, long index) {
  long position = memref[2];
  for (int dim = rank; dim-- > 0; index /= memref[3 + dim])
    position += index % memref[3 + dim] * memref[3 + rank + dim];
  return position;
}

static bool elementDiffers(char *name, long index, long double value, Data right) {
  Element element = right.elements[index];
  if (isinf(element.tolerance) || value == element.value ||
      (isnan(value) && isnan(element.value)) ||
      fabsl(value - element.value) <= element.tolerance)
    return false;
  printf("%s: element %ld is %.20Lg, expected %.20Lg\n", name, index, value, element.value);
  return true;
}

static bool shapeDiffers(char *name, Memref memref, Data right) {
  for (int dim = 0; dim < right.rank; ++dim)
    if (memref[3 + dim] != right.sizes[dim])
      return printf("%s: size %d is %ld, expected %ld\n", name, dim, memref[3 + dim], right.sizes[dim]);
  return false;
}

#define AT(T, memref, rank, index) ((T *)memref[1])[locate(memref, rank, index)]
// The compiler's runtime cannot turn a long double into a __bf16.
#define AS(T, value) _Generic((T)0, __bf16: (float)value, default: value)
#define STORE(T, memref, data) \
  for (long i = 0; i < data.count; ++i) \
    AT(T, memref, data.rank, i) = AS(T, data.elements[i].value)
#define DIFFERS(name, T, memref, right) ({ \
  bool differs = shapeDiffers(name, memref, right); \
  for (long i = 0; i < right.count && !differs; ++i) \
    differs = elementDiffers(name, i, AT(T, memref, right.rank, i), right); \
  differs; })

static void require(bool condition, char *problem) {
  if (condition)
    return;
  printf("wrong: %s\n", problem);
  fflush(stdout);
  _Exit(1);
}

// The allocations to free at the end; those of the arguments come first.
static void *owned[{{bufferCount}} + 1];
static int ownedCount, argumentCount;

static void allocate(Memref memref, long bytes) {
  memref[0] = memref[1] = (long)(owned[ownedCount++] = malloc(bytes));
  ++argumentCount;
}

// After the deallocation pass, the caller is promised a heap buffer of its own.
static void takeResult(Memref memref, bool promised) {
  void *base = (void *)memref[0];
  for (int i = 0; i < ownedCount; ++i)
    if (owned[i] == base)
      return require(!promised || i >= argumentCount, "a result shares an argument's allocation");
  if (__sanitizer_get_ownership(base))
    owned[ownedCount++] = base;
  else
    require(!promised, "a result is not a live heap buffer");
}

{{declarations}}
int main(void) {
{{body}}
  while (ownedCount > 0) {
    free(owned[--ownedCount]);
    owned[ownedCount] = NULL;
  }
}
