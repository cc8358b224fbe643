// Bodies and facings in the units of the wire. They are read for one view at a time, so a large world is not copied.
#pragma once

#include <cstdint>
#include <vector>

#include "net/snapshot/view.hpp"

namespace npcsim::sim {
class World;
}

namespace npcsim::net {

struct DotShape {
  std::uint16_t radius = 0;
  std::uint8_t facing = 0;
};

// Of the NPCs in view, as `for_each_in` meets them. None if there are no shapes to send.
// The frame must be of the world as it is.
std::vector<DotShape> shapes_in_view(const sim::World& world, const Frame& frame, const View& view);

}  // namespace npcsim::net
