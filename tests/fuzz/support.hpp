// What the targets share.
#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>

#include "core/function_ref.hpp"

namespace npcsim::fuzz {

// Throws std::logic_error, which no target catches, unless the promise holds.
void require(bool holds, const char* promise);

// False if `action` throws an InputError, whose text must be fit for a terminal.
bool accepts(FunctionRef<void()> action);

// Cuts one input into files at its form feeds.
std::map<std::string, std::string> split_files(std::string_view input, std::initializer_list<const char*> names);

}  // namespace npcsim::fuzz
