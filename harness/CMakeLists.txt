bufsmith_add_library(BufsmithHarness BufsmithOracles)
set_source_files_properties(Version.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS BUFSMITH_VERSION="${PROJECT_VERSION}")
