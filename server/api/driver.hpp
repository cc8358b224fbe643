// What runs a public World. The plain driver only steps; the debugger's also records and serves.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "save/save_file.hpp"

namespace npcsim::api {

// Its calls throw InputError.
class Driver {
 public:
  virtual ~Driver() = default;

  virtual const sim::World& world() const = 0;
  virtual save::CompiledRules rules() const = 0;
  virtual const sim::PendingCommands& pending() const = 0;

  // Queues the command, or says why it is refused.
  virtual std::optional<std::string> submit(sim::Command command) = 0;
  virtual void step() = 0;
  virtual void change_rules(save::CompiledRules rules) = 0;
  virtual void restore(std::string_view save) = 0;
};

class PlainDriver final : public Driver {
 public:
  PlainDriver(save::Running running, const sim::WorldOptions& options)
      : running_(std::move(running)), options_(options) {}

  const sim::World& world() const override { return running_.world; }
  save::CompiledRules rules() const override { return running_.rules; }
  const sim::PendingCommands& pending() const override { return running_.pending; }

  std::optional<std::string> submit(sim::Command command) override {
    return running_.pending.add(running_.world, std::move(command));
  }
  void step() override { running_.world.step(running_.pending.take()); }
  void change_rules(save::CompiledRules rules) override {
    running_.world.reload(rules.program);
    running_.rules = std::move(rules);
  }
  void restore(std::string_view save) override {
    running_ = save::continue_save(save::read_save(save), running_.rules, options_);
  }

  // For the driver that takes over.
  save::Running release() { return std::move(running_); }

 private:
  save::Running running_;
  sim::WorldOptions options_;
};

}  // namespace npcsim::api
