// Sweeps to and fro, moving each slot to the mean of its neighbours and then pushing overlapping ones apart.
#include "draw/columns.hpp"

namespace npcsim::viewer {
namespace {

enum class Pull { Left, Right, Both };

double room_for(const Slot& slot) { return slot.size.y + 2 * slot.margin; }

void follow_ties(Slot& slot, const std::vector<Slot>& slots, Pull pull) {
  double sum = 0;
  int count = 0;
  for (const Slot::Tie& tie : slot.ties) {
    const Slot& other = slots[tie.other];
    if (pull != Pull::Both && (other.column_left < slot.column_left) != (pull == Pull::Left)) continue;
    sum += other.corner.y - tie.drop;
    ++count;
  }
  if (count > 0) slot.corner.y = sum / count;
}

// Slots that overlap join into a run, which sits where its members on average want to be.
void push_apart(std::vector<int>& column, std::vector<Slot>& slots) {
  struct Run {
    double top = 0;
    double height = 0;
    int count = 0;
  };
  const auto middle = [&](int slot) { return slots[slot].corner.y + slots[slot].size.y / 2; };
  std::stable_sort(column.begin(), column.end(), [&](int a, int b) { return middle(a) < middle(b); });
  std::vector<Run> runs;
  for (const int slot : column) {
    Run run = {slots[slot].corner.y - slots[slot].margin, room_for(slots[slot]), 1};
    for (; !runs.empty() && runs.back().top + runs.back().height > run.top; runs.pop_back()) {
      const Run& above = runs.back();
      const int count = above.count + run.count;
      run = {(above.top * above.count + (run.top - above.height) * run.count) / count, above.height + run.height,
             count};
    }
    runs.push_back(run);
  }
  auto next = column.begin();
  for (Run run : runs) {
    for (; run.count > 0; --run.count) {
      Slot& slot = slots[*next++];
      slot.corner.y = run.top + slot.margin;
      run.top += room_for(slot);
    }
  }
}

double place_across(const Columns& columns, std::vector<Slot>& slots, double left, double column_gap) {
  for (const std::vector<int>& column : columns) {
    double width = 0;
    for (const int slot : column) width = std::max(width, slots[slot].size.x);
    for (const int slot : column) {
      slots[slot].column_left = left;
      slots[slot].column_right = left + width;
      slots[slot].corner.x = left + (width - slots[slot].size.x) / 2;
    }
    left += width + column_gap;
  }
  return left - column_gap;
}

void sweep(Columns& columns, std::vector<Slot>& slots, Pull pull) {
  for (std::size_t step = 0; step < columns.size(); ++step) {
    std::vector<int>& column = columns[pull == Pull::Right ? columns.size() - 1 - step : step];
    for (const int slot : column) follow_ties(slots[slot], slots, pull);
    push_apart(column, slots);
  }
}

}  // namespace

Vec stack_columns(Columns columns, std::vector<Slot>& slots, Vec corner, double column_gap) {
  std::erase_if(columns, [](const std::vector<int>& column) { return column.empty(); });
  if (columns.empty()) return {};
  const double right = place_across(columns, slots, corner.x, column_gap);
  for (const Pull pull : {Pull::Left, Pull::Right, Pull::Left, Pull::Right, Pull::Left, Pull::Both, Pull::Both}) {
    sweep(columns, slots, pull);
  }
  double top = HUGE_VAL;
  double bottom = -HUGE_VAL;
  for (const std::vector<int>& column : columns) {
    top = std::min(top, slots[column.front()].corner.y);
    bottom = std::max(bottom, slots[column.back()].corner.y + slots[column.back()].size.y);
  }
  for (const std::vector<int>& column : columns) {
    for (const int slot : column) slots[slot].corner.y += corner.y - top;
  }
  return {right - corner.x, bottom - top};
}

}  // namespace npcsim::viewer
