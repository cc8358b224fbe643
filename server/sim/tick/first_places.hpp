// Chooses where the NPCs of the [[spawn]] rows start. Rules are taken in order.
#pragma once

#include <map>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "sim/engine/engine.hpp"
#include "sim/tick/cell_picker.hpp"
#include "sim/tick/elbow_room.hpp"

namespace npcsim::sim {

class FirstPlaces {
 public:
  explicit FirstPlaces(const Engine& engine) : engine_(engine) {}

  void begin_rule(const program::SpawnRule& rule);
  // For the next NPC of that rule. Throws RunError if no distinct cell is left.
  Point next();

 private:
  // The cells that a rule may take. For `distinct`, they are dealt like a shuffled deck.
  struct Deck {
    CellPicker cells;
    std::uint32_t dealt = 0;
    std::unordered_map<std::uint32_t, std::uint32_t> swapped;  // the cards that are not in their own place
    std::map<std::int32_t, Overflow> overflows = {};           // by radius
  };

  Point draw(std::uint32_t attempt);
  Point find_room(Point drawn);
  Cell deal_distinct();

  const Engine& engine_;
  const program::SpawnRule* rule_ = nullptr;
  std::int32_t radius_ = 0;
  ElbowRoom room_;
  Deck* deck_ = nullptr;
  std::map<std::tuple<nav::ViewId, std::uint32_t, std::uint32_t>, Deck> decks_;  // by view and corners
  std::unordered_set<std::uint32_t> taken_;                                      // by the row in hand
};

}  // namespace npcsim::sim
