#include "load/ldtk/entities.hpp"

#include <fmt/core.h>

#include <map>

#include "load/names.hpp"
#include "load/text_file.hpp"

namespace npcsim::load::ldtk {
namespace {

using tiled::Element;
using tiled::Vector;

Vector pair_in(const Element& entity, std::string_view name) {
  if (!entity.has(name)) return {};
  const std::vector<double> numbers = entity.numbers(name);
  if (numbers.size() != 2) entity.refuse(fmt::format("an entity's '{}' must be two numbers", name));
  return {numbers[0], numbers[1]};
}

// An entity has no name of its own, unless a field gives it one.
std::string_view name_of_entity(const Element& entity) {
  for (const Element& field : entity.children) {
    const bool is_name = field.text("__type") == "String" && normalise_name(field.text("__identifier")) == "name";
    if (is_name && !trimmed(field.text("__value")).empty()) return trimmed(field.text("__value"));
  }
  return entity.text("__identifier");
}

class EntityReader {
 public:
  explicit EntityReader(MapDraft& draft) : draft_(draft), size_{draft.walls().width(), draft.walls().height()} {}

  void add(const Element& entity, const LayerFrame& frame, LineCounter& lines) {
    const tiled::Shape box = entity_box(entity, frame);
    const auto cells = tiled::cells_within(tiled::tiles_under(box), size_);
    if (!cells) return;
    program::MapObject object{.name = std::string(name_of_entity(entity)),
                              .kind = std::string(entity.text("__identifier")),
                              .where = lines.locate(entity.offset),
                              .position = tiled::nearest_point_within(tiled::middle_of(box), size_),
                              .cells = *cells};
    if (object.name.size() > kMaxPlaceNameBytes)
      entity.refuse(fmt::format("a name is longer than the limit of {} bytes", kMaxPlaceNameBytes));
    object.area = draft_.add_place({object.name, *cells});
    if (entity.has("iid")) targets_.emplace(entity.text("iid"), Target{*object.area, object.position});
    sources_.push_back({&entity, &frame, draft_.objects().size()});
    draft_.add_object(std::move(object));
  }

  // Last, since a field may refer to a later entity.
  void add_fields() {
    for (const auto& [entity, frame, index] : sources_) {
      program::MapObject& object = draft_.objects()[index];
      std::vector<program::PlaceId> paths;
      for (const Element& field : entity->children) {
        if (field.kind != "fieldInstances") continue;
        object.properties.push_back(read_field(field, *frame, object.name));
        const program::ObjectProperty& added = object.properties.back();
        if (field.text("__type") == "Array<Point>" && added.type == Type::Place)
          paths.push_back(static_cast<program::PlaceId>(added.value));
      }
      if (paths.size() == 1) object.area = paths[0];
    }
  }

 private:
  using Type = program::ObjectProperty::Type;

  struct Target {
    program::PlaceId place = 0;
    Point position;
  };

  struct Source {
    const Element* entity;
    const LayerFrame* frame;
    std::size_t index;
  };

  program::ObjectProperty read_field(const Element& field, const LayerFrame& frame, const std::string& owner) {
    const std::string name(field.text("__identifier"));
    const std::string_view type = field.text("__type");
    const std::string_view value = field.text("__value");
    if (type == "Int" || type == "Float" || type == "Bool")
      return value.empty() ? program::ObjectProperty{name} : read_property(name, value);
    if (!value.empty()) return {name, Type::Text, 0, std::string(value)};

    std::vector<Point> points;
    const Target* target = nullptr;
    for (const Element& item : field.children) {
      if (item.has("cx")) {
        const Vector centre = Vector{item.number("cx") + 0.5, item.number("cy") + 0.5} * frame.own_grid;
        points.push_back(tiled::nearest_point_within(frame.cells_of(centre), size_));
      } else if (const auto found = targets_.find(item.text("entityIid")); found != targets_.end()) {
        target = &found->second;
        points.push_back(target->position);
      }
    }
    if (points.empty()) return {name};
    if (points.size() == 1 && target != nullptr) return {name, Type::Place, target->place};
    DraftPlace place{fmt::format("{}.{}", owner, name), box_round(points)};
    if (type != "Point") place.points = std::move(points);
    return {name, Type::Place, draft_.add_place(std::move(place))};
  }

  MapDraft& draft_;
  Cell size_;
  std::map<std::string_view, Target> targets_;  // by iid
  std::vector<Source> sources_;
};

}  // namespace

tiled::Shape entity_box(const Element& entity, const LayerFrame& frame) {
  const Vector size{entity.number("width", frame.own_grid), entity.number("height", frame.own_grid)};
  const Vector pivot = pair_in(entity, "__pivot");
  if (!entity.has("px")) entity.refuse("this entity has no 'px'");
  return frame.box(pair_in(entity, "px") - Vector{pivot.x * size.x, pivot.y * size.y}, size);
}

void add_entities(std::span<const LayerFrame> layers, MapDraft& draft) {
  EntityReader reader(draft);
  LineCounter lines(layers.front().layer->file);
  for (const LayerFrame& frame : layers) {
    for (const Element& entity : frame.layer->children) {
      if (entity.kind == "entityInstances") reader.add(entity, frame, lines);
    }
  }
  reader.add_fields();
}

}  // namespace npcsim::load::ldtk
