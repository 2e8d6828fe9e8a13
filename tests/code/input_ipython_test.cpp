#include <algorithm>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "assay/code/input/ipython.h"

namespace assay::input {
namespace {

std::string python_of(std::string text, size_t cell_number = 1) {
  CodeCell cell{cell_number, std::move(text)};
  remove_ipython_syntax(cell, "a");
  return cell.text;
}

std::vector<std::string> left_out_of(std::string text) {
  CodeCell cell{3, std::move(text)};
  std::vector<std::string> places;
  for (const NotChecked& entry : remove_ipython_syntax(cell, "a.ipynb")) {
    places.push_back(entry.what);
  }
  return places;
}

TEST(Ipython, CommandsBecomePass) {
  for (const std::string line :
       {"%matplotlib inline", "!pip install 'x", "!!ls (", "df?", "df.head??", "?df", "%time?",
        "np.*load*?", "pip install -U x", "cd ..", "cd /content/drive", "cd ~", "cd \"My Drive\"",
        "ls -la", "ls *.csv", "env A=1", "%time", "%time # nothing", "%time !ls"}) {
    EXPECT_EQ(python_of("if x:\n    " + line + "\ny = 1\n"), "if x:\n    pass\ny = 1\n") << line;
  }
}

TEST(Ipython, AContinuedCommandKeepsItsLines) {
  EXPECT_EQ(python_of("!wget \\\n  -q \\\n  url\ny = 1"), "pass\n\n\ny = 1");
  EXPECT_EQ(python_of("x = !ls \\\n  -l\ny = 1"), "x = get_ipython()\n\ny = 1");
}

TEST(Ipython, WhatACommandReturnsIsUnknown) {
  EXPECT_EQ(python_of("a, b = !ls"), "a, b = get_ipython()");
  EXPECT_EQ(python_of("d[f(k=1)]=%sql select '"), "d[f(k=1)]=get_ipython()");
}

TEST(Ipython, TimedStatementsAreKept) {
  for (const std::string magic : {"%time ", "time ", "%timeit ", "%timeit -n 1 -r3 -qo ",
                                  "%prun -s cumulative -q ", "%time --no-raise-error "}) {
    EXPECT_EQ(python_of(magic + "m.fit(X)  # why"), "m.fit(X)  # why") << magic;
  }
  EXPECT_EQ(python_of("m = %time m.fit(X)"), "m = m.fit(X)");
  EXPECT_EQ(python_of("%time y = f(a\n % b)"), "y = f(a\n % b)");
}

TEST(Ipython, CellMagicsKeepPythonAndDropTheRest) {
  EXPECT_EQ(python_of("%%time\nx = 1"), "\nx = 1");
  EXPECT_EQ(python_of("\n#@title A\n%%capture out\n%%time\n  x = 1"), "\n#@title A\n\n\nx = 1");
  EXPECT_EQ(python_of("%%timeit -n 2 y = 0\nx = y"), "y = 0\nx = y");
  EXPECT_EQ(python_of("%%bash\necho '\n# %%\nls"), "\n\n\n");
  EXPECT_EQ(python_of("%%capture\n%%SQL\nselect 1"), "\n\n");
}

TEST(Ipython, InAScriptACellMagicReachesOnlyToTheNextMarker) {
  EXPECT_EQ(python_of("# %%\n%%bash\necho a\n# In[2]:\nx = 1\n", 0), "# %%\n\n\n# In[2]:\nx = 1\n");
  EXPECT_EQ(python_of("%%bash\nx = 1\n", 0), "pass\nx = 1\n");
}

TEST(Ipython, CodeThatIsLeftOutIsListed) {
  using testing::ElementsAre;
  EXPECT_THAT(left_out_of("x = 1\n%run -i prepare.py\nrun other.py"),
              ElementsAre("a.ipynb:cell 3:2", "a.ipynb:cell 3:3"));
  EXPECT_THAT(left_out_of("%%writefile train.py\nx = 1"), ElementsAre("a.ipynb:cell 3:1"));
  EXPECT_THAT(left_out_of("%%spark\nx = 1"), ElementsAre("a.ipynb:cell 3:1"));
  EXPECT_THAT(left_out_of("%%writefile notes.txt\nx"), testing::IsEmpty());
}

TEST(Ipython, PythonIsLeftAlone) {
  for (const std::string text : {"x = (a\n  % b\n  != c)\n",
                                 "x = a \\\n  % b\n",
                                 "s = '''\n%time\n!ls\nwhy?\n'''\n",
                                 "s = 'a\\\n%b'\n",
                                 "s = \"\"\"\\\"\"\"\n!x\"\"\"\n",
                                 "x = 1  # why?\n",
                                 "x = '=!'\n",
                                 "x %= 2\n",
                                 "x = a!=b\n",
                                 "f('(')\n",
                                 "time = 3\n",
                                 "time += 1\n",
                                 "time -=1\n",
                                 "cd , ls = 1, 2\n",
                                 "run (x)\n",
                                 "env [0] = 1\n",
                                 "cat if a else b\n",
                                 "ls - 1\n",
                                 "time : int = 3\n",
                                 "cp .x = 1\n",
                                 "\fx = 1\n",
                                 "...\n"}) {
    EXPECT_EQ(python_of(text), text);
  }
}

TEST(Ipython, AnUnclosedQuoteEndsWithItsLine) {
  EXPECT_EQ(python_of("x = 'a\n!ls"), "x = 'a\npass");
}

TEST(Ipython, AnIndentedCellIsDedented) {
  EXPECT_EQ(python_of("# a\n  if x:\n      !ls\n\n  y = 1"), "# a\nif x:\n    pass\n\ny = 1");
}

TEST(Ipython, PastedPromptsAreRemoved) {
  EXPECT_EQ(python_of(">>> f(1,\n...   2)\n>>> x = 1"), "f(1,\n  2)\nx = 1");
}

TEST(Ipython, EveryLineKeepsItsNumber) {
  const std::vector<std::string> pieces = {"\n", "\n",   " ",    "%",  "%%", "!",   "?",   "=",
                                           "\\", "'",    "'''",  "(",  ")",  "#",   "x",   "time ",
                                           "-n", "bash", "# %%", "cd", "\f", ">>>", "run "};
  EXPECT_TRUE(rc::check([&] {
    std::string text;
    for (const auto& piece :
         *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces))) {
      text += piece;
    }
    const std::string python = python_of(text, *rc::gen::element<size_t>(0U, 1U));
    RC_ASSERT(std::ranges::count(python, '\n') == std::ranges::count(text, '\n'));
  }));
}

}  // namespace
}  // namespace assay::input
