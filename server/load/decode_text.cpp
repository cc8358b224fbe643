// The one place that knows about encodings, byte-order marks and line ends.
#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <utility>

#include "core/error.hpp"
#include "core/utf8.hpp"
#include "load/text_file.hpp"

namespace npcsim::load {
namespace {

using namespace std::string_view_literals;

struct WideEncoding {
  std::string_view mark;
  std::size_t unit_bytes;
  bool big_endian;
};

constexpr std::array<WideEncoding, 4> kWideEncodings{
    {{"\xFF\xFE\0\0"sv, 4, false}, {"\0\0\xFE\xFF"sv, 4, true}, {"\xFF\xFE", 2, false}, {"\xFE\xFF", 2, true}}};
constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";

// What people hand over in place of text, by its first bytes.
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kBinaryKinds{{
    {"PK\x03\x04", "a workbook or a zip archive; save the sheet as CSV, or unpack the archive"},
    {"\xD0\xCF\x11\xE0", "a workbook or an Office document; save it as CSV or plain text"},
    {"\x1F\x8B", "compressed with gzip; unpack it first"},
    {"\x89NPCREC", "a recording; play it with 'npcsim replay' or 'npcsim serve'"},
    {"\x89PNG", "a PNG picture, not text"},
    {"{\\rtf", "rich text; save it as plain text"},
    {"version https://git-lfs", "a Git LFS pointer; fetch the real file with 'git lfs pull'"},
}};

// Bytes 0x80 to 0x9F of Windows-1252. Those that more likely stand for another code page's letters are left out.
constexpr std::array<char16_t, 32> kWindowsPunctuation{u'€', 0,    0, 0,    0, u'…', 0,    0,    0,    0,    0,
                                                       0,    u'Œ', 0, 0,    0, 0,    u'‘', u'’', u'“', u'”', u'•',
                                                       u'–', u'—', 0, u'™', 0, 0,    u'œ', 0,    0,    0};

bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }

// CR CR LF is what a Windows program makes of a text that had CR LF already.
void unify_line_ends(std::string& text) {
  std::size_t kept = std::min(text.find('\r'), text.size());
  for (std::size_t at = kept; at < text.size(); ++at) {
    const bool is_return = text[at] == '\r';
    if (is_return && text.compare(at, 3, "\r\r\n") == 0) ++at;
    if (is_return && text.compare(at, 2, "\r\n") == 0) ++at;
    text[kept++] = is_return ? '\n' : text[at];
  }
  text.resize(kept);
}

// Points just past the text that could be read.
[[noreturn]] void refuse_text(const std::string& path, std::string readable, const std::string& message) {
  unify_line_ends(readable);
  const std::size_t size = readable.size();
  throw InputError(locate(std::make_shared<SourceFile>(SourceFile{path, std::move(readable)}), size), message);
}

// Without a mark, UTF-16 shows by the zero bytes of its ASCII characters, which all lie on one side.
std::optional<WideEncoding> wide_encoding_of(std::string_view bytes) {
  for (const WideEncoding& encoding : kWideEncodings) {
    if (bytes.starts_with(encoding.mark)) return encoding;
  }
  const std::size_t sample = std::min<std::size_t>(bytes.size(), 1024);
  std::array<std::size_t, 2> zeros{};
  for (std::size_t at = 0; at < sample; ++at) zeros[at % 2] += bytes[at] == 0 ? 1 : 0;
  const auto [fewer, more] = std::minmax(zeros[0], zeros[1]);
  if (bytes.size() % 2 != 0 || more * 16 <= sample || fewer * 8 > more) return std::nullopt;
  return WideEncoding{"", 2, zeros[0] > zeros[1]};
}

std::u32string units_of(std::string_view bytes, const WideEncoding& encoding) {
  std::u32string units(bytes.size() / encoding.unit_bytes, 0);
  for (std::size_t at = 0; at < units.size() * encoding.unit_bytes; ++at) {
    const std::size_t place =
        encoding.big_endian ? encoding.unit_bytes - 1 - at % encoding.unit_bytes : at % encoding.unit_bytes;
    units[at / encoding.unit_bytes] |= char32_t{static_cast<unsigned char>(bytes[at])} << 8 * place;
  }
  return units;
}

// Units that fit in 16 bits are read as UTF-16, so that surrogate pairs are joined in UTF-32 as well.
std::string from_wide(const std::string& path, std::string_view bytes, const WideEncoding& encoding) {
  const std::string damaged = fmt::format("the UTF-{} text is damaged or cut short here", encoding.unit_bytes * 8);
  const std::u32string units = units_of(bytes, encoding);
  std::string text;
  try {
    for (auto at = units.begin(); at != units.end();) {
      const auto large = std::find_if(at, units.end(), [](char32_t unit) { return unit > 0xFFFF; });
      utf8::utf16to8(at, large, std::back_inserter(text));
      at = large;
      if (at != units.end()) utf8::append(*at++, std::back_inserter(text));
    }
  } catch (const utf8::exception&) {
    refuse_text(path, text, damaged);
  }
  if (bytes.size() % encoding.unit_bytes != 0) refuse_text(path, text, damaged);
  return text;
}

// Western words have few accents in a row. A longer run is another alphabet, whose code page cannot be told.
std::optional<std::string> from_windows_1252(std::string_view bytes) {
  constexpr int kLongestRun = 3;
  std::string text;
  int run = 0;
  for (const char byte : bytes) {
    const auto code = static_cast<unsigned char>(byte);
    const char32_t character = code >= 0x80 && code < 0xA0 ? kWindowsPunctuation[code - 0x80U] : code;
    run = is_ascii(byte) || code == 0xA0 ? 0 : run + 1;
    if (run > kLongestRun || character == 0) return std::nullopt;
    utf8::append(character, std::back_inserter(text));
  }
  return text;
}

std::string to_utf8(const std::string& path, std::string_view bytes) {
  if (const auto wide = wide_encoding_of(bytes)) return from_wide(path, bytes, *wide);
  const std::string_view valid = bytes.substr(0, valid_utf8_size(bytes));
  if (valid.size() == bytes.size() || bytes.find('\0') != std::string_view::npos) return std::string(bytes);
  if (std::all_of(valid.begin(), valid.end(), is_ascii)) {
    if (auto text = from_windows_1252(bytes)) return std::move(*text);
  }
  refuse_text(path, std::string(valid), "the text's encoding cannot be told from here on; save the file as UTF-8");
}

}  // namespace

std::shared_ptr<const SourceFile> decode_text(const std::string& path, std::string_view bytes) {
  const Location whole_file{std::make_shared<SourceFile>(SourceFile{path})};
  for (const auto& [start, kind] : kBinaryKinds) {
    if (bytes.starts_with(start)) throw InputError(whole_file, fmt::format("this file is {}", kind));
  }
  std::string text = to_utf8(path, bytes);
  if (text.find('\0') != std::string::npos) throw InputError(whole_file, "this file is not text: it holds zero bytes");
  std::size_t start = 0;
  while (text.compare(start, kUtf8Mark.size(), kUtf8Mark) == 0) start += kUtf8Mark.size();
  text.erase(0, start);
  if (text.ends_with('\x1A')) text.pop_back();  // the end-of-file mark of DOS
  unify_line_ends(text);
  return std::make_shared<SourceFile>(SourceFile{path, std::move(text)});
}

}  // namespace npcsim::load
