// Other tools' statecharts, which are not read but are told by name.
#pragma once

#include <memory>

#include "core/source.hpp"

namespace npcsim::load {

// Throws InputError if the file opens as SCXML, PlantUML or Mermaid does, whatever its name is.
void refuse_foreign_chart(const std::shared_ptr<const SourceFile>& file);

}  // namespace npcsim::load
