// SDL 2.26 knows only a monitor's physical size, which is often missing and is not what the user chose.
#include "x11_scale.hpp"

#include <X11/Xlib.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace npcsim::viewer {

double x11_scale() {
  constexpr double kUsualDpi = 96;
  constexpr double kMillimetresAnInch = 25.4;
  Display* display = XOpenDisplay(nullptr);
  if (display == nullptr) return 1;
  const int screen = XDefaultScreen(display);
  const char* chosen = XGetDefault(display, "Xft", "dpi");
  const double dpi = chosen != nullptr
                         ? std::strtod(chosen, nullptr)
                         : XDisplayHeight(display, screen) * kMillimetresAnInch / XDisplayHeightMM(display, screen);
  XCloseDisplay(display);
  return std::isfinite(dpi) ? std::clamp(std::round(dpi / kUsualDpi * 4) / 4, 1.0, 4.0) : 1;
}

}  // namespace npcsim::viewer
