// Draws a Tiled map's walls, terrain, places and objects.
#pragma once

#include "load/named_legend.hpp"
#include "load/tiled/wall_plan.hpp"

namespace npcsim::load::tiled {

// Looks up every name in the map, so that the legend knows which of its keys are used.
void meet_legend(const Document& document, const MapChoice& choice, NamedLegend& legend);

// Throws InputError.
MapDraft paint_map(const Document& document, const WallPlan& plan, const MapChoice& choice, NamedLegend& legend);

}  // namespace npcsim::load::tiled
