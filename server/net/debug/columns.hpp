// Answers ReadColumns.
#pragma once

#include "proto/wire.pb.h"
#include "sim/world.hpp"

namespace npcsim::net {

// Throws InputError.
void read_columns(const sim::World& world, const proto::ReadColumns& request, proto::Columns& answer);

}  // namespace npcsim::net
