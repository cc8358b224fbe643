// Which cells block under rules 1. Hashes and recordings rest on this, so it never changes.
#pragma once

#include "load/tiled/wall_plan.hpp"

namespace npcsim::load::tiled {

// `layer` may be empty. Throws InputError for a map that rules 1 cannot read.
WallPlan plan_by_rules1(const Document& document, const SourceText& layer);

}  // namespace npcsim::load::tiled
