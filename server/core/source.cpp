#include "core/source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"

namespace npcsim {

std::string to_string(const Location& where) {
  if (!where.file) return {};
  if (where.line == 0) return where.file->path;
  if (where.column == 0) return fmt::format("{}:{}", where.file->path, where.line);
  return fmt::format("{}:{}:{}", where.file->path, where.line, where.column);
}

Location SourceText::locate(std::size_t offset) const {
  Location found = where;
  if (found.line == 0) return found;
  std::size_t at = 0;
  for (const Anchor& anchor : anchors) {
    if (anchor.offset > offset) break;
    at = anchor.offset;
    found.line = anchor.line;
    found.column = anchor.column;
  }
  for (; at < std::min(offset, text.size()); ++at) {
    if (text[at] == '\n') {
      ++found.line;
      found.column = 1;
    } else if (!continues_character(text[at])) {
      ++found.column;
    }
  }
  return found;
}

}  // namespace npcsim
