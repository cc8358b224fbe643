#include "net/snapshot/tick_events.hpp"

#include "net/snapshot/describe.hpp"
#include "proto/framing.hpp"

namespace npcsim::net {
namespace {

void add_emitted(const sim::World& world, proto::Events& events) {
  for (const sim::Emission& emission : world.emissions()) {
    proto::Emitted& message = *events.add_emitted();
    message.set_tick(world.tick());
    message.set_npc(emission.npc);
    message.set_name(as_utf8(emission.name));
    message.set_value(to_double(emission.value));
  }
}

void add_transitions(const sim::World& world, proto::Events& events) {
  for (const sim::TransitionRecord& record : world.transitions()) {
    proto::Taken& message = *events.add_transitions();
    message.set_tick(world.tick());
    message.set_npc(record.npc);
    message.set_from_state(record.from);
    message.set_to_state(record.to);
    if (record.transition != kNoTransition) message.set_transition(record.transition);
    message.set_cause(as_utf8(sim::cause_of(*world.program(), record)));
    if (record.sender != kNoNpc) message.set_sender(record.sender);
  }
}

void add_lives(const sim::World& world, proto::Events& events) {
  const sim::World::Newborns born = world.born();
  for (std::uint32_t number = 0; number < born.count; ++number) events.add_born(born.first + number);
  events.mutable_died()->Add(world.died().begin(), world.died().end());
}

}  // namespace

std::optional<TickEvents> tick_events(const sim::World& world, Subscription wanted) {
  proto::ServerMessage message;
  proto::Events& events = *message.mutable_events();
  if (wanted.emitted) add_emitted(world, events);
  if (wanted.transitions) add_transitions(world, events);
  if (wanted.lives) add_lives(world, events);
  if (events.emitted().empty() && events.transitions().empty() && events.born().empty() && events.died().empty()) {
    return std::nullopt;
  }
  events.set_tick(world.tick());
  if (message.ByteSizeLong() > proto::kMaxServerFrameBytes) return TickEvents{world.tick()};
  std::string frame;
  proto::append_frame(frame, message);
  return TickEvents{world.tick(), std::make_shared<const std::string>(std::move(frame))};
}

}  // namespace npcsim::net
