#include "load/tiled/map_objects.hpp"

#include <map>
#include <set>

namespace npcsim::load::tiled {
namespace {

using PlacesById = std::map<std::string_view, program::PlaceId>;

program::ObjectProperty typed_property(const Property& property, const PlacesById& places) {
  using Type = program::ObjectProperty::Type;
  if (property.type == "object") {
    const auto place = places.find(property.value);
    if (place == places.end()) return {property.name};
    return {property.name, Type::Place, place->second};
  }
  // Old files give no types, and neither does a string's default.
  const bool is_text = property.type == "file" || property.type == "color";
  return is_text ? program::ObjectProperty{property.name, Type::Text, 0, std::string(property.value)}
                 : read_property(property.name, property.value);
}

}  // namespace

void add_objects(const Document& document, const Frame& frame, bool as_rules1, MapDraft& draft) {
  const Cell size{draft.walls().width(), draft.walls().height()};
  std::set<std::string_view> rules1_names;
  std::set<std::string_view> referred;
  for (const Object& object : document.objects) {
    if (as_rules1 && !object.rules1_outline.points.empty()) rules1_names.insert(object.name);
    for (const Property& property : object.properties) {
      if (property.type == "object") referred.insert(property.value);
    }
  }

  LineCounter lines(document.map.file);
  PlacesById places;
  std::vector<const Object*> sources;
  const std::size_t first = draft.objects().size();
  for (const Object& object : document.objects) {
    const bool is_rules1_place = as_rules1 && !object.rules1_outline.points.empty();
    const Shape shape = frame.cells_of(is_rules1_place ? object.rules1_outline : object.outline);
    const auto cells = cells_within(object.has_points ? tiles_round(shape) : tiles_under(shape), size);
    if (!cells) continue;
    DraftPlace place{is_rules1_place || !rules1_names.contains(object.name) ? std::string(object.name) : "", *cells};
    if (object.has_points) {
      place.closed = shape.form == Shape::Form::Polygon;
      place.points.reserve(shape.points.size());
      for (const Vector point : shape.points) place.points.push_back(nearest_point_within(point, size));
    }
    program::MapObject made{
        .name = std::string(object.name),
        .kind = std::string(object.kind),
        .where = lines.locate(object.element->offset),
        .position = nearest_point_within(object.has_points ? shape.points[0] : middle_of(shape), size),
        .cells = *cells};
    const std::string_view id = object.element->text("id");
    const bool has_area = shape.form != Shape::Form::Dot;
    if (has_area || !place.name.empty() || referred.contains(id)) {
      const program::PlaceId added = draft.add_place(std::move(place));
      if (has_area) made.area = added;
      if (referred.contains(id) && !id.empty()) places.emplace(id, added);
    }
    draft.add_object(std::move(made));
    sources.push_back(&object);
  }
  for (std::size_t at = 0; at < sources.size(); ++at) {
    auto& properties = draft.objects()[first + at].properties;
    properties.reserve(sources[at]->properties.size());
    for (const Property& property : sources[at]->properties) properties.push_back(typed_property(property, places));
  }
}

}  // namespace npcsim::load::tiled
