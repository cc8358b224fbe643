#include "load/sheet_matrix.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "core/error.hpp"
#include "load/names.hpp"
#include "load/sheet.hpp"
#include "load/sheet_layout.hpp"

namespace npcsim::load {
namespace {

using MatrixNames = std::set<std::string, std::less<>>;

// Nothing if the file is beyond any table's limits. A dash is how people write an empty cell.
std::vector<MatrixCells> filled_rows(const std::shared_ptr<const SourceFile>& file, char separator) {
  std::vector<MatrixCells> rows;
  std::size_t count = 0;
  CsvReader reader(file, separator);
  for (CsvRecord record; reader.next(record);) {
    if (says_nothing(record)) continue;
    MatrixCells cells;
    for (std::size_t column = 0; column < record.size(); ++column) {
      const CsvField& field = record[column];
      if (field.text.empty()) continue;
      // One byte too many is kept, so that a long note is cheap and a long name is still seen to be one.
      std::string name =
          field.text.size() > kMaxSheetName ? field.text.substr(0, kMaxSheetName + 1) : normalise_name(field.text);
      if (!name.empty() && name != "_") cells[column] = {std::move(name), {file, field.line, field.column}};
    }
    count += cells.size();
    if (count > 3 * kMaxSheetRows) return {};
    if (!cells.empty()) rows.push_back(std::move(cells));
  }
  return rows;
}

class MatrixFinder {
 public:
  explicit MatrixFinder(std::vector<MatrixCells> rows) : rows_(std::move(rows)) {}

  std::optional<SheetMatrix> find() {
    if (!find_header()) return std::nullopt;
    survey_body();
    const auto corner = rows_[header_].find(state_column_);
    const bool is_announced = corner == rows_[header_].end() || titles_states(corner->second.text);
    if (body_.empty() || (!is_announced && !speaks_for_itself(corner->second.text))) return std::nullopt;
    check_titles_above();
    SheetMatrix matrix{.events = read_events()};
    matrix.rows.reserve(body_.size());
    for (const MatrixCells* cells : body_) matrix.rows.push_back(read_row(*cells, matrix.events));
    return matrix;
  }

 private:
  struct Column {
    MatrixNames names;
    std::size_t filled = 0;
    bool names_a_row = false;
  };

  bool find_header() {
    const auto titled = std::ranges::find_if(
        rows_, [](const MatrixCells& cells) { return cells.size() > 1 && titles_states(cells.begin()->second.text); });
    // A state may itself be called "source", and lie below a header whose corner is empty.
    const auto starts_further_right = [&](const MatrixCells& cells) {
      return cells.size() > 1 && cells.begin()->first > titled->begin()->first;
    };
    auto header = titled;
    if (titled != rows_.end() && std::none_of(rows_.begin(), titled, starts_further_right)) {
      state_column_ = titled->begin()->first;
    } else {
      for (const MatrixCells& cells : rows_) {
        if (cells.size() > 1) state_column_ = std::min(state_column_, cells.begin()->first);
      }
      header = std::ranges::find_if(rows_, [&](const auto& cells) { return cells.rbegin()->first > state_column_; });
    }
    header_ = static_cast<std::size_t>(header - rows_.begin());
    return header != rows_.end();
  }

  void survey_body() {
    const auto same = [](const auto& a, const auto& b) { return a.first == b.first && a.second.text == b.second.text; };
    for (const MatrixCells& cells : std::span(rows_).subspan(header_ + 1)) {
      if (std::ranges::equal(cells, rows_[header_], same)) continue;
      body_.push_back(&cells);
      if (!cells.contains(state_column_)) continue;
      const std::string& state = cells.at(state_column_).text;
      if (state.size() > kMaxSheetName) continue;
      states_.insert(state);
      states_.insert(state.substr(0, state.find('.')));
    }
    for (const MatrixCells* cells : body_) {
      for (const auto& [number, cell] : *cells) {
        Column& column = columns_[number];
        column.names.insert(cell.text);
        ++column.filled;
        column.names_a_row |= states_.contains(cell.text);
      }
    }
    for (const auto& [number, title] : rows_[header_]) {
      if (number == state_column_) continue;
      titles_.insert(title.text);
      has_list_title_ |= role_of_title(title.text).has_value();
    }
  }

  bool holds_notes(std::size_t number) {
    const auto title = rows_[header_].find(number);
    return title != rows_[header_].end() && titles_notes(title->second.text) && !columns_[number].names_a_row;
  }

  // Under a corner in unknown words, the first row might be a transition of a faulty list.
  bool speaks_for_itself(const std::string& corner) {
    bool has_transitions = false;
    for (const auto& [number, title] : rows_[header_]) {
      const Column& column = columns_[number];
      if (states_.contains(title.text) || column.names.contains(corner)) return false;
      if (number == state_column_ || column.filled == 0 || holds_notes(number)) continue;
      if (!column.names_a_row) return false;
      has_transitions = true;
    }
    return has_transitions;
  }

  void check_titles_above() const {
    for (const MatrixCells& cells : std::span(rows_).first(header_)) {
      const auto names_a_state = [&](const auto& cell) {
        const auto states = columns_.find(cell.first);
        return states_.contains(cell.second.text) ||
               (states != columns_.end() && states->second.names.contains(cell.second.text));
      };
      if (cells.size() == 1 || std::ranges::none_of(cells, names_a_state)) continue;
      throw InputError(cells.begin()->second.where, fmt::format("this row lies above the header, which is on line {}",
                                                                rows_[header_].begin()->second.where.line));
    }
  }

  // A column that leads to no row may be a list's events, or notes. One final state, such as "dead", is plain enough.
  bool is_doubtful(std::size_t number) {
    const Column& column = columns_[number];
    if (column.filled == 0 || column.names_a_row) return false;
    const bool could_be_events = column.filled == body_.size() && (number == state_column_ + 1 || has_list_title_);
    return could_be_events || column.names.size() > 1 || titles_.contains(*column.names.begin());
  }

  MatrixCells read_events() {
    MatrixCells events;
    MatrixNames seen;
    for (const auto& [number, title] : rows_[header_]) {
      if (number <= state_column_ || holds_notes(number)) continue;
      check_name_length(title.text, title.where);
      if (!seen.insert(title.text).second) {
        throw InputError(title.where, fmt::format("the event '{}' has two columns", title.text));
      }
      if (is_doubtful(number)) {
        throw InputError(title.where,
                         fmt::format("is '{}' an event? No cell below it names a state that has a row. If it is, give "
                                     "those states rows, even empty ones; if each row is one transition, start the "
                                     "table with the header 'state,event,next'",
                                     title.text));
      }
      events[number] = title;
    }
    return events;
  }

  SheetMatrix::Row read_row(const MatrixCells& cells, const MatrixCells& events) {
    if (!cells.contains(state_column_)) throw InputError(cells.begin()->second.where, "this row has no state");
    SheetMatrix::Row row{.state = cells.at(state_column_)};
    for (const auto& [number, cell] : cells) {
      if (holds_notes(number)) continue;
      check_name_length(cell.text, cell.where);
      if (number == state_column_) continue;
      if (!events.contains(number)) throw InputError(cell.where, "this cell's column has no event in the header");
      row.next[number] = cell;
    }
    return row;
  }

  std::vector<MatrixCells> rows_;
  std::size_t state_column_ = CsvReader::kMaxFields;
  std::size_t header_ = 0;
  std::vector<const MatrixCells*> body_;
  MatrixNames states_;  // those that have a row, and their outermost parents
  MatrixNames titles_;
  bool has_list_title_ = false;
  std::map<std::size_t, Column> columns_;
};

}  // namespace

std::optional<SheetMatrix> find_matrix(const std::shared_ptr<const SourceFile>& file, char separator) {
  return MatrixFinder(filled_rows(file, separator)).find();
}

}  // namespace npcsim::load
