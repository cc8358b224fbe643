// Native functions without their host, as in a game's recording: each is answered by its namesake in [functions].
// That is only for questions between ticks, such as metrics. The ticks themselves have the recorded answers.
#pragma once

#include <memory>

#include "sim/extension.hpp"

namespace npcsim::sim {

std::unique_ptr<Extension> make_stand_ins();

}  // namespace npcsim::sim
