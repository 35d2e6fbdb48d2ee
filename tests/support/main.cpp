#include <basalt/export.h>

#include <gtest/gtest.h>

#include <cstdlib>

/// One test asks for more memory than there is, on which AddressSanitizer would otherwise abort.
extern "C" BASALT_API const char* __asan_default_options() {  // NOLINT(readability-identifier-naming)
  return "allocator_may_return_null=1";
}

int main(int argc, char** argv) {
  constexpr int all_skipped = 77;
  // Also without CTest, the user's tuning files stay out, unless the environment names their folder.
  setenv("BASALT_TUNING_DIR", "/dev/null", 0);
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  return status == 0 && tests.skipped_test_count() > 0 && tests.successful_test_count() == 0 ? all_skipped
                                                                                             : status;
}
