cmake_minimum_required(VERSION 3.25)

include(cmake/PreferClang.cmake)
project(Bufsmith VERSION 0.1.0 LANGUAGES C CXX)

include(CTest)
include(cmake/RequireMLIR.cmake)
include(cmake/Targets.cmake)

add_subdirectory(generators)
add_subdirectory(oracles)
add_subdirectory(harness)
add_subdirectory(reports)
add_subdirectory(fuzz)
add_subdirectory(tools)
include(cmake/Install.cmake)
include(cmake/Package.cmake)
if(BUILD_TESTING)
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
  # The tests build the example against an installation; this is for the linter.
  add_subdirectory(examples/toy EXCLUDE_FROM_ALL)
  add_dependencies(commands-tests ToyIncGen bufsmith bufsmith-libfuzzer)
endif()
