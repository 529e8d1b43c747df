// Merging counts each run once and keeps the best of each finding.

#include "reports/Merge.h"
#include "tests/reports/Samples.h"

using namespace bufsmith;
using namespace llvm;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {
class MergeCampaignsTest : public FolderTest {
protected:
  void SetUp() override {
    FolderTest::SetUp();
    left = scratch + "/left";
    right = scratch + "/right";
    early.shardCount = late.shardCount = 2;
    late.shard = 1;
    save(left, early,
         {makeFinding("both", early, "// long\n// case"),
          makeFinding("left", early)});
    Finding known = makeFinding("both", late, "// short");
    known.known = true;
    save(right, late, known);
  }

  static std::string merge(std::vector<std::string> inputs, StringRef output) {
    return describe(mergeCampaigns(inputs, output).takeError());
  }

  std::string left, right;
  bufsmith::Run early = makeRun("early", 100, 10, {{"both", 2}, {"left", 1}});
  bufsmith::Run late = makeRun("late", 200, 20, {{"both", 5}});
};
} // namespace

TEST_F(MergeCampaignsTest, JoinsByCauseInAnyOrder) {
  ASSERT_EQ(merge({left, right}, out), "");
  EXPECT_EQ(readSummary(out).getInteger("programs"), 30);
  EXPECT_EQ(listFindings(out, "id"), R"(["left","both"])");
  EXPECT_EQ(listFindings(out, "hits"), "[1,7]");
  EXPECT_EQ(listFindings(out, "known"), "[false,true]");
  EXPECT_EQ(listFindings(out, "first_seen"), "[100,100]");
  EXPECT_EQ(listFindings(out, "first_in_latest_run"), "[true,true]");
  EXPECT_THAT(read(out + "/findings/both/case.mlir"), HasSubstr("// short"));

  ASSERT_EQ(merge({right, left}, scratch + "/other"), "");
  EXPECT_EQ(read(scratch + "/other/index.html"), read(out + "/index.html"));
}

TEST_F(MergeCampaignsTest, CountsARunOnceAtItsFurthest) {
  ASSERT_EQ(merge({left, left}, out), "");
  EXPECT_EQ(readSummary(out).getInteger("programs"), 10);
  early.tally.programs = 15;
  save(right, early);
  ASSERT_EQ(merge({right, left, out}, out), "");
  ASSERT_EQ(merge({left}, out), "");
  EXPECT_EQ(readSummary(out).getInteger("programs"), 35);
  EXPECT_EQ(listFindings(out, "hits"), "[1,7]");
}

TEST_F(MergeCampaignsTest, JoinsTheCorpora) {
  for (const auto &[folder, name] :
       {std::pair(left, "a"), {left, "b"}, {right, "b"}, {right, "c"}}) {
    cantFail(createFolder(folder + "/corpus"));
    cantFail(writeFile(folder + "/corpus/" + name, name));
  }
  ASSERT_EQ(merge({left, right}, out), "");
  EXPECT_THAT(cantFail(listFolder(out + "/corpus")),
              ElementsAre("a", "b", "c"));
  EXPECT_EQ(read(out + "/corpus/c"), "c");
}

TEST_F(MergeCampaignsTest, WritesNothingIfAnInputIsNoCampaign) {
  EXPECT_THAT(merge({left, scratch}, out), HasSubstr("not a campaign"));
  EXPECT_THAT(merge({left, scratch + "/none"}, out),
              HasSubstr("does not exist"));
  EXPECT_FALSE(sys::fs::exists(out));
}
