// `bufsmith merge` and `bufsmith report` on real campaigns, and the Slurm
// scripts that drive them.

#include "tests/commands/Shell.h"

using namespace bufsmith;
using testing::HasSubstr;

namespace {
class MergeTest : public CommandTest {
protected:
  /// What sharding must not change.
  std::string getResults(const std::string &folder) {
    return run("jq -c '[.programs, .mean_ops, .variants, .distinct_runs, "
               "(.findings | sort_by(.id) | map([.id, .hits, .known]))]' " +
               folder + "/summary.json")
        .out;
  }
};
} // namespace

TEST_F(MergeTest, GivesTheUnshardedRunAndOnlyReadsItsInputs) {
  Result result = run(R"sh(set -e
    # The deallocation passes have bugs that only show on some runs.
    fuzz() {
      bufsmith fuzz --programs 100 --seed 1 --engine interp --known none --allow-leaks \
        --pipeline 'one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops}' "$@"
    }
    mkdir none
    fuzz --out whole; fuzz --shard 0/3 --out a; fuzz --shard 1/3 --out b; fuzz --shard 2/3 --out c
    list() { find a b c -printf '%p %s %T@\n'; }
    list >before
    bufsmith merge a b a --out merged
    bufsmith merge c b merged --out merged
    list | cmp - before)sh");
  ASSERT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(getResults("whole"), HasSubstr("false]"));
  EXPECT_EQ(getResults("merged"), getResults("whole"));
  EXPECT_EQ(run("bufsmith merge a b --out merged --fail-on-new").status, 1);
}

TEST_F(MergeTest, TakesAFindingForKnownOnceItsCaseIsFiled) {
  // With no deallocation, nearly every program leaks.
  Result result = run(R"sh(set -e
    mkdir known filed
    ln -s ../filed known/more
    bufsmith fuzz --programs 4 --seed 1 --engine interp --known known --out a \
      --pipeline 'one-shot-bufferize{bufferize-function-boundaries}'
    for id in $(ls a/findings); do cp a/findings/$id/case.mlir filed/$id.mlir; done)sh");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(result.err, HasSubstr("add --allow-leaks"));
  std::string merge = "bufsmith merge a --out merged --fail-on-new ";
  EXPECT_EQ(run(merge).status, 1);
  EXPECT_EQ(run(merge + "--known known").status, 0);
  EXPECT_EQ(run(merge).status, 0);
  EXPECT_EQ(run("mkdir none; " + merge + "--known none").status, 1);
  EXPECT_EQ(run(merge + "--known none --known known").status, 2);
}

TEST_F(MergeTest, DoesNotPassACampaignThatExecutedNothing) {
  write("a/campaign.json", R"({"format": 1})");
  write("a/findings/.thumbnails/a", "");
  EXPECT_EQ(run("bufsmith merge a --out merged").status, 0);
  EXPECT_EQ(run("bufsmith merge a --out merged --fail-on-new").status, 3);
}

TEST_F(MergeTest, RefusesWhatIsNotACampaign) {
  write("notes/a.txt", "mine");
  ASSERT_EQ(run("bufsmith fuzz --programs 3 --seed 1 --out a").status, 0);
  for (const char *arguments :
       {"merge a notes --out merged", "merge a --out notes", "report notes",
        "merge missing --out merged", "report missing", "merge a", "report"}) {
    Result result = run(std::string("bufsmith ") + arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_NE(result.err, "") << arguments;
  }
  EXPECT_EQ(run("ls -A notes; echo *").out, "a.txt\na notes\n");
}

TEST_F(MergeTest, ReportRewritesTheReports) {
  Result result = run(R"sh(set -e
    bufsmith fuzz --programs 3 --seed 1 --out a >/dev/null
    mv a/index.html a/summary.json .
    bufsmith report a
    cmp index.html a/index.html; cmp summary.json a/summary.json)sh");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(result.out, HasSubstr("3 programs"));
}

TEST_F(MergeTest, SlurmScriptsRunTheShardsAndThenMerge) {
  // Runs each job at once, and leaves out the shard that $LOST names.
  write("bin/sbatch", R"sh(#!/bin/bash
    last=0
    while [[ $1 == --* ]]; do
      echo "$1" >>options
      [[ $1 == --array=* ]] && last=${1##*-}
      shift
    done
    for ((i = 0; i <= last; ++i)); do
      [[ $i == "$LOST" ]] || SLURM_ARRAY_TASK_ID=$i SLURM_CPUS_PER_TASK=1 "$@" >&2 || exit
    done
    echo '41;cluster')sh");
  std::string submit = "chmod +x bin/sbatch; PATH=bin:$PATH "
                       "BUFSMITH=$BUILD/bin/bufsmith "
                       "\"$SOURCE/scripts/slurm/submit\" ";
  Result result = run(submit + "2 'a $b' --programs 6");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_THAT(read("options"), HasSubstr("--dependency=afterany:41\n"));
  EXPECT_EQ(
      parseObject(read("a $b/merged/summary.json")).getInteger("programs"), 6);

  result = run("export LOST=1; " + submit + "2 c --programs 6");
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("shard 1 left no campaign"));
  EXPECT_EQ(parseObject(read("c/merged/summary.json")).getInteger("programs"),
            3);

  EXPECT_EQ(run(submit + "0 d").status, 2);
  EXPECT_EQ(run(submit + "2 d --seed 1").status, 2);
}
