#include "tools/BufsmithMain.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  return bufsmith::bufsmithMain(argc, argv, registry);
}
