// X11 counts in pixels, and leaves it to each program to grow on a dense display.
#pragma once

namespace npcsim::viewer {

// Pixels a point, as the desktop's settings ask; 1 if they do not say.
double x11_scale();

}  // namespace npcsim::viewer
