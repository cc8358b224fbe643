// The reference's claims and carrying.
#include <algorithm>
#include <tuple>

#include "sim/plain/world.hpp"

namespace npcsim::sim::test {

std::int64_t PlainWorld::field_of(const PlainNpc& npc, std::uint32_t field) const {
  const std::uint32_t column = program_.machine_of(npc.state).field_columns[field];
  return column == lang::kNoColumn ? lang::kStoredFields[field].fallback : npc.values[column];
}

void PlainWorld::ask_for_claim(Turn& turn, StateId state) {
  std::map<StateId, PlainClaim>& claims = turn.npc.claims;
  if (program_.states[state].claim.empty() || (claims.contains(state) && claims[state].held)) return;
  const std::int64_t wanted = run(turn, state, program_.states[state].claim);
  if (wanted == kNilBits) {
    claims.erase(state);
  } else if (!claims.contains(state) || claims[state].wanted != wanted) {
    claims[state] = {static_cast<NpcId>(wanted), shared_.tick};
  }
}

PlainWorld::Rank PlainWorld::rank_of(NpcId npc, StateId state, const PlainClaim& claim) const {
  return {claim.since, draw_bits(shared_.seed, Stream::Claim, npc, claim.since, 0), npc, state};
}

// All who hold the target or wait for it, the longest first.
std::vector<PlainWorld::Rank> PlainWorld::line_for(std::int64_t target, const std::vector<PlainNpc>& npcs) const {
  std::vector<Rank> line;
  for (const PlainNpc& npc : npcs) {
    for (const auto& [state, claim] : npc.claims) {
      if (claim.wanted == target) line.push_back(rank_of(npc.id, state, claim));
    }
  }
  std::ranges::sort(line);
  return line;
}

void PlainWorld::grant_claims() {
  std::set<NpcId> targets;
  for (PlainNpc& npc : npcs_) {
    std::erase_if(npc.claims, [&](const auto& entry) { return npc.despawned || find(entry.second.wanted)->despawned; });
    for (const auto& [state, claim] : npc.claims) targets.insert(claim.wanted);
  }
  for (const NpcId target : targets) {
    std::vector<PlainClaim*> line;
    for (const auto& [since, draw, npc, state] : line_for(target, npcs_)) line.push_back(&find(npc)->claims[state]);
    std::int64_t room =
        field_of(*find(target), lang::kCapacityField) / kOne - std::ranges::count(line, true, &PlainClaim::held);
    for (PlainClaim* claim : line) {
      if (!claim->held && room-- > 0) claim->held = true;
    }
  }
}

// The state whose claim the code of `asking` means. For no state, the last whose claim is held, or is asked for at all.
std::optional<StateId> PlainWorld::claiming_state(const PlainNpc& npc, StateId asking, bool held) const {
  std::optional<StateId> found;
  for (const auto& [state, claim] : npc.claims) {
    if (asking == kNoState && (claim.held || !held)) found = state;
  }
  while (asking != kNoState && program_.states[asking].claim.empty()) asking = table_.state(asking).parent;
  return npc.claims.contains(asking) ? asking : found;
}

Fixed PlainWorld::place_in_line(const Turn& turn) const {
  const std::optional<StateId> state = claiming_state(turn.npc, turn.state, false);
  if (!state) return -kOne;
  const PlainClaim& claim = turn.npc.claims.at(*state);
  if (claim.held) return 0;
  const Rank own = rank_of(turn.npc.id, *state, claim);
  const auto ahead =
      std::ranges::count_if(line_for(claim.wanted, as_tick_began_), [&](const Rank& other) { return other < own; });
  return to_fixed(1 +
                  std::max<std::int64_t>(ahead - field_of(seen(turn, claim.wanted), lang::kCapacityField) / kOne, 0));
}

bool PlainWorld::is_carried(const PlainNpc& npc) const { return field_of(npc, lang::kCarrierField) != kNilBits; }

void PlainWorld::set_carrier(PlainNpc& npc, std::int64_t carrier, std::int64_t offset) const {
  const program::MachineCode& machine = program_.machine_of(npc.state);
  npc.values[machine.field_columns[lang::kCarrierField]] = carrier;
  npc.values[machine.field_columns[lang::kCarryOffsetField]] = offset;
}

void PlainWorld::carry() {
  const auto carrier_of = [&](const PlainNpc& npc) {
    return find(static_cast<NpcId>(field_of(npc, lang::kCarrierField)));
  };
  for (PlainNpc& npc : npcs_) {
    const PlainNpc* above = carrier_of(npc);
    for (std::size_t steps = 0; above != nullptr && above != &npc && steps < npcs_.size(); ++steps)
      above = carrier_of(*above);
    if (above == &npc) set_carrier(npc, kNilBits, 0);
  }
  const std::function<Point(const PlainNpc&)> place_of = [&](const PlainNpc& npc) {
    if (!is_carried(npc)) return npc.position;
    const Point carrier = place_of(*carrier_of(npc));
    const Point offset = unpack_point(field_of(npc, lang::kCarryOffsetField));
    const Point held{carrier.x + offset.x, carrier.y + offset.y};
    return can_stand(npc.state, cell_of(held)) ? held : carrier;
  };
  for (PlainNpc& npc : npcs_) npc.position = place_of(npc);
  for (PlainNpc& npc : npcs_) {
    if (is_carried(npc) && carrier_of(npc)->despawned) set_carrier(npc, kNilBits, 0);
  }
}

}  // namespace npcsim::sim::test
