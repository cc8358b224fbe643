// Users' text stays text in CSV and JSON.
#include "cli/report/formats.hpp"

#include <gtest/gtest.h>

#include <limits>

namespace npcsim::cli {
namespace {

TEST(CsvText, QuotesOnlyWhereNeeded) {
  EXPECT_EQ(csv_text("escapee.go"), "escapee.go");
  EXPECT_EQ(csv_text(""), "");
  EXPECT_EQ(csv_text("a,\"b\""), "\"a,\"\"b\"\"\"");
  EXPECT_EQ(csv_text("a;=1"), "\"a;=1\"");
  EXPECT_EQ(csv_text("two\nlines").find('\n'), std::string::npos);
}

TEST(CsvText, DisarmsFormulas) {
  for (const std::string formula : {"=1+1", "+1", "-1", "@SUM(A1)", " =1"}) EXPECT_EQ(csv_text(formula), "'" + formula);
}

TEST(JsonText, EscapesAndKeepsOnlyWellFormedUtf8) {
  EXPECT_EQ(json_text("a\"\\\n"), R"("a\"\\\u000a")");
  EXPECT_EQ(json_text("é狼🐺"), "\"é狼🐺\"");
  EXPECT_EQ(json_text("caf\xE9!"), R"("caf\ufffd!")");
  EXPECT_EQ(json_text("\xED\xA0\x80"), R"("\ufffd\ufffd\ufffd")");
  EXPECT_EQ(json_text("\xC0\x80"), R"("\ufffd\ufffd")");
}

TEST(JsonValue, HasAFormForEachType) {
  EXPECT_EQ(json_value(Value::number(-3 * kOne / 2)), "-1.5");
  EXPECT_EQ(json_value(Value::duration(300'000)), "0.3");
  EXPECT_EQ(json_value(Value::boolean(false)), "false");
  EXPECT_EQ(json_value(Value::point(centre_of({3, 4}))), "[3.5, 4.5]");
  EXPECT_EQ(json_value(Value::npc(7)), "7");
  EXPECT_EQ(json_value(Value::nil()), "null");
}

TEST(JsonObject, KeepsItsOrderAndWritesNoInfinity) {
  EXPECT_EQ(JsonObject().whole("z", 1).real("a", std::numeric_limits<double>::infinity()).object("o", {}).str(),
            R"({"z": 1, "a": null, "o": {}})");
}

}  // namespace
}  // namespace npcsim::cli
