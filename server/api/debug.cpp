// The debugger's driver: a timeline with no past to go back to, which may record, and perhaps a server beside it.
#include <npcsim/debug.hpp>

#include "net/guest_server.hpp"
#include "replay/timeline.hpp"
#include "world_parts.hpp"

namespace npcsim::debug {
namespace {

class DebugDriver final : public api::Driver {
 public:
  DebugDriver(save::Running running, const sim::WorldOptions& options)
      : timeline_(std::move(running), {.world = options, .max_inputs = SIZE_MAX}) {}
  DebugDriver(const DebugDriver&) = delete;
  DebugDriver& operator=(const DebugDriver&) = delete;
  ~DebugDriver() override {
    server_.reset();
    try {
      timeline_.finish();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the file then reads as one that was cut
    }
  }

  const sim::World& world() const override { return timeline_.world(); }
  save::CompiledRules rules() const override { return {timeline_.rules(), world().program()}; }
  const sim::PendingCommands& pending() const override { return timeline_.pending(); }

  std::optional<std::string> submit(sim::Command command) override { return timeline_.submit(std::move(command)); }
  void step() override { server_ ? server_->step() : timeline_.step(); }
  void change_rules(save::CompiledRules rules) override {
    change([&] { timeline_.change_rules(std::move(rules)); });
  }
  void restore(std::string_view save) override {
    change([&] { timeline_.load(save); });
  }

  void record(const std::string& path) { timeline_.record(path); }
  void stop_recording() { timeline_.finish(); }

  std::uint16_t listen(const proto::Address& address, net::Access access) {
    server_.reset();
    timeline_.log_transitions(true);
    return server_.emplace(timeline_, address, std::move(access), "npcsim " NPCSIM_RELEASE).address().port;
  }
  void stop_listening() { server_.reset(); }
  void serve() {
    if (server_) server_->serve();
  }

 private:
  void change(FunctionRef<void()> action) { server_ ? server_->change(action) : action(); }

  replay::Timeline timeline_;
  std::optional<net::GuestServer> server_;
};

// The first call hands the world over from the plain driver.
template <class Body>
auto with_debug_driver(World& world, const Body& body) {
  api::Inside::WorldParts& parts = api::Inside::of(world);
  return parts.run([&] {
    if (auto* plain = dynamic_cast<api::PlainDriver*>(parts.driver.get())) {
      if (plain->world().has_failed()) throw Error("a world whose last tick failed cannot be recorded or served");
      parts.driver = std::make_unique<DebugDriver>(plain->release(), parts.options);
    }
    return body(static_cast<DebugDriver&>(*parts.driver));
  });
}

proto::Address address_from(const std::string& text) {
  try {
    return proto::parse_address(text);
  } catch (const std::invalid_argument& error) {
    throw Error(error.what());
  }
}

}  // namespace

void record(World& world, const std::string& path) {
  with_debug_driver(world, [&](DebugDriver& driver) { driver.record(path); });
}

void stop_recording(World& world) {
  with_debug_driver(world, [](DebugDriver& driver) { driver.stop_recording(); });
}

std::uint16_t listen(World& world, const std::string& address, const ListenOptions& options) {
  if (!options.token.empty() && options.token == options.read_only_token) {
    throw Error("the read-only token must differ from the other");
  }
  if (std::max(options.token.size(), options.read_only_token.size()) > proto::kMaxTokenBytes) {
    throw Error("a token may have at most " + std::to_string(proto::kMaxTokenBytes) + " bytes");
  }
  const net::Access access{.token = options.token,
                           .read_only_token = options.read_only_token,
                           .read_only = options.read_only,
                           .how_to_protect = "give a token"};
  return with_debug_driver(world, [&](DebugDriver& driver) { return driver.listen(address_from(address), access); });
}

void stop_listening(World& world) {
  with_debug_driver(world, [](DebugDriver& driver) { driver.stop_listening(); });
}

void serve(World& world) {
  with_debug_driver(world, [](DebugDriver& driver) { driver.serve(); });
}

}  // namespace npcsim::debug
