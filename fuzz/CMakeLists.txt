bufsmith_add_library(BufsmithFuzz BufsmithGenerators BufsmithReports)

execute_process(COMMAND "${CMAKE_CXX_COMPILER}"
  "-print-file-name=libclang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR}.a"
  OUTPUT_VARIABLE libfuzzer OUTPUT_STRIP_TRAILING_WHITESPACE)
target_link_libraries(BufsmithFuzz PRIVATE "${libfuzzer}")
