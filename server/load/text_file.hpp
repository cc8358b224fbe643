// Reading users' files, and decoding their text however it was saved. All of these throw InputError.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "core/source.hpp"
#include "os/read_bytes.hpp"

namespace npcsim::load {

inline constexpr std::size_t kMaxTextBytes = 16 * kMebibyte;

// UTF-8 with LF line ends and no byte-order mark, from UTF-8, UTF-16, UTF-32 or Windows-1252 with any line ends.
std::shared_ptr<const SourceFile> decode_text(const std::string& path, std::string_view bytes);

std::shared_ptr<const SourceFile> read_text(const std::string& path, std::size_t max_bytes = kMaxTextBytes);

// The line and column of the byte at `offset`.
Location locate(const std::shared_ptr<const SourceFile>& file, std::size_t offset);

// Without the spaces, tabs and line ends round it.
std::string_view trimmed(std::string_view text);

// The first character of `text`, for a message: "'x'" or "a tab".
std::string describe_character(std::string_view text);

}  // namespace npcsim::load
