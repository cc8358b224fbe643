// Fuzzes the reader of spreadsheets, from the bytes of any encoding to a compiled machine.
#include "fuzz/support.hpp"
#include "fuzz/targets.hpp"
#include "load/loader.hpp"
#include "program/program.hpp"

namespace npcsim::fuzz {

bool csv(std::string_view input) {
  const load::Bundle bundle{{"table.csv"}, {{"table.csv", std::string(input)}}};
  return accepts([&] { program::compile(load::load_bundle(bundle).scenario); });
}

}  // namespace npcsim::fuzz
