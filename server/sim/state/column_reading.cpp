#include "sim/state/column_reading.hpp"

#include <fmt/core.h>

#include <bit>
#include <limits>
#include <map>

#include "core/text.hpp"
#include "sim/state/report.hpp"

namespace npcsim::sim {
namespace {

// Where one machine's NPCs have what a name means.
struct NamedSource {
  enum class Kind : std::uint8_t { Column, TimeInState, Default, Position, Velocity };

  Kind kind = Kind::Column;
  Type type = Type::Number;
  std::uint32_t column = 0;
  std::int64_t fallback = 0;
  std::uint32_t enumeration = 0;
};

// A variable hides all else of its name.
std::optional<NamedSource> source_for(const Engine& engine, StateId state, std::string_view name) {
  using enum NamedSource::Kind;
  const program::Program& program = *engine.program;
  if (const std::optional<std::uint32_t> column = program.find_column(state, name)) {
    const program::ValueColumn& about = program.machine_of(state).columns[*column];
    return NamedSource{.kind = Column, .type = about.type, .column = *column, .enumeration = about.enumeration};
  }
  if (const std::optional<std::uint32_t> row = lang::find_stored_field(name)) {
    return NamedSource{
        .kind = Default, .type = lang::kStoredFields[*row].type, .fallback = lang::kStoredFields[*row].fallback};
  }
  if (name == "time_in_state") return NamedSource{TimeInState, Type::Duration};
  if (name == "position") return NamedSource{Position, Type::Point};
  if (name == "velocity" && engine.npcs.tracks_movement) return NamedSource{Velocity, Type::Point};
  return std::nullopt;
}

std::int64_t bits_from(const Engine& engine, Slot slot, const NamedSource& source) {
  switch (source.kind) {
    case NamedSource::Kind::Column: return engine.npcs.values.at(slot, source.column);
    case NamedSource::Kind::TimeInState:
      return engine.tick * engine.program->tick_length - engine.npcs.values.at(slot, lang::kEnteredColumn);
    case NamedSource::Kind::Position: return pack_point(engine.npcs.position(slot));
    case NamedSource::Kind::Velocity: return pack_point(engine.velocity_of(slot));
    case NamedSource::Kind::Default: break;
  }
  return source.fallback;
}

// As `to_double` gives them, by a sum that the compiler can do in vectors: adding a number's bits to those of
// 1.5 × 2^36 adds its value. Gives false if any is too large for that.
bool convert_small_numbers(std::span<const Fixed> numbers, double* out) {
  constexpr double kBias = 0x1.8p36;
  constexpr std::uint64_t kHalfRange = std::uint64_t{1} << 51;
  std::uint64_t excess = 0;
  for (const Fixed number : numbers) {
    const auto bits = static_cast<std::uint64_t>(number);
    *out++ = std::bit_cast<double>(std::bit_cast<std::uint64_t>(kBias) + bits) - kBias;
    excess |= bits + kHalfRange;
  }
  return excess < 2 * kHalfRange;
}

class ColumnReading {
 public:
  ColumnReading(const Engine& engine, std::string_view name) : engine_(engine), npcs_(engine.npcs) {
    for (std::size_t machine = 0; machine < engine.program->machines.size(); ++machine) {
      const std::optional<NamedSource>& source =
          sources_.emplace_back(source_for(engine, engine.table().root(machine), name));
      if (!source) continue;
      const std::size_t width = source->type == Type::Point ? 2 : 1;
      if (width_ != 0 && width_ != width) {
        throw InputError(
            fmt::format("'{}' is a point in some machines and not in others, so it makes no column", name));
      }
      width_ = width;
      if (source->type == Type::Enum) number_names(source->enumeration);
    }
    if (width_ == 0) refuse_unknown(name);
  }

  std::size_t size() const { return width_ * npcs_.id.size(); }

  void fill(double* out) const {
    const std::size_t count = npcs_.id.size();
    // The two commonest have loops of their own, which are several times as quick.
    if (all_are(NamedSource::Kind::Position, Type::Point)) {
      const std::int32_t* const x = npcs_.x.data();
      const std::int32_t* const y = npcs_.y.data();
      for (std::size_t at = 0; at < count; ++at) {
        out[2 * at] = static_cast<double>(x[at]) / kOne;
        out[2 * at + 1] = static_cast<double>(y[at]) / kOne;
      }
      return;
    }
    if (all_are(NamedSource::Kind::Column, Type::Number)) {
      const Fixed* const numbers = npcs_.values.array(sources_.front().value_or(NamedSource{}).column);
      if (numbers != nullptr && convert_small_numbers({numbers, count}, out)) return;
    }
    const std::span<const fsm::StateRow> states = engine_.table().states();
    for (Slot slot = 0; slot < npcs_.size(); ++slot, out += width_) {
      write(slot, sources_[states[npcs_.state[slot]].machine], out);
    }
  }

 private:
  bool all_are(NamedSource::Kind kind, Type type) const {
    return std::ranges::all_of(sources_, [&](const std::optional<NamedSource>& source) {
      return source && source->kind == kind && source->type == type &&
             source->column == sources_.front().value_or(*source).column;
    });
  }

  void write(Slot slot, const std::optional<NamedSource>& source, double* out) const {
    if (!source) {
      out[0] = out[width_ - 1] = std::numeric_limits<double>::quiet_NaN();
      return;
    }
    const std::int64_t bits = bits_from(engine_, slot, *source);
    switch (source->type) {
      case Type::Number: *out = to_double(bits); break;
      case Type::Duration: *out = static_cast<double>(bits) / kMicrosPerSecond; break;
      case Type::Boolean: *out = static_cast<double>(bits); break;
      case Type::Npc: *out = npcs_.slots.find(static_cast<NpcId>(bits)) == kNil ? -1 : static_cast<double>(bits); break;
      case Type::Enum: *out = indices_.at({source->enumeration, bits}); break;
      case Type::Point:
        out[0] = to_double(unpack_point(bits).x);
        out[1] = to_double(unpack_point(bits).y);
        break;
    }
  }

  void number_names(std::uint32_t enumeration) {
    double index = 0;
    for (const std::string& name : engine_.program->symbols.enums[enumeration].values) {
      indices_.emplace(std::pair(enumeration, Value::named(name).bits), index++);
    }
  }

  [[noreturn]] void refuse_unknown(std::string_view name) const {
    if (name == "velocity")
      throw InputError("this world keeps no velocities, since it has no bodies and its code reads none");
    std::vector<std::string> known{"position", "time_in_state"};
    for (const lang::StoredField& field : lang::kStoredFields) known.emplace_back(field.name);
    for (const auto& variables : engine_.program->symbols.vars) {
      for (const lang::Symbol& variable : variables) known.push_back(variable.name);
    }
    throw InputError(fmt::format("no machine has a variable '{}'{}", name, suggestion(name, known)));
  }

  const Engine& engine_;
  const NpcStore& npcs_;
  std::vector<std::optional<NamedSource>> sources_;  // by machine
  std::size_t width_ = 0;
  std::map<std::pair<std::uint32_t, std::int64_t>, double> indices_;  // of names, by their enum and bits
};

}  // namespace

std::optional<Value> read_named_value(const Engine& engine, Slot slot, std::string_view name) {
  const std::optional<NamedSource> source = source_for(engine, engine.npcs.state[slot], name);
  return source ? std::optional(as_read(engine, source->type, bits_from(engine, slot, *source))) : std::nullopt;
}

std::size_t read_named_column(const Engine& engine, std::string_view name, std::span<double> buffer) {
  const ColumnReading reading(engine, name);
  if (reading.size() <= buffer.size()) reading.fill(buffer.data());
  return reading.size();
}

}  // namespace npcsim::sim
