// Rules and a tick's inputs, to and from a recording's messages. A bundle is written only where it changes.
#pragma once

#include "proto/recording.pb.h"
#include "replay/rules.hpp"

namespace npcsim::replay {

namespace stored = proto::recording;

// What becomes of a large file that a reload has not changed.
enum class Unchanged : std::uint8_t { Repeated, LeftOut };

// `before` are the rules in force until then.
void encode(const Rules& rules, const Rules& before, stored::Rules& message, Unchanged unchanged = Unchanged::Repeated);
void encode(Tick tick, const TickInputs& inputs, const Rules& before, stored::TickInputs& message, Unchanged unchanged);

// These throw InputError or Damage.
Rules decode(const stored::Rules& message, const Rules& before);
TickInputs decode(const stored::TickInputs& message, const Rules& before);

}  // namespace npcsim::replay
