#include "net/debug/emission_log.hpp"

#include <algorithm>

#include "net/limits.hpp"
#include "net/snapshot/describe.hpp"

namespace npcsim::net {

void EmissionLog::add_tick(Tick tick, std::span<const sim::Emission> emissions) {
  last_tick_ = tick;
  last_tick_begin_ = end_;
  end_ += emissions.size();
  for (const sim::Emission& emission : emissions.last(std::min<std::size_t>(emissions.size(), kMaxEmitted))) {
    if (latest_.size() == kMaxEmitted) latest_.pop_front();
    latest_.push_back({tick, emission});
  }
}

void EmissionLog::keep_only(Tick tick) {
  if (tick != last_tick_) last_tick_begin_ = end_;
  begin_ = last_tick_begin_;
}

std::uint64_t EmissionLog::describe(std::optional<std::uint64_t> first, std::size_t most,
                                    proto::Snapshot& snapshot) const {
  const std::uint64_t due = end_ - std::max(first.value_or(last_tick_begin_), begin_);
  const auto shown = static_cast<std::size_t>(std::min<std::uint64_t>(due, std::min(most, latest_.size())));
  snapshot.set_emitted_missed(due - shown);
  for (std::size_t at = latest_.size() - shown; at < latest_.size(); ++at) {
    const auto& [tick, emission] = latest_[at];
    proto::Emitted& message = *snapshot.add_emitted();
    message.set_tick(tick);
    message.set_npc(emission.npc);
    message.set_name(as_utf8(emission.name));
    message.set_value(to_double(emission.value));
  }
  return end_;
}

}  // namespace npcsim::net
