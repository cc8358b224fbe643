#include "load/text_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/function_ref.hpp"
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

class RowReader {
 public:
  RowReader(std::string_view text, FunctionRef<Location(std::size_t)> place)
      : start_(text.data()), rest_(trimmed(text)), place_(place) {}

  nav::Grid read() {
    const std::string first_word =
        normalise_name(rest_.substr(0, std::min<std::size_t>(rest_.find_first_of(" \t"), 8)));
    return first_word == "type" || first_word == "height" || first_word == "width" ? read_moving_ai() : read_plain();
  }

  nav::Grid read_plain() {
    if (rest_.empty()) throw InputError(place_(0), "the map has no rows");
    const std::vector<std::string_view> rows = take_rows();
    return fill(rows, static_cast<std::int64_t>(rows[0].size()), kPlainLegend);
  }

 private:
  nav::Grid read_moving_ai() {
    std::optional<std::int64_t> width;
    std::optional<std::int64_t> height;
    while (true) {
      if (rest_.empty()) refuse(rest_, "the map is cut short before its line 'map'");
      const std::string_view line = take_line();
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
    rest_ = trimmed(rest_);
    const std::vector<std::string_view> rows = take_rows();
    const auto wanted = static_cast<std::size_t>(*height);
    if (rows.size() < wanted) {
      refuse(rest_, fmt::format("the map is cut short: it has {} rows, but its height is {}", rows.size(), wanted));
    }
    nav::Grid grid = fill(rows, *width, kMovingAiLegend);
    if (rows.size() > wanted) refuse(rows[wanted], fmt::format("the map has more rows than its height of {}", wanted));
    return grid;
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
    return trimmed(line);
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

  nav::Grid fill(const std::vector<std::string_view>& rows, std::int64_t width, const Legend& legend) const {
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
    const std::size_t odd = row.find_first_not_of(fmt::format("{}{}", legend.open, legend.blocked));
    if (odd != std::string_view::npos) {
      refuse(row.substr(odd), fmt::format("unknown character in a map: {}; {}", describe_character(row.substr(odd)),
                                          legend.explanation));
    }
    refuse(row.substr(std::min(row.size(), static_cast<std::size_t>(width))),
           fmt::format("this row has {} cells, but the map is {} wide", row.size(), width));
  }

  Location where(std::string_view part) const { return place_(static_cast<std::size_t>(part.data() - start_)); }

  [[noreturn]] void refuse(std::string_view part, const std::string& message) const {
    throw InputError(where(part), message);
  }

  const char* start_;
  std::string_view rest_;
  FunctionRef<Location(std::size_t)> place_;
};

}  // namespace

nav::Grid read_text_map(const std::shared_ptr<const SourceFile>& file) {
  const auto place = [&](std::size_t offset) { return locate(file, offset); };
  return RowReader(file->text, place).read();
}

nav::Grid read_map_rows(const SourceText& rows) {
  const auto place = [&](std::size_t offset) { return rows.locate(offset); };
  return RowReader(rows.text, place).read_plain();
}

nav::Grid make_grid(std::int64_t width, std::int64_t height, bool all_open, const Location& where) {
  if (std::min(width, height) < 1 || std::max(width, height) > kMaxMapSide) {
    throw InputError(where, fmt::format("the map is {} by {} cells, but a side is from 1 to the limit of {}", width,
                                        height, kMaxMapSide));
  }
  return {static_cast<std::int32_t>(width), static_cast<std::int32_t>(height), all_open};
}

}  // namespace npcsim::load
