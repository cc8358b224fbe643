// Checked, buffered output. A failure to write throws InputError, naming the file and the cause.
#pragma once

#include <fmt/core.h>

#include <optional>
#include <string>
#include <string_view>

#include "os/signals.hpp"

namespace npcsim::os {

class Output {
 public:
  Output(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  void write(std::string_view text);
  void flush();

  template <class... Values>
  void print(fmt::format_string<Values...> format, const Values&... values) {
    write(fmt::vformat(format, fmt::make_format_args(values...)));
  }

 protected:
  [[noreturn]] void fail(int error) const;

  int descriptor_;

 private:
  std::string name_;
  std::string buffer_;
};

// For results. main flushes it, and exits with an error if that fails.
Output& standard_output();

// Keeps a closed standard stream's number from going to the next file opened, which would then get its text.
void reserve_standard_streams();

// A file that appears whole, at `commit`, or not at all: until then any older one stays as it is.
// Devices and pipes are written directly, and "-" is standard output. Open it before long work, to fail early.
class OutputFile : public Output {
 public:
  explicit OutputFile(const std::string& path);
  ~OutputFile();

  void commit();

 private:
  void open_draft(const std::string& path);

  std::string target_;
  std::string draft_;  // empty when writing directly, and once committed
  std::optional<RemoveOnSignal> cleanup_;
};

void write_whole_file(const std::string& path, std::string_view content);

// Throws if two of the paths name one file; empty paths and devices are passed over. List inputs as well as outputs.
void require_distinct_files(std::initializer_list<std::string_view> paths);

}  // namespace npcsim::os
