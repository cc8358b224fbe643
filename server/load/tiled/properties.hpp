// Custom properties, and the shape that an object element draws, in each spelling that Tiled has had.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "load/tiled/element.hpp"
#include "load/tiled/shapes.hpp"
#include "load/wall_words.hpp"

namespace npcsim::load::tiled {

struct Property {
  std::string name;  // a member of a class is "outer.inner"
  std::string_view type;
  std::string_view value;
};

std::vector<Property> properties_of(const Element& owner);
Solidity solidity_of(const std::vector<Property>& properties);

// Of an object or a tile. It is `type` in all versions of Tiled but 1.9.
std::string_view class_of(const Element& element);

// An object, with its template behind it.
struct ObjectSource {
  const Element& own;
  const Element& base;

  const Element& holder_of(std::string_view attribute) const { return own.has(attribute) ? own : base; }
  double number(std::string_view attribute) const { return holder_of(attribute).number(attribute); }
  bool has_part(std::string_view kind) const;
  bool has_points() const { return has_part("polygon") || has_part("polyline"); }
  // From its position, and before it is turned. Not for a tile.
  Shape shape() const;
};

}  // namespace npcsim::load::tiled
