// Reads a version line, then rows of bucket, map, width, height, start x, start y, goal x, goal y and length.
#include "load/scen_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <string_view>

#include "core/error.hpp"
#include "load/text_file.hpp"

namespace npcsim::load {
namespace {

constexpr std::string_view kScenBlanks = " \t";

// Removes the last word from `line`. Rows are read from their end, because a map's path may hold spaces.
std::string_view take_last_word(std::string_view& line) {
  line = line.substr(0, line.find_last_not_of(kScenBlanks) + 1);
  const std::string_view word = line.substr(line.find_last_of(kScenBlanks) + 1);
  line.remove_suffix(word.size());
  return word;
}

class ScenReader {
 public:
  explicit ScenReader(std::shared_ptr<const SourceFile> file) : file_(std::move(file)) {}

  std::vector<RouteQuery> read() const {
    std::vector<RouteQuery> queries;
    bool is_first = true;
    for (std::string_view rest = file_->text; !rest.empty();) {
      std::string_view line = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      line.remove_prefix(std::min(line.find_first_not_of(kScenBlanks), line.size()));
      if (line.empty()) continue;
      if (is_first && line.starts_with("version")) {
        check_version(line);
      } else {
        queries.push_back(read_row(line));
      }
      is_first = false;
    }
    if (is_first) throw InputError({file_}, "the file is empty; expected 'version 1' and a row for each query");
    return queries;
  }

 private:
  [[noreturn]] void fail(std::string_view at, std::string message) const {
    throw InputError(locate(file_, static_cast<std::size_t>(at.data() - file_->text.data())), std::move(message));
  }

  template <class Number>
  Number number(std::string_view word, std::string_view meaning) const {
    Number value{};
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc{} || end != word.data() + word.size()) fail(word, fmt::format("expected {}", meaning));
    return value;
  }

  void check_version(std::string_view line) const {
    const std::string_view version = take_last_word(line);
    if (number<double>(version, "the version's number") != 1)
      fail(version, "only version 1 of .scen files can be read");
  }

  RouteQuery read_row(std::string_view line) const {
    std::array<std::string_view, 9> words;
    std::string_view rest = line;
    for (auto word = words.rbegin(); word != words.rend(); ++word) *word = take_last_word(rest);
    if (words.front().empty()) {
      fail(line, "expected nine fields: bucket, map, width, height, start x, start y, goal x, goal y and length");
    }
    const auto pair = [&](std::size_t first, std::string_view meaning) {
      return Cell{number<std::int32_t>(words[first], meaning), number<std::int32_t>(words[first + 1], meaning)};
    };
    RouteQuery query;
    query.map_size = pair(2, "the map's size as whole numbers");
    query.from = pair(4, "the start as whole numbers");
    query.to = pair(6, "the goal as whole numbers");
    number<double>(words.back(), "the route's length as a number");
    return query;
  }

  std::shared_ptr<const SourceFile> file_;
};

}  // namespace

std::vector<RouteQuery> read_scen(const std::shared_ptr<const SourceFile>& file) { return ScenReader(file).read(); }

std::vector<RouteQuery> load_scen(const std::string& path) { return read_scen(read_text(path, kMaxScenBytes)); }

}  // namespace npcsim::load
