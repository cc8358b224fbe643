#include "sim/store/npc_store.hpp"

#include <algorithm>
#include <functional>
#include <tuple>

namespace npcsim::sim {

namespace {

// The fewest and the most that a machine has.
std::pair<std::size_t, std::size_t> widths_in(const program::Program& program, auto width_of) {
  const auto [narrowest, widest] = std::ranges::minmax_element(program.machines, {}, width_of);
  return {std::invoke(width_of, *narrowest), std::invoke(width_of, *widest)};
}

template <class Element>
ColumnSet<Element> columns_for(const program::Program& program, auto width_of, Element blank) {
  const auto [narrowest, widest] = widths_in(program, width_of);
  return {narrowest, std::vector<bool>(widest, true), blank};
}

}  // namespace

NpcStore::NpcStore(const program::Program& program, bool keeps_velocities)
    : has_bodies(program.has_field(lang::kRadiusField)),
      tracks_movement(keeps_velocities || has_bodies || program.usage.reads_velocity) {
  if (program.machines.empty()) return;
  const auto value_count = [](const program::MachineCode& machine) { return machine.columns.size(); };
  values = columns_for(program, value_count, std::int64_t{0});
  timers = columns_for(program, &program::MachineCode::timers, kNever);
  histories = columns_for(program, &program::MachineCode::histories, kNoState);

  has_claims = widths_in(program, &program::MachineCode::claims).second > 0;

  const auto [narrowest, widest] = widths_in(program, value_count);
  shared.assign(widest, program.scenario.has_scripts ? 1 : 0);
  for (const std::uint32_t column : program.usage.shared_columns) shared[column] = 1;
  for (const program::MachineCode& machine : program.machines) {
    std::fill_n(shared.begin() + machine.required_columns, machine.columns.size() - machine.required_columns, 1);
  }
  for (std::uint32_t column = 0; column < widest; ++column) {
    if (shared[column] != 0) shared_columns_.push_back(column);
  }
  seen_values = {narrowest, {shared.begin(), shared.end()}, 0};
}

void NpcStore::for_each_set(auto visit) {
  visit(values);
  visit(seen_values);
  visit(timers);
  visit(histories);
}

template <class Visitor>
void NpcStore::for_each_column(Visitor visit) {
  for (auto* column : {&id, &next_think, &pause, &progress, &pace, &draws}) visit(*column, std::uint32_t{0});
  for (auto* column : {&x, &y, &from_x, &from_y, &span_x, &span_y}) visit(*column, std::int32_t{0});
  for (auto* column : {&state, &seen_state}) visit(*column, kNoState);
  for (auto* column : {&flags, &controlled, &rounds}) visit(*column, std::uint8_t{0});
  visit(tail, static_cast<const Point*>(nullptr));
  if (!timers.empty()) visit(next_timer, kNever);
  if (has_claims) visit(claimants, std::uint32_t{0});
  if (has_bodies) {
    visit(body, std::int32_t{0});
    visit(quarry, kNoNpc);
  }
  if (tracks_movement) {
    for (auto* column : {&last_x, &last_y}) visit(*column, std::int32_t{0});
  }
  for_each_set([&](auto& set) { set.for_each_array(visit); });
}

Slot NpcStore::grow(std::size_t count) {
  const std::size_t before = id.size();
  for_each_column([&](auto& column, auto blank) { column.resize(before + count, blank); });
  return static_cast<Slot>(before);
}

void NpcStore::place(Slot slot, NpcId npc, StateId innermost, Point where, const program::MachineCode& machine) {
  id[slot] = npc;
  state[slot] = seen_state[slot] = innermost;
  x[slot] = where.x;
  y[slot] = where.y;
  if (tracks_movement) {
    last_x[slot] = where.x;
    last_y[slot] = where.y;
  }
  slots.add(npc, slot);
  values.make_row(slot, machine.columns.size());
  seen_values.make_row(slot, machine.columns.size());
  timers.make_row(slot, machine.timers);
  histories.make_row(slot, machine.histories);
  for (const std::uint32_t column : machine.nonzero_columns) {
    values.at(slot, column) = machine.columns[column].fallback;
    if (shared[column] != 0) seen_values.at(slot, column) = machine.columns[column].fallback;
  }
}

void NpcStore::remove(std::span<const Slot> gaps) {
  constexpr std::size_t kSlack = 4096;
  for (const Slot slot : gaps) slots.remove(id[slot]);
  for_each_set([&](auto& set) { set.drop_rows(gaps); });
  for_each_column([&](auto& column, auto /*blank*/) {
    for (const Slot slot : gaps) {
      column[slot] = column.back();
      column.pop_back();
    }
    if (column.capacity() > 4 * column.size() + kSlack) {
      auto smaller = column;
      column.swap(smaller);
    }
  });
  for (const Slot slot : gaps) {
    if (slot < size()) slots.move(id[slot], slot);
  }
}

void NpcStore::reorder(std::span<const Slot> order, WorkerPool& pool) {
  const auto in_parallel = [&](auto step) {
    constexpr std::size_t kShare = 32'768;
    pool.run_shares(order.size(), kShare, [&](WorkerPool::Share share) {
      for (std::size_t at = share.begin; at < share.end; ++at) step(at);
    });
  };
  // Columns of one type share a spare, since fresh memory is slow to touch.
  std::tuple<std::vector<std::uint8_t>, std::vector<StateId>, std::vector<std::int32_t>, std::vector<std::uint32_t>,
             std::vector<std::int64_t>, std::vector<const Point*>, std::vector<PooledRow>>
      spares;
  for_each_column([&]<class Element>(Column<Element>& column, Element /*blank*/) {
    auto& spare = std::get<std::vector<Element>>(spares);
    spare.resize(order.size());
    in_parallel([&, to = spare.data(), from = column.data()](std::size_t at) { to[at] = from[order[at]]; });
    column.swap(spare);
  });
  for_each_set([](auto& set) { set.compact(); });
  in_parallel([&](std::size_t at) { slots.move(id[static_cast<Slot>(at)], static_cast<Slot>(at)); });
}

void NpcStore::publish_values(Slot slot) {
  const std::size_t width = values.width(slot);
  for (const std::uint32_t column : shared_columns_) {
    if (column >= width) break;
    seen_values.at(slot, column) = values.at(slot, column);
  }
}

}  // namespace npcsim::sim
