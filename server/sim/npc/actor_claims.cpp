// An NPC's side of claims. They are granted in tick/granting.cpp.
#include <algorithm>

#include "sim/engine/engine.hpp"
#include "sim/npc/actor.hpp"

namespace npcsim::sim {

using program::ClaimPart;

// That of the state, or of its nearest parent with one. For no state, the last for which `part` is an NPC.
std::optional<std::uint32_t> Actor::claim_in(Slot npc, StateId state, ClaimPart part) const {
  if (state != kNoState) return program().states[state].enclosing_claim;
  const program::MachineCode& machine = engine_.machine_of(state_of(npc));
  for (std::uint32_t claim = machine.claims; claim-- > 0;) {
    if (read(npc, machine.claim_column(claim, part)) != kNilBits) return claim;
  }
  return std::nullopt;
}

std::int64_t Actor::read_claim(Slot npc, std::uint32_t claim, ClaimPart part) const {
  return read(npc, engine_.machine_of(state_of(npc)).claim_column(claim, part));
}

Ticket Actor::ticket_for(std::uint32_t claim) const {
  const auto since = static_cast<Tick>(read_claim(self_, claim, ClaimPart::Since) >> kFractionBits);
  return Ticket::of(engine_.options.seed, id_of(self_), claim, since);
}

Slot Actor::claimed(Slot npc, const Selection& asking) const {
  const std::optional<std::uint32_t> claim = claim_in(existing(npc), asking.state, ClaimPart::Held);
  return claim ? find(static_cast<NpcId>(read_claim(npc, *claim, ClaimPart::Held))) : kNil;
}

Fixed Actor::claims(Slot npc) const {
  return npc == kNil || engine_.npcs.claimants.empty() ? 0 : to_fixed(engine_.npcs.claimants[npc]);
}

bool Actor::free(Slot npc) const { return npc != kNil && claims(npc) < to_fixed(engine_.capacity_of(npc)); }

Fixed Actor::place_in_line() const {
  const std::optional<std::uint32_t> claim = claim_in(own(), running_state_, ClaimPart::Wanted);
  const Slot target = claim ? find(static_cast<NpcId>(read_claim(self_, *claim, ClaimPart::Wanted))) : kNil;
  if (!claim || target == kNil) return -kOne;
  if (read_claim(self_, *claim, ClaimPart::Held) != kNilBits) return 0;
  // One who asked in this tick has no place yet, and counts as behind all who have.
  std::int64_t ahead = 0;
  if (const auto line = engine_.claims.find(id_of(target)); line != engine_.claims.end()) {
    ahead = std::ranges::lower_bound(line->second, ticket_for(*claim)) - line->second.begin();
  }
  return to_fixed(std::max<std::int64_t>(ahead - engine_.capacity_of(target), 0) + 1);
}

void Actor::ask_for(std::uint32_t claim, Slot target) {
  const auto wanted = static_cast<NpcId>(read_claim(self_, claim, ClaimPart::Wanted));
  if (wanted == id_of(target)) return;
  if (wanted != kNoNpc) worker_.claim_changes.push_back({wanted, true, ticket_for(claim)});
  const program::MachineCode& machine = engine_.machine_of(state_of(self_));
  write(machine.claim_column(claim, ClaimPart::Wanted), npc_bits(id_of(target)));
  write(machine.claim_column(claim, ClaimPart::Since), target == kNil ? 0 : to_fixed(tick()));
  write(machine.claim_column(claim, ClaimPart::Held), kNilBits);
  if (target != kNil) worker_.claim_changes.push_back({id_of(target), false, ticket_for(claim)});
}

void Actor::remark_on_wait(StateId state, std::uint32_t claim) {
  constexpr std::int64_t kMostHoldersShown = 4;
  const auto wanted = static_cast<NpcId>(read_claim(self_, claim, ClaimPart::Wanted));
  Remark remark{.npc = id_of(self_), .state = state, .seen = {{"wanted", Value::npc(wanted)}}, .is_claim = true};
  if (const auto line = engine_.claims.find(wanted); line != engine_.claims.end()) {
    const std::int64_t holders =
        std::min({engine_.capacity_of(find(wanted)), std::ssize(line->second), kMostHoldersShown});
    for (const Ticket& ticket : std::span(line->second).first(static_cast<std::size_t>(holders))) {
      remark.seen.push_back({"held by", Value::npc(ticket.claimant)});
    }
  }
  if (wanted != kNoNpc) remark.seen.push_back({"place_in_line()", Value::number(place_in_line())});
  worker_.log.remarks.push_back(std::move(remark));
}

}  // namespace npcsim::sim
