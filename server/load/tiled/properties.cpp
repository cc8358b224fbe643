#include "load/tiled/properties.hpp"

#include <algorithm>

namespace npcsim::load::tiled {
namespace {

std::string member_name(const std::string& outer, std::string_view name) {
  constexpr std::size_t kLongestKept = 256;
  return (outer + std::string(name.substr(0, kLongestKept))).substr(0, kLongestKept);
}

// JSON writes the members of a class, and before Tiled 1.2 all properties, as plain keys without types.
void add_members(const Element& values, const std::string& outer, std::vector<Property>& properties) {
  for (const auto& [name, value] : values.attributes) properties.push_back({member_name(outer, name), "any", value});
  for (const Element& inner : values.children) add_members(inner, member_name(outer, inner.kind) + ".", properties);
}

void add_properties(const Element& owner, const std::string& outer, std::vector<Property>& properties) {
  for (const Element& part : owner.children) {
    if (part.kind != "property") continue;
    const std::string name = member_name(outer, part.text("name"));
    if (const Element* members = part.child("value")) {
      add_members(*members, name + ".", properties);
    } else if (part.text("type") == "class") {
      add_properties(part, name + ".", properties);
    } else if (part.has("name") && (part.has("value") || part.file->text[part.offset] == '<')) {
      properties.push_back({name, part.text("type"), part.has("value") ? part.text("value") : part.data});
    } else {
      add_members(part, outer, properties);
    }
  }
}

// XML has "x,y x,y" in one element, and JSON an element for each point.
std::vector<Vector> points_in(const Element& object, std::string_view kind) {
  std::vector<Vector> points;
  for (const Element& part : object.children) {
    if (part.kind != kind) continue;
    if (part.has("x")) points.push_back({part.number("x"), part.number("y")});
    const std::vector<double> numbers = part.numbers("points");
    if (numbers.size() % 2 != 0) part.refuse("each point needs an x and a y");
    for (std::size_t at = 0; at < numbers.size(); at += 2) points.push_back({numbers[at], numbers[at + 1]});
  }
  return points;
}

}  // namespace

std::vector<Property> properties_of(const Element& owner) {
  std::vector<Property> properties;
  add_properties(owner, "", properties);
  return properties;
}

Solidity solidity_of(const std::vector<Property>& properties) {
  Solidity solidity = Solidity::Unsaid;
  for (const Property& property : properties)
    solidity = std::max(solidity, load::solidity_of(property.name, property.value));
  return solidity;
}

std::string_view class_of(const Element& element) { return element.text(element.has("class") ? "class" : "type"); }

bool ObjectSource::has_part(std::string_view kind) const {
  return own.child(kind) != nullptr || base.child(kind) != nullptr || holder_of(kind).text(kind) == "true";
}

Shape ObjectSource::shape() const {
  for (const Element* holder : {&own, &base}) {
    if (auto points = points_in(*holder, "polygon"); !points.empty()) return {Shape::Form::Polygon, std::move(points)};
    if (auto points = points_in(*holder, "polyline"); !points.empty()) return {Shape::Form::Line, std::move(points)};
  }
  Shape shape = box_shape({}, {number("width"), number("height")});
  if (shape.form != Shape::Form::Dot && has_part("ellipse")) shape.form = Shape::Form::Ellipse;
  return shape;
}

}  // namespace npcsim::load::tiled
