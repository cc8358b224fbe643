#include "net/snapshot/shapes.hpp"

#include "core/angles.hpp"
#include "proto/codec.hpp"
#include "sim/world.hpp"

namespace npcsim::net {
namespace {

// To the nearest step, but the smallest body is still one.
DotShape in_steps(const sim::World::Shape& shape) {
  const Fixed radius = (shape.radius * proto::kRadiusSteps + kOne / 2) / kOne;
  const Fixed facing =
      shape.facing ? (within_turn(*shape.facing) * proto::kFacingSteps + kFullTurn / 2) / kFullTurn : 0;
  return {static_cast<std::uint16_t>(std::clamp<Fixed>(radius, shape.radius > 0 ? 1 : 0, UINT16_MAX)),
          shape.facing ? static_cast<std::uint8_t>(facing % proto::kFacingSteps) : proto::kNoFacing};
}

}  // namespace

std::vector<DotShape> shapes_in_view(const sim::World& world, const Frame& frame, const View& view) {
  std::vector<DotShape> shapes;
  if (!view.shapes || !world.has_shapes()) return shapes;
  frame.for_each_in(frame.on_map(view.area), [&](std::size_t npc) {
    shapes.push_back(in_steps(world.shape(npc)));
    return shapes.size() <= view.max_npcs;
  });
  if (shapes.size() > view.max_npcs) return {};
  return shapes;
}

}  // namespace npcsim::net
