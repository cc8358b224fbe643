#include "load/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "fsm/table.hpp"
#include "load/foreign_charts.hpp"
#include "load/names.hpp"
#include "load/sheet_layout.hpp"
#include "load/sheet_matrix.hpp"
#include "load/sheet_shape.hpp"

namespace npcsim::load {
namespace {

constexpr std::string_view kEveryState = "*";

struct SheetRow {
  SourceText state;
  SourceText event;
  SourceText next;
};

void check_next_state(const SourceText& next) {
  if (next.text == kEveryState)
    throw InputError(next.where, "'*' stands for every state, so it cannot be the next one");
}

SheetRow row_of(const CsvRecord& record, const SheetLayout& layout, const std::shared_ptr<const SourceFile>& file) {
  constexpr std::array<const char*, 3> kRoles{"state", "event", "next state"};
  std::array<SourceText, 3> names;
  for (std::size_t role = 0; role < names.size(); ++role) {
    const CsvField& cell = record[std::min(layout.columns[role], record.size() - 1)];
    names[role].where = {file, cell.line, cell.column};
    check_name_length(cell.text, names[role].where);
    if (layout.columns[role] < record.size()) names[role].text = normalise_name(cell.text);
    if (names[role].empty() || names[role].text == "_") {
      throw InputError(names[role].where,
                       fmt::format("this row has no {}; a row is a state, an event and a next state", kRoles[role]));
    }
  }
  check_next_state(names[2]);
  for (std::size_t column = layout.width; column < record.size(); ++column) {
    if (record[column].text.empty()) continue;
    throw InputError({file, record[column].line, record[column].column},
                     "this row has too many cells; a column of notes needs a title in a header row");
  }
  return {std::move(names[0]), std::move(names[1]), std::move(names[2])};
}

std::vector<SheetRow> read_rows(const std::shared_ptr<const SourceFile>& file, const SheetLayout& layout,
                                Diagnostics& errors) {
  std::vector<SheetRow> rows;
  CsvReader reader(file, layout.separator);
  for (CsvRecord record; reader.next(record);) {
    if (record[0].line < layout.first_line || says_nothing(record)) continue;
    if (layout.has_header && header_columns(record) == layout.columns) continue;
    if (rows.size() == kMaxSheetRows) {
      throw InputError({file, record[0].line},
                       fmt::format("a table has more than the limit of {} rows", kMaxSheetRows));
    }
    try {
      rows.push_back(row_of(record, layout, file));
    } catch (const InputError& failure) {
      errors.add(failure);
    }
  }
  return rows;
}

// A header in words that we do not know would otherwise become the initial state, with no way to any other row.
bool may_be_header(const std::vector<SheetRow>& rows) {
  const SheetRow& first = rows.front();
  const auto is_in_first = [&](const SourceText& state) {
    return state.text == first.state.text || state.text == first.next.text;
  };
  const bool is_nested = (first.state.text + first.next.text).find('.') != std::string::npos;
  return rows.size() > 1 && rows[1].state.text != kEveryState && !is_nested &&
         std::none_of(rows.begin() + 1, rows.end(), [&](const SheetRow& row) {
           return is_in_first(row.state) || is_in_first(row.next) || row.event.text == first.event.text;
         });
}

// Sorting a sheet, or joining two, can leave rows above the header, where they would pass for a title.
void check_title_rows(const std::shared_ptr<const SourceFile>& file, const SheetLayout& layout,
                      const fsm::Machine& machine) {
  CsvReader reader(file, layout.separator);
  for (CsvRecord record; reader.next(record) && record[0].line < layout.first_line;) {
    if (says_nothing(record)) continue;
    std::array<std::string, 3> names;
    for (std::size_t role = 0; role < names.size(); ++role) {
      if (layout.columns[role] < record.size()) names[role] = normalise_name(record[layout.columns[role]].text);
    }
    if (std::find(names.begin(), names.end(), "") == names.end() &&
        (machine.find(names[0]) || machine.find(names[2]))) {
      throw InputError({file, record[0].line, 1},
                       fmt::format("this transition lies above the header, which is on line {}", layout.first_line));
    }
  }
}

fsm::StateKey find_or_add(fsm::Machine& machine, const SourceText& path) {
  fsm::StateKey key = fsm::kRoot;
  for (std::size_t start = 0; start <= path.text.size();) {
    const std::size_t end = std::min(path.text.find('.', start), path.text.size());
    if (end == start) {
      throw InputError(path.where,
                       fmt::format("'{}' has a stray dot; a dot stands between a state and its child", path.text));
    }
    const auto known = machine.find(std::string_view(path.text).substr(0, end));
    key = known ? *known : machine.add_state(key, path.text.substr(start, end - start), path.where);
    if (key >= fsm::Table::kMaxStates)
      throw InputError(path.where, fmt::format("more than the limit of {} states", fsm::Table::kMaxStates));
    start = end + 1;
  }
  return key;
}

void add_row(const SheetRow& row, fsm::Machine& machine, SheetAnswers& answers) {
  const fsm::StateKey state = row.state.text == kEveryState ? fsm::kRoot : find_or_add(machine, row.state);
  const fsm::StateKey next = find_or_add(machine, row.next);
  const auto [answer, is_new] = answers.try_emplace({state, row.event.text}, machine.state(state).transitions.size());
  if (is_new) {
    machine.add_transition(state, {.event = row.event.text, .target = next, .where = row.event.where});
    return;
  }
  const fsm::Transition& earlier = machine.state(state).transitions[answer->second];
  if (earlier.target == next) return;
  throw InputError(row.next.where,
                   fmt::format("line {} and line {} contradict each other: '{}' on '{}' leads to '{}' and to '{}'",
                               earlier.where.line, row.event.where.line, row.state.text, row.event.text,
                               machine.path(earlier.target.value_or(state)), row.next.text));
}

SheetAnswers add_list(const std::shared_ptr<const SourceFile>& file, const SheetLayout& layout, fsm::Machine& machine,
                      Diagnostics& errors) {
  std::vector<SheetRow> rows = read_rows(file, layout, errors);
  // The first state made is the initial one, which a row for every state must not decide.
  std::ranges::stable_partition(rows, [](const SheetRow& row) { return row.state.text != kEveryState; });
  if (rows.empty()) throw InputError({file}, "this table has no rows of state, event and next state");
  if (!layout.has_header && may_be_header(rows)) {
    errors.error(rows.front().state.where,
                 "is this row a header or a transition? No other row shares a name with it; "
                 "start the table with the header 'state,event,next'");
  }
  SheetAnswers answers;
  for (const SheetRow& row : rows) {
    try {
      add_row(row, machine, answers);
    } catch (const InputError& failure) {
      errors.add(failure);
    }
  }
  check_title_rows(file, layout, machine);
  return answers;
}

// Leaves the machine as it is unless the sheet is a list without a fault.
std::optional<SheetAnswers> add_sound_list(const std::shared_ptr<const SourceFile>& file, const SheetLayout& layout,
                                           fsm::Machine& machine) {
  fsm::Machine trial = machine;
  Diagnostics faults;
  try {
    SheetAnswers answers = add_list(file, layout, trial, faults);
    if (!faults.empty()) return std::nullopt;
    machine = std::move(trial);
    return answers;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

SheetAnswers add_matrix(const SheetMatrix& matrix, fsm::Machine& machine, Diagnostics& errors) {
  // The first row's state is the initial one, and a row with no transition is a state too.
  for (const SheetMatrix::Row& row : matrix.rows) {
    if (row.state.text != kEveryState) find_or_add(machine, row.state);
  }
  SheetAnswers answers;
  for (const SheetMatrix::Row& row : matrix.rows) {
    for (const auto& [column, next] : row.next) {
      if (answers.size() == kMaxSheetRows) {
        throw InputError(next.where, fmt::format("a table has more than the limit of {} transitions", kMaxSheetRows));
      }
      try {
        check_next_state(next);
        add_row({row.state, {matrix.events.at(column).text, next.where}, next}, machine, answers);
      } catch (const InputError& failure) {
        errors.add(failure);
      }
    }
  }
  return answers;
}

}  // namespace

SheetAnswers read_sheet(const std::shared_ptr<const SourceFile>& file, fsm::Machine& machine, Diagnostics& errors,
                        std::vector<Diagnostic>& warnings) {
  refuse_foreign_chart(file);
  const SheetLayout layout = find_layout(file);
  const SheetShape shape = judge_shape(file, layout);
  const Location top{file, layout.first_line, 1};
  if (shape == SheetShape::TurnedMatrix) {
    throw InputError(top,
                     "this table has a column for each state; transpose it, to have a row for each state and a "
                     "column for each event");
  }
  std::optional<SheetAnswers> answers;
  if (!layout.has_header && shape != SheetShape::Matrix) answers = add_sound_list(file, layout, machine);
  if (!answers && (!layout.has_header || shape == SheetShape::Matrix)) {
    if (const auto matrix = find_matrix(file, layout.separator)) return add_matrix(*matrix, machine, errors);
  }
  if (shape != SheetShape::Unremarkable) {
    warnings.push_back(
        {top,
         "each row is read as one transition; if so, start the table with the header "
         "'state,event,next'. If each column is an event, title the first one 'State/Event', and give every "
         "state a row",
         Severity::Warning});
  }
  return answers ? std::move(*answers) : add_list(file, layout, machine, errors);
}

}  // namespace npcsim::load
