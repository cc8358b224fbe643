// Runs each target on its inputs: the fuzzers' seeds, and every finding. Those called refused-* must be refused.
#include <gtest/gtest.h>

#include <filesystem>

#include "fuzz/targets.hpp"
#include "load/text_file.hpp"

namespace npcsim::fuzz {
namespace {

void check_inputs(const char* folder, bool (*target)(std::string_view)) {
  int inputs = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator(std::filesystem::path(NPCSIM_SOURCE_DIR) / "tests/fuzz/inputs" / folder)) {
    const bool is_sound = !entry.path().filename().string().starts_with("refused-");
    EXPECT_EQ(target(os::read_bytes(entry.path())), is_sound) << entry.path();
    ++inputs;
  }
  EXPECT_GT(inputs, 0);
}

TEST(FuzzInputs, Code) { check_inputs("code", code); }
TEST(FuzzInputs, Scenario) { check_inputs("scenario", scenario); }
TEST(FuzzInputs, Csv) { check_inputs("csv", csv); }
TEST(FuzzInputs, Map) { check_inputs("map", map); }
TEST(FuzzInputs, Frames) { check_inputs("frames", frames); }
TEST(FuzzInputs, Recording) { check_inputs("recording", recording); }
TEST(FuzzInputs, Save) { check_inputs("save", save); }

}  // namespace
}  // namespace npcsim::fuzz
