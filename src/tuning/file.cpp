#include <basalt/tuning.hpp>

#include <algorithm>

#include "core/misuse.hpp"
#include "tuning/syntax.hpp"

namespace basalt {
namespace {

/// Spelled one way, so that rules for the same problems compare equal.
std::string normalised(std::string_view problems) {
  if (problems.find_first_of("#>\r\n") != std::string_view::npos) {
    refuse("TuningFile", "problems", tuning::excerpt(problems), "be a routine's name and conditions");
  }
  return to_string(tuning::parse_phrase(problems));
}

}  // namespace

TuningFile::TuningFile(const Device& device) {
  const tuning::DeviceKey key = tuning::key_of(device);
  lines_.push_back(
      {fmt::format("{} {}\nrelease: {}\ndevice: {}\nname: {}\narchitecture: {}\nprocessors: {}\n",
                   tuning::format_name, tuning::format_version, BASALT_RELEASE, key.device, key.name,
                   key.architecture, key.processors),
       {}});
}

std::optional<TuningFile> TuningFile::read(const std::string& path, const Device& device) {
  const std::optional<tuning::Document> document = tuning::read_document(path, tuning::key_of(device));
  if (!document) return std::nullopt;
  TuningFile file;
  file.closing_.clear();
  for (const std::string& line : document->lines) {
    if (std::ssize(file.lines_) + 1 < document->closing_line) {
      file.lines_.push_back({line, {}});
    } else {
      file.closing_ += line + '\n';
    }
  }
  for (const tuning::WrittenRule& rule : document->rules)
    file.lines_[rule.line - 1].problems = to_string(rule.problems);
  return file;
}

bool TuningFile::has_rule(std::string_view problems) const {
  return std::ranges::contains(lines_, normalised(problems), &Line::problems);
}

void TuningFile::erase_rule(std::string_view problems) {
  std::erase_if(lines_,
                [wanted = normalised(problems)](const Line& line) { return line.problems == wanted; });
}

void TuningFile::add_rule(std::string_view problems, const std::optional<Variant>& variant,
                          std::string_view remark) {
  if (remark.find_first_of("\r\n") != std::string_view::npos) {
    refuse("TuningFile", "remark", tuning::excerpt(remark), "be one line");
  }
  std::string left = normalised(problems);
  std::string text = fmt::format("{} -> {}{}{}", left, variant ? to_string(*variant) : tuning::no_kernel,
                                 remark.empty() ? "" : "  # ", remark);
  lines_.push_back({std::move(text), std::move(left)});
}

std::string TuningFile::text() const {
  std::string text;
  for (const Line& line : lines_) text += line.text + '\n';
  return text + closing_;
}

}  // namespace basalt
