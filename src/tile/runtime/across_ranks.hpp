// What algorithms know of ranks. With one rank, every tile is on rank 0.
#pragma once

#include <basalt/tile/matrix.hpp>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace basalt::tile {

/// Throws on every rank unless all have the same matrix, tasks could take it, and `more_checks` passes.
void check_on_all_ranks(std::string_view routine, const Matrix<>& matrix, bool is_written,
                        const std::function<void()>& more_checks);

/// Throws on every rank unless all describe their options alike.
void check_options_alike(std::string_view routine, const std::string& description);

/// Ends the job unless all ranks have submitted the same tasks.
void check_ranks_in_step();

/// Where the view's first tile belongs. A temporary belongs nowhere until it is written.
std::optional<int> rank_of(const Matrix<>& view);
/// Where its tiles belong, each rank once, in the order of the tiles.
std::vector<int> ranks_of(const Matrix<>& view);

/// While `submit_tasks` runs, all tiles of the view belong to one of their owners.
void on_one_rank(const Matrix<>& view, int priority, const std::function<void()>& submit_tasks);

}  // namespace basalt::tile
