// The bytes of a recording, read and written at any offset.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/error.hpp"

namespace npcsim::os {

inline constexpr unsigned kNewFileMode = 0666;  // less the umask

// A recording could not be written. It stays readable as far as it got.
class WriteError : public InputError {
 public:
  using InputError::InputError;
};

class File {
 public:
  enum class Mode : std::uint8_t { Read, Write };

  // Writing empties the file first. It may be a pipe or a device, which takes its bytes in order only.
  File(std::string path, Mode mode);
  // For reading from memory.
  File(std::string name, std::string bytes);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  const std::string& path() const { return path_; }
  std::uint64_t size() const { return size_; }
  bool is_regular() const { return regular_; }

  // Fewer bytes where the file ends.
  std::string read(std::uint64_t offset, std::uint64_t count) const;
  // Makes `bytes` the end of the file, from `offset` on.
  void write_end(std::uint64_t offset, std::string_view bytes);
  // Replaces bytes that a regular file already has.
  void overwrite(std::uint64_t offset, std::string_view bytes);
  void close();

 private:
  [[noreturn]] void fail(int error) const;

  std::string path_;
  Mode mode_ = Mode::Read;
  int descriptor_ = -1;
  bool regular_ = true;
  std::uint64_t size_ = 0;
  std::string memory_;
};

bool is_regular_file(const std::string& path);
bool same_file(const std::string& a, const std::string& b);

}  // namespace npcsim::os
