#include "sim/tick/first_places.hpp"

#include "core/hash.hpp"

namespace npcsim::sim {
namespace {

// Places come before starting values, so a radius that code works out is taken to fill a cell.
Fixed expected_radius(const program::MachineCode& machine, const program::SpawnRule& rule) {
  const std::uint32_t column = machine.field_columns[lang::kRadiusField];
  if (column == lang::kNoColumn) return 0;
  const lang::Node& key = machine.columns[column].starting_value.tree;
  Fixed radius = key.op == lang::Op::Constant ? key.immediate : kOne / 2;
  for (const program::Preset& preset : rule.presets) radius = preset.number == column ? preset.bits : radius;
  return std::clamp<Fixed>(radius, 0, lang::kLargestRadius);
}

}  // namespace

void FirstPlaces::begin_rule(const program::SpawnRule& rule) {
  constexpr std::uint32_t kAnywhere = 0xFFFF'FFFF;
  constexpr std::size_t kMostDecks = 4096;
  rule_ = &rule;
  radius_ = static_cast<std::int32_t>(expected_radius(engine_.machine_of(rule.state), rule));
  if (rule.starts_row && !taken_.empty()) {
    taken_.clear();
    decks_.clear();
  }
  if (rule.count == 0) return;
  // Dealing must not start afresh within a row; other decks are only a cache.
  if (!rule.distinct && decks_.size() > kMostDecks) decks_.clear();
  const nav::ViewId id = engine_.plans[rule.state].view;
  const std::tuple key(id, rule.area ? reading_rank(rule.area->first) : kAnywhere,
                       rule.area ? reading_rank(rule.area->last) : 0);
  auto deck = decks_.find(key);
  if (deck == decks_.end()) {
    const nav::View& view = engine_.landscape.ground().view(id);
    const CellBox whole{{}, {view.open_cells().width() - 1, view.open_cells().height() - 1}};
    deck = decks_
               .emplace(key, Deck{rule.area ? CellPicker(view.open_cells(), *rule.area)
                                            : CellPicker(view.largest_region(), whole)})
               .first;
  }
  deck_ = &deck->second;
}

Point FirstPlaces::next() {
  const Point drawn = draw(0);
  if (radius_ == 0) return drawn;
  const Point place = find_room(drawn);
  room_.take(place, radius_);
  return place;
}

// With no room anywhere it keeps the spot drawn, and the crowd makes what room it can.
Point FirstPlaces::find_room(Point drawn) {
  constexpr std::uint32_t kAttempts = 16;
  const nav::Grid& open = engine_.landscape.ground().view(engine_.plans[rule_->state].view).open_cells();
  if (rule_->point ? room_.is_free(drawn, radius_) : room_.fits(open, drawn, radius_)) return drawn;
  for (std::uint32_t attempt = 1; attempt < kAttempts && !rule_->distinct && deck_->cells.size() > 1; ++attempt) {
    if (const Point other = draw(attempt); room_.fits(open, other, radius_)) return other;
  }
  return deck_->overflows[radius_].next(open, deck_->cells, room_, radius_).value_or(drawn);
}

Point FirstPlaces::draw(std::uint32_t attempt) {
  const Cell cell =
      rule_->distinct
          ? deal_distinct()
          : deck_->cells.at(static_cast<std::uint32_t>(draw_below(
                draw_bits(engine_.options.seed, Stream::SpawnCell, engine_.next_id, 0, attempt), deck_->cells.size())));
  return rule_->point.value_or(centre_of(cell));
}

// The Fisher-Yates shuffle, one card at a time.
Cell FirstPlaces::deal_distinct() {
  const auto card_at = [&](std::uint32_t place) {
    const auto moved = deck_->swapped.find(place);
    return moved == deck_->swapped.end() ? place : moved->second;
  };
  for (std::uint32_t draws = 0; deck_->dealt < deck_->cells.size(); ++draws) {
    const std::uint64_t bits = draw_bits(engine_.options.seed, Stream::SpawnCell, engine_.next_id, 0, draws);
    const auto place = deck_->dealt + static_cast<std::uint32_t>(draw_below(bits, deck_->cells.size() - deck_->dealt));
    const Cell cell = deck_->cells.at(card_at(place));
    const std::uint32_t top = card_at(deck_->dealt++);
    deck_->swapped[place] = top;
    if (taken_.insert(reading_rank(cell)).second) return cell;
  }
  throw RunError(rule_->where, "this spawn is distinct, and has no free cell left for its next NPC", 0, kNoNpc, "");
}

}  // namespace npcsim::sim
