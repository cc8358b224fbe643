// Lua's headers. <lua.hpp> would force C linkage on them, which does not fit every system's C++ build of Lua.
#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
