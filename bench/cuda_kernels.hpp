// The CUDA rig's kernels. Each is enqueued on the default stream; sizes are in words.
#pragma once

#include <cstdint>

namespace basalt::bench {

using Word = std::uint32_t;

/// words[i] = pattern[(first + i) mod period]
void enqueue_repeat(Word* words, std::int64_t size, const Word* pattern, std::int64_t period,
                    std::int64_t first);

/// Sets `*differs` to 1 if any words[i] != words[i + period].
void enqueue_compare(const Word* words, std::int64_t size, std::int64_t period, int* differs);

}  // namespace basalt::bench
