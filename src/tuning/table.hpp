// Tuning tables: ordered rules that say which kernel suits which problems.
#pragma once

#include <basalt/variants.hpp>

#include <array>
#include <initializer_list>
#include <limits>
#include <optional>
#include <span>
#include <string_view>

#include "core/backend.hpp"

namespace basalt::tuning {

struct Range {
  Index least = 0;
  Index most = std::numeric_limits<Index>::max();

  [[nodiscard]] constexpr bool contains(Index value) const { return least <= value && value <= most; }
};

constexpr Range up_to(Index most) { return {.most = most}; }
constexpr Range from(Index least) { return {.least = least}; }

class Routines {
 public:
  /// There is room for so many.
  static constexpr int most = 64;

  /// All of them.
  constexpr Routines() = default;
  constexpr Routines(std::initializer_list<Routine> routines) : bits_(0) {
    for (const Routine routine : routines) bits_ |= bit(routine);
  }

  [[nodiscard]] constexpr bool contains(Routine routine) const { return (bits_ & bit(routine)) != 0; }

 private:
  static constexpr std::uint64_t bit(Routine routine) {
    return std::uint64_t{1} << static_cast<int>(routine);
  }

  std::uint64_t bits_ = ~std::uint64_t{0};
};

/// A set of letters, whatever their case.
class Letters {
 public:
  constexpr Letters(const char* letters) : Letters(std::string_view(letters)) {}
  constexpr explicit Letters(std::string_view letters) {
    for (const char letter : letters) bits_ |= bit(letter);
  }

  template <class Letter>
  [[nodiscard]] constexpr bool contains(Letter letter) const {
    return (bits_ & bit(static_cast<char>(letter))) != 0;
  }

 private:
  static constexpr std::uint32_t bit(char letter) { return std::uint32_t{1} << (letter & 31); }

  std::uint32_t bits_ = 0;
};

/// A field left out matches everything.
struct Rule {
  Routines routines = Routines();
  Letters precisions = "sdcz";
  Letters ops = "NTC";
  Letters ops_b = "NTC";
  Letters sides = "LR";
  Range m{};
  Range n{};
  Range k{};
  /// kl and ku count only the diagonals that lie within the matrix.
  Range kl{};
  Range ku{};
  Range nrhs{};
  Range count{};
  Variant variant;
};

/// A routine as a sequence of others, each with the kernel that suits it: gbsv as gbtrf and gbtrs, say.
inline constexpr Variant split{.kernel = "split"};
/// Band LU on a copy without increments.
inline constexpr Variant repacked{.kernel = "repacked"};
/// getrf and potrf on two halves, cut at a multiple of `block`, with the BLAS between them.
constexpr Variant halving(int block) { return {.kernel = "recursive", .block = block}; }
/// geqrf and unmqr on `block` reflectors at a time.
constexpr Variant panels(int block) { return {.kernel = "panels", .block = block}; }
/// The GPUs' blocked Cholesky, of dense matrices and of wide bands.
constexpr Variant left(int threads) { return {.kernel = "left", .threads = threads}; }

/// Every back end has these.
inline constexpr std::array composed_variants{split,     repacked,   halving(8), halving(32), halving(128),
                                              panels(8), panels(32), panels(64), panels(128)};

inline bool is_composed(const Variant& variant) {
  return variant == split || variant == repacked || variant.kernel == "recursive" ||
         variant.kernel == "panels";
}

/// The BLAS kernel that takes any call. Every back end has this variant.
inline constexpr Variant general{.kernel = "general"};

std::span<const Rule> cpu_rules(DeviceFamily family);
/// For a GPU with so many multiprocessors.
inline constexpr Index gpu_rules_processors = 132;
std::span<const Rule> gpu_rules();
std::span<const Rule> cpu_blas_rules(DeviceFamily family);
std::span<const Rule> gpu_blas_rules();
std::span<const Rule> cpu_dense_rules(DeviceFamily family);
std::span<const Rule> gpu_dense_rules();
std::span<const Rule> offload_dense_rules();
std::span<const Rule> structured_band_rules(DeviceFamily family);
std::span<const Rule> offload_rules();
std::span<const Rule> offload_blas_rules();

bool supports(const Backend& backend, const Problem& problem, const Variant& variant);

/// The variant of the first rule that matches `problem` and that the back end supports for it. The user's
/// file comes first, then the device's built-in table, and then the general rules above.
const Variant& look_up(const Backend& backend, const Problem& problem);
/// The same without the user's file.
const Variant& look_up_built_in(const Backend& backend, const Problem& problem);
/// The first rule for the tile library that matches, in the user's file or the built-in table.
std::optional<Variant> look_up_tiles(const Backend& backend, const Problem& problem);

}  // namespace basalt::tuning
