// A tool that a fork server starts behaves as one that is spawned.

#include "harness/external/ToolProcess.h"

#include <gmock/gmock.h>

#include <csignal>
#include <sys/wait.h>

using namespace bufsmith;

TEST(ForkServerTest, ACopyGetsItsOwnArgumentsVariablesAndInput) {
  ForkServer server({{"/bin/bash"}});
  for (std::string word : {"one", "two words", ""}) {
    ToolRun run = llvm::cantFail(
        runTool({{"/bin/bash", "-c",
                  R"(echo "$0|$WORD|$LD_PRELOAD|`cat`" >&2; exit 7)", word},
                 {"WORD=" + word}},
                word, /*cpuSeconds=*/60, {}, &server));
    EXPECT_EQ(run.output, llvm::formatv("{0}|{0}||{0}\n", word).str());
    EXPECT_EQ(run.describeEnd(), "Exit with status 7");
  }
  EXPECT_TRUE(server.isReady());
}

TEST(ForkServerTest, OutlivesACopyThatDiesAndLeavesNoChild) {
  {
    ForkServer server({{"/bin/bash"}});
    auto run = [&](const std::string &script, double cpuSeconds) {
      return llvm::cantFail(
          runTool({{"/bin/bash", "-c", script}}, "", cpuSeconds, {}, &server));
    };
    EXPECT_EQ(run("sleep 1000 & kill -SEGV $$", 60).code, SIGSEGV);
    EXPECT_EQ(run("while :; do :; done", 0.1).end, ToolRun::Hung);
    EXPECT_EQ(run("echo alive", 60).output, "alive\n");
    EXPECT_TRUE(server.isReady());
  }
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}
