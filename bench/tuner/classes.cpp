#include "tuner/classes.hpp"

#include <basalt/views.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

namespace basalt::bench {
namespace {

/// A range of one size, and where it is measured.
struct Span {
  Index least = 0;
  Index middle = 0;
  Index most = 0;
  /// Whether the rule also covers all above `most`.
  bool is_open = false;
};

Span between(Index least, Index most) { return {least, (least + most + 1) / 2, most}; }

std::string condition(std::string_view name, const Span& span) {
  if (span.is_open) return fmt::format(" {}={}..", name, span.least);
  if (span.least == span.most) return fmt::format(" {}={}", name, span.least);
  return fmt::format(" {}={}..{}", name, span.least, span.most);
}

struct Tunable {
  std::string_view family;
  std::string_view routine;
};

constexpr std::array<Tunable, 22> tunables{
    {{"band", "gbtrf"},      {"band", "gbsv"},        {"band", "gbtrs"},      {"dense", "getrf"},
     {"dense", "potrf"},     {"dense", "geqrf"},      {"dense", "gesv"},      {"dense", "posv"},
     {"dense", "getrs"},     {"dense", "potrs"},      {"dense", "inverse"},   {"dense", "getri"},
     {"blas", "gemm"},       {"blas", "gemv"},        {"structured", "gtsv"}, {"structured", "pbtrf"},
     {"structured", "pbsv"}, {"structured", "pbtrs"}, {"tile", "tile.potrf"}, {"tile", "tile.getrf"},
     {"tile", "tile.geqrf"}, {"tile", "tile.gemm"}}};

/// A class of problems, but for its precision and count.
struct Shapes {
  std::string_view routine;
  std::string conditions;
  bool is_common = true;
  Op op = Op::NoTrans;
  Span n{};
  Span kl{};
  Span ku{};
  Span nrhs{};
};

/// With one right-hand side first.
std::vector<Shapes> band_uses(std::string_view routine) {
  if (routine == "gbtrf") return {{.routine = routine, .conditions = ""}};
  const auto solve = [&](const Span& nrhs, Op op) {
    const char* letters = routine == "gbsv" ? "" : op == Op::NoTrans ? " op=n" : " op=tc";
    return Shapes{.routine = routine,
                  .conditions = letters + condition("nrhs", nrhs),
                  .is_common = nrhs.most == 1 && op == Op::NoTrans,
                  .op = op,
                  .nrhs = nrhs};
  };
  std::vector uses{solve(between(1, 1), Op::NoTrans), solve(between(2, 7), Op::NoTrans)};
  if (routine == "gbtrs")
    uses.append_range(std::array{solve({8, 16, 64}, Op::NoTrans), solve(between(1, 1), Op::Trans)});
  return uses;
}

void add_band_shapes(std::vector<Shapes>& all, std::string_view routine) {
  const auto add = [&](Shapes shapes, Span n, const Span& kl, const Span& ku) {
    // Rules count only the diagonals that lie within the matrix.
    n.least = std::max({n.least, kl.most + 1, ku.most + 1});
    if (n.least > n.middle) return;
    shapes.conditions += condition("m", n) + condition("n", n) + condition("kl", kl) + condition("ku", ku);
    shapes.n = n;
    shapes.kl = kl;
    shapes.ku = ku;
    all.push_back(shapes);
  };
  for (const Shapes& use : band_uses(routine)) {
    Index least = 1;
    for (const Index most : {1, 3, 5, 7, 10, 16, 32, 64}) {
      const Span kl = between(least, most);
      const Index narrowest = (least + 1) / 2;
      Shapes lopsided = use;
      lopsided.is_common = false;
      for (const Span& n : {Span{49, 192, 512, true}, Span{16, 32, 48}}) {
        add(use, n, kl, {narrowest, kl.middle, most});
        if (!use.is_common) continue;
        add(lopsided, n, kl, between(0, narrowest - 1));
        add(lopsided, n, kl, between(most + 1, 2 * most + 1));
      }
      least = most + 1;
    }
  }
}

void add_structured_shapes(std::vector<Shapes>& all, std::string_view routine) {
  const Span nrhs = routine == "pbtrf" ? Span{} : between(1, 1);
  const auto add = [&](const Span& n, const Span& kd) {
    all.push_back({.routine = routine,
                   .conditions = condition("nrhs", nrhs) + condition("n", n) + condition("kl", kd),
                   .n = n,
                   .kl = kd,
                   .ku = kd,
                   .nrhs = nrhs});
  };
  if (routine == "gtsv") {
    for (const Span& n : {between(16, 128), between(129, 1024), between(1025, 8192), between(8193, 65536),
                          Span{65537, 1 << 18, 1 << 19, true}})
      add(n, between(1, 1));
    return;
  }
  for (Index most = 2; most <= 64; most *= 2)
    add({65, 192, 512, true}, between(most == 2 ? 1 : most / 2 + 1, most));
}

void add_square_shapes(std::vector<Shapes>& all, std::string_view routine) {
  const bool solves = routine.ends_with("sv") || routine.ends_with("trs");
  Index least = 2;
  for (const Index most : {4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 256}) {
    const Span n = between(least, most);
    std::string conditions = routine == "gemm"                         ? " op=n op_b=n"
                             : routine == "gemv" || routine == "getrs" ? " op=n"
                                                                       : "";
    if (solves) conditions += " nrhs=1";
    conditions += condition("m", n);
    if (routine != "gemv") conditions += condition("n", n);
    if (routine == "gemv" || routine == "gemm") conditions += condition("k", n);
    all.push_back(
        {.routine = routine, .conditions = conditions, .n = n, .nrhs = solves ? between(1, 1) : Span{}});
    least = most + 1;
  }
}

/// In steps of 4 from the count that first gives every processor work. The largest come first.
std::array<Span, 4> count_spans(const Device& device) {
  const Index unit = Index{device.processors} * (device.kind == DeviceKind::Cpu ? 1 : 4);
  return {Span{16 * unit + 1, std::max<Index>(32 * unit, 256), std::max<Index>(128 * unit, 4096), true},
          between(4 * unit + 1, 16 * unit), between(unit + 1, 4 * unit), between(1, unit)};
}

/// The most members that one timed call may have, which keeps it to some milliseconds.
Index most_members(const Device& device, const Case& row) {
  const bool on_cpu = device.kind == DeviceKind::Cpu;
  const double most_bytes = std::min(8e6 * device.processors, static_cast<double>(device.memory_bytes) / 16);
  const double most_products = (on_cpu ? 1e7 : 1e8) * device.processors;

  const bool is_band = row.kl > 0;
  const Index entries = row.n * ((is_band ? band_rows(row.kl, row.ku) : row.n) + row.nrhs);
  const bool factors = !row.routine.ends_with("trs") && row.routine != "gemv";
  const Index passes = 1 + row.nrhs + (!factors ? 0 : is_band ? row.kl : row.n / 2);
  return with_scalar(row.precision, [&]<class T>() {
    constexpr int parts = std::floating_point<T> ? 1 : 2;
    return static_cast<Index>(
        std::min(most_bytes / sizeof(T), most_products / static_cast<double>(passes * parts * parts)) /
        static_cast<double>(entries));
  });
}

std::optional<ProblemClass> make_class(const Device& device, const Shapes& shapes, char precision,
                                       const Span& count) {
  const auto at = [&](Index Span::* size, Index members) {
    Case row;
    row.routine = shapes.routine;
    row.precision = static_cast<Precision>(precision);
    row.m = row.n = row.k = shapes.n.*size;
    row.kl = shapes.kl.*size;
    row.ku = shapes.ku.*size;
    row.nrhs = shapes.nrhs.*size;
    row.batch = std::max(count.least, std::min(members, most_members(device, row)));
    return row;
  };
  ProblemClass made{.problems = fmt::format("{} precision={}{}{}", shapes.routine, precision,
                                            shapes.conditions, condition("count", count)),
                    .op = shapes.op,
                    .middle = at(&Span::middle, count.middle),
                    .corners = {}};
  if (most_members(device, made.middle) < count.least) return std::nullopt;
  for (const auto size : {&Span::least, &Span::most}) {
    made.corners.push_back(at(size, count.least));
    if (const Case many = at(size, count.most); many.batch > count.least) made.corners.push_back(many);
  }
  return made;
}

/// Square matrices, as far as a call takes under a second or so.
void add_tile_classes(std::vector<ProblemClass>& classes, const Device& device, std::string_view name,
                      char precision) {
  const double most_products = (device.kind == DeviceKind::Cpu ? 4e9 : 2e10) * device.processors;
  for (Index least = 1024;; least *= 2) {
    const Span n = between(least, 2 * least - 1);
    const double products =
        std::pow(static_cast<double>(n.middle), 3) * (precision == 'c' || precision == 'z' ? 4 : 1);
    // A workload holds up to three matrices, some times over.
    const Index bytes = 12 * n.most * n.most * (precision == 'z' ? 16 : 8);
    if (products > most_products || std::cmp_greater(bytes, device.memory_bytes)) return;
    const auto at = [&](Index order) {
      Case row;
      row.routine = name.substr(name.find('.') + 1);
      row.precision = static_cast<Precision>(precision);
      row.m = row.n = row.k = order;
      row.batch = 1;
      return row;
    };
    classes.push_back({.problems = fmt::format("{} precision={}{}{}", name, precision, condition("m", n),
                                               condition("n", n)),
                       .is_tiled = true,
                       .middle = at(n.middle),
                       .corners = {at(n.least), at(n.most)}});
  }
}

}  // namespace

std::vector<std::string> tunable_names() {
  std::vector<std::string> names;
  for (const auto& [family, routine] : tunables) {
    if (!std::ranges::contains(names, family)) names.emplace_back(family);
    names.emplace_back(routine);
  }
  return names;
}

std::vector<ProblemClass> problem_classes(const Device& device, const std::vector<std::string>& names,
                                          std::string_view precisions) {
  std::vector<Shapes> all;
  std::vector<std::string_view> tiled;
  for (const auto& [family, routine] : tunables) {
    if (!std::ranges::contains(names, family) && !std::ranges::contains(names, routine)) continue;
    if (family == "band") add_band_shapes(all, routine);
    if (family == "structured") add_structured_shapes(all, routine);
    if (family == "dense" || family == "blas") add_square_shapes(all, routine);
    if (family == "tile") tiled.push_back(routine);
  }
  std::vector<ProblemClass> classes;
  const auto add = [&](char precision, bool is_common) {
    for (const Span& count : count_spans(device)) {
      for (const Shapes& shapes : all) {
        if (shapes.is_common != is_common) continue;
        if (auto made = make_class(device, shapes, precision, count)) classes.push_back(std::move(*made));
      }
    }
    for (const std::string_view name : tiled) {
      if (is_common) add_tile_classes(classes, device, name, precision);
    }
  };
  for (const bool is_common : {true, false}) {
    for (const char precision : std::string_view("dszc")) {
      if (precisions.contains(precision)) add(precision, is_common);
    }
  }
  return classes;
}

}  // namespace basalt::bench
