#pragma once

#include <basalt/error.hpp>
#include <basalt/variants.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <string_view>

#include "support/mismatch.hpp"

namespace basalt::test {

/// Spoils the arguments of a job on a device. The call must name the routine and `misuse.argument`, with
/// `misuse.text` in its message, and leave every array as it was.
template <class OnDevice, class Misuse>
void expect_refusal(const Queue& queue, Routine routine, OnDevice& on_device, const Misuse& misuse) {
  const auto before = on_device.download();
  auto arguments = on_device.arguments();
  misuse.spoil(arguments);

  const Error error = error_from([&] { arguments.call(queue); });
  const std::string_view message = error.what();
  EXPECT_EQ(error.kind(), Error::Kind::BadArgument);
  EXPECT_EQ(error.argument(), misuse.argument);
  EXPECT_TRUE(message.starts_with(to_string(routine)) && message.contains(misuse.text)) << message;
  const auto unchanged = [](const auto& x, const auto& y) { return identical(x, y); };
  EXPECT_TRUE(std::ranges::equal(on_device.download(), before, unchanged));
}

}  // namespace basalt::test
