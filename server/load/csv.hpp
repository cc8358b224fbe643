// Records of a CSV file, one at a time.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "core/source.hpp"

namespace npcsim::load {

struct CsvField {
  std::string text;  // without its quotes, and without the padding outside them
  int line = 0;
  int column = 0;
};

using CsvRecord = std::vector<CsvField>;

class CsvReader {
 public:
  static constexpr std::size_t kMaxFields = 16'384;

  explicit CsvReader(std::shared_ptr<const SourceFile> file, char separator = ',');

  // False at the end of the file. An empty line is a record of one empty field. Throws InputError.
  bool next(CsvRecord& record);

 private:
  CsvField read_field();
  void read_quoted(CsvField& field);
  void skip_padding();
  char take();
  bool at_field_end() const;

  std::shared_ptr<const SourceFile> file_;
  char separator_;
  std::size_t offset_ = 0;
  int line_ = 1;
  int column_ = 1;
};

}  // namespace npcsim::load
