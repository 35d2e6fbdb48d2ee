// A tridiagonal system in parts that are eliminated side by side.
//
// The inner unknowns of a run of rows appear in no other row, so the run can eliminate them alone, with every
// candidate for a pivot at hand. That leaves a *link*: two equations in the pairs of unknowns at the run's
// ends. Two neighbouring links eliminate their common pair in the same way, and so on up a tree. The whole is
// partial pivoting on a matrix with its columns in another order. No part needs to be invertible, and an
// entry goes through only O(log n) steps, which bounds its growth.
#pragma once

#include <bit>

#include "kernels/tridiagonal.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// For rows s to e - 1, the unknowns e - 1 and e, and then s - 1 and s.
template <class V>
using Ends = std::array<V, 4>;

template <class V>
struct Link {
  using Real = RealOf<V>;
  static constexpr int tiny_pivot = 1;
  /// Zero, or subnormal and so short of digits.
  static constexpr int lost_pivot = 2;

  /// In the unknowns of `Ends`.
  std::array<Equation<V, 5>, 2> equations;
  /// A pivot for unknown s - 1 or s that is no larger may be a zero but for rounding.
  Real noise;
  /// The worst that was seen within the run, or 0.
  Real doubt;

  static BASALT_INLINE Link of_padding() {
    const V none = zero<V>();
    const V pivot(Real(+TridiagonalSystem<V>::padding));
    return {{{{pivot, none, none, none, none}, {none, none, none, pivot, none}}}, Real(0), Real(0)};
  }

  BASALT_INLINE void raise_doubt(Real to) { doubt = select(to > doubt, to, doubt); }
  BASALT_INLINE void judge(V pivot, Real its_noise) {
    const Real size = magnitude(pivot);
    const Real least_normal(std::numeric_limits<LaneOf<V>>::min());
    raise_doubt(
        select(size > its_noise, Real(0), select(least_normal > size, Real(+lost_pivot), Real(+tiny_pivot))));
  }
};

/// The relative size of the rounding errors that a system of order n can gather.
template <class Real>
BASALT_INLINE Real relative_noise(Index n) {
  constexpr Real epsilon = std::numeric_limits<Real>::epsilon();
  return std::min(static_cast<Real>(n) * epsilon, square_root(epsilon));
}

/// The shortest run: a leaf of the tree.
template <class V>
class Chunk {
  using Real = RealOf<V>;

 public:
  /// As many as a GPU thread has registers for.
  static constexpr int rows = is_complex<V> && sizeof(LaneOf<V>) == sizeof(double) ? 4 : 8;

  /// `row(i)` is a TridiagonalRow.
  template <class Row>
  BASALT_INLINE Link<V> eliminate(const Row& row, Real relative_noise) {
    const auto noise_of = [&](const TridiagonalRow<V>& given) BASALT_INLINE_LAMBDA {
      return magnitude(given[0]) * relative_noise + magnitude(given[2]) * relative_noise;
    };
    const V none = zero<V>();
    const TridiagonalRow<V> top = row(0);
    TridiagonalRow<V> next = row(1);
    Link<V> link{{{{top[2], none, top[0], top[1], top[3]}, {next[1], next[2], none, next[0], next[3]}}},
                 noise_of(top),
                 Real(0)};
    BASALT_UNROLL_ON_GPU
    for (int i = 1; i < rows - 1; ++i) {
      const Real noise = noise_of(next);
      next = row(i + 1);
      const auto& [a, b] = link.equations;
      const auto step = eliminate_first<V, 3, 6>({{{a[0], a[1], none, a[2], a[3], a[4]},
                                                   {b[0], b[1], none, b[2], b[3], b[4]},
                                                   {next[0], next[1], next[2], none, none, next[3]}}});
      pivots_[i - 1] = step.pivot;
      link.equations = step.rest;
      link.judge(step.pivot[0], noise);
    }
    return link;
  }

  /// Hands each unknown to `store(i, value)`.
  template <class Store>
  BASALT_INLINE void substitute(Ends<V> known, const Store& store) const {
    store(rows - 1, known[0]);
    BASALT_UNROLL_ON_GPU
    for (int i = rows - 2; i > 0; --i) {
      known = {solve_for_first(pivots_[i - 1], known), known[0], known[2], known[3]};
      store(i, known[0]);
    }
    store(0, known[3]);
  }

 private:
  std::array<Equation<V, 6>, rows - 2> pivots_;
};

/// A place in the tree. Joined runs live on in the node of the first, and leave their pivots in the other.
template <class V>
struct LinkNode {
  Link<V> link;
  Equation<V, 7> first_pivot;
  Equation<V, 6> second_pivot;
  Ends<V> ends;

  BASALT_INLINE void join(LinkNode& next) {
    const V none = zero<V>();
    const auto& [a, b] = link.equations;
    const auto& [c, d] = next.link.equations;
    const auto first = eliminate_first<V, 4, 7>({{{a[0], a[1], none, none, a[2], a[3], a[4]},
                                                  {b[0], b[1], none, none, b[2], b[3], b[4]},
                                                  {c[2], c[3], c[0], c[1], none, none, c[4]},
                                                  {d[2], d[3], d[0], d[1], none, none, d[4]}}});
    const auto second = eliminate_first(first.rest);
    Link<V> joined{second.rest, link.noise, link.doubt};
    joined.raise_doubt(next.link.doubt);
    joined.judge(first.pivot[0], next.link.noise);
    joined.judge(second.pivot[0], next.link.noise);
    link = joined;
    next.first_pivot = first.pivot;
    next.second_pivot = second.pivot;
  }

  /// From the ends of the joined run, finds those of both halves.
  BASALT_INLINE void split(LinkNode& next) {
    const Ends<V> outer = ends;
    const V second = solve_for_first(next.second_pivot, outer);
    const V first = solve_for_first(next.first_pivot, {second, outer[0], outer[1], outer[2], outer[3]});
    ends = {first, second, outer[2], outer[3]};
    next.ends = {outer[0], outer[1], first, second};
  }
};

/// The node of a run among a power of two. With the bits reversed, each level joins one half of the nodes to
/// the other.
template <class Int>
BASALT_INLINE Int node_of(Int run, Int runs) {
  Int node = 0;
  for (Int bit = 1; bit < runs; bit *= 2) node = 2 * node + ((run & bit) != 0 ? 1 : 0);
  return node;
}

/// The nodes of `roots` trees alternate. Afterwards the first so many hold the whole runs' links.
template <class V, class Team, class Int>
BASALT_INLINE void join_links(const Team& team, LinkNode<V>* nodes, Int count, Int roots) {
  for (Int half = count / 2; half >= roots; half /= 2) {
    team.sync();
    for (Int i = team.rank(); i < half; i += team.size()) nodes[i].join(nodes[i + half]);
  }
}

/// From the roots' ends, finds those of every node.
template <class V, class Team, class Int>
BASALT_INLINE void spread_ends(const Team& team, LinkNode<V>* nodes, Int count, Int roots) {
  for (Int half = roots; half < count; half *= 2) {
    for (Int i = team.rank(); i < half; i += team.size()) nodes[i].split(nodes[i + half]);
    team.sync();
  }
}

/// Whether `close_root` has solved the system in LAPACK's order, because the parts lost a pivot.
template <class T>
BASALT_INLINE bool is_solved(const LinkNode<T>& root) {
  return root.link.doubt == Link<T>::lost_pivot;
}

/// Finds the ends of a whole system's node, and reports its info. If it is singular, the ends are NaN, and so
/// every unknown will be. Every row must have been read, since the system may be solved here and now.
template <class T>
BASALT_INLINE void close_root(const TridiagonalSystem<T>& system, LinkNode<T>& root) {
  Link<T> link = root.link;
  const auto& [a, b] = link.equations;
  const auto step = eliminate_first<T, 2, 3>({{{a[0], a[3], a[4]}, {b[0], b[3], b[4]}}});
  link.judge(step.pivot[0], link.noise);
  link.judge(step.rest[0][0], link.noise);
  // Whether and where a zero pivot shows depends on the order, and LAPACK's decides.
  const Info info = link.doubt == 0 ? 0 : eliminate_in_order(system, [](Index /*j*/, const auto& /*row*/) {});
  system.report(info);
  const T first = info == 0 ? Divisor<T>::of(step.rest[0][0]).divide(step.rest[0][1]) : not_a_number<T>();
  root.ends = {solve_for_first(step.pivot, {first}), zero<T>(), zero<T>(), first};
  root.link.doubt = info == 0 ? link.doubt : 0;
  if (is_solved(root)) solve_in_order_without_room(system);
}

/// A long system's runs of equal length, each with a node in the call's workspace.
struct Segments {
  Index count;
  Index nodes;

  Segments(Index n, Index rows)
      : count((n + rows - 1) / rows),
        nodes(static_cast<Index>(std::bit_ceil(static_cast<std::size_t>(count)))) {}

  template <class T>
  [[nodiscard]] std::size_t bytes(const Problem& problem) const {
    return static_cast<std::size_t>(system_count(problem) * nodes) * sizeof(LinkNode<T>);
  }

  template <class T>
  [[nodiscard]] BASALT_INLINE LinkNode<T>& node(const TridiagonalCall& call, Index system,
                                                Index segment) const {
    return static_cast<LinkNode<T>*>(call.workspace)[system * nodes + node_of(segment, nodes)];
  }

  /// Pass::Join for one system.
  template <class T, class Team>
  BASALT_INLINE void join(const Team& team, const TridiagonalCall& call, Index system) const {
    for (Index segment = count + team.rank(); segment < nodes; segment += team.size())
      node<T>(call, system, segment).link = Link<T>::of_padding();
    LinkNode<T>* const root = &node<T>(call, system, 0);
    join_links(team, root, nodes, Index{1});
    if (team.rank() == 0) close_root(TridiagonalSystem<T>(call, system), *root);
    spread_ends(team, root, nodes, Index{1});
  }
};

}  // namespace BASALT_TARGET
}  // namespace basalt
