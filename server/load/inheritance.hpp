// `extends`: a machine's section as it would be if all that it inherits were written out in it.
#pragma once

#include "load/sections.hpp"

namespace npcsim::load {

inline constexpr std::size_t kMaxInheritanceDepth = 32;

// Points each entry of `sections.machines` that extends another at such a copy. One whose base is missing, or that is
// part of a cycle, is reported and left out.
void write_out_inheritance(Sections& sections, Diagnostics& errors);

}  // namespace npcsim::load
