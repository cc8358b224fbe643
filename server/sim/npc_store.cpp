#include "sim/npc_store.hpp"

#include <algorithm>
#include <tuple>

#include "program/program.hpp"

namespace npcsim::sim {

NpcStore::NpcStore(const program::Program& program) {
  for (const program::MachineCode& machine : program.machines) {
    values.resize(std::max<std::size_t>(values.size(), machine.columns));
    timers.resize(std::max<std::size_t>(timers.size(), machine.timers));
    histories.resize(std::max<std::size_t>(histories.size(), machine.histories));
  }
  seen_values.resize(values.size());
  shared.assign(values.size(), program.scenario.has_scripts);
  for (const std::uint32_t column : program.usage.shared_columns) shared[column] = true;
}

template <class Visitor>
void NpcStore::for_each_column(Visitor visit) {
  for (auto* column : {&id, &next_think, &pause, &progress, &pace, &draws}) visit(*column, std::uint32_t{0});
  for (auto* column : {&x, &y, &from_x, &from_y, &span_x, &span_y}) visit(*column, std::int32_t{0});
  for (auto* column : {&state, &seen_state}) visit(*column, kNoState);
  for (auto* column : {&flags, &controlled, &rounds}) visit(*column, std::uint8_t{0});
  visit(tail, static_cast<const Point*>(nullptr));
  for (std::size_t column = 0; column < values.size(); ++column) {
    visit(values[column], std::int64_t{0});
    if (shared[column]) visit(seen_values[column], std::int64_t{0});
  }
  for (Column<Tick>& column : timers) visit(column, kNever);
  if (!timers.empty()) visit(next_timer, kNever);
  for (Column<StateId>& column : histories) visit(column, kNoState);
}

Slot NpcStore::grow(std::size_t count) {
  const std::size_t before = id.size();
  for_each_column([&](auto& column, auto blank) { column.resize(before + count, blank); });
  return static_cast<Slot>(before);
}

void NpcStore::place(Slot slot, NpcId npc, StateId innermost, Point where) {
  id[slot] = npc;
  state[slot] = seen_state[slot] = innermost;
  x[slot] = where.x;
  y[slot] = where.y;
  slots.add(npc, slot);
}

void NpcStore::remove(std::span<const Slot> gaps) {
  constexpr std::size_t kSlack = 4096;
  for (const Slot slot : gaps) slots.remove(id[slot]);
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
    pool.run((order.size() + kShare - 1) / kShare, [&](std::size_t share, unsigned /*worker*/) {
      const std::size_t end = std::min(order.size(), (share + 1) * kShare);
      for (std::size_t at = share * kShare; at < end; ++at) step(at);
    });
  };
  // Columns of one type share a spare, since fresh memory is slow to touch.
  std::tuple<std::vector<std::uint8_t>, std::vector<StateId>, std::vector<std::int32_t>, std::vector<std::uint32_t>,
             std::vector<std::int64_t>, std::vector<const Point*>>
      spares;
  for_each_column([&]<class Element>(Column<Element>& column, Element /*blank*/) {
    auto& spare = std::get<std::vector<Element>>(spares);
    spare.resize(order.size());
    in_parallel([&, to = spare.data(), from = column.data()](std::size_t at) { to[at] = from[order[at]]; });
    column.swap(spare);
  });
  in_parallel([&](std::size_t at) { slots.move(id[static_cast<Slot>(at)], static_cast<Slot>(at)); });
}

void NpcStore::publish_values(Slot slot) {
  for (std::size_t column = 0; column < values.size(); ++column) {
    if (shared[column]) seen_values[column][slot] = values[column][slot];
  }
}

}  // namespace npcsim::sim
