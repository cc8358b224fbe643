#include "fuzz/support.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/error.hpp"

namespace npcsim::fuzz {

void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(std::string("a promise is broken: ") + promise);
}

bool accepts(FunctionRef<void()> action) {
  try {
    action();
    return true;
  } catch (const InputError& refusal) {
    const auto is_control = [](unsigned char byte) { return byte < ' ' && byte != '\n' && byte != '\t'; };
    require(!refusal.diagnostics().empty(), "a refusal gives its cause");
    require(std::ranges::none_of(std::string_view(refusal.what()), is_control), "messages hold no control characters");
    return false;
  }
}

std::map<std::string, std::string> split_files(std::string_view input, std::initializer_list<const char*> names) {
  std::map<std::string, std::string> files;
  for (const char* name : names) {
    const std::size_t end = input.find('\f');
    files.emplace(name, input.substr(0, end));
    if (end == std::string_view::npos) break;
    input.remove_prefix(end + 1);
  }
  return files;
}

}  // namespace npcsim::fuzz
