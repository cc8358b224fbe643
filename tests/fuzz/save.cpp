// Fuzzes the reader of saves, then goes on from what it accepts, and saves that again.
#include "fuzz/stage.hpp"
#include "fuzz/support.hpp"
#include "fuzz/targets.hpp"
#include "save/save_file.hpp"

namespace npcsim::fuzz {

bool save(std::string_view input) {
  static const save::CompiledRules stage{{save::share(stage_bundle(), nullptr)}, stage_program()};
  return accepts([&] {
    save::Save read =
        save::read_save(input.starts_with(save::kSaveMagic) ? std::string(input) : save::seal_save(input));
    if (!is_small(*save::rules_of(read, stage).program)) return;
    save::Running running = save::continue_save(std::move(read), stage, {.keeps_velocities = true});
    running.pending.add(running.world, sim::SpawnNpc{"sheep", {}});
    for (int tick = 0; tick < 8; ++tick) running.world.step(running.pending.take());
    const std::string again = save::write_save(running.world, running.rules.rules, {});
    require(save::read_save(again).state == running.world.save(), "a save holds the whole state");
  });
}

}  // namespace npcsim::fuzz
