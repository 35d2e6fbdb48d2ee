#include <exception>
#include <limits>
#include <random>

#include "matrix_market.hpp"
#include "scratch.hpp"
#include "validity.hpp"

namespace basalt::cli {
namespace {

using Reader = Scratch;
using Values = std::vector<Number>;
using namespace std::string_view_literals;

Values values_of(std::string_view text) {
  write_matrix("a.mtx", text);
  return read_values("a.mtx");
}

/// Empty if the file is read.
std::string refusal(const std::string& path) {
  try {
    read_matrix_market(path);
    return {};
  } catch (const std::exception& error) {
    return error.what();
  }
}

TEST_F(Reader, ExpandsEverySymmetryInBothFormats) {
  EXPECT_EQ(values_of("array real general\n2 3\n1\n2\n3\n4\n0\n6\n"), (Values{1, 2, 3, 4, 0, 6}));
  EXPECT_EQ(values_of("array integer symmetric\n2 2\n1\n2\n3\n"), (Values{1, 2, 2, 3}));
  EXPECT_EQ(values_of("array real skew-symmetric\n3 3\n1\n2\n3\n"), (Values{0, 1, 2, -1, 0, 3, -2, -3, 0}));
  EXPECT_EQ(values_of("array complex hermitian\n2 2\n1 0\n2 3\n4 0\n"), (Values{1, {2, 3}, {2, -3}, 4}));
  EXPECT_EQ(values_of("coordinate pattern symmetric\n2 2 1\n2 1\n"), (Values{0, 1, 1, 0}));
  EXPECT_EQ(values_of("coordinate complex symmetric\n2 2 1\n2 1 2 3\n"), (Values{0, {2, 3}, {2, 3}, 0}));
}

TEST_F(Reader, TakesTheUpperTriangleAlone) {
  EXPECT_EQ(values_of("coordinate real skew-symmetric\n2 2 2\n1 2 5\n1 1 0\n"), (Values{0, -5, 5, 0}));
  EXPECT_EQ(values_of("coordinate complex hermitian\n2 2 1\n1 2 2 3\n"), (Values{0, {2, -3}, {2, 3}, 0}));
}

TEST_F(Reader, SumsDuplicatesBeforeMeasuringTheBand) {
  EXPECT_EQ(values_of("coordinate real general\n3 3 6\n3 1 4\n1 2 1\n1 3 0\n2 2 7\n3 1 -4\n1 2 2\n"),
            (Values{0, 0, 0, 3, 7, 0, 0, 0, 0}));
  const Bandwidths band = bandwidths(read_matrix_market("a.mtx").matrix);
  EXPECT_EQ(band.kl, 0);
  EXPECT_EQ(band.ku, 1);
}

TEST_F(Reader, ReadsFilesAsPeopleSaveThem) {
  for (const std::string_view text : {
           "\xEF\xBB\xBF%%MatrixMarket matrix coordinate real general\r\n2 2 2\r\n1 1 1.5\r\n2 2 -20\r\n",
           "%%MatrixMarket matrix coordinate real general\r2 2 2\r1 1 1.5\r2 2 -20\r",
           "\n %%MATRIXMARKET\tMatrix Coordinate REAL General \n\n\t2\t2\t2\n\n 1 1 1.5 \n\n2 2 -20.\n\n",
           "%MatrixMarket matrix coordinate double general\n2 2 2\n+1 01 +.15D+01\n2 2 -2d1",
           "%%MatrixMarket matrix coordinate real general\n%\xE9\n2 2 2 % a\n1 1 1.5 %b\n%\n2 2 -2E1\n% end",
       }) {
    write_file("a.mtx", text);
    EXPECT_EQ(read_values("a.mtx"), (Values{1.5, 0, 0, -20})) << text;
  }
}

TEST_F(Reader, LetsTinyValuesUnderflow) {
  EXPECT_EQ(values_of("array real general\n4 1\n1e-400\n-1D-99999999999999999999\n5e-324\n1e-310\n"),
            (Values{0, 0, std::numeric_limits<double>::denorm_min(), 1e-310}));
}

TEST_F(Reader, CountsLinesAcrossItsBuffer) {
  constexpr std::size_t lines = LineReader::line_limit / 3 + 100;
  std::string body;
  for (std::size_t line = 0; line < lines; ++line) body += "1\r\n";
  // One of the three shifts puts the buffer's end between a CR and its LF.
  for (const int shift : {1, 2, 3}) {
    write_matrix("a.mtx", fmt::format("array real general{:{}}\n{} 1\n{}x", "", shift, lines + 1, body));
    EXPECT_EQ(refusal("a.mtx"), fmt::format("a.mtx:{}: the value \"x\" is not a number", lines + 3));
  }
}

TEST_F(Reader, NamesTheLineAndTheCause) {
  const std::vector<std::pair<std::string_view, const char*>> cases{
      {"coordinate real\n", "1: the line ends before the symmetry"},
      {"coordinate float general\n", "1: the field \"float\" is not one of real, integer"},
      {"array pattern general\n", "1: a pattern matrix must have the coordinate format"},
      {"coordinate pattern skew-symmetric\n", "1: a pattern matrix cannot be skew"},
      {"array real general\n% only\n", "2: the file ends before the size line"},
      {"array real general\n2 2 4\n", "2: unexpected \"4\" after the sizes"},
      {"array real general\n-2 2\n", "2: the number of rows -2 is negative"},
      {"array real general\n2 99999999999999999999\n",
       "2: the number of columns \"99999999999999999999\" is too"},
      {"array real symmetric\n2 3\n", "2: a symmetric matrix must be square, but this one is 2 x 3"},
      {"array real general\n4294967296 4294967296\n", "2: a matrix of this size needs"},
      {"coordinate real general\n9 9 9000000000000000000\n", "2: a matrix of this size needs"},
      {"array real general\n2 1\n1\n", "3: the file ends after 1 of its 2 entries"},
      {"array real general\n2 2\n1 2\n3 4\n", "3: unexpected \"2\" after the value"},
      {"array real general\n1 1\n1\n\n2\n", "5: more entries than the 1"},
      {"coordinate real general\n2 2 1\n1 1", "3: the line ends before the value"},
      {"coordinate real general\n2 2 1\n1 1 2.5e", "3: the value \"2.5e\" is not a number"},
      {"coordinate real general\n2 2 1\n0 1 1\n", "3: the row index 0 is outside the range 1 to 2"},
      {"coordinate real general\n3 2 1\n1 3 1\n", "3: the column index 3 is outside the range 1 to 2"},
      {"coordinate real general\n2 2 1\n1 1.5 1\n", "3: the column index \"1.5\" is not a plain integer"},
      {"coordinate pattern general\n2 2 1\n1 1 7\n", "3: unexpected \"7\" after the indices"},
      {"array real general\n1 1\n1,5\n", "3: the value \"1,5\" is not a number"},
      {"array real general\n1 1\n5%\n", "3: the value \"5%\" is not a number"},
      {"array real general\n1 1\n+-1\n", "3: the value \"+-1\" is not a number"},
      {"array real general\n1 1\n0x10\n", "3: the value \"0x10\" is not a number"},
      {"array real general\n1 1\nNaN\n", "3: the value \"NaN\" is not finite"},
      {"array real general\n1 1\n-inf\n", "3: the value \"-inf\" is not finite"},
      {"array real general\n1 1\n1D999\n", "3: the value \"1D999\" is not finite"},
      {"array real general\n1 1\n1\x1b[2J\0\xff\n"sv, R"(3: the value "1\x1b[2J\x00\xff" is not a number)"},
      {"array integer general\n1 1\n1.5\n", "3: the value 1.5 is not an integer"},
      {"array complex general\n1 1\n1\n", "3: the line ends before the imaginary part"},
      {"array complex hermitian\n1 1\n1 2\n", "3: the diagonal of a Hermitian matrix must be real"},
      {"coordinate real skew-symmetric\n2 2 1\n2 2 1\n",
       "3: the diagonal of a skew-symmetric matrix must be zero"},
      {"coordinate real symmetric\n2 2 3\n1 2 5\n1 1 1\n2 1 5\n",
       "5: entry (2, 1) mirrors the one on line 3"},
      {"coordinate real general\n1 1 2\n1 1 1e308\n1 1 1e308\n",
       "4: the sum of the entries at (1, 1) overflows"},
  };
  for (const auto& [text, message] : cases) {
    write_matrix("a.mtx", text);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, fmt::format("a.mtx:{}", message), refusal("a.mtx"));
  }
}

TEST_F(Reader, RefusesWhatIsNotText) {
  write_file("empty", "");
  write_file("a.gz", "\x1f\x8b\x08\0\0"sv);
  write_file("zeros", std::string(2 * LineReader::line_limit, '\0'));
  EXPECT_EQ(refusal("empty"), "empty: the file is empty");
  EXPECT_EQ(refusal("."), ".: cannot read: Is a directory");
  EXPECT_EQ(refusal("no\x1b"), R"("no\x1b": cannot read: No such file or directory)");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "not binary, compressed or UTF-16", refusal("a.gz"));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "is this a binary file?", refusal("zeros"));
}

TEST_F(Reader, DamagedFilesGiveAValidMatrixOrAHarmlessMessage) {
  const std::vector<std::string> originals{
      "coordinate complex hermitian\n3 3 3\n1 1 1 0\n3 1 2e3 -1\n3 2 .5 1D1\n",
      "array real skew-symmetric\n3 3\n1\n-2.5\n3e-300\n"};
  std::mt19937 random(1);
  for (std::size_t trial = 0; trial < 500; ++trial) {
    std::string text = originals[trial % originals.size()];
    const char letter = random() % 2 == 0 ? static_cast<char>(random()) : text[random() % text.size()];
    const std::size_t place = random() % text.size();
    text.replace(place, random() % 3, 1, letter);
    write_matrix("a.mtx", text);
    if (const std::string message = refusal("a.mtx"); !message.empty()) {
      EXPECT_TRUE(message.starts_with("a.mtx:")) << message;
      EXPECT_TRUE(is_harmless(message)) << message;
    } else {
      EXPECT_TRUE(is_valid(read_matrix_market("a.mtx").matrix)) << text;
    }
  }
}

}  // namespace
}  // namespace basalt::cli
