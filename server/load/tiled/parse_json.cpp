// The only file that sees nlohmann's JSON. It takes the parser's events, so that tiles are never held one to a node.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "load/text_file.hpp"
#include "load/tiled/element.hpp"

namespace npcsim::load::tiled {
namespace {

// The parser's events carry no position, so this notes how far it has read.
struct TrackingIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char* at;
  std::size_t* bytes_read;

  const char& operator*() const { return *at; }
  bool operator==(const TrackingIterator& other) const { return at == other.at; }
  TrackingIterator& operator++() {
    ++at;
    ++*bytes_read;
    return *this;
  }
};

std::string xml_name(std::string_view json_name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kNames{{{"tilelayer", "layer"},
                                                                                 {"tilesets", "tileset"},
                                                                                 {"tiles", "tile"},
                                                                                 {"objects", "object"},
                                                                                 {"chunks", "chunk"},
                                                                                 {"properties", "property"}}};
  for (const auto& [json, xml] : kNames) {
    if (json == json_name) return std::string(xml);
  }
  return std::string(json_name);
}

// A level has one for each cell, and only their corners are kept.
bool is_ldtk_tile(const Element& element) { return element.kind == "gridTiles" || element.kind == "autoLayerTiles"; }

class JsonEvents {
 public:
  explicit JsonEvents(std::shared_ptr<const SourceFile> file) : file_(std::move(file)) {}

  Element read() {
    const std::string& text = file_->text;
    // Refuses before the memory is taken. LDtk's tiles are objects too, but are not kept.
    if (text.find("\"gridTiles\"") == std::string::npos)
      check_item_count(file_, static_cast<std::size_t>(std::ranges::count(text, '{')));
    nlohmann::json::sax_parse(TrackingIterator{text.data(), &bytes_read_},
                              TrackingIterator{text.data() + text.size(), &bytes_read_}, this);
    return std::move(root_);
  }

  bool null() { return add_value(""); }
  bool binary(const nlohmann::json::binary_t& /*never in text*/) { return true; }
  bool boolean(bool value) { return add_value(value ? "true" : "false"); }
  bool number_integer(std::int64_t value) { return in_list() || add_value(std::to_string(value)); }
  bool number_unsigned(std::uint64_t value) { return in_list() || add_value(std::to_string(value)); }
  bool number_float(double value, const std::string& /*spelt in the locale*/) {
    return add_value(fmt::format("{}", value));
  }
  bool string(std::string& value) { return add_value(std::move(value)); }

  bool key(std::string& name) {
    constexpr std::size_t kLongestKept = 64;
    if (!is_ldtk_tile(open_.back().element)) check_item_count(file_, ++items_);
    open_.back().key = name.substr(0, kLongestKept);
    return true;
  }

  bool start_object(std::size_t /*unknown size*/) {
    check_nesting(file_, bytes_read_, open_.size() + 1);
    std::string kind = open_.empty() ? "" : xml_name(open_.back().key);
    open_.push_back({.element = {.kind = std::move(kind), .file = file_, .offset = bytes_read_ - 1}});
    return true;
  }

  bool end_object() {
    Element element = std::move(open_.back().element);
    open_.pop_back();
    if (is_ldtk_tile(element)) {
      open_.back().element.data.append(element.text("px")).push_back(',');
      return true;
    }
    check_item_count(file_, ++items_);
    if (open_.empty() || element.kind == "layers") element.kind = xml_name(element.text("type"));
    (open_.empty() ? root_ : open_.back().element.children.emplace_back()) = std::move(element);
    return true;
  }

  bool start_array(std::size_t /*unknown size*/) {
    check_nesting(file_, bytes_read_, ++arrays_);
    ++open_.back().arrays;
    list_start_ = bytes_read_;
    return true;
  }

  // A list of tiles or of numbers is CSV as it stands.
  bool end_array() {
    --arrays_;
    OpenObject& object = open_.back();
    const std::string_view list = std::string_view(file_->text).substr(list_start_, bytes_read_ - 1 - list_start_);
    if (--object.arrays == 0 && object.key == "data") object.element.data = list;
    if (object.arrays == 0 && (object.key == "intGridCsv" || object.key == "px" || object.key == "__pivot"))
      object.element.attributes.emplace_back(object.key, list);
    list_start_ = bytes_read_;
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/, const std::exception& failure) {
    std::string_view cause = failure.what();
    cause.remove_prefix(cause.find(cause.find(" - ") == std::string_view::npos ? "] " : "- ") + 2);
    throw InputError(locate(file_, position - 1),
                     fmt::format("invalid JSON: {}", cause.substr(0, cause.find("; last read")).substr(0, 200)));
  }

 private:
  struct OpenObject {
    Element element;
    std::string key;
    std::size_t arrays = 0;  // open under `key`
  };

  bool in_list() const { return open_.back().arrays > 0; }

  bool add_value(std::string value) {
    OpenObject& object = open_.back();
    if (object.arrays > 0) return true;
    if (object.key == "data") {
      object.element.data = std::move(value);
    } else {
      object.element.attributes.emplace_back(object.key, std::move(value));
    }
    return true;
  }

  std::shared_ptr<const SourceFile> file_;
  std::size_t bytes_read_ = 0;
  std::size_t items_ = 0;
  std::size_t arrays_ = 0;
  std::size_t list_start_ = 0;  // past the latest square bracket
  std::vector<OpenObject> open_;
  Element root_;
};

}  // namespace

Element parse_json(const std::shared_ptr<const SourceFile>& file) { return JsonEvents(file).read(); }

}  // namespace npcsim::load::tiled
