// From a checked tree to instructions.
#pragma once

#include "lang/code.hpp"

namespace npcsim::lang {

// Locals take the first registers. Throws InputError if the registers do not suffice.
Bytecode emit(const Code& code, std::size_t locals, bool with_notes);

}  // namespace npcsim::lang
