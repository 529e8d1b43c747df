# The executor needs the ASan runtime of the LLVM release whose pass instruments
# the JIT code, so that release's clang is the default compiler.
if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(BUFSMITH_CLANGXX clang++-22)
  find_program(BUFSMITH_CLANG clang-22)
  if(BUFSMITH_CLANGXX AND BUFSMITH_CLANG)
    set(CMAKE_CXX_COMPILER "${BUFSMITH_CLANGXX}" CACHE FILEPATH "C++ compiler")
    set(CMAKE_C_COMPILER "${BUFSMITH_CLANG}" CACHE FILEPATH "C compiler")
  endif()
endif()
