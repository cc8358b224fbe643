// In id order, since the order of storage must not show outside.
#include "net/debug/columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "net/limits.hpp"

namespace npcsim::net {

void read_columns(const sim::World& world, const proto::ReadColumns& request, proto::Columns& answer) {
  const sim::NpcColumns npcs = world.npcs();
  std::size_t numbers = npcs.id.size();  // an id and a state take no more room than one
  for (const std::string& name : request.names()) numbers += world.read_column(name, {});
  if (numbers * sizeof(double) > kMaxLargeReplyBytes) {
    throw InputError(fmt::format("these columns are over the limit of {} bytes for a reply", kMaxLargeReplyBytes));
  }

  std::vector<std::uint32_t> order(npcs.id.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t index) { return npcs.id[index]; });
  for (const std::uint32_t index : order) {
    answer.add_npcs(npcs.id[index]);
    answer.add_states(npcs.state[index]);
  }
  for (const std::string& name : request.names()) {
    std::vector<double> values(world.read_column(name, {}));
    world.read_column(name, values);
    proto::Columns::Column& column = *answer.add_columns();
    for (const std::uint32_t index : order) {
      const std::size_t width = values.size() / order.size();
      for (std::size_t part = 0; part < width; ++part) column.add_values(values[index * width + part]);
    }
  }
}

}  // namespace npcsim::net
