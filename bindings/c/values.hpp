// Values between C and C++. A name is no Datum, so callers deal with those first.
#pragma once

#include <npcsim/types.hpp>

#include "npcsim.h"

namespace npcsim::c {

Datum datum_from(const npcsim_value& value);
npcsim_value value_from(const Datum& datum);

inline npcsim_value name_value(const char* name) { return {.type = NPCSIM_NAME, .name = name}; }
inline Vec2 vec2_from(const npcsim_point& point) { return {point.x, point.y}; }

}  // namespace npcsim::c
