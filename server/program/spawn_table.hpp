// A spreadsheet of NPCs to spawn, as text. A cell takes twelve bytes beside its characters.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/source.hpp"

namespace npcsim::program {

struct SpawnTable {
  struct Column {
    SourceText title;          // as written
    std::string name;          // in lower case, with underscores between words
    bool may_be_note = false;  // so it need not fill anything
  };

  struct Entry {
    std::uint32_t end = 0;  // in `characters`, where the next one starts
    int line = 0;
    int column = 0;
  };

  std::shared_ptr<const SourceFile> file;
  std::vector<Column> columns;  // at least one
  std::vector<Entry> entries;   // row by row
  std::string characters;

  std::size_t rows() const { return entries.size() / columns.size(); }

  std::optional<std::size_t> find(std::string_view name) const {
    for (std::size_t column = 0; column < columns.size(); ++column) {
      if (columns[column].name == name) return column;
    }
    return std::nullopt;
  }

  // Empty for an empty cell. Numbers have a decimal point, and booleans are "true" and "false".
  std::string_view text(std::size_t row, std::size_t column) const {
    const std::size_t index = row * columns.size() + column;
    const std::size_t start = index == 0 ? 0 : entries[index - 1].end;
    return std::string_view(characters).substr(start, entries[index].end - start);
  }

  Location where(std::size_t row, std::size_t column) const {
    const Entry& entry = entries[row * columns.size() + column];
    return {file, entry.line, entry.column};
  }
};

}  // namespace npcsim::program
