// The reference's tick.
#include "sim/plain/world.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"

namespace npcsim::sim::test {

PlainWorld::PlainWorld(const program::Program& program, std::uint64_t seed, bool halts_failing_npcs)
    : program_(program), table_(program.table()), map_(*program.scenario.map), halts_failing_npcs_(halts_failing_npcs) {
  shared_.seed = seed;
  shared_.entered.resize(program.states.size());
  shared_.taken.resize(program.transitions.size());
  for (const lang::Symbol& variable : program.symbols.world) shared_.world.push_back(variable.value.bits);

  rebuild_ground();
  admit(first_npcs());
  deliver();
  move_all(false);
  end_tick();
}

void PlainWorld::step(std::span<const Command> commands) {
  ++shared_.tick;
  transitions_.clear();
  emissions_.clear();
  halted_.clear();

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
  move_all(true);
  end_tick();
}

void PlainWorld::move_all(bool walks) {
  std::vector<Point> starts;
  for (PlainNpc& npc : npcs_) {
    starts.push_back(npc.position);
    refresh_body(npc);
    if (walks) turn(npc);
    if (walks && !npc.body) advance(npc);
  }
  if (walks) move_bodies();
  carry();
  auto start = starts.begin();
  for (PlainNpc& npc : npcs_) {
    npc.movement = {npc.position.x - start->x, npc.position.y - start->y};
    ++start;
  }
}

std::optional<NpcId> PlainWorld::culprit() const {
  for (const PlainNpc& npc : npcs_) {
    if (npc.failed) return npc.id;
  }
  return std::nullopt;
}

std::vector<PlainWorld::Newcomer> PlainWorld::first_npcs() const {
  std::vector<Newcomer> first;
  std::vector<Cell> taken;
  std::vector<std::pair<Point, Fixed>> bodies;
  std::vector<std::pair<std::vector<Cell>, std::vector<Cell>>> decks;  // each whole, and what is left of it
  for (const program::SpawnRule& rule : program_.spawns) {
    if (rule.starts_row) taken.clear(), decks.clear();
    const nav::View& view = view_of(rule.state);
    const nav::Grid allowed = rule.area ? view.open_cells() : view.largest_region();
    std::vector<Cell> cells = cells_in(rule.area.value_or(bounds_of(allowed)));
    std::erase_if(cells, [&](Cell cell) { return !allowed.open(cell); });
    auto deck = std::ranges::find(decks, cells, &decltype(decks)::value_type::first);
    std::vector<Cell>& left = deck == decks.end() ? decks.emplace_back(cells, cells).second : deck->second;
    for (std::uint32_t spawned = 0; spawned < rule.count; ++spawned) {
      const auto id = static_cast<NpcId>(first.size());
      Cell cell;
      for (std::uint32_t draws = 0; draws == 0 || std::ranges::count(taken, cell) > 0; ++draws) {
        Cell& drawn = left.at(draw_below(draw_bits(shared_.seed, Stream::SpawnCell, id, 0, draws), left.size()));
        cell = drawn;
        if (!rule.distinct) break;
        drawn = left.front();
        left.erase(left.begin());
      }
      if (rule.distinct) taken.push_back(cell);
      Point place = rule.point.value_or(centre_of(cell));
      if (const Fixed radius = expected_radius(rule); radius > 0) {
        std::vector<Point> drawn{place};
        for (std::uint32_t draws = 1; draws < 16 && !rule.distinct; ++draws)
          drawn.push_back(
              centre_of(cells[draw_below(draw_bits(shared_.seed, Stream::SpawnCell, id, 0, draws), cells.size())]));
        place = place_apart(view.open_cells(), cells, drawn, radius, bodies);
        bodies.emplace_back(place, radius);
      }
      first.push_back({{rule.state, place}, rule.action.get(), rule.presets});
    }
  }
  return first;
}

void PlainWorld::admit(const std::vector<Newcomer>& newcomers) {
  const std::size_t first = npcs_.size();
  for (const Newcomer& newcomer : newcomers) {
    PlainNpc npc{.id = shared_.next_id++, .position = newcomer.birth.place};
    std::set<StateId> entered;
    add_entered(npc, table_.root(table_.state(newcomer.birth.state).machine), newcomer.birth.state, entered);
    activate(npc, entered);
    for (const program::ValueColumn& column : program_.machine_of(npc.state).columns)
      npc.values.push_back(column.fallback);
    npcs_.push_back(npc);
    as_tick_began_.push_back(npc);
  }
  const auto for_each_newcomer = [&](const std::function<void(Turn&, const Newcomer&)>& work) {
    for (std::size_t at = first; at < npcs_.size(); ++at) {
      Turn turn{npcs_[at], newcomers[at - first].birth.parent, newcomers[at - first].birth.value};
      attempt(turn.npc, [&] { work(turn, newcomers[at - first]); });
    }
  };
  for_each_newcomer([&](Turn& turn, const Newcomer& newcomer) {
    std::map<std::size_t, std::int64_t> presets;
    for (const program::Preset& preset : newcomer.presets) presets[preset.number] = preset.bits;
    std::size_t column = 0;
    for (const program::ValueColumn& about : program_.machine_of(turn.npc.state).columns) {
      if (presets.contains(column)) {
        set_value(turn.npc, column, presets[column]);
      } else if (!about.starting_value.empty()) {
        set_value(turn.npc, column, run(turn, *turn.npc.active.begin(), about.starting_value));
      }
      ++column;
    }
  });
  for (std::size_t at = first; at < npcs_.size(); ++at) as_tick_began_[at] = npcs_[at];
  for_each_newcomer([&](Turn& turn, const Newcomer& newcomer) {
    if (newcomer.action != nullptr) run(turn, newcomer.birth.state, *newcomer.action);
    enter(turn, turn.npc.active);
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
    if (send->sender != kNoNpc && (find(send->sender) == nullptr || find(send->sender)->despawned)) return;
    if (const auto* id = std::get_if<NpcId>(&send->to)) {
      if (find(*id) != nullptr) queue_.push_back({*id, send->sender, event, send->value});
    } else {
      queue_for({symbols.find_selector(std::get<std::string>(send->to), {}).value_or(0)}, event, send->value,
                send->sender);
    }
  } else if (const auto* set = std::get_if<SetVariable>(&command)) {
    with_npc(set->npc, [&](PlainNpc& npc, PlainNpc& as_seen) {
      const auto column = program_.find_column(npc.state, set->name);
      if (!column || !program_.machine_of(npc.state).columns[*column].admits(set->value.bits)) return;
      set_value(npc, *column, set->value.bits);
      as_seen.values = npc.values;
    });
  } else if (const auto* set_world = std::get_if<SetWorldVariable>(&command)) {
    shared_.world[symbols.world.find(set_world->name).value_or(0)] = set_world->value.bits;
  } else if (const auto* spawn = std::get_if<SpawnNpc>(&command)) {
    const StateId state = table_.find_state(spawn->state).value_or(0);
    if (can_stand(state, cell_of(spawn->place))) admit({{{state, spawn->place}}});
  } else if (const auto* remove = std::get_if<RemoveNpc>(&command)) {
    with_npc(remove->npc, [](PlainNpc& npc, PlainNpc& /*as_seen*/) { npc.despawned = true; });
  } else if (const auto* wall = std::get_if<SetWall>(&command)) {
    set_wall(wall->cell, wall->wall);
    rebuild_ground();
  } else if (const auto* paint = std::get_if<SetTerrain>(&command)) {
    if (const auto terrain = map_.find_terrain(paint->terrain)) set_terrain(paint->cell, *terrain);
    rebuild_ground();
  } else if (const auto* take_over = std::get_if<TakeOver>(&command)) {
    with_npc(take_over->npc, [&](PlainNpc& npc, PlainNpc& as_seen) {
      npc.controlled = as_seen.controlled = take_over->controlled;
      stop(npc);
    });
  } else if (const auto* place = std::get_if<PlaceNpc>(&command)) {
    with_npc(place->npc, [&](PlainNpc& npc, PlainNpc& as_seen) {
      const std::uint32_t facing = program_.machine_of(npc.state).field_columns[lang::kFacingField];
      if (!can_stand(npc.state, cell_of(place->place)) || (place->facing && facing == lang::kNoColumn)) return;
      if (is_carried(npc)) set_carrier(npc, kNilBits, 0);
      stop(npc);
      gaze_at(npc, lang::kNowhere);
      if (place->facing) set_value(npc, facing, *place->facing);
      as_seen.position = npc.position = place->place;
      as_seen.values = npc.values;
    });
  } else if (const auto* steer = std::get_if<Steer>(&command)) {
    with_npc(steer->npc, [&](PlainNpc& npc, PlainNpc& /*as_seen*/) {
      if (is_carried(npc)) return;
      if (!steer->goal) stop(npc);
      if (steer->goal && can_stand(npc.state, cell_of(*steer->goal)))
        ask_to_move(npc, [&] { return go_to(npc, *steer->goal); });
    });
  }
}

void PlainWorld::queue_for(const lang::Selector& selector, EventId event, Fixed value, NpcId sender) {
  for (PlainNpc& npc : npcs_) {
    Turn turn{npc};
    if (selected_state(npc, selector.state) && (selector.filter.empty() || run(turn, kNoState, selector.filter) != 0)) {
      queue_.push_back({npc.id, sender, event, value});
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
  rebuild_ground();
  grant_claims();
  for (PlainNpc& npc : npcs_) {
    if (std::exchange(npc.teleported, false)) replan(npc);
    replan_if_cut(npc);
  }
}

void PlainWorld::end_tick() {
  std::erase_if(npcs_, [](const PlainNpc& npc) { return npc.despawned && !npc.failed; });
  as_tick_began_ = npcs_;
  entered_as_tick_began_ = shared_.entered;
  closed_this_tick_.clear();
}

PlainNpc* PlainWorld::find(NpcId id) {
  const auto found = std::ranges::lower_bound(npcs_, id, {}, &PlainNpc::id);
  return found != npcs_.end() && found->id == id ? &*found : nullptr;
}

void PlainWorld::attempt(PlainNpc& npc, const std::function<void()>& work) {
  if (npc.despawned || npc.failed || npc.next_think == kNever) return;
  try {
    work();
  } catch (const InputError&) {
    npc.failed = !halts_failing_npcs_;
    if (npc.failed) return;
    halted_.insert(npc.id);
    npc.next_think = kNever;
    npc.timers.clear();
    npc.claims.clear();
    if (!npc.controlled && !is_carried(npc)) stop(npc);
  }
}

Tick PlainWorld::ticks_in(Micros duration) const {
  return static_cast<Tick>(std::max<Micros>((2 * duration + program_.tick_length) / (2 * program_.tick_length), 1));
}

}  // namespace npcsim::sim::test
