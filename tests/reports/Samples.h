// Runs, findings and a scratch folder for the tests of the reports.

#ifndef BUFSMITH_TESTS_REPORTS_SAMPLES_H
#define BUFSMITH_TESTS_REPORTS_SAMPLES_H

#include "reports/CampaignFolder.h"
#include "reports/Files.h"
#include "llvm/Support/Program.h"

#include <gmock/gmock.h>

namespace bufsmith {

inline Run makeRun(const std::string &id, int64_t started, uint64_t programs,
                   std::map<std::string, uint64_t> hits = {}) {
  return {.id = id,
          .started = started,
          .cpuSeconds = 1.5,
          .tally = {.programs = programs,
                    .ops = 10 * programs,
                    .distinctRuns = programs,
                    .hits = std::move(hits)}};
}

inline Finding makeFinding(const std::string &id, const Run &firstRun,
                           const std::string &ir = "module {}") {
  Case testCase{.ir = ir, .pipeline = "cse"};
  return {.id = id,
          .diagnosis = {.cause = "the cause of " + id,
                        .reduced = testCase,
                        .original = testCase,
                        .outcome = {.verdict = Verdict::CompilerCrash,
                                    .pass = "cse"}},
          .firstRun = firstRun.id,
          .firstSeen = firstRun.started};
}

/// The message of `error`; empty for success.
inline std::string describe(llvm::Error error) {
  return llvm::toString(std::move(error));
}

class FolderTest : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> path;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("bufsmith-test", path));
    scratch = path.str();
    out = scratch + "/out";
  }
  void TearDown() override {
    EXPECT_FALSE(llvm::sys::fs::remove_directories(scratch));
  }

  /// Adds the runs and findings to the campaign at `path`, and reports on it.
  static void save(const std::string &path, llvm::ArrayRef<bufsmith::Run> runs,
                   llvm::ArrayRef<Finding> findings = {}) {
    auto folder = CampaignFolder::open(path);
    ASSERT_EQ(describe(folder.takeError()), "");
    for (const bufsmith::Run &run : runs)
      EXPECT_EQ(describe((*folder)->saveRun(run)), "");
    for (const Finding &finding : findings)
      EXPECT_EQ(describe((*folder)->saveFinding(finding)), "");
    EXPECT_EQ(describe((*folder)->writeReports()), "");
  }

  static std::string read(const std::string &path) {
    std::string contents;
    EXPECT_EQ(describe(readFile(path).moveInto(contents)), "");
    return contents;
  }

  /// Runs `command` with bash in the scratch folder; its output goes to `log`.
  int runShell(const std::string &command) {
    std::string script = "cd \"$0\" && exec >log 2>&1\n" + command;
    int status =
        llvm::sys::ExecuteAndWait("/bin/bash", {"bash", "-c", script, scratch});
    log = read(scratch + "/log");
    return status;
  }

  static llvm::json::Object readSummary(const std::string &path) {
    return *llvm::cantFail(llvm::json::parse(read(path + "/summary.json")))
                .getAsObject();
  }

  /// The field `key` of each finding in `summary.json`, as JSON.
  static std::string listFindings(const std::string &path,
                                  llvm::StringRef key) {
    llvm::json::Object summary = readSummary(path);
    llvm::json::Array values;
    for (const llvm::json::Value &finding : *summary.getArray("findings"))
      values.push_back(*finding.getAsObject()->get(key));
    return llvm::formatv("{0}", llvm::json::Value(std::move(values)));
  }

  std::string scratch, out, log;
};

} // namespace bufsmith

#endif // BUFSMITH_TESTS_REPORTS_SAMPLES_H
