// The only file that sees pugixml, which expands no entities of a document's own and opens no other files.
#include <fmt/core.h>

#include <pugixml.hpp>

#include "core/error.hpp"
#include "load/text_file.hpp"
#include "load/tiled/element.hpp"

namespace npcsim::load::tiled {
namespace {

void copy_xml(const pugi::xml_node& node, Element& element, std::size_t nesting) {
  check_nesting(element.file, element.offset, nesting);
  for (const pugi::xml_attribute& attribute : node.attributes()) {
    element.attributes.emplace_back(attribute.name(), attribute.value());
  }
  const bool holds_tiles = element.kind == "layer" || element.kind == "chunk";
  for (const pugi::xml_node& inner : node.children()) {
    const std::string_view name = inner.name();
    if (inner.type() != pugi::node_element) {
      if (holds_tiles || element.kind == "property") element.data += inner.value();
    } else if (holds_tiles && name == "tile") {
      element.data += fmt::format("{},", inner.attribute("gid").as_string("0"));
    } else if ((holds_tiles && name == "data") || name == "properties") {
      copy_xml(inner, element, nesting + 1);
    } else {
      const auto name_offset = static_cast<std::size_t>(inner.offset_debug());
      element.children.push_back({.kind = std::string(name), .file = element.file, .offset = name_offset - 1});
      copy_xml(inner, element.children.back(), nesting + 1);
    }
  }
}

}  // namespace

Element parse_xml(const std::shared_ptr<const SourceFile>& file) {
  pugi::xml_document document;
  const pugi::xml_parse_result result =
      document.load_buffer(file->text.data(), file->text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) {
    const auto offset = static_cast<std::size_t>(result.offset);
    const bool at_end = offset + 1 >= trimmed(file->text).size();
    throw InputError(locate(file, offset),
                     fmt::format("invalid XML: {}{}", result.description(), at_end ? "; is the file cut short?" : ""));
  }
  const pugi::xml_node top = document.document_element();
  Element root{.kind = top.name(), .file = file, .offset = static_cast<std::size_t>(top.offset_debug()) - 1};
  copy_xml(top, root, 1);
  return root;
}

}  // namespace npcsim::load::tiled
