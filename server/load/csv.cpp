#include "load/csv.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "load/text_file.hpp"

namespace npcsim::load {

CsvReader::CsvReader(std::shared_ptr<const SourceFile> file, char separator)
    : file_(std::move(file)), separator_(separator) {}

bool CsvReader::next(CsvRecord& record) {
  record.clear();
  if (offset_ == file_->text.size()) return false;
  while (true) {
    if (record.size() == kMaxFields) {
      throw InputError({file_, line_, column_}, fmt::format("a row has more than the limit of {} cells", kMaxFields));
    }
    record.push_back(read_field());
    if (offset_ == file_->text.size() || take() == '\n') return true;
  }
}

CsvField CsvReader::read_field() {
  skip_padding();
  CsvField field{.line = line_, .column = column_};
  if (file_->text[offset_] == '"') {
    read_quoted(field);
    return field;
  }
  const std::size_t start = offset_;
  while (!at_field_end()) take();
  field.text = trimmed(std::string_view(file_->text).substr(start, offset_ - start));
  return field;
}

void CsvReader::read_quoted(CsvField& field) {
  take();
  while (true) {
    if (offset_ == file_->text.size())
      throw InputError({file_, field.line, field.column}, "this quote is never closed");
    const char byte = take();
    if (byte == '"' && file_->text[offset_] != '"') break;
    field.text += byte == '"' ? take() : byte;
  }
  skip_padding();
  if (!at_field_end()) {
    throw InputError({file_, line_, column_}, "text follows a closing quote; a quote inside quotes is written twice");
  }
}

void CsvReader::skip_padding() {
  while (!at_field_end() && (file_->text[offset_] == ' ' || file_->text[offset_] == '\t')) take();
}

char CsvReader::take() {
  const char byte = file_->text[offset_++];
  if (byte == '\n') {
    ++line_;
    column_ = 1;
  } else if (!continues_character(byte)) {
    ++column_;
  }
  return byte;
}

bool CsvReader::at_field_end() const {
  return offset_ == file_->text.size() || file_->text[offset_] == separator_ || file_->text[offset_] == '\n';
}

}  // namespace npcsim::load
