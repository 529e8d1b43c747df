// Uses the page of a real campaign in headless Chromium.

#include "tests/commands/Shell.h"

using namespace bufsmith;

namespace {
class PageTest : public CommandTest {
protected:
  /// Gives what the body of the JavaScript function `probe` returns on the page
  /// of the campaign `out`.
  llvm::json::Object browse(const std::string &probe) {
    write("probe.html", read("out/index.html") + R"(<script>
      const all = selector => [...document.querySelectorAll(selector)];
      const shown = () => all(".finding").filter(f => f.offsetHeight).length;
      function choose(id, value, event) {
        document.getElementById(id).value = value;
        document.getElementById(id).dispatchEvent(new Event(event));
        return shown();
      }
      document.documentElement.textContent = JSON.stringify((() => {)" +
                            probe + "})());</script>");
    Result result = run(R"sh(
      ((EUID)) || sandbox=--no-sandbox
      HOME=$PWD chromium --headless $sandbox --disable-gpu --disable-quic \
        --no-first-run --disable-background-networking --disable-sync \
        --disable-component-update --user-data-dir=profile \
        --dump-dom "file://$PWD/probe.html" | grep -o '{.*}')sh");
    EXPECT_EQ(result.status, 0) << result.err;
    return parseObject(result.out);
  }
};
} // namespace

TEST_F(PageTest, ShowsFiltersAndCopiesFindings) {
  // Without deallocation nearly every program leaks.
  Result result = run(R"sh(
    bufsmith fuzz --programs 4 --seed 1 --engine interp --out out \
      --pipeline 'one-shot-bufferize{bufferize-function-boundaries}' &&
    first=$(ls out/findings | head -n 1) && cp -r out/findings/$first out/findings/twin &&
    jq '.id = "twin" | .known = true | .diagnosis.cause = "<img src=x> needle"' \
      out/findings/$first/finding.json >out/findings/twin/finding.json &&
    bufsmith report out)sh");
  ASSERT_EQ(result.status, 0) << result.err;
  int64_t count =
      parseObject(read("out/summary.json")).getArray("findings")->size();

  llvm::json::Object page = browse(R"(
    all(".command button")[0].click();
    return {
      selected: getSelection().toString(),
      findings: shown(),
      last: all(".finding").at(-1).id,
      marked: all(".finding[open] mark").length,
      plotted: all(".plot .line")[0].getBBox().height,
      external: all("[src], link").length,
      overflow: document.documentElement.scrollWidth > innerWidth,
      known: choose("status", ".finding.known", "change"),
      all: choose("status", ".finding", "change"),
      found: choose("search", "NEEDLE <img", "input"),
      missed: choose("search", "needle haystack", "input"),
    };)");
  EXPECT_THAT(page.getString("selected").value_or("").str(),
              testing::MatchesRegex("bash findings/.*/reproduce.sh\n?"));
  EXPECT_EQ(page.getInteger("findings"), count);
  EXPECT_EQ(page.getString("last"), "twin");
  EXPECT_GT(page.getInteger("marked"), 0);
  EXPECT_EQ(page.getInteger("plotted"), 100);
  EXPECT_EQ(page.getInteger("external"), 0);
  EXPECT_EQ(page.getBoolean("overflow"), false);
  EXPECT_EQ(page.getInteger("known"), 1);
  EXPECT_EQ(page.getInteger("all"), count);
  EXPECT_EQ(page.getInteger("found"), 1);
  EXPECT_EQ(page.getInteger("missed"), 0);
}
