// The reference's tick.
#include "sim/plain/world.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"

namespace npcsim::sim::test {

std::vector<Cell> cells_in(CellBox box) {
  std::vector<Cell> cells;
  for (int y = box.first.y; y <= box.last.y; ++y) {
    for (int x = box.first.x; x <= box.last.x; ++x) cells.push_back({x, y});
  }
  return cells;
}

CellBox bounds_of(const nav::Grid& grid) { return {{0, 0}, {grid.width() - 1, grid.height() - 1}}; }

PlainWorld::PlainWorld(const program::Program& program, std::uint64_t seed)
    : program_(program), table_(program.table()), walls_(program.scenario.map->walls), navigator_(walls_) {
  shared_.seed = seed;
  shared_.entered.resize(program.states.size());
  shared_.taken.resize(program.transitions.size());
  for (const lang::Symbol& variable : program.symbols.world) shared_.world.push_back(variable.value.bits);

  std::vector<Newcomer> first;
  for (const program::SpawnRule& rule : program.spawns) {
    for (std::uint32_t spawned = 0; spawned < rule.count; ++spawned) {
      first.push_back({{rule.state, first_place(rule, static_cast<NpcId>(first.size()))}, &rule.action});
    }
  }
  admit(first);
  deliver();
  end_tick();
}

void PlainWorld::step(std::span<const Command> commands) {
  ++shared_.tick;
  transitions_.clear();

  std::vector<Newcomer> born;
  for (const Birth& birth : std::exchange(shared_.births, {})) born.push_back({birth});
  admit(born);
  for (const Command& command : commands) apply(command);
  for (const program::InputRule& row : program_.inputs) {
    if (row.tick != shared_.tick) continue;
    if (row.id) {
      queue_.push_back({*row.id, kNoNpc, row.event, row.value});
    } else {
      queue_for(row.receivers, row.event, row.value);
    }
  }

  for (PlainNpc& npc : npcs_) attempt(npc, [&] { think(npc); });
  deliver();
  for (PlainNpc& npc : npcs_) advance(npc);
  end_tick();
}

std::optional<NpcId> PlainWorld::culprit() const {
  for (const PlainNpc& npc : npcs_) {
    if (npc.failed) return npc.id;
  }
  return std::nullopt;
}

Point PlainWorld::first_place(const program::SpawnRule& rule, NpcId id) const {
  const nav::Grid allowed = rule.area ? walls_ : navigator_.largest_region();
  std::vector<Cell> cells = cells_in(rule.area.value_or(bounds_of(walls_)));
  std::erase_if(cells, [&](Cell cell) { return !allowed.open(cell); });
  return centre_of(cells[draw_below(draw_bits(shared_.seed, Stream::SpawnCell, id, 0, 0), cells.size())]);
}

void PlainWorld::admit(const std::vector<Newcomer>& newcomers) {
  const std::size_t first = npcs_.size();
  for (const Newcomer& newcomer : newcomers) {
    PlainNpc npc{.id = shared_.next_id++, .position = newcomer.birth.place};
    npc.state = innermost(npc, newcomer.birth.state);
    npc.values.resize(program_.machines[table_.state(npc.state).machine].columns);
    npcs_.push_back(npc);
    as_tick_began_.push_back(npc);
  }
  const auto for_each_newcomer = [&](const std::function<void(Turn&, const Newcomer&)>& work) {
    for (std::size_t at = first; at < npcs_.size(); ++at) {
      Turn turn{npcs_[at], newcomers[at - first].birth.parent};
      attempt(turn.npc, [&] { work(turn, newcomers[at - first]); });
    }
  };
  for_each_newcomer([&](Turn& turn, const Newcomer& /*newcomer*/) {
    std::size_t column = 0;
    for (const lang::Code& code : program_.machines[table_.state(turn.npc.state).machine].starting_values) {
      turn.npc.values[column++] = code.empty() ? shared_.tick * program_.tick_length : run(turn, code);
    }
  });
  for (std::size_t at = first; at < npcs_.size(); ++at) as_tick_began_[at] = npcs_[at];
  for_each_newcomer([&](Turn& turn, const Newcomer& newcomer) {
    if (newcomer.action != nullptr) run(turn, *newcomer.action);
    enter(turn, newcomer.birth.state, 0);
    const std::uint64_t bits = draw_bits(shared_.seed, Stream::FirstThink, turn.npc.id, shared_.tick, 0);
    const Tick pause = ticks_in(turn.npc.values[lang::kThinkEveryColumn]);
    turn.npc.next_think = shared_.tick + 1 + static_cast<Tick>(draw_below(bits, pause));
  });
}

// Names and types must be right; only what depends on the moment is refused here.
void PlainWorld::apply(const Command& command) {
  const lang::Symbols& symbols = program_.symbols;
  const auto with_npc = [&](NpcId id, const std::function<void(PlainNpc&, PlainNpc&)>& change) {
    PlainNpc* npc = find(id);
    if (npc == nullptr || npc->despawned) return;
    change(*npc, as_tick_began_[static_cast<std::size_t>(npc - npcs_.data())]);
  };

  if (const auto* send = std::get_if<SendEvent>(&command)) {
    const auto event = static_cast<EventId>(program_.usage.events.find(send->event).value_or(kNoEvent));
    if (const auto* id = std::get_if<NpcId>(&send->to)) {
      if (find(*id) != nullptr) queue_.push_back({*id, kNoNpc, event, send->value});
    } else {
      queue_for({symbols.find_selector(std::get<std::string>(send->to), {}).value_or(0)}, event, send->value);
    }
  } else if (const auto* set = std::get_if<SetVariable>(&command)) {
    with_npc(set->npc, [&](PlainNpc& npc, PlainNpc& as_seen) {
      const auto variable = symbols.vars[table_.state(npc.state).machine].find(set->name);
      const std::uint32_t setting = set->name == "speed" ? lang::kSpeedColumn : lang::kThinkEveryColumn;
      npc.values[variable ? lang::kFirstVarColumn + *variable : setting] = set->value.bits;
      as_seen.values = npc.values;
    });
  } else if (const auto* set_world = std::get_if<SetWorldVariable>(&command)) {
    shared_.world[symbols.world.find(set_world->name).value_or(0)] = set_world->value.bits;
  } else if (const auto* spawn = std::get_if<SpawnNpc>(&command)) {
    if (walls_.open(cell_of(spawn->place))) admit({{{table_.find_state(spawn->state).value_or(0), spawn->place}}});
  } else if (const auto* remove = std::get_if<RemoveNpc>(&command)) {
    with_npc(remove->npc, [](PlainNpc& npc, PlainNpc& /*as_seen*/) { npc.despawned = true; });
  } else if (const auto* wall = std::get_if<SetWall>(&command)) {
    if (walls_.contains(wall->cell)) walls_.set_open(wall->cell, !wall->wall);
    rebuild_terrain();
  } else if (const auto* take_over = std::get_if<TakeOver>(&command)) {
    with_npc(take_over->npc, [&](PlainNpc& npc, PlainNpc& as_seen) {
      npc.controlled = as_seen.controlled = take_over->controlled;
      stop(npc);
    });
  } else if (const auto* steer = std::get_if<Steer>(&command)) {
    with_npc(steer->npc, [&](PlainNpc& npc, PlainNpc& /*as_seen*/) {
      if (!steer->goal) stop(npc);
      if (steer->goal && walls_.open(cell_of(*steer->goal))) ask_to_move(npc, [&] { return go_to(npc, *steer->goal); });
    });
  }
}

void PlainWorld::queue_for(const lang::Selector& selector, EventId event, Fixed value) {
  for (PlainNpc& npc : npcs_) {
    Turn turn{npc};
    if (is_within(npc.state, selector.state) && (selector.filter.empty() || run(turn, selector.filter) != 0)) {
      queue_.push_back({npc.id, kNoNpc, event, value});
    }
  }
}

void PlainWorld::deliver() {
  while (!queue_.empty()) {
    std::vector<Event> round = std::exchange(queue_, {});
    std::stable_sort(round.begin(), round.end(), [](const Event& a, const Event& b) {
      return std::pair(a.receiver, Value::npc(a.sender).bits) < std::pair(b.receiver, Value::npc(b.sender).bits);
    });
    for (const Event& event : round) {
      PlainNpc* receiver = find(event.receiver);
      if (receiver == nullptr) continue;
      Turn turn{*receiver, event.sender, event.value};
      attempt(*receiver, [&] { choose(turn, fsm::Trigger::Event, event.event); });
    }
  }
  for (PlainNpc& npc : npcs_) {
    for (const auto& write : std::exchange(npc.world_writes, {})) write();
    if (npc.despawned) npc.held.reset();
  }
  rebuild_terrain();
  for (PlainNpc& npc : npcs_) {
    if (npc.route && route_is_cut(npc) && !go_to(npc, npc.route->goal)) stop(npc);
  }
}

void PlainWorld::rebuild_terrain() {
  nav::Grid open = walls_;
  for (const PlainNpc& npc : npcs_) {
    if (npc.held) open.set_open(*npc.held, false);
  }
  if (open == navigator_.grid()) return;
  for (const Cell cell : cells_in(bounds_of(open))) {
    if (navigator_.grid().open(cell) && !open.open(cell)) closed_this_tick_.push_back(cell);
  }
  navigator_ = nav::Navigator(open);
}

void PlainWorld::end_tick() {
  std::erase_if(npcs_, [](const PlainNpc& npc) { return npc.despawned && !npc.failed; });
  as_tick_began_ = npcs_;
  closed_this_tick_.clear();
}

PlainNpc* PlainWorld::find(NpcId id) {
  const auto found = std::ranges::lower_bound(npcs_, id, {}, &PlainNpc::id);
  return found != npcs_.end() && found->id == id ? &*found : nullptr;
}

void PlainWorld::attempt(PlainNpc& npc, const std::function<void()>& work) {
  if (npc.despawned || npc.failed) return;
  try {
    work();
  } catch (const InputError&) {
    npc.failed = true;
  }
}

Tick PlainWorld::ticks_in(Micros duration) const {
  return static_cast<Tick>(std::max<Micros>((2 * duration + program_.tick_length) / (2 * program_.tick_length), 1));
}

}  // namespace npcsim::sim::test
