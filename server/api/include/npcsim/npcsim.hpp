// The whole public interface of the npcsim library.
#pragma once

#include <npcsim/machine.hpp>
#include <npcsim/scenario.hpp>
#include <npcsim/types.hpp>
#include <npcsim/world.hpp>
