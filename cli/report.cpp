#include "report.hpp"

#include <nlohmann/json.hpp>

#include "message.hpp"

namespace basalt::cli {
namespace {

using Json = nlohmann::ordered_json;

Json to_json(const Report& report) {
  Json object = Json::object();
  for (const Fact& fact : report) {
    object[std::string(fact.name)] = std::visit([](const auto& value) { return Json(value); }, fact.value);
  }
  return object;
}

std::string to_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string to_text(const Report& report) {
  std::string text;
  for (const Fact& fact : report) {
    std::visit([&](const auto& value) { text += fmt::format("{:<13} {}\n", fact.name, value); }, fact.value);
  }
  return text;
}

void write(std::FILE* stream, const std::string& text) {
  if (std::fputs(text.c_str(), stream) == EOF || std::fflush(stream) != 0) {
    fail_on_file(stream == stdout ? "standard output" : "standard error", "write");
  }
}

}  // namespace

void print(std::FILE* stream, const Report& report, Style style) {
  write(stream, style == Style::Json ? to_text(to_json(report)) : to_text(report));
}

void print(std::FILE* stream, const std::vector<Report>& reports, Style style) {
  Json array = Json::array();
  std::string paragraphs;
  for (const Report& report : reports) {
    array.push_back(to_json(report));
    if (!paragraphs.empty()) paragraphs += '\n';
    paragraphs += to_text(report);
  }
  write(stream, style == Style::Json ? to_text(array) : paragraphs);
}

}  // namespace basalt::cli
