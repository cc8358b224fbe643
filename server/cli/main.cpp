// The npcsim program: picks a command, runs it, and turns what it throws into a message and an exit status.
#include <fmt/core.h>

#include <new>
#include <span>

#include "cli/args/help.hpp"
#include "cli/args/parser.hpp"
#include "cli/log.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "os/output.hpp"
#include "os/signals.hpp"

namespace npcsim::cli {
namespace {

const CommandEntry& find_command(const std::string& name) {
  std::vector<std::string> known = {"--help", "--version"};
  for (const CommandEntry& entry : all_commands()) {
    if (entry.name == name) return entry;
    known.emplace_back(entry.name);
  }
  throw InputError(fmt::format("unknown command '{}'{} (see 'npcsim --help')", name, suggestion(name, known)));
}

Exit answer(std::string_view text) {
  os::standard_output().write(text);
  return Exit::Ok;
}

Exit dispatch(std::span<const std::string> words) {
  if (words.empty()) {
    write_standard_error(program_help());
    return Exit::BadInput;
  }
  const std::string& first = words.front();
  if (first == "--version") return answer(version_text());
  if (first == "help" && words.size() > 1) return answer(command_help(DeclaredCommand(find_command(words[1]))));
  if (first == "--help" || first == "-h" || first == "help") return answer(program_help());

  const DeclaredCommand declared(find_command(first));
  if (parse_arguments(declared.name, declared.usage, words.subspan(1)) == Parsed::Help) {
    return answer(command_help(declared));
  }
  return declared.command->run();
}

template <class Action>
Exit reporting_errors(const Action& action) {
  try {
    return action();
  } catch (const os::Interrupted& interrupted) {
    os::end_by_signal(interrupted.signal);
  } catch (const InputError& error) {
    for (const Diagnostic& diagnostic : error.diagnostics()) {
      write_standard_error((diagnostic.where.file ? "" : "npcsim: ") + to_string(diagnostic) + '\n');
    }
  } catch (const std::bad_alloc&) {
    write_standard_error("npcsim: out of memory\n");
  } catch (const std::exception& error) {
    write_standard_error(fmt::format("npcsim: {}\n", printable(error.what())));
  }
  return Exit::BadInput;
}

Exit run_program(std::span<char*> arguments) {
  os::reserve_standard_streams();
  os::install_signal_handlers();
  const Exit status = reporting_errors([&] {
    const std::vector<std::string> words(arguments.begin(), arguments.end());
    return dispatch(words);
  });
  // What was printed before a failure is still due, and a failure to deliver it overrides success.
  const Exit final_status = reporting_errors([&] {
    os::standard_output().flush();
    return status;
  });
  flush_log();
  return final_status;
}

}  // namespace
}  // namespace npcsim::cli

int main(int argc, char** argv) { return static_cast<int>(npcsim::cli::run_program({argv + 1, argv + argc})); }
