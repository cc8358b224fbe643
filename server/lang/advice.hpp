// What to write instead, for habits that come from other languages. Each is the end of a message, or empty.
#pragma once

#include <string>
#include <string_view>

namespace npcsim::lang {

std::string advice_on_character(std::string_view stray);
std::string advice_on_name(std::string_view unknown);
std::string advice_on_function(std::string_view unknown);
// For a built-in function that was given too few or too many.
std::string advice_on_arguments(std::string_view function);

}  // namespace npcsim::lang
