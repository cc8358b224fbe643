// The table of commands.
#include "cli/command.hpp"

namespace npcsim::cli {

// Each is defined in commands/NAME.cpp.
std::unique_ptr<Command> make_init_command();
std::unique_ptr<Command> make_check_command();
std::unique_ptr<Command> make_graph_command();
std::unique_ptr<Command> make_run_command();
std::unique_ptr<Command> make_feed_command();
std::unique_ptr<Command> make_serve_command();
std::unique_ptr<Command> make_view_command();  // with serve
std::unique_ptr<Command> make_ping_command();
std::unique_ptr<Command> make_test_command();
std::unique_ptr<Command> make_replay_command();
std::unique_ptr<Command> make_diff_command();
std::unique_ptr<Command> make_sweep_command();
std::unique_ptr<Command> make_merge_command();
std::unique_ptr<Command> make_bench_command();
std::unique_ptr<Command> make_map_command();
std::unique_ptr<Command> make_path_command();
std::unique_ptr<Command> make_manual_command();

// In the order of `npcsim --help`.
std::span<const CommandEntry> all_commands() {
  static const std::vector<CommandEntry> entries = {
      {"init", make_init_command},     {"check", make_check_command},   {"graph", make_graph_command},
      {"run", make_run_command},       {"feed", make_feed_command},     {"view", make_view_command},
      {"serve", make_serve_command},   {"ping", make_ping_command},     {"test", make_test_command},
      {"replay", make_replay_command}, {"diff", make_diff_command},     {"sweep", make_sweep_command},
      {"merge", make_merge_command},   {"bench", make_bench_command},   {"map", make_map_command},
      {"path", make_path_command},     {"manual", make_manual_command},
  };
  return entries;
}

}  // namespace npcsim::cli
