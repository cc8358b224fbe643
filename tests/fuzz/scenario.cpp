// Fuzzes the reader of scenario files and the checks that follow it, then runs what is small enough.
#include "fuzz/stage.hpp"
#include "fuzz/support.hpp"
#include "fuzz/targets.hpp"
#include "load/loader.hpp"
#include "sim/world.hpp"

namespace npcsim::fuzz {

bool scenario(std::string_view input) {
  const load::Bundle bundle{{"a.toml"}, split_files(input, {"a.toml", "b.toml", "table.csv", "map.txt"})};
  return accepts([&] {
    const auto compiled = program::compile(load::load_bundle(bundle).scenario);
    if (!is_small(*compiled)) return;
    sim::World world(compiled, {});
    while (world.tick() < 3) world.step();
    for (const program::Metric& metric : compiled->metrics) world.evaluate(metric.value);
  });
}

}  // namespace npcsim::fuzz
