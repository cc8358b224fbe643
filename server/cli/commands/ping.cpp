// npcsim ping: a server's health check.
#include "cli/args/network_options.hpp"
#include "cli/command.hpp"
#include "cli/log.hpp"
#include "core/text.hpp"
#include "net/server.hpp"
#include "os/output.hpp"

namespace npcsim::cli {
namespace {

class PingCommand : public Command {
 public:
  void declare(Usage& usage) override {
    usage.summary("Check that a server answers, and exit 1 if it does not");
    usage.positional("HOST:PORT", address_, "The server (default: 127.0.0.1:7447)").required = false;
    usage.text("--token-file FILE", token_path_, "Give the token in this file");
    usage.real("--timeout SECONDS", timeout_seconds_, 0.001, 3600, "How long to wait (default: 5)");
    usage.example("npcsim ping", "Is the local server up?");
    usage.example("npcsim ping 127.0.0.1:7447 --token-file token", "A container's health check");
  }

  Exit run() override {
    const proto::Address address = read_address(address_);
    const std::string token = read_token(token_path_);
    net::Pong pong;
    try {
      pong = net::ping(address, token, static_cast<Micros>(timeout_seconds_ * kMicrosPerSecond));
    } catch (const InputError& error) {
      write_standard_error(printable(fmt::format("npcsim: {}: {}", proto::to_string(address), error.what())) + '\n');
      return Exit::CheckFailed;
    }
    os::standard_output().print("{} at tick {}\n", pong.paused ? "paused" : "running", pong.tick);
    return Exit::Ok;
  }

 private:
  std::string address_;
  std::string token_path_;
  double timeout_seconds_ = 5;
};

}  // namespace

std::unique_ptr<Command> make_ping_command() { return std::make_unique<PingCommand>(); }

}  // namespace npcsim::cli
