// Saves a canvas as a PNG file.
#pragma once

#include <string>

#include "draw/canvas.hpp"

namespace npcsim::viewer {

// The file appears whole or not at all. Throws std::runtime_error with the cause.
void save_png(const Canvas& canvas, const std::string& path);

}  // namespace npcsim::viewer
