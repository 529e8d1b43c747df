#include "tests/commands/Shell.h"

#include "Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace bufsmith;
using namespace llvm;

void CommandTest::SetUp() {
  SmallString<128> path;
  ASSERT_FALSE(sys::fs::createUniqueDirectory("bufsmith-test", path));
  scratch = path.str();
}

void CommandTest::TearDown() {
  EXPECT_FALSE(sys::fs::remove_directories(scratch));
}

CommandTest::Result CommandTest::run(const std::string &command) {
  std::string script = "export SOURCE=$1 BUILD=$2 PATH=$2/bin:$3:$PATH\n"
                       "cd \"$4\" && exec </dev/null >.out 2>.err\n" +
                       command;
  int status = sys::ExecuteAndWait(
      "/bin/bash", {"bash", "-c", script, "test", BUFSMITH_SOURCE_DIR,
                    BUFSMITH_BUILD_DIR, BUFSMITH_LLVM_TOOLS_DIR, scratch});
  return {status, read(".out"), read(".err")};
}

void CommandTest::write(const std::string &path, StringRef contents) {
  std::string fullPath = scratch + "/" + path;
  ASSERT_FALSE(sys::fs::create_directories(sys::path::parent_path(fullPath)));
  cantFail(writeToOutput(fullPath, [&](raw_ostream &os) {
    os << contents;
    return Error::success();
  }));
}

std::string CommandTest::read(const std::string &path) {
  auto buffer = MemoryBuffer::getFile(scratch + "/" + path);
  EXPECT_TRUE(buffer) << "cannot read " << path;
  return buffer ? (*buffer)->getBuffer().str() : "";
}

json::Object CommandTest::parseObject(StringRef text) {
  Expected<json::Value> value = json::parse(text);
  if (value && value->getAsObject())
    return std::move(*value->getAsObject());
  consumeError(value.takeError());
  ADD_FAILURE() << "not a JSON object: " << text.str();
  return {};
}
