#include "load/spawn_sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "load/csv.hpp"
#include "load/names.hpp"
#include "load/sheet_layout.hpp"

namespace npcsim::load {
namespace {

std::size_t count_filled(const CsvRecord& record) {
  return static_cast<std::size_t>(
      std::ranges::count_if(record, [](const CsvField& field) { return !trimmed(field.text).empty(); }));
}

bool holds_names(std::string_view column) { return column == "at" || column == "machine" || column == "state"; }

std::size_t count_known_titles(const CsvRecord& record) {
  return static_cast<std::size_t>(std::ranges::count_if(record, [](const CsvField& field) {
    const std::string name = normalise_name(std::string_view(field.text).substr(0, 32));
    return name == "x" || name == "y" || holds_names(name);
  }));
}

bool has_numbers(const CsvRecord& record) {
  return std::ranges::any_of(record, [](const CsvField& field) {
    return !field.text.empty() && field.text.find_first_not_of("-0123456789.,") == std::string::npos;
  });
}

bool starts_with_number_column(const CsvRecord& record) { return record[0].text == "#" && count_filled(record) > 1; }

struct SpawnHeader {
  char separator = ',';
  CsvRecord titles;
  std::pair<std::size_t, std::size_t> fitness;
};

// The first row with the most titles that we know, or else with the most cells. Headings may lie above it.
SpawnHeader find_spawn_header(const std::shared_ptr<const SourceFile>& file) {
  constexpr std::size_t kRowsSearched = 100;
  SpawnHeader best;
  for (const char separator : {',', ';', '\t', '|'}) {
    CsvReader reader(file, separator);
    CsvRecord record;
    try {
      bool is_first = true;
      CsvRecord comment;
      for (std::size_t row = 0; row < kRowsSearched && reader.next(record); ++row) {
        const std::size_t known = count_known_titles(record);
        if (known < 2 && says_nothing(record) && !starts_with_number_column(record)) {
          if (count_filled(record) > 1) comment = record;
          continue;
        }
        // Data with no header above it shows that the comment was one: "# of kids,Wage".
        if (is_first && has_numbers(record) && comment.size() == record.size()) record = comment;
        const std::pair fitness{known, known > 0 || is_first ? count_filled(record) : 0};
        if (fitness > best.fitness && !(has_numbers(record) && known < 2)) best = {separator, record, fitness};
        is_first = is_first && count_filled(record) < 2;
      }
    } catch (const InputError&) {
      continue;  // either this is not the separator, or reading the rows will report the fault
    }
  }
  if (best.titles.empty()) throw InputError({file}, "this table needs a header that names its columns, such as 'x,y'");
  return best;
}

class SpawnSheetReader {
 public:
  explicit SpawnSheetReader(const std::shared_ptr<const SourceFile>& file)
      : header_(find_spawn_header(file)), table_{.file = file} {}

  program::SpawnTable read() {
    read_titles();
    CsvReader reader(table_.file, header_.separator);
    for (CsvRecord record; reader.next(record);) {
      if (std::ranges::equal(record, header_.titles, {}, &CsvField::text, &CsvField::text)) continue;
      if (says_nothing(record)) {
        refuse_if_numbered(record);
        continue;
      }
      if (record[0].line > header_.titles[0].line) {
        add_row(record);
      } else if (count_filled(record) >= std::max<std::size_t>(table_.columns.size(), 2)) {
        refuse(record[0], fmt::format("this row lies above the header, which is on line {}", header_.titles[0].line));
      }
    }
    return std::move(table_);
  }

 private:
  // "#7,Red,4" may be a shirt's number as well as a row that was put aside.
  void refuse_if_numbered(const CsvRecord& comment) const {
    const std::string& first = comment[0].text;
    if (comment[0].line > header_.titles[0].line && comment.size() == header_.titles.size() &&
        count_filled(comment) > 1 && first.size() > 1 && first[1] != ' ') {
      refuse(comment[0], "is this row a comment? If so, put a space after the '#'; if not, leave the '#' out");
    }
  }

  void read_titles() {
    std::set<std::string> seen;
    for (const CsvField& title : header_.titles) {
      const std::string name = normalise_name(title.text);
      is_titled_.push_back(!name.empty());
      if (name.empty()) continue;
      if (!seen.insert(name).second) refuse(title, fmt::format("two columns are called '{}'", name));
      const bool is_note =
          titles_notes(name) || name == "name" || title.text.starts_with('#') || title.text.starts_with('_');
      table_.columns.push_back(
          {{std::string(trimmed(title.text)), {table_.file, title.line, title.column}}, name, is_note});
    }
    if (seen.empty()) refuse(header_.titles[0], "this header names no column");
    if (seen.contains("x") != seen.contains("y")) refuse(header_.titles[0], "the columns 'x' and 'y' go together");
  }

  void add_row(const CsvRecord& record) {
    if (table_.entries.size() + table_.columns.size() > kMaxSpawnSheetCells) {
      refuse(record[0], fmt::format("a table has more than the limit of {} cells", kMaxSpawnSheetCells));
    }
    std::size_t column = 0;
    for (std::size_t at = 0; at < std::max(record.size(), is_titled_.size()); ++at) {
      const CsvField& field = record[std::min(at, record.size() - 1)];
      const std::string_view text = at < record.size() ? trimmed(field.text) : "";
      if (at < is_titled_.size() && is_titled_[at]) {
        table_.characters += holds_names(table_.columns[column++].name) ? std::string(text) : plain_value(text, field);
        table_.entries.push_back({static_cast<std::uint32_t>(table_.characters.size()), field.line, field.column});
      } else if (!text.empty()) {
        refuse(field, header_.separator == ',' ? "this cell has no title above it; a decimal comma needs quotes here"
                                               : "this cell has no title above it");
      }
    }
  }

  // As code would write what a spreadsheet has saved in its own way.
  std::string plain_value(std::string_view text, const CsvField& field) const {
    if (text == "TRUE" || text == "True") return "true";
    if (text == "FALSE" || text == "False") return "false";
    std::string value(text);
    if (value.starts_with("\u2212")) value.replace(0, 3, "-");
    const std::size_t first = value.starts_with('-') ? 1 : 0;
    const std::size_t comma = value.find_first_not_of("0123456789", first);
    if (comma == std::string::npos || comma == first || value[comma] != ',' || comma + 1 == value.size() ||
        value.find_first_not_of("0123456789", comma + 1) != std::string::npos) {
      return value;
    }
    if (header_.separator == ',' && value.size() - comma == 4 && comma - first <= 3 && value[first] != '0') {
      refuse(field, fmt::format("is the comma in '{}' a decimal one? Write a point, or leave it out", value));
    }
    value[comma] = '.';
    return value;
  }

  [[noreturn]] void refuse(const CsvField& field, const std::string& message) const {
    throw InputError({table_.file, field.line, field.column}, message);
  }

  SpawnHeader header_;
  program::SpawnTable table_;
  std::vector<bool> is_titled_;  // for each cell of the header
};

}  // namespace

program::SpawnTable read_spawn_sheet(const std::shared_ptr<const SourceFile>& file) {
  return SpawnSheetReader(file).read();
}

}  // namespace npcsim::load
