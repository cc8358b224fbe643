// Grants claims. Only the lines that changed in this tick are looked at.
#include <algorithm>
#include <iterator>

#include "sim/npc/actor.hpp"
#include "sim/tick/phases.hpp"

namespace npcsim::sim {
namespace {

using program::ClaimPart;

void set_claim(Engine& engine, const Ticket& ticket, ClaimPart part, std::int64_t bits) {
  const Slot slot = engine.npcs.slots.find(ticket.claimant);
  Actor(engine, engine.workers[0], slot)
      .write(engine.machine_of(engine.npcs.state[slot]).claim_column(ticket.claim, part), bits);
}

void drop_claim(Engine& engine, const Ticket& ticket) {
  set_claim(engine, ticket, ClaimPart::Wanted, kNilBits);
  set_claim(engine, ticket, ClaimPart::Since, 0);
  set_claim(engine, ticket, ClaimPart::Held, kNilBits);
}

void list_tickets(const Engine& engine, Slot slot, bool withdrawn, std::vector<ClaimChange>& changes) {
  const NpcStore& npcs = engine.npcs;
  const program::MachineCode& machine = engine.machine_of(npcs.state[slot]);
  for (std::uint32_t claim = 0; claim < machine.claims; ++claim) {
    const auto wanted = static_cast<NpcId>(npcs.values.at(slot, machine.claim_column(claim, ClaimPart::Wanted)));
    const auto since =
        static_cast<Tick>(npcs.values.at(slot, machine.claim_column(claim, ClaimPart::Since)) >> kFractionBits);
    if (wanted != kNoNpc)
      changes.push_back({wanted, withdrawn, Ticket::of(engine.options.seed, npcs.id[slot], claim, since)});
  }
}

// Sorted changes of one line. New tickets are later than all in it, so they go at its end.
void change_line(Engine& engine, std::span<const ClaimChange> changes) {
  const NpcId target = changes[0].target;
  std::vector<Ticket>& line = engine.claims[target];
  const auto withdrawals = std::ranges::find(changes, true, &ClaimChange::withdrawn);
  std::ranges::transform(changes.begin(), withdrawals, std::back_inserter(line), &ClaimChange::ticket);
  if (withdrawals != changes.end()) {
    auto next = withdrawals;
    auto kept = std::ranges::lower_bound(line, next->ticket);
    for (auto ticket = kept; ticket != line.end(); ++ticket) {
      if (next != changes.end() && next->ticket == *ticket) {
        ++next;
      } else {
        *kept++ = *ticket;
      }
    }
    line.erase(kept, line.end());
  }

  // Holders come first, so the newly served lie at the end of those with room.
  const Slot slot = engine.npcs.slots.find(target);
  const auto holders = static_cast<std::size_t>(std::min(engine.capacity_of(slot), std::ssize(line)));
  for (const Ticket& ticket : std::span(line).first(holders).last(std::min(holders, changes.size()))) {
    set_claim(engine, ticket, ClaimPart::Held, npc_bits(target));
  }
  engine.npcs.claimants[slot] = static_cast<std::uint32_t>(line.size());
}

void apply_changes(Engine& engine, std::vector<ClaimChange>& changes) {
  std::ranges::sort(changes);
  for (std::span<const ClaimChange> rest = changes; !rest.empty();) {
    const auto end = std::ranges::find_if(rest, [&](const ClaimChange& one) { return one.target != rest[0].target; });
    change_line(engine, {rest.begin(), end});
    rest = {end, rest.end()};
  }
  changes.clear();
}

}  // namespace

void grant_claims(Engine& engine) {
  if (!engine.npcs.has_claims) return;
  std::vector<ClaimChange>& changes = engine.workers[0].claim_changes;
  for (Worker& worker : std::span(engine.workers).subspan(1)) {
    changes.insert(changes.end(), worker.claim_changes.begin(), worker.claim_changes.end());
    worker.claim_changes.clear();
  }
  for (const NpcId npc : engine.leaving) list_tickets(engine, engine.npcs.slots.find(npc), true, changes);
  apply_changes(engine, changes);
  for (const NpcId npc : engine.leaving) {
    const auto line = engine.claims.extract(npc);
    if (!line) continue;
    for (const Ticket& ticket : line.mapped()) drop_claim(engine, ticket);
  }
}

void rebuild_claims(Engine& engine) {
  engine.claims.clear();
  if (!engine.npcs.has_claims) return;
  std::ranges::fill(engine.npcs.claimants, 0);
  std::vector<ClaimChange> changes;
  for (Slot slot = 0; slot < engine.npcs.size(); ++slot) list_tickets(engine, slot, false, changes);
  for (const ClaimChange& change : changes) set_claim(engine, change.ticket, ClaimPart::Held, kNilBits);
  apply_changes(engine, changes);
  for (const Slot slot : std::exchange(engine.workers[0].changed, {})) {
    engine.npcs.clear(slot, kChanged);
    engine.npcs.publish_values(slot);
  }
}

}  // namespace npcsim::sim
