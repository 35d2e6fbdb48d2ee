// What a GPU back end calls. Each platform links its own build of these.
#pragma once

#include <span>

#include "core/dense_call.hpp"
#include "core/varied_call.hpp"
#include "core/workspace.hpp"
#include "gpu/grid.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

std::span<const Variant> variants();
bool supports(const Stream& stream, const Problem& problem, const Variant& variant);
/// Stands in for a vendor's gemm or gemv.
Variant large_product_variant(const Stream& stream, const Problem& problem);
void run(const Stream& stream, const BandCall& call, const Variant& variant);
void run(const Stream& stream, const BlasCall& call, const Variant& variant);
/// `exchange` is memory through which blocks, or the launches of one call, pass results.
void run(Stream stream, Workspace& exchange, const DenseCall& call, const Variant& variant);
void run(const Stream& stream, Workspace& exchange, TridiagonalCall call, const Variant& variant);
void run(const Stream& stream, Step step, const DenseCall& call);
void run(const Stream& stream, const VariedCall& call);

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
