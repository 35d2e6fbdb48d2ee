#include "tuning/store.hpp"

#include <basalt/error.hpp>

#include <fmt/format.h>

#include <cstdlib>
#include <map>
#include <mutex>
#include <tuple>

#include "core/undying.hpp"
#include "tuning/tuned_rules.hpp"

namespace basalt::tuning {
namespace {

struct BuiltInTable {
  std::string_view name;
  std::string_view text;
};

/// The build makes the list from BASALT_TUNING_TABLES.
constexpr std::initializer_list<BuiltInTable> built_in_tables{
#include "built_in_tables.inc"
};

std::string_view setting(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string tuning_folder() {
  if (const std::string_view own = setting("BASALT_TUNING_DIR"); !own.empty()) return std::string(own);
  if (const std::string_view cache = setting("XDG_CACHE_HOME"); cache.starts_with('/'))
    return std::string(cache) + "/basalt";
  const std::string_view home = setting("HOME");
  return home.empty() ? "" : std::string(home) + "/.cache/basalt";
}

/// A table serves the devices that agree with it in each part of the key that it gives.
bool serves(const DeviceKey& table, const DeviceKey& device) {
  return std::ranges::all_of(
      std::array{&DeviceKey::device, &DeviceKey::name, &DeviceKey::architecture, &DeviceKey::processors},
      [&](auto part) { return (table.*part).empty() || table.*part == device.*part; });
}

void load_built_in(Tuning& tuning, const DeviceKey& key, std::span<const Variant> known) {
  for (const auto& [name, text] : built_in_tables) {
    try {
      const Document document = parse(text);
      if (!serves(document.key, key)) continue;
      tuning.built_in = TunedRules(document, known);
      tuning.status.built_in_table = name;
      return;
    } catch (const Error& error) {
      reject(fmt::format("this Basalt was built with a damaged tuning table, {}: {}", name, error.what()));
    }
  }
}

void load_file(Tuning& tuning, const DeviceKey& key, std::span<const Variant> known) {
  TuningStatus& status = tuning.status;
  try {
    const std::optional<Document> document = read_document(status.path, key);
    if (!document) return;
    tuning.from_file = TunedRules(*document, known);
    status.state = TuningStatus::State::InUse;
    status.rules = tuning.from_file.size();
    status.reason = tuning.from_file.passed_over();
  } catch (const Error& error) {
    status.state = TuningStatus::State::Refused;
    status.reason = error.what();
  }
}

Tuning load(const Backend& backend, const std::string& folder) {
  const DeviceKey key = key_of(backend.device());
  Tuning tuning;
  load_built_in(tuning, key, backend.variants());
  if (folder.empty()) return tuning;
  tuning.status.path = fmt::format("{}{}{}.tuning", folder, folder.ends_with('/') ? "" : "/", to_string(key));
  load_file(tuning, key, backend.variants());
  return tuning;
}

struct Store {
  std::mutex mutex;
  std::map<std::tuple<DeviceKind, DeviceFamily, int, std::string>, Tuning> loaded;
};

}  // namespace

Queue tuned_queue(std::shared_ptr<Backend> backend, DeviceKind kind, int number) {
  Store& store = *undying([] { return std::make_unique<Store>(); });
  std::tuple key{kind, backend->family(), number, tuning_folder()};
  const std::scoped_lock lock(store.mutex);
  auto found = store.loaded.find(key);
  if (found == store.loaded.end())
    found = store.loaded.emplace(key, load(*backend, std::get<std::string>(key))).first;
  backend->tuned = &found->second;
  return Queue(std::move(backend));
}

}  // namespace basalt::tuning
