// What a run is played by: a scenario's files, what the host program adds to them, and the params changed since.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "load/loader.hpp"
#include "program/program.hpp"

namespace npcsim::save {

// A bundle that shares its unchanged files with the one before it, so that a reload does not hold a large map twice.
struct SharedBundle {
  // As every save holds it. Made when first needed.
  struct Packed {
    std::once_flag made;
    std::string bytes;
  };

  // Takes the earlier bundle's copy if that is the same.
  void add(const std::string& path, std::string content, const SharedBundle* earlier);
  bool has_same_content(const load::Bundle& bundle) const;
  operator load::Bundle() const;

  load::Request request;
  std::map<std::string, std::shared_ptr<const std::string>> files;
  std::size_t own_bytes = 0;  // of the files that it does not share
  load::Natives natives;
  std::unique_ptr<Packed> packed = std::make_unique<Packed>();
};

std::shared_ptr<const SharedBundle> share(load::Bundle bundle, const SharedBundle* earlier, load::Natives natives = {});

struct Rules {
  std::shared_ptr<const SharedBundle> bundle;
  load::Settings params;  // each name once; they count after the bundle's own settings

  // Bundles are compared by address: each reload is a new one.
  friend bool operator==(const Rules&, const Rules&) = default;
};

struct CompiledRules {
  Rules rules;
  std::shared_ptr<const program::Program> program;
};

// Throws InputError. If `like` has the same bundle, its files are not read again.
CompiledRules compile(const Rules& rules, const CompiledRules& like = {}, load::MapMemory* memory = nullptr);

Rules with_param(Rules rules, const std::string& name, const std::string& value);
// `rules` with those of `params` that its scenario still has.
CompiledRules keeping_params(const CompiledRules& rules, const load::Settings& params);

}  // namespace npcsim::save
