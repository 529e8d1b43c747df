# The Debian package that `cpack` makes of the installation.

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_NAME bufsmith)
set(CPACK_PACKAGE_CONTACT "The bufsmith project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Differential fuzzer for MLIR's bufferization")
set(CPACK_PACKAGE_DESCRIPTION
  "Finds, reduces and groups bugs in One-Shot Bufferize and ownership-based
buffer deallocation. Includes the library for downstream dialects.")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps can miss this one, to which our RPATH has a link of llvm-22-dev.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libllvm22)
# A finding's reproduce.sh runs these.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mlir-22-tools, clang-22, libclang-rt-22-dev")
# Building against the library takes these.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, libmlir-22-dev, llvm-22-dev")
include(CPack)
