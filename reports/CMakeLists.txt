bufsmith_add_library(BufsmithReports BufsmithHarness)

# Each template becomes a string literal, so the library needs no files at run time.
file(GLOB templates CONFIGURE_DEPENDS templates/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${templates})
foreach(template IN LISTS templates)
  file(READ "${template}" text)
  cmake_path(GET template FILENAME name)
  file(CONFIGURE OUTPUT "embedded/${name}.inc" CONTENT "R\"template(@text@)template\"\n" @ONLY)
endforeach()
file(CONFIGURE OUTPUT embedded/LLVMToolsDir.inc CONTENT "\"@LLVM_TOOLS_BINARY_DIR@\"\n" @ONLY)
target_include_directories(BufsmithReports PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
