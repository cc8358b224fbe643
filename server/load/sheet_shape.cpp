#include "load/sheet_shape.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "load/names.hpp"
#include "load/sheet.hpp"

namespace npcsim::load {
namespace {

using NamedCells = std::map<std::size_t, std::string>;  // the filled ones, by column
using NameSet = std::set<std::string, std::less<>>;

NamedCells named_cells(const CsvRecord& record) {
  NamedCells cells;
  for (std::size_t column = 0; column < record.size(); ++column) {
    std::string name = normalise_name(std::string_view(record[column].text).substr(0, kMaxSheetName));
    if (!name.empty() && name != "_") cells[column] = std::move(name);
  }
  return cells;
}

std::string_view cell_in(const NamedCells& cells, std::size_t column) {
  const auto found = cells.find(column);
  return found == cells.end() ? std::string_view() : found->second;
}

// The sheet as a matrix would have it: titles on top, and each row's name once, on the left.
class ShapeJudge {
 public:
  ShapeJudge(const std::shared_ptr<const SourceFile>& file, const SheetLayout& layout) : layout_(layout) {
    CsvReader reader(file, layout.separator);
    std::size_t count = 0;
    for (CsvRecord record; may_be_matrix_ && reader.next(record);) {
      if (record[0].line < layout.first_line || says_nothing(record)) continue;
      NamedCells cells = named_cells(record);
      count += cells.size();
      if (titles_.empty()) {
        titles_ = std::move(cells);
      } else if (!cells.empty() && cells != titles_) {
        if (rows_.empty()) name_column_ = cells.begin()->first;
        may_be_matrix_ = cells.begin()->first == name_column_ && row_names_.insert(cells.begin()->second).second &&
                         count <= 3 * kMaxSheetRows;
        rows_.push_back(std::move(cells));
      }
    }
  }

  SheetShape judge() {
    if (!may_be_matrix_ || rows_.empty() || titles_.begin()->first < name_column_) return SheetShape::Unremarkable;
    const std::string corner(cell_in(titles_, name_column_));
    titles_.erase(name_column_);
    const auto has_corner = [&](const NamedCells& cells) {
      return std::ranges::any_of(cells, [&](const auto& cell) { return cell.second == corner; });
    };
    if (titles_.empty() || std::ranges::any_of(rows_, has_corner)) return SheetShape::Unremarkable;
    if (layout_.has_header) return judge_under_list_titles();

    const bool says_state = corner.find("state") != std::string::npos;
    const bool says_event = corner.find("event") != std::string::npos;
    if (is_turned()) return corner.empty() || says_event ? SheetShape::TurnedMatrix : SheetShape::Doubtful;
    const std::size_t events = layout_.columns[1];
    const bool is_announced = corner.empty() || titles_states(corner);
    if (is_announced && (says_event || names_rows(events))) return SheetShape::Matrix;
    if (corner.empty() || (is_announced && says_state)) return SheetShape::Doubtful;
    return names_rows(events) && !events_are_named_for_targets() ? SheetShape::Doubtful : SheetShape::Unremarkable;
  }

 private:
  // A matrix may have events called "on" and "next", and a list may have events that are called like states.
  SheetShape judge_under_list_titles() const {
    const auto& [states, events, next] = layout_.columns;
    if (states != name_column_ || cell_in(titles_, events).ends_with("event") || !names_rows(events))
      return SheetShape::Unremarkable;
    for (const auto& [column, title] : titles_) {
      const auto lacks_it = [number = column](const NamedCells& cells) { return !cells.contains(number); };
      const bool is_listed = column == events || column == next;
      if (is_listed ? std::ranges::any_of(rows_, lacks_it) : !titles_notes(title) && names_rows(column))
        return events_are_named_for_targets() ? SheetShape::Doubtful : SheetShape::Matrix;
    }
    return events_are_named_for_targets() ? SheetShape::Unremarkable : SheetShape::Doubtful;
  }

  // At least half of its filled cells are among those names.
  bool is_mostly(std::size_t column, const NameSet& names) const {
    std::size_t filled = 0;
    std::size_t known = 0;
    for (const NamedCells& cells : rows_) {
      filled += cells.count(column);
      known += names.count(cell_in(cells, column));
    }
    return known > 0 && 2 * known >= filled;
  }

  bool names_rows(std::size_t column) const { return is_mostly(column, row_names_); }

  bool events_are_named_for_targets() const {
    return std::ranges::all_of(rows_, [&](const NamedCells& cells) {
      return cell_in(cells, layout_.columns[1]) == cell_in(cells, layout_.columns[2]);
    });
  }

  // The cells name titles, and not just their own, as those of a list with one event would.
  bool is_turned() const {
    NameSet names;
    for (const auto& [column, title] : titles_) names.insert(title);
    if (std::ranges::any_of(row_names_, [&](const std::string& name) { return names.contains(name); })) return false;
    const std::size_t first = titles_.begin()->first;
    const auto names_another = [&](const NamedCells& cells) {
      return names.contains(cell_in(cells, first)) && cell_in(cells, first) != cell_in(titles_, first);
    };
    return is_mostly(first, names) && std::ranges::any_of(rows_, names_another);
  }

  const SheetLayout& layout_;
  bool may_be_matrix_ = true;
  std::size_t name_column_ = 0;
  NamedCells titles_;
  std::vector<NamedCells> rows_;
  NameSet row_names_;
};

}  // namespace

SheetShape judge_shape(const std::shared_ptr<const SourceFile>& file, const SheetLayout& layout) {
  try {
    return ShapeJudge(file, layout).judge();
  } catch (const InputError&) {
    return SheetShape::Unremarkable;  // reading the rows will report the fault
  }
}

}  // namespace npcsim::load
