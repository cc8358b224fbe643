// A small game on npcsim::debug, for tests/e2e/test_game.py. It obeys one command a line, and answers each with a line.
// Its native functions answer from state of its own, which no scenario could reproduce.
#include <atomic>
#include <cstdio>
#include <iostream>
#include <npcsim/debug.hpp>
#include <npcsim/npcsim.hpp>
#include <sstream>

#include "api/session.hpp"

namespace {

class Game {
 public:
  explicit Game(std::string path) : path_(std::move(path)) {}

  std::string obey(const std::string& verb, const std::string& word, const std::string& rest) {
    if (verb == "step") return step(std::stoi(word));
    if (verb == "listen") return std::to_string(npcsim::debug::listen(world_, word, {.token = rest}));
    if (verb == "record") npcsim::debug::record(world_, word);
    if (verb == "stop") npcsim::debug::stop_recording(world_);
    if (verb == "serve") npcsim::debug::serve(world_);
    if (verb == "send") world_.send_all("any", word);
    if (verb == "param") world_.set_param(word, rest);
    if (verb == "reload") world_.reload(load());
    if (verb == "save") save_ = world_.save();
    if (verb == "restore") world_.restore(save_);
    if (verb == "strict") world_ = npcsim::World(load());
    if (verb == "session") {
      world_ = npcsim::test::begin_session();
      npcsim::debug::record(world_, word);
      npcsim::test::play_session(world_);
    }
    return step(0);
  }

 private:
  npcsim::Scenario load() {
    npcsim::Machine lamp("lamp");
    lamp.add_state("dark");
    lamp.add_state("lit");
    lamp.add_transition({.from = "dark", .event = "dusk", .to = "lit", .when = "roll() >= 0"});
    npcsim::LoadOptions options{.machines = {lamp}};
    options.functions["roll"] = [this](const npcsim::NativeCall&) { return static_cast<double>(++rolls_ * 37 % 11); };
    options.functions["likes"] = [this](const npcsim::NativeCall& call) {
      return (std::get<npcsim::Npc>(call.arguments[0]).id + frame_) % 3 == 0;
    };
    options.functions["oracle"] = [](const npcsim::NativeCall&) -> npcsim::Datum { throw npcsim::Error("it is out"); };
    return npcsim::Scenario::load(path_, options);
  }

  std::string step(int ticks) {
    for (; ticks > 0; --ticks, frame_ += 7) world_.step();
    std::ostringstream answer;
    answer << world_.tick() << ' ' << std::hex << world_.hash();
    return answer.str();
  }

  std::string path_;
  std::atomic<unsigned> rolls_ = 0;
  unsigned frame_ = 0;
  std::string save_;
  npcsim::World world_{load(), {.seed = 5, .threads = 2, .halt_failing_npcs = true}};
};

}  // namespace

int main(int count, char** arguments) try {
  if (count != 2) return 2;
  Game game(arguments[1]);
  for (std::string line; std::getline(std::cin, line);) {
    std::string verb;
    std::string word;
    std::string rest;
    std::istringstream(line) >> verb >> word >> rest;
    try {
      std::cout << game.obey(verb, word, rest) << '\n';
    } catch (const npcsim::Error& error) {
      const std::string text = error.what();
      std::cout << "error: " << text.substr(0, text.find('\n')) << '\n';
    }
    std::cout.flush();
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
