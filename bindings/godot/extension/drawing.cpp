// Poses between two ticks, in pixels: for one NPC, or for all at once in a MultiMesh.
#include <algorithm>

#include "values.hpp"
#include "world.hpp"

namespace npcsim::godot {
namespace {

constexpr std::int64_t kTransformFormat2D = 0;
constexpr std::size_t kTransformFloats = 8;
constexpr std::size_t kColorFloats = 4;

Transform2D in_pixels(Transform2D pose, Vector2 cell_size) {
  pose.origin = {pose.origin.x * cell_size.x, pose.origin.y * cell_size.y};
  return pose;
}

Variant get_pose(World& world, Method::Arguments given) {
  std::int64_t index = -1;
  check(npcsim_world_find(world.handle(), to_id(given[0]), &index));
  if (index < 0) throw Failure("there is no living NPC " + std::to_string(given[0].integer()));
  return in_pixels(world.poses().between(static_cast<std::size_t>(index), static_cast<float>(given[1].real())),
                   given[2].vector());
}

struct Look {
  Color color;
  bool shown;
};

std::vector<Look> looks_of_states(const npcsim_description& rules, const Variant& left_out) {
  std::vector<std::string> machines;
  for (const Variant& name : left_out.items()) machines.push_back(name.text());
  std::vector<Look> looks;
  for (const npcsim_state& state : std::span(rules.states, rules.state_count)) {
    looks.push_back(
        {from_color(state.color), std::ranges::find(machines, rules.states[state.machine].name) == machines.end()});
  }
  return looks;
}

// A new size costs the renderer a new buffer, so there is room to spare.
std::size_t make_room(const Variant& multimesh, std::size_t count) {
  auto room = static_cast<std::size_t>(multimesh.call("get_instance_count").integer());
  if (room < count || room > 2 * count + 64) {
    room = count + count / 16;
    multimesh.call("set_visible_instance_count", {std::int64_t{-1}});
    multimesh.call("set_instance_count", {static_cast<std::int64_t>(room)});
  }
  return room;
}

Variant fill_multimesh(World& world, Method::Arguments given) {
  const Variant& multimesh = given[0];
  if (multimesh.type() != kObject || !multimesh.call("is_class", {"MultiMesh"}).boolean() ||
      multimesh.call("get_transform_format").integer() != kTransformFormat2D ||
      multimesh.call("is_using_custom_data").boolean()) {
    throw Failure("this needs a MultiMesh with 2D transforms and without custom data");
  }
  const auto weight = static_cast<float>(given[1].real());
  const Vector2 cell_size = given[2].vector();
  const std::vector<Look> looks = looks_of_states(world.description(), given[3]);
  const bool colored = multimesh.call("is_using_colors").boolean();
  const Poses& poses = world.poses();
  const npcsim_npcs npcs = world.npcs();
  const auto count =
      std::count_if(npcs.states, npcs.states + npcs.count, [&](npcsim_state_id state) { return looks[state].shown; });

  const std::size_t room = make_room(multimesh, static_cast<std::size_t>(count));
  const Variant buffer = Variant::packed(kFloat32s, room * (kTransformFloats + (colored ? kColorFloats : 0)));
  float* next = buffer.elements<float>().data();
  for (std::size_t index = 0; index < npcs.count; ++index) {
    const Look& look = looks[npcs.states[index]];
    if (!look.shown) continue;
    const auto [x, y, origin] = in_pixels(poses.between(index, weight), cell_size);
    next = std::ranges::copy(std::array{x.x, y.x, 0.0F, origin.x, x.y, y.y, 0.0F, origin.y}, next).out;
    if (colored)
      next = std::ranges::copy(std::array{look.color.red, look.color.green, look.color.blue, 1.0F}, next).out;
  }
  if (room > 0) multimesh.call("set_buffer", {buffer});
  multimesh.call("set_visible_instance_count", {std::int64_t{count}});
  return {};
}

}  // namespace

void add_drawing_methods(std::vector<Method>& methods) {
  const Parameter weight{"weight", kFloat, 1.0};
  const Parameter cell_size{"cell_size", kVector2, Vector2{1, 1}};
  const Parameter left_out{"left_out", kStrings, Variant::make(kStrings)};
  methods.insert(methods.end(),
                 {
                     {"get_pose", kTransform2D, {{"npc", kInt}, weight, cell_size}, get_pose},
                     {"fill_multimesh", kBool, {{"multimesh", kAny}, weight, cell_size, left_out}, fill_multimesh},
                 });
}

}  // namespace npcsim::godot
