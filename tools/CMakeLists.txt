add_executable(bufsmith bufsmith.cpp)
target_link_libraries(bufsmith PRIVATE BufsmithFuzz)
bufsmith_use_precompiled_header(bufsmith)

# Only the JIT's code is instrumented, so the sanitizer is a link option alone.
file(GLOB executor_sources CONFIGURE_DEPENDS executor/*.cpp)
add_executable(bufsmith-executor bufsmith-executor.cpp ${executor_sources})
target_link_libraries(bufsmith-executor PRIVATE LLVM)
target_link_options(bufsmith-executor PRIVATE
  -fsanitize=address --rtlib=compiler-rt --unwindlib=libgcc)
add_dependencies(BufsmithHarness bufsmith-executor)
