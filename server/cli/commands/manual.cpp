// npcsim manual: the man page and the shell completion, made from what the commands declare.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/args/help.hpp"
#include "load/builtins.hpp"
#include "os/output.hpp"
#include "script/annotations.hpp"

namespace npcsim::cli {
namespace {

std::string roff(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    switch (letter) {
      case '-': escaped += "\\-"; break;
      case '\\': escaped += "\\e"; break;
      case '\'': escaped += "\\(aq"; break;
      case '^': escaped += "\\(ha"; break;
      case '.': escaped += escaped.empty() ? "\\&." : "."; break;
      default: escaped += letter;
    }
  }
  return escaped;
}

std::string spaced(const std::vector<std::string>& words) { return fmt::to_string(fmt::join(words, " ")); }

void print_man_section(os::Output& out, const DeclaredCommand& declared) {
  const Usage& usage = declared.usage;
  out.print(".SS npcsim {} {}\n{}.\n", declared.name, roff(synopsis(usage)), roff(usage.summary()));
  for (const Argument& argument : usage.arguments()) {
    out.print(".TP\n.B {}\n{}.\n", roff(spelling(argument)), roff(argument.help));
  }
  for (const Example& example : usage.examples()) {
    out.print(".PP\n{}:\n.RS\n.B {}\n.RE\n", roff(example.purpose), roff(example.command));
  }
}

void print_man_page(os::Output& out) {
  out.print(R"(.TH NPCSIM 1 "" "npcsim {}"
.nh
.ad l
.SH NAME
npcsim \- a headless, deterministic NPC simulation server
.SH SYNOPSIS
.B npcsim
.I COMMAND
.RI [ ARGUMENTS ]
.SH DESCRIPTION
Simulates NPCs that are driven by state machines on a grid map. A scenario and a seed fix every bit of the result.
Results go to standard output; logs and progress go to standard error.
.PP
The built-in scenarios are: {}.
.SH COMMANDS
)",
            release_number(), roff(spaced(load::builtin_names())));
  for (const CommandEntry& entry : all_commands()) print_man_section(out, DeclaredCommand(entry));
  out.write(R"(.SH EXIT STATUS
0 if all is well, 1 if a check failed, and 2 for bad input or a scenario's error at run time.
.SH SEE ALSO
.BR npcsim\-viewer (1),
and the manual in
.IR share/doc/npcsim .
)");
}

// Where no word matches, bash falls back on file names.
void print_completion_cases(os::Output& out, const DeclaredCommand& declared) {
  std::vector<std::string> options = {"--help"};
  bool takes_scenario = false;
  for (const Argument& argument : declared.usage.arguments()) {
    takes_scenario |= argument.name == "SCENARIO";
    if (argument.is_option()) options.push_back(argument.name);
    if (!argument.is_option() || argument.is_flag()) continue;
    out.print("    {}:{}:*) words='{}' ;;\n", declared.name, argument.name,
              spaced(argument.placeholder == "BUILTIN" ? load::builtin_names() : argument.choices));
  }
  out.print("    {}:*:-*) words='{}' ;;\n", declared.name, spaced(options));
  if (takes_scenario) out.print("    {}:*:?*) words='{}' files=1 ;;\n", declared.name, spaced(load::builtin_names()));
}

void print_completion(os::Output& out) {
  std::vector<std::string> commands = {"--help", "--version"};
  out.write(R"(# Completion of npcsim for bash, and for zsh after bashcompinit.
_npcsim() {
  local current=${COMP_WORDS[COMP_CWORD]} words='' files='' word
  case ${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD - 1]}:${current:-.} in
)");
  for (const CommandEntry& entry : all_commands()) {
    commands.emplace_back(entry.name);
    print_completion_cases(out, DeclaredCommand(entry));
  }
  out.print("  esac\n  if ((COMP_CWORD == 1)); then words='{}' files=''; fi\n", spaced(commands));
  out.write(R"(  COMPREPLY=()
  while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen ${files:+-f} -W "$words" -- "$current")
}
complete -o default -o filenames -F _npcsim npcsim
)");
}

class ManualCommand : public Command {
 public:
  void declare(Usage& usage) override {
    usage.summary("Print the man page, the shell completion or Lua's annotations");
    usage.choice("--format FORMAT", format_, {"man", "bash", "lua"},
                 "man (default), bash for the completion script, or lua for editors");
    usage.example("npcsim manual > npcsim.1", "Save the man page");
    usage.example("source <(npcsim manual --format bash)", "Complete commands and options in this shell");
  }

  Exit run() override {
    if (format_ == "lua") {
      os::standard_output().write(script::lua_annotations());
    } else {
      (format_ == "man" ? print_man_page : print_completion)(os::standard_output());
    }
    return Exit::Ok;
  }

 private:
  std::string format_ = "man";
};

}  // namespace

std::unique_ptr<Command> make_manual_command() { return std::make_unique<ManualCommand>(); }

}  // namespace npcsim::cli
