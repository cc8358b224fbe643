// Arrays with one element for each NPC.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "sim/store/slot.hpp"

namespace npcsim::sim {

template <class Element>
class Column : public std::vector<Element> {
 public:
  Element& operator[](Slot slot) { return this->data()[slot]; }
  const Element& operator[](Slot slot) const { return this->data()[slot]; }
};

// Where one NPC's row lies in a ColumnSet's pool.
struct PooledRow {
  std::uint64_t start : 48 = 0;
  std::uint64_t size : 16 = 0;
};

// Numbered columns, of which each machine has its own count. Those that nearly all machines have are plain arrays.
// The rest lie in a pool, in a row for each NPC that has any, so that one wide machine costs the others little.
template <class Element>
class ColumnSet {
 public:
  ColumnSet() = default;
  // Only the columns marked as `kept` may be used, up to the count of the widest machine.
  ColumnSet(std::size_t narrowest, const std::vector<bool>& kept, Element blank) : kept_(kept), blank_(blank) {
    constexpr std::size_t kSpareArrays = 3;
    arrays_.resize(std::min(kept.size(), narrowest + kSpareArrays));
    array_count_ = arrays_.size();
    has_rows_ = std::find(kept.begin() + std::ssize(arrays_), kept.end(), true) != kept.end();
  }

  bool empty() const { return array_count_ == 0; }
  Element& at(Slot slot, std::size_t column) {
    return column < array_count_ ? arrays_[column][slot] : pool_[rows_[slot].start + column - array_count_];
  }
  const Element& at(Slot slot, std::size_t column) const { return const_cast<ColumnSet&>(*this).at(slot, column); }
  // Null for a pooled column.
  const Element* array(std::size_t column) const { return column < array_count_ ? arrays_[column].data() : nullptr; }
  // At least the count of that NPC's machine. Columns past that stay blank.
  std::size_t width(Slot slot) const { return array_count_ + (has_rows_ ? rows_[slot].size : 0); }

  // For a new NPC.
  void make_row(Slot slot, std::size_t count) {
    if (!has_rows_ || count <= array_count_) return;
    rows_[slot] = {pool_.size(), count - array_count_};
    pool_.resize(pool_.size() + count - array_count_, blank_);
  }

  // Before these NPCs go.
  void drop_rows(std::span<const Slot> slots) {
    if (!has_rows_) return;
    for (const Slot slot : slots) dropped_ += std::exchange(rows_[slot], {}).size;
    if (2 * dropped_ > pool_.size() + rows_.size()) compact();
  }

  // Puts the rows in storage order, without gaps.
  void compact() {
    std::vector<Element> live;
    live.reserve(pool_.size() - std::exchange(dropped_, 0));
    for (PooledRow& row : rows_) {
      const auto first = pool_.begin() + static_cast<std::ptrdiff_t>(row.start);
      row.start = live.size();
      live.insert(live.end(), first, first + row.size);
    }
    pool_.swap(live);
  }

  // Calls visit(array, value of a new element).
  void for_each_array(auto visit) {
    for (std::size_t column = 0; column < array_count_; ++column) {
      if (kept_[column]) visit(arrays_[column], blank_);
    }
    if (has_rows_) visit(rows_, PooledRow{});
  }

 private:
  std::vector<Column<Element>> arrays_;
  std::size_t array_count_ = 0;
  std::vector<bool> kept_;
  Element blank_{};
  bool has_rows_ = false;
  Column<PooledRow> rows_;
  std::vector<Element> pool_;
  std::size_t dropped_ = 0;
};

}  // namespace npcsim::sim
