// `bufsmith gate`, on the shipped corpus and on cases of each status.

#include "tests/commands/Shell.h"

using namespace bufsmith;
using testing::HasSubstr;
using testing::Not;

static const std::string deallocated =
    "// PIPELINE: buffer-deallocation-pipeline\n";
static const std::string leaking = "// PIPELINE: cse\n";
static const std::string program = R"(func.func @main(%x: i32) -> i32 {
  %m = memref.alloc() : memref<i32>
  memref.store %x, %m[] : memref<i32>
  %y = memref.load %m[] : memref<i32>
  return %y : i32
}
)";

namespace {
class GateTest : public CommandTest {
protected:
  void expectGate(const std::string &text, int status,
                  const std::string &totals) {
    write("cases/a.mlir", text);
    Result result = run("bufsmith gate cases");
    EXPECT_EQ(result.status, status) << text << result.out << result.err;
    EXPECT_THAT(result.out, HasSubstr("1 case: 1 " + totals)) << text;
  }
};
} // namespace

TEST_F(GateTest, PassesOnTheShippedCorpus) {
  Result result = run("bufsmith gate");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_THAT(result.out, HasSubstr(" passed"));
}

TEST_F(GateTest, FailsOnLeaksAndDoubleFreesPlantedInTheRegressions) {
  for (auto [fault, verdict] : {std::pair("fault-drop-free", "leak"),
                                {"fault-double-free", "double-free"}}) {
    // Each seed strikes another free, and some frees can never be reached.
    Result result =
        run(std::string("fault=") + fault + " verdict=" + verdict + R"sh(
      for seed in 0 1 2; do
        cp "$SOURCE"/corpus/regressions/{branch,loop,call,select,view,ownership}_* .
        sed -i "/PIPELINE/s/$/,$fault{seed=$seed}/" *.mlir
        bufsmith gate *.mlir --load-pass-plugin "$BUILD/lib/BufsmithFaults.so"
        [[ $? == 1 ]] || exit 1
      done >$fault.log
      for file in *.mlir; do
        grep -q "^regressed: $file: $verdict in @main ($fault)" $fault.log || echo "$file"
      done)sh");
    EXPECT_EQ(result.status, 0) << fault << result.err;
    EXPECT_EQ(result.out, "") << fault;
  }
}

TEST_F(GateTest, HoldsACaseToItsExpectation) {
  expectGate(deallocated + program, 0, "passed");
  expectGate(leaking + program, 1, "regressed");
  expectGate(leaking + "// EXPECT: clean\n" + program, 1, "regressed");
  expectGate(leaking + "// EXPECT: double-free, leak\n" + program, 0, "known");
  expectGate(leaking + "// EXPECT: double-free\n" + program, 1, "changed");
  expectGate(deallocated + "// EXPECT: leak\n" + program, 0, "fixed");
}

TEST_F(GateTest, AcceptsASymptomThatVaries) {
  expectGate(deallocated + "// EXPECT: leak, clean\n" + program, 0, "known");
  expectGate(leaking + "// EXPECT: compiler-crash, clean\n" + program, 0,
             "known");
  expectGate(leaking + "// EXPECT: double-free, clean\n" + program, 1,
             "changed");
}

TEST_F(GateTest, FailsOnACaseThatCannotBeJudged) {
  std::string external = leaking + R"(func.func private @unknown() -> i32
func.func @main() -> i32 {
  %x = call @unknown() : () -> i32
  return %x : i32
})";
  expectGate(external, 1, "unjudged");
  expectGate("// EXPECT: leak\n" + external, 1, "unjudged");
  expectGate("// EXPECT: unsupported\n" + external, 0, "passed");
  expectGate("not MLIR", 1, "unjudged");
  expectGate("", 1, "unjudged");
  expectGate(deallocated + "// EXPECT: claen\n" + program, 1, "unjudged");
}

TEST_F(GateTest, RefusesAMissingOrEmptyFolder) {
  write("cases/a.mlir", deallocated + program);
  EXPECT_EQ(run("bufsmith gate cases missing").status, 2);
  EXPECT_EQ(run("mkdir empty && bufsmith gate cases empty").status, 2);
}

TEST_F(GateTest, WritesJUnitInWhichNamesStayText) {
  write("cases/good.mlir", deallocated + program);
  write("cases/<a b='&'>\x1B$(x).mlir", leaking + program);
  Result result = run("bufsmith gate cases cases/good.mlir --junit x/gate.xml");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, Not(HasSubstr("\x1B")));
  EXPECT_EQ(run("xmllint --xpath 'concat(count(//testcase), \" \", "
                "//testsuite/@failures, \" \", //failure/@type, \" \", "
                "//failure/../@name)' x/gate.xml")
                .out,
            "2 1 regressed cases/<a b='&'>\\1B$(x).mlir\n");
  EXPECT_EQ(run("bufsmith gate cases/good.mlir --junit cases").status, 2);
}

TEST_F(GateTest, UpdatesOnlyTheFixedCaseAndLosesNothing) {
  std::string stillFails =
      "// A note.\n" + leaking + "// EXPECT: leak\n" + program + "// -----\n";
  std::string tail = deallocated + program + "// Expect: prose\n// The end";
  write("a.mlir",
        stillFails + "  // EXPECT: leak\r\n// CAUSE: a lost free\n" + tail);
  EXPECT_EQ(run("bufsmith gate a.mlir --update --allow-leaks").status, 2);
  EXPECT_EQ(run("chmod 640 a.mlir && ln -s a.mlir link.mlir && "
                "bufsmith gate link.mlir --update")
                .status,
            0);
  EXPECT_EQ(read("a.mlir"), stillFails +
                                "  // EXPECT: clean\r\n// It was: leak\r\n"
                                "// Its cause was: a lost free\n" +
                                tail);
  EXPECT_EQ(run("stat -c %a a.mlir; ls").out, "640\na.mlir\nlink.mlir\n");
  EXPECT_THAT(run("bufsmith gate a.mlir").out, HasSubstr("1 passed, 1 known"));
}

TEST_F(GateTest, SuggestsUpdatingOnlyWhereThatIsAllowed) {
  write("a.mlir", deallocated + "// EXPECT: leak\n" + program);
  EXPECT_THAT(run("bufsmith gate a.mlir").out, HasSubstr("--update"));
  EXPECT_THAT(run("bufsmith gate a.mlir --allow-leaks").out,
              Not(HasSubstr("--update")));
}

TEST_F(GateTest, MovesAFixedCaseToTheRegressionsButOverNoOther) {
  for (const char *name : {"known/a.mlir", "known/b.mlir"})
    write(name, deallocated + "// EXPECT: leak\n" + program);
  write("regressions/b.mlir", deallocated + program);
  EXPECT_EQ(run("bufsmith gate known --update").status, 0);
  EXPECT_EQ(run("echo */*").out,
            "known/b.mlir regressions/a.mlir regressions/b.mlir\n");
  EXPECT_EQ(read("regressions/b.mlir"), deallocated + program);
  EXPECT_EQ(run("bufsmith gate regressions/a.mlir --pipeline cse").status, 1);
}
