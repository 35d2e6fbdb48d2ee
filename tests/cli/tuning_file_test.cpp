// Tuning files, as queues read them.
#include <basalt/error.hpp>
#include <basalt/tuning.hpp>

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <random>

#include "scratch.hpp"
#include "validity.hpp"

namespace basalt::cli {
namespace {

using enum TuningStatus::State;

constexpr Problem gbtrf{Routine::Gbtrf, Precision::D, Op::NoTrans, 100, 100, 2, 3, 0, 1000};
/// The general rules choose neither for `gbtrf`.
constexpr Variant blocked{.kernel = "blocked", .block = 16};
constexpr Variant columns{.kernel = "columns"};

/// Spelled out, because files of this form must open in every release.
std::string file_with(std::string_view rules) {
  const Device cpu = Queue::cpu(3).device();
  return fmt::format("basalt-tuning 1\ndevice: cpu\nname: {}\narchitecture: {}\nprocessors: 3\n{}\nend\n",
                     cpu.name, cpu.architecture, rules);
}

class TuningFiles : public Scratch {
 protected:
  /// Moves to a new folder, since a process reads each file once, and returns the path of its file.
  std::string new_path() {
    const std::string name = std::filesystem::path(tuning_status(Queue::cpu(3)).path).filename();
    const std::filesystem::path folder = std::filesystem::absolute(std::to_string(++folders_));
    std::filesystem::create_directory(folder);
    setenv("BASALT_TUNING_DIR", folder.c_str(), 1);
    return folder / name;
  }

  Queue queue_reading(std::string_view text) {
    write_file(new_path(), text);
    return Queue::cpu(3);
  }

  void expect_refusal(std::string_view text, const std::string& cause) {
    const Queue queue = queue_reading(text);
    EXPECT_EQ(tuning_status(queue).state, Refused) << text;
    EXPECT_PRED_FORMAT2(testing::IsSubstring, cause, tuning_status(queue).reason);
    EXPECT_EQ(chosen_variant(queue, gbtrf), built_in_variant(queue, gbtrf));
  }

 private:
  int folders_ = 0;
};

TEST_F(TuningFiles, TheShippedTablesServeTheirInstructionSets) {
  const Queue queue = Queue::cpu(3);
  const std::string architecture = queue.device().architecture;
  EXPECT_EQ(tuning_status(queue).built_in_table, architecture.starts_with("avx") ? architecture : "");
}

TEST_F(TuningFiles, TheFirstRuleThatMatchesAndCanRunWins) {
  const Queue queue =
      queue_reading(file_with("gbtrf -> rhs_lanes block=128\n"
                              "gbtrf precision=dz kl=2 ku=..3 count=500.. -> blocked block=16\n"
                              "gbtrf n=64..128 -> columns"));
  EXPECT_EQ(tuning_status(queue).state, InUse);
  EXPECT_EQ(tuning_status(queue).rules, 3);
  EXPECT_EQ(tuning_status(queue).reason, "");
  EXPECT_EQ(chosen_variant(queue, gbtrf), blocked);
  EXPECT_NE(built_in_variant(queue, gbtrf), blocked);
  EXPECT_EQ(band_variant(queue, Routine::Gbtrf, Precision::Z, 9, 9, 2, 0, 0, 500), blocked);
  EXPECT_EQ(band_variant(queue, Routine::Gbsv, Precision::Z, 9, 9, 2, 0, 0, 500), blocked);
  EXPECT_EQ(band_variant(queue, Routine::Gbtrf, Precision::Z, 64, 64, 2, 0, 0, 499), columns);
  EXPECT_EQ(band_variant(queue, Routine::Gbtrf, Precision::S, 128, 128, 2, 0, 0, 500), columns);
  EXPECT_EQ(band_variant(queue, Routine::Gbtrf, Precision::S, 129, 129, 2, 0, 0, 500).kernel, "lanes");
  EXPECT_EQ(chosen_variant(queue.forcing(columns), gbtrf), columns);
  EXPECT_EQ(tuning_status(Queue::cpu(2)).state, Absent);
}

TEST_F(TuningFiles, TileRulesAreApartFromThoseOfBatches) {
  const Queue queue =
      queue_reading(file_with("tile.geqrf precision=d n=100.. -> tiles block=64 rows=256 inner=32"));
  EXPECT_EQ(tuning_status(queue).rules, 1);
  EXPECT_EQ(tuned_tiles(queue, Routine::Geqrf, Precision::D, 500, 100),
            (Variant{.kernel = "tiles", .block = 64, .rows = 256, .inner = 32}));
  EXPECT_FALSE(tuned_tiles(queue, Routine::Geqrf, Precision::D, 500, 99));
  EXPECT_FALSE(tuned_tiles(queue, Routine::Getrf, Precision::D, 500, 100));
  const Problem geqrf{.routine = Routine::Geqrf, .m = 500, .n = 100, .count = 1};
  EXPECT_EQ(chosen_variant(queue, geqrf), built_in_variant(queue, geqrf));
}

TEST_F(TuningFiles, EveryCountFindsItsRule) {
  std::mt19937_64 random(1);
  const auto draw = [&] { return static_cast<Index>(random() >> (1 + random() % 63)); };
  for (int round = 0; round < 40; ++round) {
    const auto [least, most] = std::minmax({draw(), draw()});
    const Queue queue = queue_reading(file_with(fmt::format("gbtrf count={}..{} -> columns", least, most)));
    Problem problem = gbtrf;
    for (const Index count : {std::max<Index>(least - 1, 0), least, most, most + 1, draw(), draw()}) {
      problem.count = count;
      EXPECT_EQ(chosen_variant(queue, problem) == columns, least <= count && count <= most) << count;
    }
  }
}

TEST_F(TuningFiles, ARuleThatThisBuildCannotFollowFallsThrough) {
  const std::vector<std::pair<std::string, std::string>> rules{
      {"gbtrf -> later block=16", R"(no variant "later block=16")"},
      {"gbtrf -> blocked block=17", "no variant"},
      {"gbtrf -> recursive block=0", "no variant"},
      {"gbtrf -> blocked block=16 stages=2", R"(no parameter "stages")"},
      {"gbtrf -> blocked block=4294967312", "not a whole number"},
      {"gbtrf layout=interleaved -> blocked block=16", R"(no condition "layout")"},
      {"gbtrf precision=dh -> blocked block=16", "unknown letter"},
      {"gbtrf n=1,000 -> blocked block=16", "not a whole number"},
      {"gbtrf n=-1.. -> blocked block=16", "not a whole number"},
      {"gbtrf n=200..100 -> blocked block=16", "is empty"},
      {"gbtrf n=200.. n=..300 -> blocked block=16", "given twice"},
      {"unknown -> blocked block=16", "no routine"},
      {"tile.geqrf precision=d n=8192.. -> tiles side=512 inner=32", R"(no parameter "side")"},
      {"tile.gbtrf -> tiles block=512 rows=512", R"(no routine "tile.gbtrf")"},
      {"tile.geqrf -> tiles block=512", "at least 16"},
      {"tile.geqrf -> blocked block=512 rows=512", "is not tiles"}};
  for (const auto& [rule, cause] : rules) {
    const Queue queue =
        queue_reading(file_with(rule + "\nlater_fact: 7\ngbtrf -> default\ngbtrf -> columns"));
    EXPECT_EQ(chosen_variant(queue, gbtrf), columns) << rule;
    EXPECT_EQ(tuning_status(queue).rules, 1);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "line 6: ", tuning_status(queue).reason);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, cause, tuning_status(queue).reason);
  }
}

TEST_F(TuningFiles, ReadAlikeHoweverTheyAreTyped) {
  const std::string clean = file_with("gbtrf precision=d kl=2 -> blocked block=16");
  std::vector texts{"\xEF\xBB\xBF" + clean, "\n# mine\n" + clean + "\n# ours",
                    clean.substr(0, clean.size() - 1),
                    file_with("\tGBTRF  Precision = D\tkl= 2->Blocked block =16 # fast -> good ")};
  for (const std::string_view ending : {"\r\n", "\r", " \n\n"}) {
    std::string& text = texts.emplace_back();
    for (const char letter : clean) text += letter == '\n' ? ending : std::string_view(&letter, 1);
  }
  for (const std::string& text : texts)
    EXPECT_EQ(chosen_variant(queue_reading(text), gbtrf), blocked) << text;
}

TEST_F(TuningFiles, ADamagedOrForeignOneIsRefusedWhole) {
  const std::string good = file_with("gbtrf -> columns");
  const auto with = [&](std::string_view old, std::string_view instead) {
    return std::string(good).replace(good.find(old), old.size(), instead);
  };
  expect_refusal("", "it is empty");
  expect_refusal("{\x1b[2J", R"(begins with "basalt-tuning 1", not "{\x1b[2j")");
  expect_refusal(with("tuning 1", "tuning 2"), R"(version is "2")");
  expect_refusal(with("processors: 3", "processors: 4"), "it is for the device cpu-");
  expect_refusal(with("name: ", "name: other "), "it is for the device cpu-other-");
  expect_refusal(with("device: cpu\n", ""), "it is for the device");
  expect_refusal(with("end\n", "gbsv columns\nend"), "line 7: \"gbsv columns\" is neither");
  expect_refusal(with("gbtrf ->", "gbtrf kl ->"), "line 6: expected key=value");
  expect_refusal(with(" columns", ""), "must begin with a name");
  expect_refusal(good + good, "line 8: only comments");
  expect_refusal(with("end", std::string(3, '\0')), "binary");
  expect_refusal(good + std::string(std::size_t{4} << 20, '\n'), "may have at most");
  for (std::size_t length = 1; length + 1 < good.size(); ++length) expect_refusal(good.substr(0, length), "");
}

TEST_F(TuningFiles, APipeIsNotWaitedFor) {
  ASSERT_EQ(mkfifo(new_path().c_str(), S_IRWXU), 0);
  EXPECT_EQ(tuning_status(Queue::cpu(3)).reason, "it is not a regular file");
}

TEST_F(TuningFiles, RandomDamageLeavesAVariantThatCanRun) {
  const std::string good =
      file_with("gbtrf precision=sd kl=1..7 -> blocked block=16\ngbtrf -> lanes block=128");
  std::mt19937 random(2);
  for (int round = 0; round < 300; ++round) {
    std::string text = good;
    text[random() % text.size()] =
        round % 2 == 0 ? static_cast<char>(random()) : good[random() % good.size()];
    const Queue queue = queue_reading(text);
    EXPECT_TRUE(std::ranges::contains(variants(queue, gbtrf), chosen_variant(queue, gbtrf))) << text;
    EXPECT_TRUE(is_harmless(tuning_status(queue).reason)) << text;
  }
}

TEST_F(TuningFiles, EditingKeepsWhatItDoesNotKnow) {
  const Device cpu = Queue::cpu(3).device();
  EXPECT_FALSE(TuningFile::read("file", cpu));
  write_file("file", file_with("# mine\nlater x=1 -> y\nGBTRF  kl = 2 -> columns") + "# last\n");
  TuningFile file = TuningFile::read("file", cpu).value();
  EXPECT_TRUE(file.has_rule("gbtrf kl=2"));
  file.erase_rule("gbtrf kl=2");
  EXPECT_FALSE(file.has_rule("gbtrf kl=2"));
  file.add_rule("gbtrf ku=3", blocked, "2x");
  file.add_rule("gbsv", std::nullopt);
  EXPECT_THROW(file.add_rule("gbsv\nend", columns), Error);
  EXPECT_THROW(file.add_rule("gbsv", columns, "2x\nend"), Error);
  EXPECT_EQ(file.text(),
            file_with("# mine\nlater x=1 -> y\ngbtrf ku=3 -> blocked block=16  # 2x\ngbsv -> default") +
                "# last\n");
}

}  // namespace
}  // namespace basalt::cli
