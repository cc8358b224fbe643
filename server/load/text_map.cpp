#include "load/text_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/function_ref.hpp"
#include "core/text.hpp"
#include "load/names.hpp"
#include "load/text_file.hpp"

namespace npcsim::load {
namespace {

struct Legend {
  std::string_view open;
  std::string_view blocked;
  const char* explanation;
};

constexpr Legend kPlainLegend{".", "#", "'.' is open and '#' is blocked"};
constexpr Legend kMovingAiLegend{".GS", "@OTW#", "'.', 'G' and 'S' are open, and '@', 'O', 'T' and 'W' are blocked"};

std::string_view first_character(std::string_view text) {
  std::size_t size = 1;
  while (size < text.size() && continues_character(text[size])) ++size;
  return text.substr(0, size);
}

std::int64_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return !continues_character(byte); });
}

class RowReader {
 public:
  RowReader(std::string_view text, FunctionRef<Location(std::size_t)> place, const MapChoice& choice)
      : start_(text.data()), rest_(trimmed(text)), place_(place), terrains_(choice.terrains) {
    for (const LegendEntry& entry : choice.legend) {
      if (count_characters(entry.key.text) == 1) {
        entries_.emplace(entry.key.text, entry);
      } else if (!choice.is_stand_in) {
        throw InputError(entry.key.where,
                         fmt::format("the legend of a text map has single characters, not '{}'", entry.key.text));
      }
    }
    if (!spaces_are_cells() || rest_.empty()) return;
    const std::size_t first = text.rfind('\n', static_cast<std::size_t>(rest_.data() - start_)) + 1;
    const std::size_t end = text.find('\n', static_cast<std::size_t>(rest_.data() - start_) + rest_.size());
    rest_ = text.substr(0, end).substr(first);
  }

  MapDraft read() {
    const std::string first_word =
        normalise_name(rest_.substr(0, std::min<std::size_t>(rest_.find_first_of(" \t"), 8)));
    return first_word == "type" || first_word == "height" || first_word == "width" ? read_moving_ai() : read_plain();
  }

  MapDraft read_plain() {
    if (rest_.empty()) throw InputError(place_(0), "the map has no rows");
    const std::vector<std::string_view> rows = take_rows();
    std::int64_t width = count_characters(rows[0]);
    if (spaces_are_cells()) width = count_characters(std::ranges::max(rows, {}, count_characters));
    return fill(rows, width, kPlainLegend);
  }

 private:
  bool spaces_are_cells() const { return entries_.contains(" "); }

  MapDraft read_moving_ai() {
    std::optional<std::int64_t> width;
    std::optional<std::int64_t> height;
    while (true) {
      if (rest_.empty()) refuse(rest_, "the map is cut short before its line 'map'");
      const std::string_view line = trimmed(take_line());
      const std::string_view word = line.substr(0, line.find_first_of(" \t"));
      const std::string key = normalise_name(word.substr(0, 8));
      if (key == "map") break;
      if (key == "width" || key == "height") {
        (key == "width" ? width : height) = read_side(trimmed(line.substr(word.size())));
      } else if (key != "type" && !line.empty()) {
        refuse(line, "expected 'type', 'height', 'width' or 'map'");
      }
    }
    if (!width || !height) refuse(rest_, "the map's header needs a 'height' and a 'width'");
    if (!spaces_are_cells()) rest_ = trimmed(rest_);
    const std::vector<std::string_view> rows = take_rows();
    const auto wanted = static_cast<std::size_t>(*height);
    if (rows.size() < wanted) {
      refuse(rest_, fmt::format("the map is cut short: it has {} rows, but its height is {}", rows.size(), wanted));
    }
    MapDraft draft = fill(rows, *width, kMovingAiLegend);
    if (rows.size() > wanted) refuse(rows[wanted], fmt::format("the map has more rows than its height of {}", wanted));
    return draft;
  }

  std::int64_t read_side(std::string_view digits) const {
    std::int64_t side = 0;
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), side).ptr;
    if (end != digits.data() + digits.size() || side < 1 || side > kMaxMapSide) {
      refuse(digits, fmt::format("a map's side is a whole number from 1 to the limit of {}", kMaxMapSide));
    }
    return side;
  }

  std::string_view take_line() {
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    return spaces_are_cells() ? line : trimmed(line);
  }

  std::vector<std::string_view> take_rows() {
    std::vector<std::string_view> rows;
    while (!rest_.empty()) {
      if (rows.size() == kMaxMapSide)
        refuse(rest_, fmt::format("the map has more than the limit of {} rows", kMaxMapSide));
      rows.push_back(take_line());
    }
    return rows;
  }

  MapDraft fill(const std::vector<std::string_view>& rows, std::int64_t width, const Legend& legend) {
    if (entries_.empty()) return {fill_walls(rows, width, legend), terrains_};
    for (const char symbol : legend.open) entries_.try_emplace(std::string(1, symbol));
    for (const char symbol : legend.blocked)
      entries_.try_emplace(std::string(1, symbol), LegendEntry{.terrain = nav::kWall});
    std::array<const LegendEntry*, 256> by_byte{};
    for (const auto& [key, entry] : entries_) {
      if (key.size() == 1) by_byte[static_cast<unsigned char>(key[0])] = &entry;
    }

    const Location first_row = where(rows[0]);
    MapDraft draft(make_grid(width, std::ssize(rows), true, first_row), terrains_);
    for (Cell cell; cell.y < std::ssize(rows); ++cell.y) {
      const std::string_view row = rows[static_cast<std::size_t>(cell.y)];
      std::string_view rest = row;
      for (cell.x = 0; cell.x < width; ++cell.x) {
        // Editors drop the spaces at the end of a line.
        const std::string_view symbol = rest.empty() ? " " : first_character(rest);
        const LegendEntry* entry = symbol.size() == 1 ? by_byte[static_cast<unsigned char>(symbol[0])] : nullptr;
        if (entry == nullptr) {
          const auto found = entries_.find(symbol);
          if (found == entries_.end()) refuse_row(row, width, legend);
          entry = &found->second;
        }
        draft.paint(cell, entry->terrain);
        if (!entry->object.empty()) draft.mark(cell, *entry, {first_row.file, first_row.line + cell.y});
        rest.remove_prefix(std::min(symbol.size(), rest.size()));
      }
      if (!rest.empty()) refuse_row(row, width, legend);
    }
    draft.settle();
    return draft;
  }

  nav::Grid fill_walls(const std::vector<std::string_view>& rows, std::int64_t width, const Legend& legend) const {
    constexpr std::uint8_t kOpen = 1;
    constexpr std::uint8_t kKnown = 2;
    std::array<std::uint8_t, 256> meanings{};
    for (const char symbol : legend.open) meanings[static_cast<unsigned char>(symbol)] = kKnown | kOpen;
    for (const char symbol : legend.blocked) meanings[static_cast<unsigned char>(symbol)] = kKnown;

    nav::Grid grid = make_grid(width, static_cast<std::int64_t>(rows.size()), false, where(rows[0]));
    for (std::int32_t y = 0; y < grid.height(); ++y) {
      const std::string_view row = rows[static_cast<std::size_t>(y)];
      if (row.size() != static_cast<std::size_t>(width)) refuse_row(row, width, legend);
      for (std::size_t x = 0; x < row.size(); x += 64) {
        std::uint64_t open = 0;
        std::uint8_t known = kKnown;
        for (std::size_t bit = 0; bit < std::min<std::size_t>(64, row.size() - x); ++bit) {
          const std::uint8_t meaning = meanings[static_cast<unsigned char>(row[x + bit])];
          known &= meaning;
          open |= static_cast<std::uint64_t>(meaning & kOpen) << bit;
        }
        if (known == 0) refuse_row(row, width, legend);
        grid.open_cells(static_cast<std::int32_t>(x), y, open);
      }
    }
    return grid;
  }

  [[noreturn]] void refuse_row(std::string_view row, std::int64_t width, const Legend& legend) const {
    const std::string known = fmt::format("{}{}", legend.open, legend.blocked);
    std::string_view excess = row.substr(row.size());
    std::int64_t cells = 0;
    for (std::string_view rest = row; !rest.empty(); rest.remove_prefix(first_character(rest).size())) {
      const std::string_view symbol = first_character(rest);
      if (cells++ == width) excess = rest;
      if (known.find(symbol) != std::string::npos || entries_.contains(symbol)) continue;
      refuse(rest, fmt::format("unknown character in a map: {}; {}. Say what it is in a scenario's [map]: "
                               "legend = {{ {} = \"wall\" }}",
                               describe_character(rest), legend.explanation, toml_string(symbol)));
    }
    refuse(excess, fmt::format("this row has {} cells, but the map is {} wide", cells, width));
  }

  Location where(std::string_view part) const { return place_(static_cast<std::size_t>(part.data() - start_)); }

  [[noreturn]] void refuse(std::string_view part, const std::string& message) const {
    throw InputError(where(part), message);
  }

  const char* start_;
  std::string_view rest_;
  FunctionRef<Location(std::size_t)> place_;
  const Terrains& terrains_;
  std::map<std::string, LegendEntry, std::less<>> entries_;
};

}  // namespace

MapDraft read_text_map(const std::shared_ptr<const SourceFile>& file, const MapChoice& choice) {
  const auto place = [&](std::size_t offset) { return locate(file, offset); };
  return RowReader(file->text, place, choice).read();
}

MapDraft read_map_rows(const SourceText& rows, const MapChoice& choice) {
  const auto place = [&](std::size_t offset) { return rows.locate(offset); };
  return RowReader(rows.text, place, choice).read_plain();
}

}  // namespace npcsim::load
