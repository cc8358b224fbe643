// The header is the magic, the format, the message's length, the message's checksum and its own checksum.
#include "save/save_file.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "save/bundle_codec.hpp"
#include "save/command_codec.hpp"
#include "save/fields.hpp"
#include "save/state_codec.hpp"

namespace npcsim::save {
namespace {

enum SaveField : std::uint8_t { kRelease = 1, kSeed, kBundle, kParams, kState, kCommands };

// One byte says whether the rest is compressed.
std::string pack(std::string bytes) {
  if (bytes.size() > kMaxMessageBytes) {
    throw InputError(fmt::format("this world is over a save's limit of {} bytes", kMaxMessageBytes));
  }
  const bool compressed = compress_if_useful(bytes);
  return static_cast<char>(compressed) + bytes;
}

std::string unpack(std::string_view packed) {
  if (packed.empty()) throw Damage("a part is missing");
  return packed[0] != 0 ? decompress(packed.substr(1)) : std::string(packed.substr(1));
}

const std::string& packed_form(const SharedBundle& bundle) {
  std::call_once(bundle.packed->made, [&] { bundle.packed->bytes = pack(encode_bundle(bundle)); });
  return bundle.packed->bytes;
}

template <class Body>
auto reporting_damage(const Body& body) {
  try {
    return body();
  } catch (const Damage& damage) {
    throw InputError(fmt::format("the save is damaged: {}", damage.what()));
  }
}

std::string_view message_of(std::string_view bytes) {
  if (bytes.empty()) throw InputError("the save is empty");
  if (!kSaveMagic.starts_with(bytes.substr(0, kSaveMagic.size()))) {
    throw InputError("these bytes are not a save: they do not begin as one does");
  }
  if (bytes.size() < kSaveHeaderBytes) throw InputError(fmt::format("the save is cut at byte {}", bytes.size()));
  if (!ends_with_its_checksum(bytes.substr(0, kSaveHeaderBytes))) throw Damage("its header's checksum is wrong");
  const auto word = [&](std::size_t number) { return word_at(bytes, kSaveMagic.size() + number * kWordBytes); };
  if (word(0) == 0 || word(0) > kSaveFormat) {
    throw InputError(fmt::format("the save is in format {}, and this release reads format {}: it needs a newer npcsim",
                                 word(0), kSaveFormat));
  }
  const std::string_view message = bytes.substr(kSaveHeaderBytes);
  if (message.size() < word(1)) {
    throw InputError(fmt::format("the save is cut at byte {} of {}", bytes.size(), kSaveHeaderBytes + word(1)));
  }
  if (message.size() > word(1)) throw Damage(fmt::format("{} bytes follow its end", message.size() - word(1)));
  if (checksum(message) != word(2)) throw Damage("its checksum is wrong");
  return message;
}

}  // namespace

std::string seal_save(std::string_view message, std::uint32_t format) {
  std::string bytes(kSaveMagic);
  append_word(bytes, format);
  append_word(bytes, static_cast<std::uint32_t>(message.size()));
  append_word(bytes, checksum(message));
  append_word(bytes, checksum(bytes));
  return bytes.append(message);
}

std::string write_save(const sim::World& world, const Rules& rules, std::span<const sim::Command> pending) {
  if (world.has_failed()) throw InputError("a world whose last tick failed cannot be saved");
  return seal_save(write_fields([&](Writer& writer) {
    writer.add_string(kRelease, NPCSIM_RELEASE);
    writer.add_uint64(kSeed, world.seed());
    writer.add_bytes(kBundle, packed_form(*rules.bundle));
    for (const auto& [name, value] : rules.params) add_pair(writer, kParams, name, value);
    writer.add_bytes(kState, pack(encode_state(world.save())));
    for (const sim::Command& command : pending) writer.add_message(kCommands, encode_command(command));
  }));
}

Save read_save(std::string_view bytes) {
  return reporting_damage([&] {
    Save save;
    std::uint64_t seed = 0;
    std::string_view state;
    read_fields(message_of(bytes), [&](const Field& field) {
      switch (field.number()) {
        case kSeed: seed = field.uint64(); break;
        case kBundle: save.packed_bundle = field.text(); break;
        case kParams: save.params.push_back(read_pair(field)); break;
        case kState: state = field.bytes(); break;
        case kCommands: save.commands.push_back(decode_command(field.bytes())); break;
        default: break;
      }
    });
    save.state = decode_state(unpack(state), seed);
    return save;
  });
}

CompiledRules rules_of(const Save& save, const CompiledRules& like) {
  if (save.packed_bundle == packed_form(*like.rules.bundle)) return compile({like.rules.bundle, save.params}, like);
  auto bundle = reporting_damage([&] { return decode_bundle(unpack(save.packed_bundle)); });
  try {
    return compile({std::make_shared<const SharedBundle>(std::move(bundle)), save.params});
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("the scenario inside the save does not load: {}", error.diagnostics().front().message));
  }
}

Running continue_save(Save save, const CompiledRules& scenario, const sim::WorldOptions& options) {
  CompiledRules rules = rules_of(save, scenario);
  sim::World world(rules.program, save.state, options);
  if (rules.rules.bundle != scenario.rules.bundle) {
    rules = keeping_params(compile({scenario.rules.bundle}, scenario), save.params);
    world.reload(rules.program);
  }
  return {std::move(world), std::move(rules), sim::PendingCommands(std::move(save.commands))};
}

}  // namespace npcsim::save
