// Each part of `show` comes from the innermost state that has it, in the first region that has one.
#include "net/debug/showing.hpp"

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "net/debug/allowance.hpp"
#include "net/snapshot/describe.hpp"

namespace npcsim::net {
namespace {

enum ShowPart : std::uint8_t { kBar, kRing, kLabel };
static_assert(fsm::kShowKeys[kBar] == "bar" && fsm::kShowKeys[kRing] == "ring" && fsm::kShowKeys[kLabel] == "label");

constexpr std::size_t kMaxLabelBytes = 96;
// These points are offsets, and no places.
constexpr std::array<std::string_view, 2> kOffsetFields{"carry_offset", "velocity"};

bool shows_anything(const program::Program& program) {
  const auto shows = [](const program::StateCode& state) {
    return !std::ranges::all_of(state.show, &lang::Code::empty);
  };
  return std::ranges::any_of(program.states, shows) ||
         std::ranges::any_of(program.table().states(), &fsm::StateRow::parallel);
}

// A region's own wins over that of the states round all regions.
const lang::Code* shown_code(const program::Program& program, std::span<const StateId> innermost, ShowPart part) {
  const auto parent_of = [&](StateId state) { return program.table().state(state).parent; };
  const auto is_inside = [&](StateId state, StateId outer) {
    while (state != kNoState && state != outer) state = parent_of(state);
    return state == outer;
  };
  StateId best = kNoState;
  for (StateId state : innermost) {
    while (state != kNoState && program.states[state].show[part].empty()) state = parent_of(state);
    if (state != kNoState && is_inside(state, best)) best = state;
  }
  return best == kNoState ? nullptr : &program.states[best].show[part];
}

void show_part(const Value& value, ShowPart part, proto::Shown& shown) {
  if (value.is_nil()) return;
  if (part == kLabel) return shown.set_label(as_utf8(to_string(value).substr(0, kMaxLabelBytes)));
  const auto number = static_cast<float>(to_double(value.bits));
  part == kBar ? shown.set_bar(number) : shown.set_ring(number);
}

std::vector<NpcId> npcs_to_show(const Frame& frame, const View& view) {
  std::vector<NpcId> ids;
  const std::size_t most = std::min(view.max_shown, view.max_npcs);
  frame.for_each_in(view.area, [&](std::size_t npc) {
    ids.push_back(frame.id[npc]);
    return ids.size() <= most;
  });
  if (ids.size() > most) return {view.inspected};
  std::ranges::sort(ids);
  return ids;
}

void add_link(const sim::World& world, const std::string& name, NpcId npc, proto::Inspection& inspection) {
  const std::optional<std::size_t> at = world.find(npc);
  if (!at || npc == inspection.npc()) return;
  proto::Inspection::Link& link = *inspection.add_links();
  link.set_name(name);
  link.set_npc(npc);
  describe(Point{world.npcs().x[*at], world.npcs().y[*at]}, *link.mutable_position());
}

}  // namespace

void add_shown(const sim::World& world, const Frame& frame, const View& view, proto::Snapshot& snapshot) {
  const program::Program& program = *world.program();
  if (!shows_anything(program)) return;
  Allowance allowance(world, max_drawing_steps(world));
  std::vector<StateId> innermost;
  for (const NpcId npc : npcs_to_show(frame, view)) {
    const std::optional<std::size_t> at = world.find(npc);
    if (!at) continue;
    innermost.clear();
    world.for_each_innermost(*at, [&](StateId state) { innermost.push_back(state); });
    proto::Shown shown;
    for (std::size_t region = 1; region < innermost.size(); ++region) shown.add_other_states(innermost[region]);
    for (const ShowPart part : {kBar, kRing, kLabel}) {
      const lang::Code* code = shown_code(program, innermost, part);
      try {
        if (code != nullptr && !allowance.used_up()) show_part(world.evaluate(*code, npc), part, shown);
      } catch (const RunError&) {
        allowance.count_error();
      }
    }
    if (shown.ByteSizeLong() == 0) continue;
    shown.set_npc(npc);
    *snapshot.add_shown() = std::move(shown);
  }
}

void add_links(const sim::World& world, proto::Inspection& inspection) {
  for (const proto::NamedValue& variable : inspection.variables()) {
    const proto::Value& value = variable.value();
    if (value.has_npc() && variable.name() != "claimed") add_link(world, variable.name(), value.npc(), inspection);
    if (!value.has_point() || std::ranges::count(kOffsetFields, variable.name()) > 0) continue;
    // The map's very corner is what a point holds until it is set.
    const proto::Point& point = value.point();
    const bool on_map = point.x() >= 0 && point.y() >= 0 && point.x() + point.y() > 0 &&
                        point.x() < world.walls().width() && point.y() < world.walls().height();
    if (!on_map) continue;
    proto::Inspection::Link& link = *inspection.add_links();
    link.set_name(variable.name());
    *link.mutable_position() = point;
  }
  for (const proto::ClaimLine& line : inspection.claims()) add_link(world, "claim", line.target(), inspection);
}

}  // namespace npcsim::net
