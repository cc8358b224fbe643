#include "load/sheet_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "load/names.hpp"

namespace npcsim::load {
namespace {

// In the order of SheetColumns, with a space on both sides of each.
constexpr std::array<std::string_view, 3> kColumnTitles{
    " state current_state current from from_state source source_state old_state ",
    " event input trigger on input_event ",
    " next next_state output_state output to to_state target target_state new_state "};

bool is_filled(const CsvField& field) { return field.text.find_first_not_of(" \t\n") != std::string::npos; }

std::size_t filled_cells(const CsvRecord& record) {
  return static_cast<std::size_t>(std::count_if(record.begin(), record.end(), is_filled));
}

std::vector<CsvRecord> first_records(const std::shared_ptr<const SourceFile>& file, char separator) {
  constexpr std::size_t kSampleSize = 100;
  std::vector<CsvRecord> records;
  CsvReader reader(file, separator);
  try {
    for (CsvRecord record; records.size() < kSampleSize && reader.next(record);) {
      if (!says_nothing(record)) records.push_back(record);
    }
  } catch (const InputError&) {
    return records;  // either this is not the separator, or reading the rows will report the fault
  }
  return records;
}

// A header decides; failing that, the separator that cuts the most rows into three cells.
std::size_t fitness(const std::vector<CsvRecord>& records) {
  std::size_t score = 0;
  for (const CsvRecord& record : records) {
    const std::size_t cells = filled_cells(record);
    if (cells > 1) score += cells == 2 ? 1 : 3;
    if (header_columns(record)) score += 1000;
  }
  return score;
}

SheetLayout layout_of(const std::vector<CsvRecord>& records, char separator) {
  for (const CsvRecord& record : records) {
    if (const auto columns = header_columns(record)) return {separator, true, record[0].line, *columns, record.size()};
  }
  for (const CsvRecord& record : records) {
    if (filled_cells(record) == 1) continue;
    const auto indent =
        static_cast<std::size_t>(std::find_if(record.begin(), record.end(), is_filled) - record.begin());
    const std::size_t left = filled_cells(record) < 3 ? 0 : indent;
    return {separator, false, record[0].line, {left, left + 1, left + 2}, left + 3};
  }
  return {separator};
}

}  // namespace

SheetLayout find_layout(const std::shared_ptr<const SourceFile>& file) {
  SheetLayout best;
  std::size_t best_fitness = 0;
  for (const char separator : {',', ';', '\t', '|'}) {
    const std::vector<CsvRecord> records = first_records(file, separator);
    if (const std::size_t score = fitness(records); score > best_fitness) {
      best = layout_of(records, separator);
      best_fitness = score;
    }
  }
  return best;
}

std::optional<std::size_t> role_of_title(std::string_view title) {
  const std::string padded = fmt::format(" {} ", title);
  for (std::size_t role = 0; role < kColumnTitles.size(); ++role) {
    if (kColumnTitles[role].find(padded) != std::string_view::npos) return role;
  }
  return std::nullopt;
}

bool titles_states(std::string_view title) {
  title = title.substr(0, title.find_first_of("/\\"));
  if (title.ends_with('_')) title.remove_suffix(1);
  return title == "states" || role_of_title(title) == 0;
}

bool titles_notes(std::string_view title) {
  return title == "note" || title == "notes" || title == "comment" || title == "comments" || title == "description";
}

void check_name_length(std::string_view text, const Location& where) {
  if (text.size() <= kMaxSheetName) return;
  throw InputError(where, fmt::format("a name is longer than the limit of {} bytes", kMaxSheetName));
}

std::optional<SheetColumns> header_columns(const CsvRecord& record) {
  constexpr std::size_t kLongestTitle = 64;
  SheetColumns columns{};
  for (std::size_t role = 0; role < columns.size(); ++role) {
    const auto titled = std::find_if(record.begin(), record.end(), [&](const CsvField& field) {
      return field.text.size() <= kLongestTitle && role_of_title(normalise_name(field.text)) == role;
    });
    if (titled == record.end()) return std::nullopt;
    columns[role] = static_cast<std::size_t>(titled - record.begin());
  }
  return columns;
}

bool says_nothing(const CsvRecord& record) {
  const auto first = std::find_if(record.begin(), record.end(), is_filled);
  return first == record.end() || (first->text.starts_with('#') && !header_columns(record));
}

}  // namespace npcsim::load
