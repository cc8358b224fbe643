// The whole public interface of the npcsim library, but for the debugger's in debug.hpp.
#pragma once

#include <npcsim/description.hpp>
#include <npcsim/machine.hpp>
#include <npcsim/scenario.hpp>
#include <npcsim/types.hpp>
#include <npcsim/world.hpp>
