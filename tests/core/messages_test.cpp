// How errors show their place, users' text and near spellings.
#include <gtest/gtest.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace npcsim {
namespace {

std::shared_ptr<const SourceFile> file_with(const std::string& text) {
  return std::make_shared<SourceFile>(SourceFile{"f.toml", text});
}

TEST(Messages, TheCaretStandsUnderItsCharacter) {
  EXPECT_EQ(to_string(Diagnostic{{file_with("one\n\tü = x\n"), 2, 6}, "bad"}),
            "f.toml:2:6: bad\n    \tü = x\n    \t    ^");
}

TEST(Messages, ShowAsMuchOfThePlaceAsIsKnown) {
  EXPECT_EQ(to_string(Diagnostic{{}, "bad"}), "bad");
  EXPECT_EQ(to_string(Diagnostic{{file_with("one")}, "odd", Severity::Warning}), "f.toml: warning: odd");
  EXPECT_EQ(to_string(Diagnostic{{file_with("one"), 9, 1}, "bad"}), "f.toml:9:1: bad");
}

TEST(Messages, ControlCharactersAreSpeltOut) {
  EXPECT_EQ(printable("a\x1b[0m\n\tü\xC2\x9B"), "a\\x1b[0m\\x0a\tü\\u009b");
}

TEST(Messages, OffsetsInCodeFollowLinesCharactersAndEscapes) {
  const SourceText code{"ä b\nc\nd", {file_with(""), 3, 10}, {{7, 4, 20}}};
  EXPECT_EQ(to_string(code.locate(3)), "f.toml:3:12");
  EXPECT_EQ(to_string(code.locate(5)), "f.toml:4:1");
  EXPECT_EQ(to_string(code.locate(8)), "f.toml:4:21");
}

TEST(Messages, OnlyANearSpellingIsSuggested) {
  const std::vector<std::string> known{"think", "nearest", "x"};
  EXPECT_EQ(suggestion("thnik", known), "; did you mean 'think'?");
  EXPECT_EQ(suggestion("NEAREST", known), "; did you mean 'nearest'?");
  EXPECT_EQ(suggestion("y", known), "");
  EXPECT_EQ(suggestion("wander", known), "");
  EXPECT_EQ(suggestion("neerist", known), "; did you mean 'nearest'?");
  EXPECT_EQ(suggestion("jump", std::vector<std::string>{"sum"}), "");
  EXPECT_EQ(suggestion("round", std::vector<std::string>{"count"}), "");
}

TEST(Messages, ErrorsComeInTheOrderOfTheirLinesEachOnce) {
  Diagnostics errors;
  errors.throw_if_any();
  for (const int line : {10, 2, 10}) errors.error({file_with(""), line}, "bad");
  try {
    errors.throw_if_any();
    FAIL();
  } catch (const InputError& failure) {
    EXPECT_STREQ(failure.what(), "f.toml:2: bad\nf.toml:10: bad");
  }
}

TEST(Messages, CollectingEndsAtTheLimit) {
  Diagnostics errors;
  for (std::size_t count = 1; count < Diagnostics::kMaxErrors; ++count) errors.error({}, std::to_string(count));
  EXPECT_THROW(errors.error({}, "one more"), InputError);
}

}  // namespace
}  // namespace npcsim
