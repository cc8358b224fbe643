// Reads a hash, and compares a run's with it.
#include "cli/report/expected_hash.hpp"

#include <charconv>

#include "cli/log.hpp"
#include "cli/report/formats.hpp"
#include "core/error.hpp"
#include "os/output.hpp"

namespace npcsim::cli {
namespace {

std::uint64_t parse_hash(const std::string& text) {
  constexpr std::size_t kHashDigits = 16;
  std::uint64_t hash = 0;
  const char* const end = text.data() + text.size();
  if (text.size() != kHashDigits || std::from_chars(text.data(), end, hash, 16).ptr != end) {
    throw InputError(fmt::format("'{}' is not a hash of 16 hex digits", text));
  }
  return hash;
}

}  // namespace

void ExpectedHash::declare(Usage& usage) {
  usage.option(
      "--expect-hash HASH", [this](const std::string& value) { hash_ = parse_hash(value); },
      "Exit 1 unless the run ends with this hash");
}

Exit ExpectedHash::check(const sim::World& world) const {
  if (!hash_ || world.hash() == *hash_) return Exit::Ok;
  os::standard_output().flush();
  write_standard_error(
      fmt::format("npcsim: the hash is {}, but {} was expected\n", format_hash(world.hash()), format_hash(*hash_)));
  return Exit::CheckFailed;
}

}  // namespace npcsim::cli
