cmake_minimum_required(VERSION 3.25)

include(cmake/PreferClang.cmake)
project(Bufsmith VERSION 0.1.0 LANGUAGES C CXX)

include(CTest)
include(GNUInstallDirs)
include(cmake/RequireMLIR.cmake)
include(cmake/Targets.cmake)

add_subdirectory(generators)
add_subdirectory(oracles)
add_subdirectory(harness)
add_subdirectory(reports)
add_subdirectory(fuzz)
add_subdirectory(tools)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
