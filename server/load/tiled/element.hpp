// Tiled's XML and JSON files as one kind of tree, so that their meaning is worked out only once.
// LDtk's JSON is read into it too.
// It has the shape of the XML, but a layer itself holds what its <data> does, and <properties> is left out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/source.hpp"

namespace npcsim::load::tiled {

inline constexpr std::size_t kMaxItems = 2'000'000;  // elements and attributes in a file
inline constexpr std::size_t kMaxNesting = 64;

// Whatever is malformed throws InputError.
struct Element {
  std::string kind;
  std::vector<std::pair<std::string, std::string>> attributes;
  std::vector<Element> children;
  std::string data;  // of a tile layer or a chunk: CSV or base64. Of an LDtk layer: its tiles' corners
  std::shared_ptr<const SourceFile> file;
  std::size_t offset = 0;

  bool has(std::string_view name) const;
  // Empty if there is none.
  std::string_view text(std::string_view name) const;
  double number(std::string_view name, double otherwise = 0) const;
  // With commas or spaces between them.
  std::vector<double> numbers(std::string_view name) const { return numbers_in(text(name), name); }
  std::vector<double> numbers_in(std::string_view list, std::string_view name) const;
  std::int64_t whole(std::string_view name, std::int64_t lowest, std::int64_t highest) const;
  const Element* child(std::string_view of_kind) const;
  [[noreturn]] void refuse(const std::string& message) const;
};

bool is_xml_or_json(const SourceFile& file);

// `kind` is what the file should hold: "map", "tileset" or "template".
void require_kind(Element& root, std::string_view kind);

Element parse(const std::shared_ptr<const SourceFile>& file);
Element parse_xml(const std::shared_ptr<const SourceFile>& file);
Element parse_json(const std::shared_ptr<const SourceFile>& file);

void check_item_count(const std::shared_ptr<const SourceFile>& file, std::size_t items);
void check_nesting(const std::shared_ptr<const SourceFile>& file, std::size_t offset, std::size_t nesting);

}  // namespace npcsim::load::tiled
